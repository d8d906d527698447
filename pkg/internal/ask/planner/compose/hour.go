package compose

import (
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// timeOfDay makes a condition of "after 9pm", "before noon" or "between 2pm and 5pm".
func (p *parser) timeOfDay(i int) bool {
	it, before, next := p.at(i), p.at(i-1), p.at(i+1)
	if it.kind != hour {
		return false
	}
	start, end := i, i+1
	if before.is(english.After, english.Since, english.Before, english.Until, english.Between) {
		start--
	}
	date := p.clock(i)
	if p.at(start-1).dated() && p.at(start-1).Verb {
		date, start = p.at(start-1).Field, start-1
	}
	if date == nil {
		return p.fail("There is no time to which %q could apply.", it.said)
	}
	f := p.split(date, english.Grain{Unit: query.Hour, Cyclic: true})
	if f == nil {
		return false
	}
	test := func(op query.Op, than *item) query.Expr {
		return query.Call(op, f.Expr, query.Number(than.Number.Value))
	}
	c := condition{field: f, test: test(query.Equal, it)}
	switch {
	case next.kind == hour && next.lead.Has(english.And|english.To):
		end++
		c.test = query.Call(query.And, test(query.GreaterOrEqual, it), test(query.Less, next))
		if next.Number.Value < it.Number.Value {
			c.test.Op = query.Or // across midnight
		}
	case next.is(english.OrMore):
		end++
		c.test = test(query.GreaterOrEqual, it)
	case before.is(english.After, english.Since):
		c.test = test(query.GreaterOrEqual, it)
	case before.is(english.Before, english.Until):
		c.test = test(query.Less, it)
	}
	return p.replace(start, end, conditionItem(c))
}
