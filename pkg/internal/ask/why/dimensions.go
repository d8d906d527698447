package why

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

const (
	mostDimensions = 24
	mostValues     = 10_000 // of one dimension
)

// dimension is a column whose values are segments.
type dimension struct {
	column query.Expr
	name   string
	values float64 // about how many it has
	// clump is how many rows come and go together with one value, as the lines of an order do. It widens the noise in their count.
	clump float64
}

// findDimensions lists the columns of the figure's table, and of the tables that it refers to, that can split it.
func (a *analysis) findDimensions() {
	home := a.Catalog.Table(a.figure.table)
	if len(a.By) > 0 {
		for _, e := range a.By {
			if c := columnOf(e, a.Catalog); c != nil && (e.Via != "" || a.refers(home.Name, e.Table)) {
				a.addDimension(e, c)
			}
		}
		return
	}
	tables := reachable(a.graph, a.Catalog, home.Name)
	for _, t := range tables {
		a.addColumns(t, "")
	}
	for _, t := range tables { // a table that is referred to twice, as an origin and a destination are, or by itself
		for _, step := range a.graph.Steps(t.Name) {
			path, _ := a.graph.Path(home.Name, step.Relation.ToTable)
			if !step.Down && (path.Rival != nil || step.Relation.ToTable == t.Name) {
				a.addColumns(a.Catalog.Table(step.Relation.ToTable), step.Key())
			}
		}
	}
	if len(a.dimensions) > mostDimensions {
		slices.SortStableFunc(a.dimensions, func(x, y *dimension) int { return cmp.Compare(x.values, y.values) })
		a.dimensions, a.unsearched = a.dimensions[:mostDimensions], append(a.unsearched, names(a.dimensions[mostDimensions:])...)
	}
}

var namesTime = regexp.MustCompile(`(?i)(^|_)(year|quarter|qtr|month|week|period|fy|date)($|_)`)

func (a *analysis) addColumns(t *catalog.Table, via string) {
	own := t.Name == a.figure.table && via == ""
	for i := range t.Columns {
		c := &t.Columns[i]
		role, p := c.Meaning.Role.Value, c.Profile
		step, refers := a.graph.Follow(t.Name, c.Name)
		switch {
		case !slices.Contains([]catalog.Role{catalog.RoleCategory, catalog.RoleFlag, catalog.RoleLabel, catalog.RoleKey}, role),
			!slices.Contains([]catalog.Kind{catalog.KindText, catalog.KindBoolean, catalog.KindInteger}, c.Kind),
			c.Personal || p.Personal || c.Meaning.Holds.Value.Form != "" || namesTime.MatchString(c.Name),
			p.Distinct == 1 && p.Nulls == 0,
			own && p.Unique || !own && role == catalog.RoleKey && p.Unique,
			refers && (step.Relation.ToTable == a.date().Table || labelled(a.Catalog.Table(step.Relation.ToTable))):
		default:
			a.addDimension(query.Expr{Op: query.Column, Table: t.Name, Column: c.Name, Via: via}, c)
		}
	}
}

// labelled reports whether a table has a name for each row, which then stands for the keys that refer to it.
func labelled(t *catalog.Table) bool {
	return slices.ContainsFunc(t.Columns, func(c catalog.Column) bool {
		return c.Meaning.Role.Value == catalog.RoleLabel && c.Profile.Unique && !c.Personal && !c.Profile.Personal
	})
}

func (a *analysis) addDimension(e query.Expr, c *catalog.Column) {
	const unknownValues = 100 // of a warehouse's column that has no profile
	d := &dimension{column: e, name: c.Name, values: float64(cmp.Or(c.Profile.Distinct, unknownValues) + min(c.Profile.Nulls, 1)), clump: a.clump(e)}
	owner := english.Singular(e.Table)
	if e.Via != "" {
		owner = strings.TrimSuffix(e.Via[strings.Index(e.Via, ".")+1:], "_id")
	}
	taken := slices.Contains(names(a.dimensions), strings.ReplaceAll(c.Name, "_", " "))
	if c.Name == "name" {
		d.name = owner
	} else if e.Via != "" || taken || e.Table != a.figure.table && slices.Contains([]string{"type", "title", "status", "code"}, c.Name) {
		d.name = owner + " " + c.Name
	}
	if d.name = strings.ReplaceAll(d.name, "_", " "); d.values <= mostValues {
		a.dimensions = append(a.dimensions, d)
	} else if c.Meaning.Role.Value != catalog.RoleKey {
		a.unsearched = append(a.unsearched, d.name)
	}
}

// clump is the design effect of a dimension that belongs to the dated parent of the rows. Parents of m rows
// on average, with sizes spread as widely as a geometric distribution's, give 2m - 1.
func (a *analysis) clump(e query.Expr) float64 {
	home, date := a.Catalog.Table(a.figure.table), a.date()
	parents := home.Rows
	if dated := a.Catalog.Table(date.Table); dated != nil && dated != home && a.refers(dated.Name, e.Table) {
		parents = dated.Rows
	}
	column := e.Column
	if path, _ := a.graph.Path(home.Name, e.Table); len(path.Steps) > 0 {
		column = path.Steps[0].Relation.FromColumn
	}
	for _, entity := range home.Meaning.Entities.Value {
		if key := home.Column(entity.Key); key != nil && slices.Contains(entity.Columns, date.Column) && (column == entity.Key || slices.Contains(entity.Columns, column)) {
			parents = key.Profile.Distinct
		}
	}
	if a.figure.counts() && a.figure.top.Distinct {
		return 1
	}
	return max(2*float64(home.Rows)/float64(max(parents, 1))-1, 1)
}

func names(dimensions []*dimension) (names []string) {
	for _, d := range dimensions {
		names = append(names, d.name)
	}
	return names
}

// reachable lists a table and those that it refers to in just one way, nearest first.
func reachable(graph *query.Graph, cat *catalog.Catalog, from string) []*catalog.Table {
	tables := []*catalog.Table{cat.Table(from)}
	if tables[0] == nil {
		return nil
	}
	for i := 0; i < len(tables); i++ {
		for _, step := range graph.Steps(tables[i].Name) {
			t := cat.Table(step.Relation.ToTable)
			if path, _ := graph.Path(from, step.Relation.ToTable); !step.Down && path.Up() && path.Rival == nil && !slices.Contains(tables, t) {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// refers reports whether each row of one table has at most one of another.
func (a *analysis) refers(from, to string) bool {
	path, ok := a.graph.Path(from, to)
	return ok && path.Up()
}

// finest picks the table that refers to all the others, or "".
func (a *analysis) finest(tables []string) string {
	for _, t := range tables {
		if !slices.ContainsFunc(tables, func(other string) bool { return !a.refers(t, other) }) {
			return t
		}
	}
	return ""
}

// tablesOf lists a table, unless it is empty, and those that expressions read. One that is reached through a key counts as the key's own.
func tablesOf(table string, exprs ...query.Expr) (tables []string) {
	for node := range (query.Expr{Table: table, Args: exprs}).Walk() {
		owner, _, _ := strings.Cut(node.Via, ".")
		if name := cmp.Or(owner, node.Table); name != "" && !slices.Contains(tables, name) {
			tables = append(tables, name)
		}
	}
	return tables
}
