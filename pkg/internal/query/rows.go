package query

import (
	"slices"
	"strconv"
	"strings"
)

// rows writes the FROM and WHERE of a query. It returns the scope in which to
// write the rest, and the query as it reads there.
func (c *compilation) rows(q Query) (*scope, Query, statement) {
	stages := c.stages(q)
	if len(stages) > 1 || q.Fill != nil || c.aggregatesFirst(q) {
		return c.merged(q, stages)
	}
	s, own, st := c.joined(q, stages[0])
	if c.err != nil || !stages[0].inflated(s) && !s.needsFlat(q) {
		return s, own, st
	}
	keys := q.keys()
	st, aggregates := c.stage(q, stages[0], keys, true)
	st.columns, st.groupBy = nil, nil
	return st.scope, q.reading(keys, stages[0].aggregates, aggregates), st
}

const derivedAlias = "base"

// derived gives the scope and the FROM of a query that reads another.
func (c *compilation) derived(sql string) (*scope, statement) {
	s := &scope{compilation: c, nodes: []*node{{alias: derivedAlias}}}
	return s, statement{from: nested(sql) + " AS " + derivedAlias, scope: s}
}

// combined writes the queries that another reads. Brackets keep them in their order, since INTERSECT would come first.
func (c *compilation) combined(q Query) string {
	sql := c.query(*q.Over, false)
	for i, o := range q.With {
		if i == 0 || o.Op != q.With[i-1].Op {
			sql = nested(sql)
		}
		sql += " " + strings.ToUpper(string(o.Op)) + " " + nested(c.query(o.Query, false))
	}
	return sql
}

// stage is the aggregates that take the same rows, each of them once.
type stage struct {
	home       []source // several only when no table among the columns is the finest; none for a nested query's rows
	per        []Expr   // the aggregates' Per
	aggregates []Expr
}

func (c *compilation) stages(q Query) []stage {
	var stages []stage
	for _, a := range q.aggregates() {
		home := c.home(q, a.sources())
		i := slices.IndexFunc(stages, func(s stage) bool { return slices.Equal(s.home, home) && slices.EqualFunc(s.per, a.Per, Expr.Same) })
		if i < 0 {
			i, stages = len(stages), append(stages, stage{home: home, per: a.Per})
		}
		stages[i].aggregates = append(stages[i].aggregates, a)
	}
	if len(stages) == 0 {
		return []stage{{home: c.home(q, nil)}}
	}
	return stages
}

func (c *compilation) home(q Query, sources []source) []source {
	switch {
	case q.Over != nil:
		return nil
	case len(sources) > 0:
		return c.finest(sources)
	default:
		return c.subject(q)
	}
}

// subject is the table whose rows a query is about.
func (c *compilation) subject(q Query) []source {
	if q.From != "" {
		return []source{{table: q.From}}
	}
	for _, exprs := range [][]Expr{q.aggregates(), q.shown(), q.Where} {
		if home := c.finest(sourcesOf(exprs)); len(home) > 0 {
			return home[:1]
		}
	}
	c.fail(&InvalidError{"it names no table"})
	return nil
}

// shown lists all of a query's expressions but its conditions on rows.
func (q Query) shown() []Expr {
	q.Where = nil
	return q.Exprs()
}

// finest drops each table that another of them refers to. A table reached through a key counts as the key's own.
func (c *compilation) finest(sources []source) []source {
	var finest []source
	for _, src := range sources {
		if owner, _, _ := strings.Cut(src.via, "."); owner != "" {
			src = source{table: owner}
		}
		if !slices.ContainsFunc(finest, func(f source) bool { return c.refers(f, src) }) {
			finest = append(slices.DeleteFunc(finest, func(f source) bool { return c.refers(src, f) }), src)
		}
	}
	return finest
}

func (c *compilation) refers(from, to source) bool {
	path, ok := c.graph.Path(from.table, to.table)
	return ok && path.Up()
}

// joined joins a stage's home to all that the query reads.
func (c *compilation) joined(q Query, stage stage) (*scope, Query, statement) {
	s := &scope{compilation: c, plain: q.Plain, qualified: q.looksUp()}
	if c.err != nil {
		return s, q, statement{}
	}
	if q.Over != nil {
		s, st := c.derived(c.combined(q))
		s.qualified = q.looksUp()
		st.where = mapped(q.Where, s.condition)
		return s, q, st
	}
	s.add(stage.home[0], nil, Step{})
	c.fail(s.join(sourcesOf(q.shown())))
	where := s.filter(q.Where)
	q = q.Rewrite(func(e Expr) Expr {
		if e.Filter != nil && c.err == nil {
			e.Filter = new(All(s.filter([]Expr{*e.Filter})...))
		}
		return e
	})
	if c.err != nil {
		return s, q, statement{}
	}
	q.Where = where
	q = s.withoutTotals(q)
	from, _ := s.from()
	return s, q, statement{from: from, where: mapped(q.Where, s.condition), scope: s}
}

// inflated reports whether an aggregate would take a value twice, through a join or in a parent's several rows.
func (st stage) inflated(s *scope) bool {
	return slices.ContainsFunc(st.aggregates, Expr.countsRepeats) && (len(st.per) > 0 || s.repeats(st.home))
}

func (e Expr) countsRepeats() bool { return e.Op != Min && e.Op != Max && !e.Distinct }

// merged computes each stage apart, and lines their groups up. A union does
// that, since a join would lose the groups that one stage lacks or whose key is NULL.
func (c *compilation) merged(q Query, stages []stage) (*scope, Query, statement) {
	keys, all := q.keys(), q.aggregates()
	var parts []string
	// Each part has NULL for the aggregates of the others.
	add := func(st statement, own, written []Expr) {
		for i, a := range all {
			value := "NULL"
			if name := c.dialect.nullTypes[KindOf(a, c.cat)]; name != "" && len(stages) > 1 {
				value = "CAST(NULL AS " + name + ")"
			}
			if j := slices.IndexFunc(own, a.Same); j >= 0 && c.err == nil {
				value = st.scope.sql(written[j])
			}
			st.columns = append(st.columns, value+" AS "+valueName(i))
		}
		parts = append(parts, st.String())
	}
	for _, stage := range stages {
		st, written := c.stage(q, stage, keys, false)
		add(st, stage.aggregates, written)
	}
	if q.Fill != nil && c.err == nil {
		add(c.spine(q, stages[0], keys), nil, nil)
	}
	values := make([]Expr, len(all))
	for i, a := range all {
		values[i] = Call(Max, output(valueName(i)).giving(a))
		if a.Op == Count || a.Op == Sum && q.Fill != nil && !a.level {
			values[i] = Call(Coalesce, values[i], Number(0))
		}
	}
	s, st := c.derived(strings.Join(parts, "\nUNION ALL\n"))
	return s, q.reading(keys, all, values), st
}

// reading rewrites a query for rows that are already filtered and have its keys as columns. Each aggregate becomes its value.
func (q Query) reading(keys, aggregates, values []Expr) Query {
	var replace func(Expr) Expr
	replace = func(e Expr) Expr {
		if i := slices.IndexFunc(keys, e.Same); i >= 0 {
			return output(keyName(i)).giving(e)
		}
		if i := slices.IndexFunc(aggregates, e.Same); i >= 0 {
			return values[i]
		}
		return e.below(replace)
	}
	q.Where = nil
	return q.each(replace)
}

func keyName(i int) string   { return "key_" + strconv.Itoa(i+1) }
func valueName(i int) string { return "value_" + strconv.Itoa(i+1) }

// stage writes the groups of one stage, with their keys. It also returns its aggregates as they read there.
// With named set, the keys must be columns of what it reads.
func (c *compilation) stage(q Query, stage stage, keys []Expr, named bool) (statement, []Expr) {
	own := q.rowsFor(stage.aggregates...)
	own.GroupBy = keys
	s, own, st := c.joined(own, stage)
	if c.err != nil {
		return st, stage.aggregates
	}
	s.qualified = true
	st.groupBy = mapped(keys, s.sql)
	for i, key := range st.groupBy {
		st.columns = append(st.columns, key+" AS "+keyName(i))
	}
	aggregates := mapped(own.Select, func(o Output) Expr { return o.Expr })
	if stage.inflated(s) {
		st, aggregates = s.once(st, stage, aggregates)
		named = false
	}
	if named || c.dialect.bareAggregates && slices.ContainsFunc(aggregates, Expr.isPercentile) {
		return flatten(st, aggregates)
	}
	return st, aggregates
}

// rowsFor asks for other outputs of the query's rows.
func (q Query) rowsFor(outputs ...Expr) Query {
	return Query{From: q.From, Over: q.Over, With: q.With, Where: q.Where, Plain: q.Plain, Select: Outputs(outputs...)}
}

// once reduces the joined rows to one for each group and row of the home, or value of Per.
// It returns a statement that groups those, and the aggregates as they read there.
func (s *scope) once(joined statement, stage stage, aggregates []Expr) (statement, []Expr) {
	var keys []string
	for i := range joined.groupBy {
		keys = append(keys, keyName(i))
	}
	aggregates = mapped(aggregates, func(a Expr) Expr {
		if len(a.Args) == 0 {
			a.Args = []Expr{Number(1)}
		}
		inputs := slices.Clone(a.Args)
		for i, arg := range a.Args {
			if i == 0 || a.Op == Correlation {
				inputs[i] = output("input_" + strconv.Itoa(len(joined.columns)-len(keys)+1))
				joined.columns = append(joined.columns, s.sql(Expr{Op: Max, Args: []Expr{arg}, Filter: a.Filter})+" AS "+inputs[i].Column)
			}
		}
		return Expr{Op: a.Op, Args: inputs, Distinct: a.Distinct}
	})
	if len(stage.per) > 0 {
		joined.groupBy = slices.Concat(joined.groupBy, mapped(stage.per, s.sql))
	} else {
		joined.groupBy = slices.Concat(joined.groupBy, mapped(stage.home, s.identity))
		joined.from, _ = s.from()
	}
	_, st := s.derived(joined.String())
	st.columns, st.groupBy = slices.Clone(keys), keys
	return st, aggregates
}
