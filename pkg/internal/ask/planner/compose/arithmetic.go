package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

var operators = map[english.Role]query.Op{english.Divided: query.Divide, english.Times: query.Multiply, english.Minus: query.Subtract, english.Plus: query.Add}

// arithmetic combines two measures or fields, as in "profit divided by sales" or "the ratio of profit to sales".
func (p *parser) arithmetic(i int) bool {
	it := p.at(i)
	operand := func(other *item) bool {
		return other.figure() || other.kind == thing
	}
	if op, ok := operators[it.Role]; ok && it.kind == word && operand(p.at(i-1)) && (operand(p.at(i+1)) || p.at(i+1).kind == number) {
		return p.replace(i-1, i+2, p.combined(op, p.at(i-1), p.at(i+1)))
	}
	if it.is(english.Share) && it.lead.Has(english.As) && p.at(i-1).figure() && p.at(i+1).figure() && p.at(i+1).lead.Has(english.Of) &&
		p.at(i-1).Field != p.at(i+1).Field {
		part, whole := p.measureOf(p.at(i-1)), p.measureOf(p.at(i+1))
		return p.replace(i-1, i+2, measureItem(measure{expr: labelled("percent", percent(part.expr, whole.expr)), field: part.field, counted: part.counted}))
	}
	if it.is(english.Ratio) && operand(p.at(i+1)) && operand(p.at(i+2)) && p.at(i+2).lead.Has(english.To|english.And) {
		return p.replace(i, i+3, p.combined(query.Divide, p.at(i+1), p.at(i+2)))
	}
	if it.is(english.Ratio) && operand(p.at(i-2)) && operand(p.at(i-1)) && p.at(i-1).lead.Has(english.To) {
		return p.replace(i-2, i+1, p.combined(query.Divide, p.at(i-2), p.at(i-1)))
	}
	return false
}

// gap reads "the difference between" two numbers of a row as a subtraction.
func (p *parser) gap(i int) bool {
	left, right := p.at(i+2), p.at(i+3)
	if !p.at(i).is(english.Change) || !p.at(i+1).is(english.Between) || left.kind != field || right.kind != field || !right.lead.Has(english.And) ||
		!left.numeric() || !right.numeric() {
		return false
	}
	return p.replace(i, i+4, p.combined(query.Subtract, left, right))
}

// combined works row by row on two fields, except that a ratio of amounts is one of their totals.
func (p *parser) combined(op query.Op, left, right *item) *item {
	if left.kind == field && left.Field == right.Field {
		p.stray(right)
	}
	ofTotals := op == query.Divide && left.kind == field &&
		(left.Field.Use == lexicon.Amount || left.Field.Use == lexicon.Number && p.has((*item).groups))
	if left.kind == field && (right.kind == number || right.kind == field && !ofTotals) {
		f := &lexicon.Field{Name: left.said + " " + string(op) + " " + right.said, Table: left.Field.Table, Use: left.Field.Use,
			Kind: catalog.KindFloat}
		if right.kind == number {
			f.Expr = query.Call(op, left.Field.Expr, query.Lit(catalog.KindDecimal, right.Number.Text))
			return fieldItem(f)
		}
		if f.Expr = query.Call(op, left.Field.Expr, right.Field.Expr); op == query.Multiply && right.Field.Use == lexicon.Amount {
			f.Use = lexicon.Amount
		}
		if p.lex.Up(right.Field.Table, f.Table) {
			f.Table = right.Field.Table
		}
		return fieldItem(f)
	}
	if op == query.Divide && left.kind == field && right.kind == field {
		left, right = measureItem(p.summary(query.Sum, left.Field)), measureItem(p.summary(query.Sum, right.Field))
	}
	a := p.measureOf(left)
	b := query.Lit(catalog.KindDecimal, right.Number.Text)
	if right.kind != number {
		b = p.measureOf(right).expr
	}
	if a.outer != "" || right.measure.outer != "" {
		p.fail("Arithmetic on averages of totals is beyond the planner.")
	}
	return measureItem(measure{expr: query.Call(op, a.expr, b), field: a.field, counted: a.counted})
}

// manyOf is how many of a thing there must be for "average sales per customer" to ask for one figure rather than a list.
const manyOf = 25

// per reads "per" as a division where it cannot be meant to group: "cost per unit", "average orders per customer".
func (p *parser) per(i int) bool {
	it := p.at(i)
	if !it.figure() && it.kind != thing {
		return false
	}
	j := p.find(i+1, func(other *item) bool { return other.kind != conditioned && !(other.kind == thing && other.Verb) })
	target, m := p.at(j), it.measure
	t := p.noun(target)
	if m.outer != "" && m.per == nil {
		return p.spreadOver(i, j)
	}
	if !target.lead.Has(english.Per) || it.kind == thing && target.kind != thing && (t == nil || !t.Person()) {
		return false
	}
	if divisor := p.divisor(j); divisor != nil {
		if it.kind == field {
			it = measureItem(p.summary(query.Sum, it.Field))
		}
		if divisor.kind == field {
			divisor = measureItem(p.summary(query.Sum, divisor.Field))
		}
		return p.hoist(i, j, p.combined(query.Divide, it, divisor))
	}
	return t != nil && p.perThing(i, j, t)
}

// divisor gives the amount that the item at j names, as "unit" or "mile" may, or nil.
func (p *parser) divisor(j int) *item {
	it := p.at(j)
	if it.kind == field && slices.Contains(p.lex.Table(it.Field.Table).Words, english.Lemma(it.said)) {
		return nil // "per run" is for each row of runs, whatever its columns are called
	}
	if it.kind == measured || it.numeric() && (it.Field.Use == lexicon.Amount || !p.discrete(it.Field) && !it.Field.Monetary()) {
		return it
	}
	if it.kind != unit {
		return nil
	}
	f := p.measuredIn(j, it.Unit)
	if f == nil || f.Unit.Name != "" && f.Unit != it.Unit {
		return nil
	}
	p.assume(f, "%s is taken to be in %ss.", f.Expr.Column, it.Unit.Name)
	return measureItem(p.summary(query.Sum, f))
}

// perThing makes an average of the item at i over the things at j, where they are its own rows, or too many to be meant as groups.
func (p *parser) perThing(i, j int, t *lexicon.Thing) bool {
	it, target, m := p.at(i), p.at(j), p.at(i).measure
	switch {
	case it.kind == field && t.Rows && t.Table != it.Field.Table && p.lex.Up(t.Table, it.Field.Table) && it.Field.Use == lexicon.Amount:
		return p.hoist(i, j, p.combined(query.Divide, it, target)) // "budget per teacher" is shared among them
	case it.kind == field && t.Rows && t.Table == it.Field.Table &&
		(t.Labels == nil || it.Field.Use == lexicon.Amount && p.lex.Count(t) > manyOf):
		return p.hoist(i, j, measureItem(p.summary(query.Average, it.Field)))
	case (target.kind == thing || t.Person()) && p.lex.Count(t) > manyOf && p.totals(it) && (m.op == "" || additive(m.expr)) &&
		(p.has(func(other *item) bool { return other != target && other.groups() && p.noun(other) != nil }) || p.marked(english.Overall) ||
			len(t.Labels) == 0 && english.Commerce.In(t.Words) && !t.Person() && p.frame.rank == nil && !p.has((*item).superlative)):
		m = p.measureOf(it) // "revenue per customer by segment"
		m.outer, m.per = query.Average, t
		return p.hoist(i, j, measureItem(m))
	case it.kind == field || m.field == nil || m.op == query.Sum || m.op == "":
		return false
	case t.Rows && t.Table == m.field.Table:
		return p.discard(j)
	case m.field.Use == lexicon.Amount && (m.op == query.Average || m.op == query.Median) &&
		(calendrical(t) && t.Key.Use == lexicon.Time || target.kind == thing && p.lex.Count(t) > manyOf):
		it.measure = p.summary(query.Sum, m.field)
		it.measure.outer, it.measure.per = m.op, t
		return p.discard(j)
	}
	return false
}

// spreadOver finds what an average of counts or totals is taken over.
func (p *parser) spreadOver(i, j int) bool {
	m := &p.at(i).measure
	if k := p.find(j, func(it *item) bool { return it.lead.Has(english.Per) }); k >= 0 {
		j = k
	}
	if t := p.noun(p.at(j)); t != nil && !t.Same(m.counted) {
		m.per = t
		return p.discard(j)
	}
	if k := p.findBack(i-1, func(it *item) bool { return it.kind == thing }); k >= 0 &&
		!slices.ContainsFunc(p.items[k:i], (*item).superlative) {
		m.per = p.at(k).Thing
		return p.discard(k)
	}
	return p.fail("%q needs something to be taken over, such as \"per month\".", p.at(i).said)
}

// flat writes an average of totals as a ratio where that is the same, so that it can go wherever a measure can.
func (p *parser) flat(m measure) measure {
	if m.outer != query.Average || m.per == nil || m.expr.Distinct || m.op != query.Sum && m.op != query.Count {
		return m
	}
	path, joined := p.lex.Graph.Path(m.table(), m.per.Table)
	if !joined || !path.Up() || m.per.Rows && len(path.Steps) == 0 {
		return m
	}
	count := query.Expr{Op: query.Count, Distinct: true, Label: "number of " + english.Plural(m.per.Name)}
	if m.per.Rows {
		count.Args = []query.Expr{path.Steps[len(path.Steps)-1].Start()}
	} else {
		count.Args = []query.Expr{m.per.Key.Expr}
	}
	if m.per.Rows || calendrical(m.per) {
		p.assume(nil, "The average is over the %s that have any rows.", english.Plural(m.per.Name))
	}
	ratio := query.Call(query.Divide, m.expr, count)
	ratio.Label = "average per " + m.per.Name
	return measure{expr: ratio, field: m.field, counted: m.counted}
}
