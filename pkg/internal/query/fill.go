package query

import (
	"cmp"
	"slices"

	"flyquery/pkg/catalog"
)

// axis is what a Fill steps along: the periods of a date, or the bins of a number.
type axis struct {
	value Expr // the date or the number
	key   Expr // a Truncate or a Bin of it
}

// axisOf finds the first key that can be filled, and the finest key of the same value.
func axisOf(keys []Expr) (found axis, ok bool) {
	length := func(e Expr) int { return cmp.Or(secondsIn[e.Unit], monthsIn[e.Unit]*31*secondsIn[Day]) }
	for _, key := range keys {
		value := key
		switch root := key.root(); {
		case key.Op == Bin || key.Op == Truncate:
			value = key.Args[0]
		case key.Op == Part && key.period() != "":
			value, key.Op = key.Args[0], Truncate
		case root.Op == Bin || root.Op == Truncate:
			key = Dated(root.Op, root.Unit, append([]Expr{value}, root.Args[1:]...)...)
		case key.period() != "" || key.column != nil && key.column.Meaning.Role.Value == catalog.RoleYear:
			key = Call(Bin, value, Number(1))
		default:
			continue
		}
		if !ok || value.Same(found.value) && length(key) < length(found.key) {
			found, ok = axis{value, key}, true
		}
	}
	return found, ok
}

// at computes an expression with another value in place of the axis' own.
func (a axis) at(e, value Expr) Expr {
	if e.Same(a.value) {
		return value
	}
	return e.below(func(child Expr) Expr { return a.at(child, value) })
}

// decides reports whether the axis' value is all that an expression reads of a row.
func (a axis) decides(e Expr) bool {
	rest := a.at(e, Number(0))
	return !rest.Same(e) && len(rest.sources()) == 0 && !rest.holds(func(op Op) bool { return op == Exists || op == Lookup })
}

// spine writes a row for each period, and each combination of the keys that the period does not decide.
func (c *compilation) spine(q Query, first stage, keys []Expr) statement {
	a, ok := axisOf(keys)
	if !ok {
		c.invalid("it fills in periods, but has no period or bin among its keys")
		return statement{}
	}
	if len(first.home) > 0 {
		q.From = first.home[0].table
	}
	s, st := c.derived(c.periods(q, a))
	s.qualified = true
	start := output("period")
	series := q.rowsFor()
	series.Distinct = true
	for i, key := range keys {
		column := "series." + keyName(i)
		if a.decides(key) {
			column = s.sql(a.at(key, start))
		} else {
			series.Select = append(series.Select, Output{Expr: key, Name: keyName(i)})
		}
		st.columns = append(st.columns, column+" AS "+keyName(i))
	}
	if len(series.Select) > 0 {
		st.from += "\nCROSS JOIN " + nested(c.query(series, false)) + " AS series"
	}
	// A period stays if the conditions on its own value let in its first day or its last.
	if own := slices.DeleteFunc(conjuncts(q.Where), func(e Expr) bool { return !a.decides(e) }); len(own) > 0 {
		wanted := a.at(All(own...), start)
		if unit, n := a.stride(); monthsIn[unit] > 0 || unit == Week {
			last := Dated(Shift, Day, Dated(Shift, unit, start, Number(n)), Number(-1))
			wanted = Call(Or, wanted, a.at(All(own...), last))
		}
		st.where = []string{s.sql(wanted)}
	}
	return st
}

// stride is the length of a period, in a unit that the engines know.
func (a axis) stride() (Unit, float64) {
	if months := monthsIn[a.key.Unit]; months > 0 {
		return Month, float64(months)
	}
	return a.key.Unit, 1
}

// periods writes the start of each period or bin, from the first to the last.
func (c *compilation) periods(q Query, a axis) string {
	end := func(op Op, given *Expr, name string) Output {
		value := Call(op, a.value)
		if given != nil {
			value = Call(op, Call(Coalesce, *given, a.value))
		}
		if a.key.Op == Bin {
			return Output{Expr: binNumber(value, a.key.Args[1]), Name: name}
		}
		return Output{Expr: a.at(a.key, value), Name: name}
	}
	ends := q.rowsFor()
	ends.Where, ends.Select = nil, []Output{end(Min, q.Fill.From, "low"), end(Max, q.Fill.To, "high")}
	s, st := c.derived(c.query(ends, false))
	low, high, n := output("low"), output("high"), Expr{Op: verbatim, Text: "steps.n"}
	if first := c.dialect.firstStep; first > 0 {
		n = Call(Subtract, cast(n, kindWhole), Number(float64(first)))
	}
	var count, start Expr
	if unit, stride := a.stride(); a.key.Op == Bin {
		count, start = Call(Subtract, high, low), Call(Multiply, Call(Add, low, n), a.key.Args[1])
	} else if count, start = Dated(Between, unit, low, high), Dated(advance, unit, low, n); stride > 1 {
		count, start = binNumber(count, Number(stride)), Dated(advance, unit, low, Call(Multiply, n, Number(stride)))
	}
	st.columns = []string{s.sql(start) + " AS period"}
	st.from += "\n" + fill(c.dialect.steps, []string{s.sql(count)})
	return st.String()
}
