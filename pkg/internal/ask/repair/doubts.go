package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/text"
)

// The codes of doubts.
const (
	CodeValueNotFound = "value_not_found"
	CodeInflatedSum   = "inflated_sum"
	CodeMergedNames   = "merged_names"
	CodeDoubtfulJoin  = "doubtful_join"
)

// Doubt is a reason to think that a query which runs gives a wrong answer.
type Doubt struct {
	catalog.Warning
	// Column, as table.column, and Literal are set for a value that the data lacks.
	Column, Literal string
}

func doubt(code, format string, args ...any) Doubt {
	return Doubt{Warning: catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func (d *draft) doubts(ctx context.Context) []Doubt {
	var doubts []Doubt
	for _, found := range slices.Concat(d.absentValues(ctx), d.inflatedSums(), d.mergedNames(), d.doubtfulJoins(ctx)) {
		if !slices.Contains(doubts, found) {
			doubts = append(doubts, found)
		}
	}
	return doubts
}

func (d *draft) absentValues(ctx context.Context) []Doubt {
	var doubts []Doubt
	for _, f := range d.filters() {
		if !f.Equality() {
			continue
		}
		if stored, ok := d.data.spellings(ctx, f.Binding, f.literal); ok && !slices.Contains(stored, f.literal) {
			absent := doubt(CodeValueNotFound, "no row of %s holds %s", f.Qualified(), text.QuoteString(f.literal))
			absent.Column, absent.Literal = f.Qualified(), f.literal
			doubts = append(doubts, absent)
		}
	}
	return doubts
}

// inflatedSums finds a sum over one table's rows, after a join that repeats them.
func (d *draft) inflatedSums() []Doubt {
	var doubts []Doubt
	for _, ref := range d.firstArguments("sum") {
		summed, ok := ref.Binding()
		if !ok {
			continue
		}
		for _, e := range d.Equations() {
			one, many := e.Left, e.Right
			if many.Source == summed.Source {
				one, many = many, one
			}
			repeats := one.Column.Profile.Unique && !many.Column.Profile.Unique && !many.Column.Profile.Sampled
			if e.Select == ref.Select && one.Source == summed.Source && repeats {
				doubts = append(doubts, doubt(CodeInflatedSum, "the sum of %s counts each row of %s once for every row of %s that joins it",
					summed.Qualified(), one.Source.Table.Name, many.Source.Table.Name))
			}
		}
	}
	return doubts
}

// mergedNames finds groups that are meant to be the rows of a table, but go by a name that a few of them share.
func (d *draft) mergedNames() []Doubt {
	var doubts []Doubt
	for _, e := range d.Equations() {
		keys := d.groupKeys(e.Select)
		if len(keys) != 1 {
			continue
		}
		ref, isRef := d.RefIn(keys[0])
		b, bound := ref.Binding()
		if !isRef || !bound || b.Column.Profile.Unique || b.Column.Profile.Sampled || !strings.HasSuffix(b.Column.Name, "name") {
			continue
		}
		byKey := slices.ContainsFunc([]outline.Binding{e.Left, e.Right}, func(side outline.Binding) bool { return side.Source == b.Source && side.Column.Profile.Unique })
		if byKey && 2*b.Column.Profile.Distinct > b.Source.Table.Rows {
			doubts = append(doubts, doubt(CodeMergedNames, "some rows of %s share a %s, and grouping by it counts them as one", b.Source.Table.Name, b.Column.Name))
		}
	}
	return doubts
}

func (d *draft) doubtfulJoins(ctx context.Context) []Doubt {
	var doubts []Doubt
	for _, e := range d.Equations() {
		if d.unrelated(ctx, e.Left, e.Right) {
			doubts = append(doubts, doubt(CodeDoubtfulJoin, "no known relation ties %s to %s", e.Left.Qualified(), e.Right.Qualified()))
		}
	}
	for _, s := range d.Selects {
		if b, _, ok := d.selectsOuter(s); ok {
			doubts = append(doubts, doubt(CodeDoubtfulJoin, "a subquery selects %s, a column of the query around it, so it filters nothing", b.Qualified()))
		}
	}
	for _, c := range d.Comparisons() {
		if other, ok := d.RefIn(c.Other); ok && len(other.Bindings()) == 1 && sameColumn(c.Column, other) {
			doubts = append(doubts, doubt(CodeDoubtfulJoin, "%s is compared with itself", strings.ToLower(other.Name)))
		}
	}
	return doubts
}
