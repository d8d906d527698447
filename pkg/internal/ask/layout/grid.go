package layout

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Runner runs a query, and gives all its rows.
type Runner func(sql string) (catalog.Result, error)

// Grid is a whole result, being laid out. Its errors say why a layout cannot be done rightly.
type Grid struct {
	*Source
	run Runner
	// rows hold the result's columns, and then its hidden keys.
	rows  []catalog.Row
	width int
	// scope is the data behind the rows, Other included. It is nil when that is all that the query reads.
	scope *selection
	// top and rest are set once some groups have been folded into Other.
	top, rest *selection
	folded    []int
	other     catalog.Value
	byRank    func(a, b catalog.Row) int // puts the largest first, and Other last
}

var errNotRegrouped = errors.New("that needs a query whose outermost SELECT has the GROUP BY")

// Grid starts from all the rows of the result.
func (s *Source) Grid(rows []catalog.Row, run Runner) (*Grid, error) {
	g := &Grid{Source: s, run: run, rows: rows, width: len(s.columns)}
	if s.regrouper != nil && s.regrouper.hidden() > 0 {
		sql, err := s.regrouper.keyed()
		if err != nil {
			return nil, err
		}
		result, err := run(sql)
		if err != nil {
			return nil, err
		}
		g.rows, g.width = result.Rows, len(result.Columns)
	}
	if s.limited || s.sifted {
		g.scope = &selection{columns: g.keys(), rows: g.rows}
	}
	return g, nil
}

// keys lists the columns that name a row, hidden ones too, but no currency.
func (g *Grid) keys() []int {
	return g.where(func(i int) bool { return i >= len(g.columns) || !g.columns[i].measure && !g.columns[i].fixed })
}

func (g *Grid) shown(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return i >= len(g.columns) })
}

func (g *Grid) where(holds func(int) bool) (columns []int) {
	for i := range g.width {
		if holds(i) {
			columns = append(columns, i)
		}
	}
	return columns
}

func without(columns, dropped []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return slices.Contains(dropped, i) })
}

// keyOf is equal for two rows that agree on the columns.
func keyOf(row catalog.Row, columns []int) string {
	var key strings.Builder
	for _, i := range columns {
		key.WriteString(string(row[i].Kind) + strconv.Quote(row[i].Text))
	}
	return key.String()
}

// distinct keeps the first of the rows that agree on the columns.
func distinct(rows []catalog.Row, columns ...int) (first []catalog.Row) {
	seen := map[string]bool{}
	for _, row := range rows {
		if key := keyOf(row, columns); !seen[key] {
			seen[key], first = true, append(first, row)
		}
	}
	return first
}

// number is -Inf for a cell that holds none, so that it ranks last.
func number(v catalog.Value) float64 {
	if n, err := strconv.ParseFloat(v.Text, 64); err == nil && !math.IsNaN(n) {
		return n
	}
	return math.Inf(-1)
}

// regroup computes the measures anew, for the selected data and by some columns alone. The other cells are NULL.
func (g *Grid) regroup(keep []int, only *selection) ([]catalog.Row, error) {
	if g.regrouper == nil {
		return nil, errNotRegrouped
	}
	if err := only.check(); err != nil {
		return nil, err
	}
	r, err := g.regrouper.regroup(slices.Concat(keep, g.where(func(i int) bool { return i < len(g.columns) && g.columns[i].fixed })), only)
	if err != nil {
		return nil, err
	}
	result, err := g.run(r.sql)
	var rows []catalog.Row
	for _, found := range result.Rows {
		if flag := slices.Index(r.places, wanted); flag >= 0 && number(found[flag]) <= 0 {
			continue
		}
		row := make(catalog.Row, g.width)
		for i, place := range r.places {
			if place != wanted {
				row[place] = found[i]
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}

// check refuses a selection that SQL could not name exactly.
func (s *selection) check() error {
	const most = 500
	if s == nil {
		return nil
	}
	if len(s.rows) > most {
		return fmt.Errorf("it would have to name more than %d groups one by one", most)
	}
	for _, row := range s.rows {
		for _, i := range s.columns {
			v := row[i]
			zoned := v.Kind == catalog.KindTimestamp && v.String() == v.Text
			if v.Kind == catalog.KindNested || v.Kind == catalog.KindOther || v.NonFinite() || zoned {
				return fmt.Errorf("the group %s cannot be named exactly in SQL", v.Text)
			}
		}
	}
	return nil
}

// isTime reports whether a column is one that a chart would run along.
func (g *Grid) isTime(i int) bool {
	if i >= len(g.columns) {
		return false
	}
	c := g.columns[i]
	return c.Kind.Temporal() || c.expr.Unit != "" || slices.Contains([]string{"year", "quarter", "month", "week", "day"}, c.Name[strings.LastIndex(c.Name, "_")+1:])
}

// Fold keeps the n largest groups, and computes the rest as one. Of several columns of labels it folds the one with the most values, but never time.
func (g *Grid) Fold(n int) error {
	keys := g.keys()
	if g.limited {
		return g.foldLimited(n)
	}
	candidates := slices.DeleteFunc(slices.Clone(keys), g.isTime)
	if len(candidates) == 0 {
		return errors.New("it has no column of categories to fold")
	}
	return g.foldAlong(slices.MaxFunc(candidates, func(a, b int) int { return len(distinct(g.rows, a)) - len(distinct(g.rows, b)) }), n)
}

// FoldFor folds the slices or the series of a chart, if there are more than its colours.
func (g *Grid) FoldFor(chart catalog.ChartHint) error {
	const most = 8
	labels := g.shown(g.keys())
	switch {
	case g.top != nil || g.limited || chart == catalog.ChartHeatMap || chart == catalog.ChartScatter || chart == catalog.ChartNone:
		return nil
	case chart == catalog.ChartPie && len(labels) == 1 && len(g.rows) > most:
		return g.Fold(most - 1)
	case len(labels) != 2:
		return nil
	}
	series := labels[1]
	if g.isTime(series) {
		series = labels[0]
	}
	if n := len(distinct(g.rows, series)); n <= most || n == len(g.rows) || len(distinct(g.rows, without(labels, []int{series})...)) == len(g.rows) || g.isTime(series) {
		return nil
	}
	return g.foldAlong(series, most-1)
}

// foldLimited takes the rows that a limit kept for the top ones.
func (g *Grid) foldLimited(n int) error {
	if g.sifted {
		return errors.New("it both limits its groups and has a condition on them")
	}
	keys, top := g.keys(), g.rows
	within := g.where(func(i int) bool {
		return i < len(g.columns) && slices.ContainsFunc(g.query.Within, g.columns[i].expr.Same)
	})
	if len(within) < len(g.query.Within) {
		return errors.New("its limit is within groups that it does not show")
	}
	if len(within) == 0 && n < g.query.Limit {
		top = top[:min(n, len(top))]
	}
	g.scope = nil
	return g.fold(without(keys, within), &selection{columns: keys, rows: top})
}

func (g *Grid) foldAlong(along, n int) (err error) {
	members := len(distinct(g.rows, along))
	if members <= n {
		return nil
	}
	by := slices.IndexFunc(g.columns, func(c column) bool { return c.measure && c.Kind.Numeric() })
	if by < 0 {
		return errNotRegrouped
	}
	// Fold too any column that has a value for each group, such as a customer's name beside the id.
	folded := slices.DeleteFunc(g.keys(), func(i int) bool {
		return len(distinct(g.rows, along, i)) > members || len(distinct(g.rows, i)) <= n || g.isTime(i)
	})
	ranked := slices.Clone(g.rows)
	if len(ranked) > members {
		if ranked, err = g.regroup(folded, g.scope); err != nil {
			return err
		}
	}
	slices.SortStableFunc(ranked, func(a, b catalog.Row) int {
		return cmp.Or(cmp.Compare(number(b[by]), number(a[by])), strings.Compare(keyOf(a, folded), keyOf(b, folded)))
	})
	ranked = distinct(ranked, folded...)
	return g.fold(folded, &selection{columns: folded, rows: ranked[:min(n, len(ranked))]})
}

// fold keeps the top rows, in their order, and follows them with Other in each group of the columns that are not folded.
func (g *Grid) fold(folded []int, top *selection) error {
	if len(g.shown(folded)) == 0 {
		return errors.New("it has no column of categories to fold")
	}
	rank := places(top.rows, top.columns)
	isTop := func(row catalog.Row) bool { return rank[keyOf(row, top.columns)] > 0 }
	rest := &selection{columns: top.columns, rows: top.rows, except: true}
	if g.sifted {
		rest = &selection{columns: g.keys(), rows: slices.DeleteFunc(slices.Clone(g.rows), isTop)}
	}
	kept := without(g.keys(), folded)
	others, err := g.regroup(kept, rest)
	if err != nil || len(others) == 0 {
		return err
	}
	label := g.shown(folded)[0]
	g.other = catalog.Value{Kind: catalog.KindText, Text: "Other"}
	if slices.ContainsFunc(top.rows, func(row catalog.Row) bool { return strings.EqualFold(row[label].Text, "other") }) {
		g.other.Text = "All others"
	}
	for _, row := range others {
		row[label] = g.other
	}
	group := places(slices.Concat(g.rows, others), kept)
	g.byRank = func(a, b catalog.Row) int {
		return cmp.Compare(cmp.Or(rank[keyOf(a, top.columns)], math.MaxInt), cmp.Or(rank[keyOf(b, top.columns)], math.MaxInt))
	}
	rows := append(slices.DeleteFunc(slices.Clone(g.rows), func(row catalog.Row) bool { return !isTop(row) }), others...)
	slices.SortStableFunc(rows, func(a, b catalog.Row) int {
		return cmp.Or(group[keyOf(a, kept)]-group[keyOf(b, kept)], g.byRank(a, b))
	})
	g.top, g.rest, g.folded, g.rows = top, rest, folded, rows
	if g.sifted {
		g.top = &selection{columns: g.keys(), rows: slices.DeleteFunc(slices.Clone(rows), func(row catalog.Row) bool { return !isTop(row) })}
	}
	return nil
}

// places numbers, from 1, the keys of the rows as they first appear.
func places(rows []catalog.Row, columns []int) map[string]int {
	place := map[string]int{}
	for i, row := range distinct(rows, columns...) {
		place[keyOf(row, columns)] = i + 1
	}
	return place
}

// totals computes the measures by some columns alone, with Other where they include a folded one.
func (g *Grid) totals(keep []int) ([]catalog.Row, error) {
	unfolded := without(keep, g.folded)
	switch {
	case g.listing && len(keep) == 0:
		return g.added()
	case len(unfolded) == len(keep):
		return g.regroup(keep, g.scope)
	}
	top, err := g.regroup(keep, g.top)
	if err != nil {
		return nil, err
	}
	others, err := g.regroup(unfolded, g.rest)
	for _, row := range others {
		row[g.shown(g.folded)[0]] = g.other
	}
	return append(top, others...), err
}

// added totals a list of records: exactly, and only in the columns of its own table that the catalog says add up.
func (g *Grid) added() ([]catalog.Row, error) {
	tables := map[string]bool{}
	for _, c := range g.columns {
		tables[c.expr.Table] = true
	}
	total := make(catalog.Row, g.width)
	for i, c := range g.columns {
		stored := columnOf(c.expr, g.catalog)
		if stored == nil || !c.Kind.Numeric() || !g.ownsRows(c.expr.Table, tables) || stored.Meaning.Adds.Value.Rule != catalog.AddsSum ||
			c.Unit.Column != "" || len(g.catalog.Table(c.expr.Table).Meaning.Totals.Value) > 0 {
			continue
		}
		sum, decimals := new(big.Rat), 0
		for _, row := range g.rows {
			if n, ok := new(big.Rat).SetString(row[i].Text); ok {
				places, _ := n.FloatPrec()
				_, written, _ := strings.Cut(row[i].Text, ".")
				sum, decimals = sum.Add(sum, n), max(decimals, places, len(written))
			}
		}
		total[i] = catalog.Value{Kind: c.Kind, Text: sum.FloatString(decimals)}
	}
	if !slices.ContainsFunc(total, func(v catalog.Value) bool { return !v.IsNull() }) {
		return nil, errors.New("none of its columns is known to add up")
	}
	return []catalog.Row{total}, nil
}

// ownsRows reports whether a listing has each row of a table once, since all its other tables are looked up from that one.
func (g *Grid) ownsRows(table string, tables map[string]bool) bool {
	graph := query.NewGraph(g.catalog)
	for other := range tables {
		if path, ok := graph.Path(table, cmp.Or(other, table)); !ok || !path.Up() {
			return false
		}
	}
	return g.query.From == "" || g.query.From == table
}
