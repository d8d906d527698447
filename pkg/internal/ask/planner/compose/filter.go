package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// filter adds the conditions, and gives the measures that it tests in place.
func (l *lowering) filter(ranked bool) (tested []query.Expr) {
	for _, c := range l.conditions {
		inPlace := c.test.Aggregated() && c.of != nil && !c.empty && !c.part && !l.change && !l.running &&
			!(l.distinct && c.of.Rows && !l.listed) &&
			(l.each == nil || l.each.Same(c.of)) && len(l.within) == 0 && l.about(c.of, nil)
		switch {
		case c.part || c.plain() && l.narrowsEmpty(c):
		case inPlace:
			if l.each == nil && !c.of.Rows && c.of.Key.Profile.Nulls > 0 {
				l.q.Where = append(l.q.Where, known(c.of.Key))
			}
			l.each, l.q.Having = c.of, append(l.q.Having, c.test)
			if c.compared.Op != "" {
				tested = append(tested, c.compared)
			}
		default:
			l.q.Where = append(l.q.Where, l.rowTest(c))
		}
	}
	if r := l.rank; r != nil && !ranked {
		l.q.Where = append(l.q.Where, l.topOnes(r))
	} else if r != nil && r.of != nil && r.by.Aggregated() && !l.change {
		if key := l.identity(r.of); !r.of.Rows && r.of.Key.Profile.Nulls > 0 || r.of.Rows && l.mayLack(homeOf(r.by), r.of.Table) {
			l.q.Where = append(l.q.Where, not(query.Call(query.IsNull, key[0])))
		}
	} else if r != nil && r.field != nil && r.field.Profile.Nulls > 0 && !r.by.Aggregated() {
		l.q.Where = append(l.q.Where, known(r.field))
	}
	return tested
}

// mayLack reports whether some rows of one table may lead to no row of another.
func (l *lowering) mayLack(from, to string) bool {
	path, _ := l.lex.Graph.Path(from, to)
	return slices.ContainsFunc(path.Steps, func(s query.Step) bool {
		key := l.lex.Field(s.Relation.FromTable, s.Relation.FromColumn)
		return key == nil || key.Profile.Nulls > 0 || (key.Profile.Complete || key.Profile.Indexed) &&
			key.Profile.Distinct > l.lex.Table(s.Relation.ToTable).Size
	})
}

// narrowsEmpty reports whether a condition only says which rows a test such as "fewer than 3 orders" counts.
func (l *lowering) narrowsEmpty(c condition) bool {
	return c.field != nil && slices.ContainsFunc(l.conditions, func(other condition) bool {
		return other.empty && !l.holds(other.of, c.field) && !c.outside
	})
}

// rowTest writes any condition as a test of a row.
func (l *lowering) rowTest(c condition) query.Expr {
	switch {
	case c.either != nil:
		return query.Call(query.Or, l.rowTest(c.either[0]), l.rowTest(c.either[1]))
	case c.plain():
		return c.test
	case c.scope == noRow:
		return not(l.hasRow(c))
	case c.scope == someRow:
		return l.hasRow(c)
	case c.empty:
		return not(l.oneOf(c.of, query.Query{Where: l.bearingOn(c.test, false), Having: []query.Expr{not(c.test)}}))
	default:
		return l.oneOf(c.of, query.Query{Where: l.bearingOn(c.test, false), Having: []query.Expr{c.test}})
	}
}

// bearingOn lists the tests of rows that a nested measure is subject to.
func (l *lowering) bearingOn(e query.Expr, ranking bool) []query.Expr {
	var tests []query.Expr
	for _, c := range l.conditions {
		if c.plain() && !(ranking && c.outside) && (!c.part || !ranking && c.field != nil && c.field.Table == homeOf(e)) {
			tests = append(tests, c.test)
		}
	}
	return tests
}

// hasRow is the test that a thing has a row of a condition's table that meets its tests.
func (l *lowering) hasRow(c condition) query.Expr {
	alone := !slices.ContainsFunc(l.readTables(), func(table string) bool { return !l.lex.Up(c.of.Table, table) })
	if c.of.Rows && c.table != c.of.Table && alone && slices.Contains(l.readTables(), c.of.Table) {
		return query.Some(c.table, c.members...)
	}
	return l.oneOf(c.of, query.Query{From: c.table, Where: c.members})
}

// readTables lists the tables that the query reads row by row.
func (l *lowering) readTables() []string {
	shown := *l.Frame
	shown.mentions = nil
	tables := shown.Tables()
	for _, c := range l.conditions {
		if c.test.Aggregated() {
			tables = append(tables, homeOf(c.test))
		}
	}
	return tables
}

// oneOf is the test that a row belongs to one of the things that a query picks.
func (l *lowering) oneOf(t *lexicon.Thing, picks query.Query) query.Expr {
	key := l.identity(t)
	if len(key) != 1 {
		l.fail("%s has no column that tells one %s from another.", t.Table, t.Name)
	}
	picks.Select = query.Outputs(key[0])
	return query.Expr{Op: query.In, Args: key[:1], Query: &picks}
}

func (l *lowering) topOnes(r *rank) query.Expr {
	picks := query.Query{Where: l.bearingOn(r.by, true), OrderBy: []query.Order{{Expr: r.by, Descending: r.descending}},
		Limit: r.size, Ties: true}
	for _, c := range l.conditions {
		if !c.plain() && !c.outside && r.of.Same(c.of) {
			picks.Where = append(picks.Where, l.rowTest(c))
		}
	}
	if len(l.identity(r.of)) > 1 && !r.by.Aggregated() { // with ties kept, the top rows are those that have the top values
		picks.Select = query.Outputs(r.by)
		return query.Expr{Op: query.In, Args: []query.Expr{r.by}, Query: &picks}
	}
	return l.oneOf(r.of, picks)
}
