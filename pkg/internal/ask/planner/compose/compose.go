// Package compose builds a typed query from one reading of a question.
//
// The tags become a row of items. Rules then combine neighbours into larger
// items, in a fixed order: values and periods into conditions, operators and
// fields into measures, measures into comparisons and rankings, conditions
// into negations and alternatives. What is left is gathered into a Frame, which
// a follow-up edits, and the Frame is lowered to a query. An item that no rule
// can place fails the reading.
package compose

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Context is what a reading is composed against.
type Context struct {
	Lexicon  *lexicon.Lexicon
	Calendar english.Calendar
	Previous *Frame // of the question before, in a conversation
}

// Result is a reading that makes sense.
type Result struct {
	Frame       *Frame
	Query       query.Query
	Oddness     float64 // of the way in which its parts fit together
	Cost        float64 // Oddness, and the price of its joins
	Doubt       float64 // of the shape of its query, which does not bear on the choice among readings
	Joins       int
	Assumptions []string
	Warnings    []catalog.Warning
	// Fresh says that it owes nothing to the question before.
	Fresh bool
}

// Failure says why a reading makes no sense.
type Failure struct {
	Reason string
	// Firm says that the reading was understood, and the data cannot answer it: no lesser reading should be tried.
	Firm bool
}

// What is odd costs this much, on the scale of link's costs.
const (
	slightlyOdd = 0.15
	odd         = 0.45
	veryOdd     = 1.2
	joinCost    = 0.26

	// MostGain is about the most by which a reading can be cheaper than its tags, for fitting together well.
	MostGain = 0.6
)

// parser holds the items, and all that the rules have found beside them.
type parser struct {
	Context
	lex   *lexicon.Lexicon
	items []*item
	frame Frame
	marks []english.Role // words about the whole question, such as "instead"
	// opening is the lead of the first word, and closing what follows the last.
	opening, closing english.Leads
	question         english.Role // of the first word, such as "how many"

	cost    float64
	joins   int
	failure *Failure
}

// A rule looks at one item, and may rewrite it and its neighbours. It reports whether to look at that place again.
type rule func(p *parser, i int) bool

var rules = []rule{
	// Names, and words about the whole question.
	(*parser).personal,
	(*parser).stepwise,
	(*parser).ownership,
	(*parser).compound,
	(*parser).naming,
	(*parser).kindsOf,
	(*parser).adjoining,
	(*parser).gap,
	(*parser).mark,
	// Numbers, values and time become fields and conditions.
	(*parser).taking,
	(*parser).quantity,
	(*parser).averaging,
	(*parser).novelty,
	(*parser).event,
	(*parser).weekday,
	(*parser).timeOfDay,
	(*parser).pattern,
	(*parser).value,
	(*parser).role,
	(*parser).gapping,
	(*parser).valueList,
	(*parser).valueNoun,
	(*parser).direction,
	(*parser).yearToDate,
	(*parser).periodList,
	(*parser).duration,
	(*parser).period,
	(*parser).debut,
	(*parser).grain,
	(*parser).unitField,
	(*parser).presence,
	(*parser).proportion,
	(*parser).choice,
	// Operators and fields become measures.
	(*parser).rate,
	(*parser).rankSize,
	(*parser).allOf,
	(*parser).benchmark,
	(*parser).count,
	(*parser).aggregate,
	(*parser).arithmetic,
	(*parser).per,
	// Measures and fields are compared, sorted and ranked.
	(*parser).contest,
	(*parser).comparison,
	(*parser).equality,
	(*parser).unitsOrdered,
	(*parser).sorting,
	(*parser).ranking,
	// Conditions combine.
	(*parser).lateNegation,
	(*parser).negation,
	(*parser).alternative,
	(*parser).sides,
	(*parser).share,
}

// Compose builds the query that a row of tags asks for.
func Compose(c Context, tags []*link.Tag) (Result, *Failure) {
	p := &parser{Context: c, lex: c.Lexicon}
	p.read(tags)
	p.opening, p.question = p.at(0).lead, p.at(0).Role
	for _, apply := range rules {
		for i := 0; i < len(p.items) && p.failure == nil; i++ {
			if apply(p, i) {
				i = max(-1, i-2)
			}
		}
	}
	fresh := true
	var q query.Query
	for _, step := range []func(){p.gather, func() { fresh = p.followUp() }, p.complete, func() { q = p.lower() }, func() { p.expect(q) }, func() { p.weigh(q) }} {
		if p.failure == nil {
			step()
		}
	}
	if p.failure != nil {
		return Result{}, p.failure
	}
	today := func(e query.Expr) query.Expr {
		if e.Op == query.Today {
			return query.Date(c.Calendar.Today)
		}
		return e
	}
	result := Result{Frame: &p.frame, Query: q.Rewrite(today), Doubt: p.doubt(q), Oddness: p.cost,
		Cost: p.cost + joinCost*float64(p.joins), Joins: p.joins, Fresh: fresh}
	result.Assumptions, result.Warnings = p.remarks(q)
	return result, nil
}

// fail gives the reading up. It returns false, so that a rule can end with it.
func (p *parser) fail(format string, args ...any) bool {
	if p.failure == nil {
		p.failure = &Failure{Reason: fmt.Sprintf(format, args...)}
	}
	return false
}

// refuse is fail for a question that was understood.
func (p *parser) refuse(format string, args ...any) {
	if p.failure == nil {
		p.failure = &Failure{Reason: fmt.Sprintf(format, args...), Firm: true}
	}
}

func (p *parser) stray(it *item) bool {
	return p.fail("%q has no clear part in the question.", it.said)
}

func (p *parser) marked(roles ...english.Role) bool {
	return slices.ContainsFunc(p.marks, func(r english.Role) bool { return slices.Contains(roles, r) })
}

// mark takes out the words that bear on the whole question.
func (p *parser) mark(i int) bool {
	switch it := p.at(i); {
	case it.is(english.Them):
		if it.said == "one" && p.at(i+1).touches() && p.at(i+1).kind == thing {
			return p.stray(it) // "the one customer" counts
		}
		if p.Previous == nil {
			p.cost += slightlyOdd
		} else if it.lead.Has(english.Each) {
			p.marks = append(p.marks, it.Role)
			return p.replace(i, i+1, thingItem(p.Previous.topic()))
		}
	case it.is(english.Discounted):
		if !p.discount() {
			return p.fail("There is no discount to take off.")
		}
	case it.is(english.Except) && p.leftOut(i+1):
		p.remove(i + 1)
	case it.is(english.Instead) && i > 0 && p.at(i+1).lead.Has(english.Of):
		p.discard(i + 1) // what is replaced is in the question before
	case !it.is(english.Instead, english.Only, english.Also, english.Overall, english.Much, english.Compare, english.Both,
		english.Running, english.Change, english.Everything, english.Undiscounted) && !(it.is(english.Unfilter) && p.Previous != nil):
		return false
	}
	p.marks = append(p.marks, p.at(i).Role)
	return p.remove(i)
}

// discount puts net revenue in place of gross.
func (p *parser) discount() (found bool) {
	for _, it := range p.items {
		if it.kind == field {
			if t := p.lex.Table(it.Field.Table); t.Net != nil && (it.Field == t.Revenue || it.Field == t.Net) {
				it.Field, found = p.noted(t.Net), true
			}
		}
	}
	return found
}

// leftOut reports whether an item is an amount that revenue, as worked out here, does not hold in any case.
func (p *parser) leftOut(i int) bool {
	it := p.at(i)
	return it.kind == field && it.Field.Measurable() && p.at(i+1).lead != 0 == (i+1 < len(p.items)) &&
		slices.ContainsFunc(p.items, func(other *item) bool {
			return other.kind == field && strings.HasSuffix(other.Field.Name, "revenue") && other.Field.Note != "" && !uses(other.Field.Expr, it.Field.Expr)
		})
}

func uses(e, part query.Expr) bool {
	for node := range e.Walk() {
		if node.Same(part) || node.Query != nil && slices.ContainsFunc(everyExpr(*node.Query), func(inner query.Expr) bool {
			return uses(inner, part)
		}) {
			return true
		}
	}
	return false
}

// everyExpr lists a query's expressions, and those of the queries that it reads.
func everyExpr(q query.Query) []query.Expr {
	if q.Over == nil {
		return q.Exprs()
	}
	return append(q.Exprs(), everyExpr(*q.Over)...)
}
