package query

import (
	"slices"
	"strconv"
	"strings"
)

// rows writes the FROM and WHERE of a query. It returns the scope in which to
// write the rest, and the query as it reads there.
func (c *compiler) rows(q Query) (*scope, Query, statement) {
	if q.Over != nil {
		s := c.derived()
		return s, q, statement{from: nested(c.query(*q.Over, false)) + " AS " + derivedAlias, where: mapped(q.Where, s.condition)}
	}
	stages := c.stages(q)
	if len(stages) > 1 {
		return c.merged(q, stages)
	}
	s, q, st := c.joined(q, stages[0])
	if c.err == nil && stages[0].inflated(s) {
		return c.merged(q, stages)
	}
	return s, q, st
}

const derivedAlias = "base"

// derived is the scope of a query that reads another.
func (c *compiler) derived() *scope {
	return &scope{compiler: c, graph: c.graph, nodes: []*node{{alias: derivedAlias}}}
}

// stage is the aggregates that share a home.
type stage struct {
	home       []source // several only when no table among the columns is the finest
	aggregates []Expr
}

func (c *compiler) stages(q Query) []stage {
	var stages []stage
	for _, a := range q.aggregates() {
		home := c.finest(a.sources())
		if len(home) == 0 {
			home = c.subject(q)
		}
		i := slices.IndexFunc(stages, func(s stage) bool { return slices.Equal(s.home, home) })
		if i < 0 {
			i, stages = len(stages), append(stages, stage{home: home})
		}
		stages[i].aggregates = append(stages[i].aggregates, a)
	}
	if len(stages) == 0 {
		return []stage{{home: c.subject(q)}}
	}
	return stages
}

// subject is the table whose rows a query is about.
func (c *compiler) subject(q Query) []source {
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
func (c *compiler) finest(sources []source) []source {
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

func (c *compiler) refers(from, to source) bool {
	path, ok := c.graph.Path(from.table, to.table)
	return ok && path.Up()
}

// joined joins a stage's home to all that the query reads.
func (c *compiler) joined(q Query, stage stage) (*scope, Query, statement) {
	s := &scope{compiler: c, graph: c.graph}
	if c.err != nil {
		return s, q, statement{}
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
	from, _ := s.from()
	return s, q, statement{from: from, where: mapped(where, s.condition)}
}

// inflated reports whether the joins would make an aggregate take a row twice.
func (st stage) inflated(s *scope) bool {
	sensitive := func(a Expr) bool { return a.Op != Min && a.Op != Max && !a.Distinct }
	return slices.ContainsFunc(st.aggregates, sensitive) && s.repeats(st.home)
}

// merged computes each stage apart, and lines their groups up. A union does
// that, since a join would lose the groups that one stage lacks or whose key is NULL.
func (c *compiler) merged(q Query, stages []stage) (*scope, Query, statement) {
	keys, aggregates := q.keys(), q.aggregates()
	parts := mapped(stages, func(st stage) string { return c.stage(q, st, keys, aggregates).String() })
	var replace func(Expr) Expr
	replace = func(e Expr) Expr {
		if i := slices.IndexFunc(keys, e.Same); i >= 0 {
			return Expr{Op: Column, Column: keyName(i), Unit: e.period()}
		}
		if i := slices.IndexFunc(aggregates, e.Same); i >= 0 {
			value := Call(Max, Col("", valueName(i)))
			if e.Op == Count {
				return Call(Coalesce, value, Number(0))
			}
			return value
		}
		e.Args = mapped(e.Args, replace)
		return e
	}
	q.Where = nil
	return c.derived(), q.each(replace), statement{from: nested(strings.Join(parts, "\nUNION ALL\n")) + " AS " + derivedAlias}
}

func keyName(i int) string   { return "key_" + strconv.Itoa(i+1) }
func valueName(i int) string { return "value_" + strconv.Itoa(i+1) }

// stage writes the groups of one stage, with NULL for the aggregates of the others.
func (c *compiler) stage(q Query, stage stage, keys, all []Expr) statement {
	own := Query{Select: Outputs(stage.aggregates...), GroupBy: keys, Where: q.Where}
	s, own, st := c.joined(own, stage)
	if c.err != nil {
		return st
	}
	s.qualified = true
	st.groupBy = mapped(keys, s.sql)
	for i, key := range st.groupBy {
		st.columns = append(st.columns, key+" AS "+keyName(i))
	}
	values := mapped(own.Select, func(o Output) Expr { return o.Expr })
	if stage.inflated(s) {
		st, values = s.once(st, stage.home, values)
		s = c.derived()
	}
	for i, a := range all {
		value := "NULL"
		if j := slices.IndexFunc(stage.aggregates, a.Same); j >= 0 {
			value = s.sql(values[j])
		}
		st.columns = append(st.columns, value+" AS "+valueName(i))
	}
	return st
}

// once reduces the joined rows to one for each group and row of the home. It
// returns a statement that groups those, and the aggregates as they read there.
func (s *scope) once(joined statement, home []source, aggregates []Expr) (statement, []Expr) {
	var keys []string
	for i := range joined.groupBy {
		keys = append(keys, keyName(i))
	}
	aggregates = slices.Clone(aggregates)
	for i, a := range aggregates {
		if len(a.Args) == 0 {
			a.Args = []Expr{Number(1)}
		}
		input := Col("", "input_"+strconv.Itoa(i+1))
		joined.columns = append(joined.columns, s.sql(Expr{Op: Max, Args: a.Args[:1], Filter: a.Filter})+" AS "+input.Column)
		aggregates[i] = Expr{Op: a.Op, Args: append([]Expr{input}, a.Args[1:]...), Distinct: a.Distinct}
	}
	joined.groupBy = slices.Concat(joined.groupBy, mapped(home, s.identity))
	joined.from, _ = s.from()
	return statement{columns: slices.Clone(keys), from: nested(joined.String()) + " AS " + derivedAlias, groupBy: keys}, aggregates
}
