package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/outline"
)

var aggregates = strings.Fields(`count sum avg min max median mode any_value arbitrary first last list array_agg string_agg
	group_concat listagg arg_max arg_min max_by min_by count_if bool_and bool_or stddev stddev_samp stddev_pop variance var_samp
	var_pop corr quantile quantile_cont quantile_disc approx_percentile approx_distinct approx_count_distinct mean product`)

// bareColumns mends columns that are neither grouped nor aggregated. SQLite and
// MySQL take them from any row of the group, which has a meaning only when the
// rows agree, or in SQLite beside a lone min or max.
func (d *draft) bareColumns(ctx context.Context) *mend {
	for _, s := range slices.Backward(d.Selects) {
		calls, keys := d.aggregateCalls(s), d.groupKeys(s)
		if len(calls) == 0 && len(keys) == 0 || d.At(s.GroupBy.From).Is("all", "rollup", "cube", "grouping") && len(keys) > 0 {
			continue
		}
		bare := d.bare(s, calls, keys)
		if len(bare) == 0 {
			continue
		}
		columns := d.distinctTexts(bare)
		listed := strings.Join(columns, ", ")
		switch extreme, ok := d.loneExtreme(s, calls); {
		case len(keys) > 0 && (d.keyed(bare, keys) || d.singleValued(ctx, s, keys, columns)):
			return d.mend([]outline.Edit{{Span: outline.Span{From: s.GroupBy.To, To: s.GroupBy.To}, Text: ", " + listed}},
				"added %s to GROUP BY, which leaves the groups as they were", listed)
		case ok:
			return d.mend(d.wrap(bare, extreme.Name+"_by(", ", "+d.Text(extreme.Args[0])+")"),
				"took %s from the row that has %s, as SQLite does", listed, d.Text(extreme.Span))
		case len(keys) == 0 && d.singleValued(ctx, s, nil, columns):
			return d.mend(d.wrap(bare, "any_value(", ")"), "took %s from any row, since all agree", listed)
		}
	}
	return nil
}

// aggregateCalls lists the aggregates of a SELECT itself. The span of each takes in its FILTER.
func (d *draft) aggregateCalls(s *outline.Select) []outline.Call {
	var calls []outline.Call
	for _, call := range d.Calls(s.Span) {
		if d.At(call.To).Is("filter") {
			call.To = d.Next(call.To + 1)
		}
		if slices.Contains(aggregates, call.Name) && d.SelectAt(call.From) == s && !d.At(call.To).Is("over") {
			calls = append(calls, call)
		}
	}
	return calls
}

// groupKeys lists what a SELECT groups by, with the outputs in place of their numbers and aliases.
func (d *draft) groupKeys(s *outline.Select) []outline.Span {
	keys := d.Split(s.GroupBy, ",")
	for i, key := range keys {
		keys[i] = d.Meant(s, key)
	}
	return keys
}

func (d *draft) bare(s *outline.Select, calls []outline.Call, keys []outline.Span) []outline.Ref {
	var grouped []outline.Ref
	for _, key := range keys {
		grouped = append(grouped, d.Refs(key)...)
	}
	return slices.DeleteFunc(slices.Concat(d.Refs(s.Outputs), d.Refs(s.Having), d.Refs(s.OrderBy)), func(ref outline.Ref) bool {
		b, bound := ref.Binding()
		renamed := ref.Qualifier == "" && (!bound || !s.Outputs.Holds(ref.From)) && d.Aliased(s, ref.Name) > 0
		own := bound && slices.Contains(s.Sources, b.Source) || !bound && !s.Plain() && (ref.Qualifier != "" || d.known(ref.Name) || d.alias(ref.Name))
		return ref.Select != s || !own || renamed ||
			slices.ContainsFunc(calls, func(c outline.Call) bool { return c.Holds(ref.From) }) ||
			slices.ContainsFunc(grouped, func(key outline.Ref) bool { return sameColumn(key, ref) })
	})
}

func sameColumn(a, b outline.Ref) bool {
	first, _ := a.Binding()
	second, _ := b.Binding()
	return first == second && strings.EqualFold(a.Name, b.Name)
}

func (d *draft) distinctTexts(refs []outline.Ref) []string {
	var texts []string
	for i, ref := range refs {
		if !slices.ContainsFunc(refs[:i], func(earlier outline.Ref) bool { return sameColumn(earlier, ref) }) {
			texts = append(texts, d.Text(ref.Span))
		}
	}
	return texts
}

// keyed reports whether the groups are split by a key of each column's table, which spares asking the data.
func (d *draft) keyed(bare []outline.Ref, keys []outline.Span) bool {
	fixed := map[*outline.Source]bool{}
	for _, key := range keys {
		ref, isRef := d.RefIn(key)
		if b, ok := ref.Binding(); isRef && ok && b.Column.Profile.Unique && b.Column.Profile.Nulls == 0 && !b.Column.Profile.Sampled {
			fixed[b.Source] = true
		}
	}
	return !slices.ContainsFunc(bare, func(ref outline.Ref) bool {
		b, _ := ref.Binding()
		return !fixed[b.Source]
	})
}

// singleValued asks the data whether each column has one value in each group.
func (d *draft) singleValued(ctx context.Context, s *outline.Select, keys []outline.Span, columns []string) bool {
	sql := "SELECT 1 FROM " + d.Text(s.From)
	if !s.Plain() && d.At(0).Is("with") {
		sql = d.Text(outline.Span{To: d.Find(d.All(), "select")}) + "\n" + sql
	}
	if !s.Where.Empty() {
		sql += " WHERE " + d.Text(s.Where)
	}
	var texts, varies []string
	for _, key := range keys {
		texts = append(texts, d.Text(key))
	}
	if len(texts) > 0 {
		sql += " GROUP BY " + strings.Join(texts, ", ")
	}
	for _, column := range columns {
		varies = append(varies, fmt.Sprintf("min(%[1]s) <> max(%[1]s) OR count(%[1]s) NOT IN (0, count(*))", column))
	}
	mixed, ok := d.data.texts(ctx, sql+" HAVING "+strings.Join(varies, " OR ")+" LIMIT 1")
	return ok && len(mixed) == 0
}

func (d *draft) loneExtreme(s *outline.Select, calls []outline.Call) (outline.Call, bool) {
	if len(calls) == 0 || !s.Outputs.Holds(calls[0].From) || !d.At(calls[0].From).Is("min", "max") || len(calls[0].Args) != 1 {
		return outline.Call{}, false
	}
	return calls[0], !slices.ContainsFunc(calls, func(c outline.Call) bool { return !strings.EqualFold(d.Text(c.Span), d.Text(calls[0].Span)) })
}

// wrap puts a call around each column. One that is a whole output keeps its name.
func (d *draft) wrap(refs []outline.Ref, before, after string) []outline.Edit {
	var edits []outline.Edit
	for _, ref := range refs {
		wrapped := before + d.Text(ref.Span) + after
		if slices.Contains(d.Split(ref.Select.Outputs, ","), ref.Span) {
			wrapped += " AS " + d.At(ref.To-1).Text
		}
		edits = append(edits, replace(ref.Span, wrapped)...)
	}
	return edits
}
