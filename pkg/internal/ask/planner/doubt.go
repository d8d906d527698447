package planner

import (
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

// What makes the best reading less sure. No one of these is much, but a reading
// that needs several is wrong too often, and is declined by Options.MaxDoubt.
// The weights are rounded from a logistic fit to right and wrong answers.
const (
	looseDoubt   = 0.5 // of what its names and values cost for not being said exactly
	joinedDoubt  = 0.2 // of the same, where there are joins and so more names to mistake
	farDoubt     = 1   // of what any one name costs beyond farFetched
	strainDoubt  = 1.3 // of what it costs beyond the plainest row of tags
	unusualDoubt = 0.3 // for each word in a less usual sense
	verbDoubt    = 0.2 // for each verb that was passed over
	rivalDoubt   = 0.5 // for a close rival
	farFetched   = 0.65

	lengthDoubt = 0.1  // for each part past the first few
	spreadDoubt = 0.12 // for the same, among several tables
	clauseDoubt = 0.15 // for each relative clause, among several tables
	fewParts    = 4
	// mostForShape keeps a question whose every word is plain from being declined for its length or shape alone.
	mostForShape = 1.25
)

func (c *candidate) doubt(rivalled, severalTables bool) float64 {
	doubt := c.guesswork() + min(c.Doubt+c.length(severalTables), mostForShape)
	if rivalled {
		doubt += rivalDoubt
	}
	return doubt
}

// guesswork is the doubt about what the words mean.
func (c *candidate) guesswork() float64 {
	doubt, loose := strainDoubt*c.strain, looseDoubt
	if c.Joins > 0 {
		loose += joinedDoubt
	}
	for _, t := range c.tags {
		doubt += loose*t.Looseness + farDoubt*max(0, t.Looseness-farFetched)
		if t.Unusual {
			doubt += unusualDoubt
		}
		if t.Lead == english.Verb {
			doubt += verbDoubt
		}
	}
	return doubt
}

// length is the doubt that comes of there being many parts to fit together.
func (c *candidate) length(severalTables bool) float64 {
	parts, clauses := -fewParts, 0
	for _, t := range c.tags {
		if t.Kind != link.Lead {
			parts++
		} else if t.Lead == english.That {
			clauses++
		}
	}
	doubt := lengthDoubt * float64(min(max(0, parts), fewParts-1))
	if severalTables {
		doubt += spreadDoubt*float64(max(0, parts)) + clauseDoubt*float64(clauses)
	}
	return doubt
}
