package planner

import (
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/link"
)

// What makes the best reading less sure. No one of these is much, but a
// reading that needs several is about as often wrong as right, and is declined by Options.MaxDoubt.
const (
	looseDoubt   = 0.8 // of what its names and values cost for not being said exactly
	farDoubt     = 2.5 // of what any one of them costs beyond farFetched
	farFetched   = 0.65
	strainDoubt  = 1.2 // of what it costs beyond the plainest row of tags
	unusualDoubt = 0.3 // for each word in a less usual sense
	verbDoubt    = 0.2 // for each verb that was passed over
	rivalDoubt   = 0.3 // for a close rival
	lengthDoubt  = 0.2 // for each part past the first few, up to a point: length alone declines nothing
	fewParts     = 4
)

func (c *candidate) doubt(rivalled bool) float64 {
	doubt, parts := c.Doubt+strainDoubt*c.strain, 0
	if rivalled {
		doubt += rivalDoubt
	}
	for _, t := range c.tags {
		doubt += looseDoubt*t.Looseness + farDoubt*max(0, t.Looseness-farFetched)
		if t.Unusual {
			doubt += unusualDoubt
		}
		if t.Lead == english.Verb {
			doubt += verbDoubt
		}
		if t.Kind != link.Lead {
			parts++
		}
	}
	return doubt + lengthDoubt*float64(min(max(0, parts-fewParts), fewParts-1))
}
