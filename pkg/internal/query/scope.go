package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// source is one use of a table: plainly, or as reached through a foreign key.
type source struct{ table, via string }

// sources lists the tables that an expression reads row by row, which leaves out those inside an Exists.
func (e Expr) sources() []source {
	switch {
	case e.Op == Exists:
		return nil
	case e.Op == Column || e.Op == Count && e.Table != "":
		return append([]source{{e.Table, e.Via}}, sourcesOf(e.Per)...)
	case len(e.Per) > 0:
		return sourcesOf(slices.Concat(e.Args, e.Per))
	default:
		return sourcesOf(e.Args)
	}
}

func sourcesOf(exprs []Expr) []source {
	var all []source
	for _, e := range exprs {
		for _, s := range e.sources() {
			if !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
	}
	return all
}

// node is a table in a FROM clause.
type node struct {
	source
	alias  string
	parent *node // nil for the first table of a query
	step   Step  // from the parent
	// numbered says that the table is read with a column that tells its rows apart.
	numbered bool
}

// scope is the tables of one SELECT. That of an EXISTS also sees the tables outside it.
type scope struct {
	*compilation
	outer *scope
	nodes []*node
	joins []lookupJoin
	plain bool // as Query.Plain
	// qualified says that columns are written with their table even when there is only one.
	qualified bool
}

// visible lists the scope's tables, then those outside it.
func (s *scope) visible() []*node {
	if s.outer == nil {
		return s.nodes
	}
	return slices.Concat(s.nodes, s.outer.visible())
}

func (s *scope) find(wanted source) *node {
	for _, n := range s.visible() {
		if n.source == wanted {
			return n
		}
	}
	return nil
}

func (s *scope) add(src source, parent *node, step Step) *node {
	alias := src.table
	for i := 2; slices.ContainsFunc(s.visible(), func(n *node) bool { return n.alias == alias }); i++ {
		alias = fmt.Sprintf("%s_%d", src.table, i)
	}
	n := &node{source: src, alias: alias, parent: parent, step: step}
	s.nodes = append(s.nodes, n)
	return n
}

// join brings tables into the scope, the nearest first, so that a far one is reached through those that were named.
func (s *scope) join(wanted []source) error {
	var plain []string
	for _, src := range wanted {
		if owner, _, _ := strings.Cut(src.via, "."); owner != "" {
			plain = append(plain, owner)
		} else {
			plain = append(plain, src.table)
		}
	}
	for {
		plain = slices.DeleteFunc(plain, func(table string) bool { return s.find(source{table: table}) != nil })
		if len(plain) == 0 {
			break
		}
		if err := s.joinNearest(plain, ""); err != nil {
			return err
		}
	}
	for _, src := range wanted {
		if err := s.joinVia(src); err != nil {
			return err
		}
	}
	return nil
}

// joinNearest joins whichever of the tables is closest to a table already reached by via.
func (s *scope) joinNearest(tables []string, via string) error {
	var start *node
	var best Path
	for _, n := range s.visible() {
		for _, table := range tables {
			path, ok := s.graph.Path(n.table, table)
			if ok && n.via == via && len(path.Steps) > 0 && (start == nil || path.Cost < best.Cost) {
				start, best = n, path
			}
		}
	}
	if start == nil {
		return &NoJoinError{From: s.visible()[0].table, To: tables[0]}
	}
	if best.Rival != nil {
		to := best.Steps[len(best.Steps)-1].End().Table
		return &AmbiguousJoinError{From: start.table, To: to, Ways: [2][]Step{best.Steps, best.Rival}}
	}
	for _, step := range best.Steps {
		start = s.add(source{step.End().Table, via}, start, step)
	}
	return nil
}

func (s *scope) joinVia(src source) error {
	if s.find(src) != nil {
		return nil
	}
	owner, key, _ := strings.Cut(src.via, ".")
	step, ok := s.graph.Follow(owner, key)
	if !ok {
		return &NoJoinError{From: src.via, To: src.table}
	}
	if first := (source{step.End().Table, src.via}); s.find(first) == nil {
		s.add(first, s.find(source{table: owner}), step)
	}
	if s.find(src) != nil {
		return nil
	}
	return s.joinNearest([]string{src.table}, src.via)
}

// repeats reports whether the joins can give the same rows of these tables more than once.
func (s *scope) repeats(home []source) bool {
	return slices.ContainsFunc(s.nodes, func(n *node) bool {
		return n.step.Down && !slices.ContainsFunc(home, func(src source) bool { return s.find(src).under(n) })
	})
}

func (n *node) under(ancestor *node) bool {
	return n != nil && (n == ancestor || n.parent.under(ancestor))
}

// rowNumber is the column that tells apart the rows of a table that has no key.
const rowNumber = "_row"

// from writes the scope's tables, and the conditions that tie them to those outside.
// A step up keeps the rows that refer to nothing, so that no total loses them.
func (s *scope) from() (tables string, ties []string) {
	var b strings.Builder
	for i, n := range s.nodes {
		table := s.table(n)
		if n.parent == nil {
			b.WriteString(table)
			continue
		}
		on := s.on(n)
		switch {
		case i == 0:
			b.WriteString(table)
			ties = append(ties, on)
		case !slices.Contains(s.nodes, n.parent):
			b.WriteString("\nCROSS JOIN " + table)
			ties = append(ties, on)
		case n.step.Down || s.outer != nil:
			b.WriteString("\nJOIN " + table + " ON " + on)
		default:
			b.WriteString("\nLEFT JOIN " + table + " ON " + on)
		}
	}
	return b.String(), ties
}

// on writes the condition that joins a table to its parent.
func (s *scope) on(n *node) string {
	r := n.step.Relation
	r.FromTable = s.storedName(r.FromTable)
	s.used.Relations = including(s.used.Relations, r)
	outer, own := r.Columns()
	if n.step.Down {
		outer, own = own, outer
	}
	for i := range own {
		own[i] = s.qualify(n, own[i]) + " = " + s.qualify(n.parent, outer[i])
	}
	return strings.Join(own, " AND ")
}

func (s *scope) qualify(n *node, column string) string { return s.name(n.alias) + "." + s.name(column) }

// storedName is the name of a table, or of the one that a long view is made from.
func (c *compilation) storedName(table string) string {
	return cmp.Or(c.findTable(table).LongViewOf, table)
}

func (s *scope) table(n *node) string {
	s.used.Tables = including(s.used.Tables, s.storedName(n.table))
	rows := s.name(n.table)
	t := s.findTable(n.table)
	if t.LongViewOf != "" {
		rows = nested(s.longView(t))
	}
	if t.LongViewOf != "" || n.alias != n.table {
		rows += " AS " + s.name(n.alias)
	}
	if n.numbered {
		return fmt.Sprintf("(SELECT *, row_number() OVER () AS %s FROM %s) AS %s", rowNumber, rows, s.name(n.alias))
	}
	return rows
}

// longView writes a SELECT for each period column. The view's last two columns are the period and its value.
func (c *compilation) longView(view *catalog.Table) string {
	wide := c.findTable(view.LongViewOf)
	periods, names := wide.Meaning.Periods.Value, mapped(view.ColumnNames(), c.name)
	kept, period, value := names[:len(names)-2], names[len(names)-2], names[len(names)-1]
	parts := make([]string, len(periods.Columns))
	for i, column := range periods.Columns {
		label := storedValue(periods.Kind, periods.Labels[i])
		columns := append(slices.Clip(kept), literal(label)+" AS "+period, c.name(c.findColumn(wide, column).Name)+" AS "+value)
		parts[i] = "SELECT " + strings.Join(columns, ", ") + " FROM " + c.name(wide.Name)
	}
	return strings.Join(parts, "\nUNION ALL ")
}

// identity writes a column that tells a table's rows apart.
func (s *scope) identity(src source) string {
	n := s.find(src)
	for _, c := range s.findTable(n.table).Columns {
		if c.Profile.Unique && c.Profile.Nulls == 0 && !c.Profile.Sampled && !c.Kind.Temporal() {
			return s.qualify(n, c.Name)
		}
	}
	n.numbered = true
	return s.qualify(n, rowNumber)
}
