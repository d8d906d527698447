package explain

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// Reading says in English what a query computes, from the SQL itself and not from
// what its writer claims. It is empty for anything but one SELECT of plain expressions.
func Reading(sql string, cat *catalog.Catalog) string {
	o := outline.Of(sql, cat)
	if len(o.Selects) != 1 || o.Selects[0].Span != o.All() || !o.Selects[0].Plain() || !o.Selects[0].Windows.Empty() {
		return ""
	}
	r := reader{Outline: o, s: o.Selects[0], catalog: cat}
	var parts []string
	add := func(label, separator string, items []string) {
		if len(items) > 0 {
			parts = append(parts, label+strings.Join(items, separator))
		}
	}
	outputs := r.each(r.s.Outputs)
	if o.At(1).Is("distinct") {
		add("the different ", " and ", outputs)
	} else {
		add("", " and ", outputs)
	}
	add("from ", " ", r.tables())
	add("where ", "", r.each(r.s.Where))
	add("by ", " and ", r.each(r.s.GroupBy))
	add("keeping the groups where ", "", r.each(r.s.Having))
	add("sorted by ", ", then ", r.each(r.s.OrderBy))
	if !r.s.Limit.Empty() {
		r.failed = r.failed || r.s.Limit.To-r.s.Limit.From > 1 || !o.At(r.s.Limit.From-1).Is("limit")
		add("the first ", "", []string{o.Text(r.s.Limit)})
	}
	if r.failed {
		return ""
	}
	return strings.Join(parts, ", ")
}

type reader struct {
	*outline.Outline
	s       *outline.Select
	catalog *catalog.Catalog
	failed  bool
}

func (r *reader) tables() []string {
	var words, seen []string
	for _, source := range r.s.Sources {
		plainJoin := len(r.Split(source.On, "=")) == 2 && r.Find(source.On, "and", "or") == source.On.To || !source.Using.Empty()
		switch {
		case len(words) == 0:
		case !plainJoin || slices.Contains(seen, source.Table.Name) || !r.At(source.Join.From).Is("join", "inner", "left"):
			r.failed = true
		case r.At(source.Join.From).Is("left"):
			words = append(words, "with any")
		default:
			words = append(words, "joined to")
		}
		words, seen = append(words, source.Table.Name), append(seen, source.Table.Name)
	}
	return words
}

// each reads the items of a clause.
func (r *reader) each(clause outline.Span) []string {
	var items []string
	for _, item := range r.Split(clause, ",") {
		var direction string
		if r.At(item.To-1).Is("asc", "desc") {
			if item.To--; r.At(item.To).Is("desc") {
				direction = " (descending)"
			}
		}
		if clause == r.s.Outputs {
			item = r.Output(item).Span
		} else {
			item = r.Meant(r.s, item)
		}
		items = append(items, r.expression(item)+direction)
	}
	return items
}

func (r *reader) expression(s outline.Span) string {
	if r.Text(s) == "*" {
		return "every column"
	}
	var sql []string
	for i := s.From; i < s.To; i++ {
		ref, isRef := r.RefAt(i)
		if b, ok := ref.Binding(); isRef && ok {
			sql, i = append(sql, text.QuoteName(b.Source.Table.Name)+"."+text.QuoteName(b.Column.Name)), ref.To-1
		} else {
			sql = append(sql, r.At(i).Text)
		}
	}
	e, err := expression.Parse(strings.Join(sql, " "), r.catalog)
	if err != nil {
		r.failed = true
		return ""
	}
	return query.ReadExpr(e, r.catalog)
}
