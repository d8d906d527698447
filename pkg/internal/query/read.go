package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Read says in English what a query computes, as in "total amount of orders, by region, where status is 'paid'".
func Read(q Query, cat *catalog.Catalog) string {
	r := reader{cat: cat, subject: q.From}
	if len(q.With) > 0 && slices.EqualFunc(q.Select, Names(*q.Over), func(o Output, name string) bool { return o.Expr.Same(output(name)) }) {
		return strings.Join(append([]string{r.over(q)}, r.clauses(q)...), ", ")
	}
	if sources := sourcesOf(slices.Concat(q.aggregates(), q.Exprs())); q.From == "" && len(sources) > 0 {
		r.subject = sources[0].table
	}
	return strings.Join(append([]string{r.outputs(q)}, r.clauses(q)...), ", ")
}

func (r reader) clauses(q Query) []string {
	var parts []string
	if len(q.Where) > 0 {
		parts = append(parts, "where "+r.conditions(q.Where))
	}
	if len(q.Having) > 0 {
		parts = append(parts, "keeping those whose "+r.conditions(q.Having))
	}
	if q.Fill != nil {
		parts = append(parts, "with a row even where there is nothing")
	}
	if len(q.Qualify) > 0 {
		parts = append(parts, "showing those whose "+r.conditions(q.Qualify))
	}
	if order := r.order(q); order != "" {
		parts = append(parts, order)
	}
	return parts
}

// ReadExpr says in English what an expression computes, with the table of each column.
func ReadExpr(e Expr, cat *catalog.Catalog) string { return reader{cat: cat}.expr(e) }

// reader leaves the table unsaid for the columns of its subject.
type reader struct {
	cat     *catalog.Catalog
	subject string
}

func (r reader) outputs(q Query) string {
	var measures, others []string
	named := false
	for _, o := range q.Select {
		if o.Expr.Aggregated() {
			measures = append(measures, r.measure(o.Expr))
			named = named || o.Expr.Op == Count
		} else {
			others = including(others, r.expr(o.Expr))
		}
	}
	of := " of " + r.table(r.subject)
	switch {
	case q.Over != nil:
		of = " over " + r.over(q)
	case len(measures) > 0 && (named || len(r.cat.Tables) == 1):
		of = ""
	}
	switch t := r.cat.Table(r.subject); {
	case len(measures) > 0 && len(others) > 0:
		return list(measures, "and") + of + ", by " + list(others, "and")
	case len(measures) > 0:
		return list(measures, "and") + of
	case t != nil && len(others) > 3 && len(others) == len(t.Columns) && len(sourcesOf(q.shown())) == 1:
		return "all columns" + of
	case q.Distinct:
		return "each different " + list(others, "and") + of
	default:
		return list(others, "and") + of
	}
}

var setWords = map[SetOp]string{Union: " or in ", UnionAll: " and also in ", Intersect: " and in ", Except: " but not in "}

// over reads the queries that another reads.
func (r reader) over(q Query) string {
	phrase := "(" + Read(*q.Over, r.cat) + ")"
	if len(q.With) == 0 {
		return phrase
	}
	for _, o := range q.With {
		phrase += setWords[o.Op] + "(" + Read(o.Query, r.cat) + ")"
	}
	return "what is in " + phrase
}

// measure spells out what a label stands for, the one time that it is shown.
func (r reader) measure(e Expr) string {
	if e.Label == "" || e.Op == Count || e.Op == Coalesce {
		return r.expr(e)
	}
	bare := e
	bare.Label = ""
	if meaning := r.expr(bare); !strings.HasPrefix(meaning, e.Label) {
		return e.Label + " (" + meaning + ")"
	}
	return e.Label
}

func (r reader) order(q Query) string {
	keys := strings.Join(mapped(q.OrderBy, func(o Order) string { return r.expr(o.Expr) + " (" + r.direction(o) + " first)" }), ", then ")
	kept := "keeping the first " + strconv.Itoa(q.Limit)
	switch {
	case q.Limit == 0 && keys == "":
		return ""
	case q.Limit == 0:
		return "sorted by " + keys
	case len(q.OrderBy) == 1 && len(r.direction(q.OrderBy[0])) > 1:
		end := r.direction(q.OrderBy[0]) + " "
		kept = "keeping the " + strconv.Itoa(q.Limit) + " with the " + end + strings.TrimPrefix(r.expr(q.OrderBy[0].Expr), end)
	case keys != "":
		kept += " by " + keys
	}
	if len(q.Within) > 0 {
		kept += " in each " + list(mapped(q.Within, r.expr), "and")
	}
	if q.Ties {
		kept += " (and any ties)"
	}
	return kept
}

func (r reader) direction(o Order) string {
	ends := [2]string{"lowest", "highest"}
	if kind := KindOf(o.Expr, r.cat); kind.Temporal() || o.Expr.Op == Part {
		ends = [2]string{"earliest", "latest"}
	} else if kind == catalog.KindText {
		ends = [2]string{"A", "Z"}
	}
	if o.Descending {
		return ends[1]
	}
	return ends[0]
}

// spoken splits a column's name into words, where its header's capitals show them.
func (r reader) spoken(table, column string) string {
	if t := r.cat.Table(table); t != nil && t.Column(column) != nil && strings.EqualFold(t.Column(column).Header, column) {
		column = t.Column(column).Header
	}
	return cmp.Or(strings.Join(text.NameWords(column), " "), column)
}

func (reader) table(name string) string { return strings.ReplaceAll(name, "_", " ") }

func list(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}
