package compose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// covered refuses a period that the data lacks, and warns of one that it holds in part.
func (p *parser) covered(f *lexicon.Field, period english.Period, said string) {
	first, last, known := f.Span()
	if !known || period.Yearless || f.Profile.Sampled {
		return
	}
	if !overlaps(period, first, last) {
		p.refuse("The data has nothing for %q: %s.", said, runs(f))
	}
	if !period.From.IsZero() && !period.To.IsZero() && partly(f, period) {
		p.warn(f, "The data holds only a part of %q: %s.", said, runs(f))
	}
}

func runs(f *lexicon.Field) string {
	first, last, _ := f.Span()
	layout := time.DateOnly
	if f.Use == lexicon.Year {
		layout = "2006"
	}
	return f.Table + "." + f.Expr.Column + " runs from " + first.Format(layout) + " to " + last.Format(layout)
}

// partly reports whether a period starts before a field's dates or ends after them, by more
// than a few of the usual gaps between two, and more than a sliver of the period.
func partly(f *lexicon.Field, period english.Period) bool {
	first, last, known := f.Span()
	if !known || f.Use == lexicon.Year || f.Profile.Sampled {
		return false
	}
	const gaps, negligible = 3, 32
	slack := last.Sub(first) / time.Duration(max(1, f.Profile.Distinct)) * gaps
	if slack = max(slack, period.To.Sub(period.From)/negligible); f.Monthly() {
		slack = 0
	}
	return first.Sub(period.From) > slack || period.To.Sub(last.AddDate(0, 0, 1)) > slack
}

// partialEnds warns when the first or last period of a series is only partly in the data.
func (p *parser) partialEnds() []remark {
	f := p.frame.clock
	i := slices.IndexFunc(p.frame.groups, func(g *lexicon.Thing) bool {
		return calendrical(g) && g.Key.Use == lexicon.Time && g.Key.Expr.Unit != ""
	})
	if f == nil || i < 0 || slices.ContainsFunc(p.frame.conditions, func(c condition) bool { return c.periods != nil }) {
		return nil
	}
	unit := p.frame.groups[i].Key.Expr.Unit
	first, last, _ := f.Span()
	var ends []string
	if partly(f, p.Calendar.Holding(unit, first)) {
		ends = append(ends, "first")
	}
	if partly(f, p.Calendar.Holding(unit, last)) {
		ends = append(ends, "last")
	}
	if len(ends) == 0 || unit == query.Day || unit == query.Hour {
		return nil
	}
	return []remark{{text: fmt.Sprintf("The data holds only a part of the %s %s: %s.", strings.Join(ends, " and the "), unit,
		runs(f)), warning: true}}
}
