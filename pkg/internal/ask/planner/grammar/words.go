package grammar

import (
	"time"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// The algebra's types, by their short names.
type (
	report = algebra.Report
	term   = algebra.Term
	cond   = algebra.Cond
)

// word gives the class and the meaning of a single tag.
func word(t *link.Tag) (Class, *report) {
	switch t.Kind {
	case link.Name:
		return Noun, name(t)
	case link.Value:
		return Test, algebra.Filter(&cond{Op: algebra.OneOf, Term: algebra.Of(t.Field), Values: t.Values})
	case link.Number:
		return Number, algebra.Showing(&term{Op: algebra.Constant, Number: t.Number})
	case link.Text:
		return Text, algebra.Showing(&term{Op: algebra.Constant, Text: t.Said})
	case link.Unit:
		return Unit, algebra.Showing(&term{Op: algebra.Constant, Unit: t.Unit})
	case link.Period:
		return Test, algebra.Filter(&cond{Op: algebra.During, Period: t.Period, Said: t.Said})
	case link.Days:
		return Test, algebra.Filter(&cond{Op: algebra.OneOf, Term: cycle(query.Weekday), Said: t.Said,
			Values: algebra.Map(t.Days, func(day int) string { return time.Weekday(day % 7).String() })})
	case link.Hour:
		return Test, algebra.Filter(&cond{Op: algebra.Compare, Fn: query.Equal, Term: cycle(query.Hour), Other: algebra.Number(t.Number.Value)})
	case link.Grain:
		period := &term{Op: algebra.Period, Grain: t.Grain, Plural: t.Plural}
		if t.Verb { // "monthly"
			return Modifier, &report{By: []*term{period}}
		}
		return Noun, algebra.Showing(period)
	default:
		return operator(t)
	}
}

func cycle(unit query.Unit) *term {
	return &term{Op: algebra.Period, Grain: english.Grain{Unit: unit, Cyclic: true}}
}

func name(t *link.Tag) *report {
	named := &term{Op: algebra.Things, Thing: t.Thing, Plural: t.Plural, Verb: t.Verb}
	switch {
	case t.Field == nil:
		said := english.Words(t.Said)
		named.AsRows = len(said) > 0 && english.Is(said[0], english.Row) && !english.Is(said[0], english.Goods)
		return algebra.Showing(named)
	case t.Thing != nil: // a glossary term such as "active customer"
		return &report{Show: []*term{named}, Where: []*cond{{Op: algebra.Flagged, Term: algebra.Of(t.Field)}}}
	}
	named.Op, named.Field = algebra.Column, t.Field
	return algebra.Showing(named)
}

var extremes = map[english.Role]algebra.Direction{
	english.Most: algebra.Descending, english.Highest: algebra.Descending, english.Commonest: algebra.Descending, english.Top: algebra.Best,
	english.Fewest: algebra.Ascending, english.Lowest: algebra.Ascending, english.Rarest: algebra.Ascending, english.Bottom: algebra.Worst,
}

var directions = map[english.Role]algebra.Direction{
	english.Ascending: algebra.Ascending, english.Descending: algebra.Descending, english.Alphabetical: algebra.Alphabetical,
}

func operator(t *link.Tag) (Class, *report) {
	if way, ok := extremes[t.Role]; ok {
		common := t.Role == english.Commonest || t.Role == english.Rarest
		return Extreme, &report{Top: &algebra.Rank{Sort: algebra.Sort{Direction: way, Scale: t.Scale}, Common: common}}
	}
	if way, ok := directions[t.Role]; ok {
		return Direction, &report{Sort: []algebra.Sort{{Direction: way}}}
	}
	switch t.Role {
	case english.Missing:
		return Test, algebra.Filter(&cond{Op: algebra.Missing})
	case english.Present:
		return Test, algebra.Filter(negated(&cond{Op: algebra.Missing}))
	case english.Trend:
		return Modifier, &report{By: []*term{{Op: algebra.Period}}}
	case english.Unfilter:
		return Modifier, &report{Unfiltered: true}
	case english.Filled:
		return Modifier, &report{Fill: true}
	case english.Decade:
		const years = 10
		return Noun, algebra.Showing(&term{Op: algebra.Bin, Number: algebra.Number(years).Number, Label: "decade"})
	case english.Cohort:
		return Noun, algebra.Showing(&term{Op: algebra.Period, Args: []*term{{Op: algebra.Each}}})
	case english.Percentile, english.Bins:
		return Class(t.Role), algebra.Showing(&term{Op: algebra.Constant, Number: t.Number})
	case english.More, english.Less, english.Adjective:
		return Class(t.Role), algebra.Filter(&cond{Op: algebra.Compare, Fn: comparisons[t.Role], Term: gauge(t.Scale)})
	default:
		return Class(t.Role), nil
	}
}

func gauge(scale []english.Gauge) *term {
	if scale == nil {
		return nil
	}
	return &term{Op: algebra.Gauged, Scale: scale}
}

func negated(conds ...*cond) *cond { return &cond{Op: algebra.Not, Conds: conds} }

// role is that of the operating word that a phrase is, or ends in.
func (p *Phrase) role() english.Role {
	if p.Tag != nil {
		return p.Tag.Role
	}
	return english.Role(p.Class)
}
