package layout

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// written regroups SQL that a model or a user wrote, by rewriting its outermost SELECT.
type written struct {
	*outline.Outline
	source *Source
	main   *outline.Select
	// items holds the outputs, and then the keys of GROUP BY that are not among them.
	items []outline.Span
}

// OfSQL is the source of a result whose SQL is all that is known of it.
func OfSQL(sql string, fields []catalog.Field, cat *catalog.Catalog) *Source {
	s := &Source{catalog: cat}
	for _, field := range fields {
		s.columns = append(s.columns, column{Field: field})
	}
	w := &written{Outline: outline.Of(sql, cat), source: s}
	all := w.All()
	start := w.Find(all, "select")
	if start == all.To || w.Find(all, "union", "intersect", "except") < all.To {
		return s
	}
	w.main = w.SelectAt(start)
	s.query.Distinct = w.At(start + 1).Is("distinct")
	s.limited, s.sifted = !w.main.Limit.Empty(), !w.main.Having.Empty() || !w.main.Windows.Empty()
	if len(w.main.Sources) == 1 && w.main.Plain() {
		s.query.From = w.main.Sources[0].Table.Name
	}
	w.readOutputs()
	w.readClauses()
	s.findUnits()
	aggregated := !w.main.GroupBy.Empty() || slices.ContainsFunc(s.columns, func(c column) bool { return c.measure })
	s.listing = !aggregated && !s.query.Distinct && s.query.From != ""
	if aggregated && len(w.items) >= len(fields) && !s.query.Distinct && !w.holds(w.main.GroupBy, "rollup", "cube", "grouping") {
		s.regrouper = w
	}
	return s
}

var (
	aggregates = strings.Fields(`count sum avg min max median mode stddev stddev_samp stddev_pop variance var_samp var_pop corr count_if
		quantile quantile_cont quantile_disc percentile_cont percentile_disc approx_percentile approx_distinct approx_count_distinct`)
	// picks are aggregates that choose or gather rows, and say nothing of a total.
	picks = strings.Fields(`any_value arbitrary first last arg_max arg_min max_by min_by list array_agg string_agg listagg group_concat`)
)

func (w *written) readOutputs() {
	s, items := w.source, w.Split(w.main.Outputs, ",")
	if w.Text(w.main.Outputs) == "*" && s.query.From != "" {
		for i, c := range s.columns {
			s.columns[i].expr = query.Col(s.query.From, c.Name)
		}
		return
	}
	if len(items) != len(s.columns) || slices.ContainsFunc(items, func(item outline.Span) bool { return w.At(item.To - 1).Is("*") }) {
		return
	}
	var keys []outline.Span
	if !w.At(w.main.GroupBy.From).Is("all") {
		for _, key := range w.Split(w.main.GroupBy, ",") {
			keys = append(keys, w.Meant(w.main, key))
		}
	}
	for i, item := range items {
		output, c := w.Output(item).Span, &s.columns[i]
		others := slices.DeleteFunc(slices.Clone(keys), func(key outline.Span) bool { return strings.EqualFold(w.Text(key), w.Text(output)) })
		c.expr, _ = w.parse(output)
		c.measure = w.calls(output, aggregates) || w.calls(output, picks) || w.holds(output, "over") || w.usesMeasure(output)
		w.items, keys = append(w.items, output), others
	}
	w.items = append(w.items, keys...)
}

// usesMeasure reports whether an output names an earlier one that is a measure, as DuckDB allows.
func (w *written) usesMeasure(output outline.Span) bool {
	return slices.ContainsFunc(w.Refs(output), func(ref outline.Ref) bool {
		n := w.Aliased(w.main, ref.Name)
		return n > 0 && len(ref.Bindings()) == 0 && w.source.columns[n-1].measure
	})
}

func (w *written) readClauses() {
	s := w.source
	s.readable = len(w.Selects) == 1 && w.main.Plain() && w.main.Windows.Empty()
	for _, source := range w.main.Sources {
		s.readable = s.readable && !w.holds(source.On, "and", "or")
	}
	for _, clause := range []outline.Span{w.main.Where, w.main.Having} {
		if !clause.Empty() {
			e, ok := w.parse(clause)
			s.query.Where, s.readable = append(s.query.Where, e), s.readable && ok
		}
	}
	if !s.limited {
		return
	}
	var err error
	s.query.Limit, err = strconv.Atoi(w.Text(w.main.Limit))
	s.readable = s.readable && err == nil && w.At(w.main.Limit.From-1).Is("limit") && !w.main.OrderBy.Empty()
	if s.readable {
		key := w.Split(w.main.OrderBy, ",")[0]
		descending := w.holds(key, "desc")
		key.To = w.Find(key, "asc", "desc", "nulls")
		e, ok := w.parse(w.Meant(w.main, key))
		s.query.OrderBy, s.readable = []query.Order{{Expr: e, Descending: descending}}, ok
	}
}

// parse reads a span as a typed expression, if all its names are columns of the catalog.
func (w *written) parse(span outline.Span) (query.Expr, bool) {
	var sql []string
	for i := span.From; i < span.To; i++ {
		ref, isRef := w.RefAt(i)
		if !isRef {
			sql = append(sql, w.At(i).Text)
			continue
		}
		b, ok := ref.Binding()
		if !ok {
			return query.Expr{}, false
		}
		sql, i = append(sql, text.QuoteName(b.Source.Table.Name)+"."+text.QuoteName(b.Column.Name)), ref.To-1
	}
	e, err := expression.Parse(strings.Join(sql, " "), w.source.catalog)
	if err != nil {
		return query.Expr{}, false
	}
	return e, true
}

func (w *written) calls(span outline.Span, names []string) bool {
	return slices.ContainsFunc(w.Calls(span), func(c outline.Call) bool { return slices.Contains(names, c.Name) && w.SelectAt(c.From) == w.main })
}

func (w *written) holds(span outline.Span, words ...string) bool {
	return !span.Empty() && slices.ContainsFunc(w.Tokens[span.From:span.To], func(t outline.Token) bool { return t.Is(words...) })
}

func (w *written) hidden() int { return len(w.items) - len(w.source.columns) }

func (w *written) keyed() (string, error) {
	var hidden string
	for _, key := range w.items[len(w.source.columns):] {
		hidden += ", " + w.Text(key)
	}
	return w.Apply(outline.Insert(w.main.Outputs.To, hidden)), nil
}

func (w *written) regroup(keep []int, only *selection) (r regrouped, err error) {
	var outputs, keys, conditions []string
	items := w.Split(w.main.Outputs, ",")
	for i, item := range w.items {
		measure := i < len(items) && w.source.columns[i].measure
		if measure && (w.holds(item, "over") || w.calls(item, picks)) || !measure && !slices.Contains(keep, i) {
			continue
		}
		if i < len(items) {
			item = items[i] // with its alias, which a later output may use
		}
		if outputs, r.places = append(outputs, w.Text(item)), append(r.places, i); !measure {
			keys = append(keys, strconv.Itoa(len(outputs)))
		}
	}
	if len(outputs) == len(keys) {
		return r, errors.New("none of its columns has a total")
	}
	if !w.main.Where.Empty() {
		conditions = append(conditions, "("+w.Text(w.main.Where)+")")
	}
	if only != nil {
		conditions = append(conditions, w.condition(only))
	}
	r.places = append(r.places, wanted)
	r.sql = w.SQL[:w.Tokens[w.main.Span.From].Start] + "SELECT " + strings.Join(outputs, ", ") + ", count(*) AS is_wanted\nFROM " + w.Text(w.main.From)
	if len(conditions) > 0 {
		r.sql += "\nWHERE " + strings.Join(conditions, " AND ")
	}
	if len(keys) > 0 {
		r.sql += "\nGROUP BY " + strings.Join(keys, ", ")
	}
	return r, nil
}

// condition uses CASE, since NOT would drop the rows whose key is NULL.
func (w *written) condition(only *selection) string {
	var rows []string
	for _, row := range only.rows {
		var cells []string
		for _, i := range only.columns {
			cells = append(cells, "("+w.Text(w.items[i])+")"+equalTo(row[i]))
		}
		rows = append(rows, strings.Join(cells, " AND "))
	}
	if only.except {
		return "CASE WHEN " + strings.Join(rows, " OR ") + " THEN 1 ELSE 0 END = 0"
	}
	return "(" + strings.Join(rows, " OR ") + ")"
}

func equalTo(v catalog.Value) string {
	switch {
	case v.IsNull():
		return " IS NULL"
	case v.Kind.Temporal():
		return " = " + strings.ToUpper(string(v.Kind)) + " " + text.QuoteString(v.String())
	case v.Kind == catalog.KindText:
		return " = " + text.QuoteString(v.Text)
	}
	return " = " + v.Text
}
