package query

import (
	"fmt"
	"regexp"
	"slices"

	"flyquery/pkg/catalog"
)

func (e Expr) adds() catalog.Additivity { return e.column.Meaning.Adds.Value }

func (c *compilation) assumeAdds(column Expr, sentence string) {
	c.assumeFact(column.column.Meaning.Adds.Guess(), sentence, fmt.Sprintf("%s.%s --adds %s", column.Table, column.Column, column.adds().Rule), "--adds sum")
}

// added makes an aggregate follow the way that its columns add. A level is only marked, since lastOf needs the query's final keys.
func (c *compilation) added(a Expr) Expr {
	if !a.Op.Aggregate() || len(a.Args) == 0 || !a.countsRepeats() || len(a.Per) > 0 {
		return a
	}
	amounts := slices.Concat(mapped(a.Args, Expr.amounts)...)
	if len(amounts) == 0 {
		return a
	}
	first, bare := amounts[0], a.Args[0].Op == Column
	level := slices.IndexFunc(amounts, c.isLevel)
	parent := c.parentKey(first)
	repeated := len(parent) > 0 && !slices.ContainsFunc(amounts, func(e Expr) bool { return e.Table != first.Table || !slices.Equal(c.parentKey(e), parent) })
	ratio := bare && first.adds().Rule == catalog.AddsRatio && (a.Op == Sum || a.Op == Average)
	switch {
	case a.Op == Sum && level >= 0 && a.Plain:
		c.warn(NotAdditive(amounts[level].Table, amounts[level].column))
	case a.Op == Sum && level >= 0:
		a.level = true
	case ratio && !a.Plain && first.adds().Numerator != "" && first.adds().Denominator != "":
		return c.ratio(a, first)
	case repeated && !a.Plain:
		c.assumeAdds(first, fmt.Sprintf("%s is counted once for each %s", first.Column, list(parent, "and")))
		a.Per = c.siblings(first, parent)
	case ratio, repeated && first.adds().Rule == catalog.AddsOnce, bare && a.Op == Sum && first.adds().Rule == catalog.AddsNever:
		c.warn(NotAdditive(first.Table, first.column))
	}
	return a
}

// parentKey names the columns of the parent that a column's value belongs to, if it is not its own row's.
func (c *compilation) parentKey(column Expr) []string {
	if adds := column.adds(); adds.Rule == catalog.AddsOnce {
		return adds.Per
	}
	if entity, ok := FilledOnce(c.findTable(column.Table), column.column); ok {
		return []string{entity.Key}
	}
	return nil
}

// FilledOnce finds the entity that has a column's value on only one of its rows, as an export of order lines may.
func FilledOnce(t *catalog.Table, c *catalog.Column) (catalog.Entity, bool) {
	missing := c.Profile.Nulls
	for _, entity := range t.Meaning.Entities.Value {
		// The count of keys may be an estimate.
		if key := t.Column(entity.Key); key != nil && slices.Contains(entity.Columns, c.Name) && missing > 0 && 2*missing >= t.Rows-key.Profile.Distinct {
			return entity, true
		}
	}
	return catalog.Entity{}, false
}

// ratio works a ratio out from the sums of its parts, over the rows that have both.
func (c *compilation) ratio(a, column Expr) Expr {
	adds := column.adds()
	parts := c.siblings(column, []string{adds.Numerator, adds.Denominator})
	c.assumeAdds(column, fmt.Sprintf("%s is worked out from the totals of %s and %s", column.Column, adds.Numerator, adds.Denominator))
	total := func(part, other Expr) Expr {
		sum := Expr{Op: Sum, Args: []Expr{part}, Filter: a.Filter}
		if mayBeMissing(other.column) {
			sum = sum.taking(known(other))
		}
		if part.adds().Rule == catalog.AddsRatio { // two ratios may be stated in terms of each other
			return sum
		}
		return c.added(sum)
	}
	above := total(parts[0], parts[1])
	if adds.Scale != 0 && adds.Scale != 1 {
		above = Call(Multiply, Number(adds.Scale), above)
	}
	return Call(Divide, above, total(parts[1], parts[0]))
}

// isLevel reports whether a column is a level with a history. One in a table with no date is a single snapshot.
func (c *compilation) isLevel(column Expr) bool {
	return column.adds().Rule == catalog.AddsLast && DateOf(c.findTable(column.Table)) != ""
}

// DateOf names the column that dates a table's rows, if any does.
func DateOf(t *catalog.Table) string {
	if t.Meaning.Date.Known() {
		return t.Meaning.Date.Value
	}
	if i := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return c.Kind.Temporal() || c.Meaning.Role.Value == catalog.RoleYear }); i >= 0 {
		return t.Columns[i].Name
	}
	return ""
}

// lastOf narrows the sum of a level to each series' last date in each of the query's periods.
func (r valueReader) lastOf(sum Expr, q Query) Expr {
	amounts := sum.Args[0].amounts()
	level := amounts[slices.IndexFunc(amounts, r.isLevel)]
	adds, day := level.adds(), r.sibling(level, DateOf(r.findTable(level.Table)))
	series, date := r.siblings(level, adds.Per), r.value(r.expr(day))
	sentence := fmt.Sprintf("%s is a level, so its value on the last %s is taken", level.Column, day.Column)
	if len(series) > 0 {
		sentence += " for each " + list(adds.Per, "and")
	}
	if key := r.findTable(level.Table).Meaning.Key.Value; adds.Change == "" && !day.column.Profile.Unique && !slices.Equal(key, append(slices.Clip(adds.Per), day.Column)) {
		sentence += ", and rows that share that date are added"
	}
	r.assumeAdds(level, sentence)

	// Time chooses a series' last row, and other conditions then judge that row: a closed account is not counted as it
	// was when it was last open. Where the series are not known, the query's keys and conditions may be what names them.
	chooses := func(e Expr) bool {
		columns := e.columns()
		return !slices.ContainsFunc(columns, level.Same) && (len(series) == 0 || slices.ContainsFunc(columns, func(c Expr) bool { return c.Same(day) || TellsTime(c.column) }))
	}
	chosen := func(exprs []Expr) []Expr { return slices.DeleteFunc(exprs, func(e Expr) bool { return !chooses(e) }) }
	where := chosen(conjuncts(q.Where))
	if sum.Filter != nil {
		where = append(where, chosen(conjuncts([]Expr{*sum.Filter}))...)
	}
	if mayBeMissing(level.column) {
		where = append(where, known(r.value(level)))
	}
	last := PerKey(Call(Max, date), slices.Concat(series, chosen(q.keys())), where...)
	last.Query.Plain, last.nullKeys = true, true
	if len(last.Args) == 0 {
		last.Op = Subquery
	}
	if sum = sum.taking(Call(Equal, date, last)); adds.Change == "" || day.column.Profile.Unique {
		return sum
	}
	sum.Per = slices.Concat(series, []Expr{date})
	moved := func(column string) Expr { return Call(Coalesce, r.value(r.sibling(level, column)), Number(0)) }
	before := Call(Subtract, r.value(level), moved(adds.Change))
	if adds.Outflow != "" {
		before = Call(Add, before, moved(adds.Outflow))
	}
	closing := closingBalance(r.value(level), before, sum.Per)
	var replace func(Expr) Expr
	replace = func(e Expr) Expr {
		if e.Same(r.value(level)) {
			return closing
		}
		return e.below(replace)
	}
	sum.Args = mapped(sum.Args, replace)
	return sum
}

var periodName = regexp.MustCompile(`(?i)(^|_)(year|quarter|month|week|day|period|fy)($|_)`)

// TellsTime reports whether a column holds dates, or names periods.
func TellsTime(c *catalog.Column) bool {
	role := c.Meaning.Role.Value
	return c.Kind.Temporal() || role == catalog.RoleDate || role == catalog.RoleYear || periodName.MatchString(c.Name)
}

// closingBalance looks up a running balance at the end of a day, whose keys are a series and then the date.
// Rows have no order, but each one leaves a balance and arrives at another: the day ends at the one that it
// arrives at more often than it leaves. A day that nets to nothing ends where it began, at the balance seen last before it.
func closingBalance(balance, before Expr, keys []Expr) Expr {
	var named []Expr
	for i := range keys {
		named = append(named, output(keyName(i)))
	}
	moves := func(value Expr, n float64) Query {
		value = Call(Round, value, Number(6)) // so that floats can be equal
		q := Query{Where: []Expr{known(balance)}, Plain: true}
		for i, key := range keys {
			q.Select = append(q.Select, Output{Expr: key, Name: keyName(i)})
		}
		q.Select = append(q.Select, Output{Expr: value, Name: "balance"}, Output{Expr: Number(n), Name: "arrivals"})
		return q
	}
	series, day, value := named[:len(keys)-1], named[len(keys)-1], output("balance")
	seen := Call(Previous, slices.Concat([]Expr{day, day, value}, series)...)
	closing := FirstPerKey(value, []Order{{Call(Sum, output("arrivals")), true}, {seen, true}}, named)
	closing.Query.Over = new(moves(balance, 1))
	closing.Query.With = []Operand{{UnionAll, moves(before, -1)}}
	closing.Args, closing.nullKeys = keys, true
	return closing
}
