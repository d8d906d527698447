package audit

import (
	"slices"

	"flyquery/pkg/internal/query"
)

// aggregate is a call of an aggregate function.
type aggregate struct {
	expr
	value expr   // its first argument; count(*) has none
	own   []expr // the conditions in its FILTER and its CASEs
}

func (b *block) findAggregates() []aggregate {
	var found []aggregate
	for _, e := range b.exprs() {
		for part := range e.parts() {
			if part.isAggregate() {
				found = append(found, newAggregate(part))
			}
		}
	}
	return found
}

func newAggregate(call expr) aggregate {
	a := aggregate{expr: call}
	if args := call.in("arguments"); len(args) > 0 {
		a.value = args[0]
	}
	for _, filter := range call.in("filter") {
		a.own = append(a.own, filter.conjuncts()...)
	}
	if a.value.Node != nil {
		for part := range a.value.traced(func(parent, _ expr) bool { return !parent.isCondition() && !parent.isAggregate() }) {
			if part.isCondition() {
				a.own = append(a.own, part.conjuncts()...)
			}
		}
	}
	return a
}

func (a aggregate) sums() bool     { return a.function() == "sum" || a.function() == "fsum" }
func (a aggregate) averages() bool { return a.function() == "avg" || a.function() == "mean" }
func (a aggregate) counts() bool {
	return slices.Contains([]string{"count", "count_star", "count_if"}, a.function())
}

func (a aggregate) conditions() []expr { return slices.Concat(a.block.conditions, a.own) }

// fixed lists the expressions that are constant within each of the aggregate's groups:
// the keys, and the sides of an equation with a constant, a subquery or a nested query's aggregate.
func (a aggregate) fixed() []expr {
	fixed := slices.Clone(a.block.keys)
	for _, c := range a.conditions() {
		sides := c.arguments()
		switch {
		case c.Class == "SUBQUERY":
			fixed = append(fixed, sides...)
		case len(sides) == 2 && slices.Contains([]string{"COMPARE_EQUAL", "COMPARE_IN", "COMPARE_NOT_DISTINCT_FROM"}, c.Type):
			if x, ok := sides[0].bare(); !ok || !joins(x, sides[1]) {
				fixed = append(fixed, sides...)
			}
		}
	}
	return fixed
}

// joins reports whether "column = other side" is a plain join, which makes neither side constant.
func joins(x field, other expr) bool {
	y, ok := other.bare()
	return ok && x.use != y.use && !query.TellsTime(x.Column)
}

func (a aggregate) fixes(f field) bool {
	return slices.ContainsFunc(a.fixed(), func(e expr) bool { return e.reads(f) })
}

// singleRow reports whether the aggregate takes at most one row of a table in each group.
func (a aggregate) singleRow(u *use) bool {
	var names []string
	for _, e := range a.fixed() {
		if f, ok := e.bare(); ok && f.use == u {
			if names = append(names, f.Name); f.Profile.Unique {
				return true
			}
		}
	}
	key := u.Meaning.Key.Value
	return len(key) > 0 && !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(names, name) })
}
