package compose

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// measure is a number worked out from many rows.
type measure struct {
	expr    query.Expr // empty until it is known what a bare "how many" or "median" is of
	op      query.Op
	field   *lexicon.Field
	counted *lexicon.Thing

	// outer, when set, sums up the values that expr takes for each of per, as in "average sales per month".
	outer query.Op
	per   *lexicon.Thing
}

func (m measure) bare() bool { return m.expr.Op == "" }

// table is where the measure's rows are.
func (m measure) table() string {
	if m.counted != nil {
		return m.counted.Table
	}
	if m.field != nil {
		return m.field.Table
	}
	return ""
}

var aggregates = map[english.Role]query.Op{
	english.Sum: query.Sum, english.Average: query.Average, english.Median: query.Median, english.Minimum: query.Min, english.Maximum: query.Max,
	english.Deviation: query.StdDev, english.Variance: query.Variance, english.Percentile: query.Percentile,
}

// countOf counts things.
func (p *parser) countOf(t *lexicon.Thing) measure {
	m := measure{expr: query.CountRows(t.Table), op: query.Count, counted: t}
	if !t.Rows {
		m.expr = query.Expr{Op: query.Count, Args: []query.Expr{t.Key.Expr}, Distinct: true}
	}
	if t.Note != "" {
		p.assume(t.Key, "%s", t.Note)
	}
	m.expr.Label = "number of " + english.Plural(t.Name)
	if t.Rows && !strings.HasSuffix(t.Table, "s") && len(p.lex.Tables) == 1 {
		m.expr.Label = "number of rows"
	}
	return m
}

// summary applies an aggregate to a field.
func (p *parser) summary(op query.Op, f *lexicon.Field) measure {
	e := f.Expr
	extreme := op == query.Min || op == query.Max
	switch {
	case f.Use == lexicon.Flag && !extreme:
		e = query.Call(query.Case, f.Yes, query.Number(1), not(f.Yes), query.Number(0))
		e.Label = f.Name
	case extreme && f.Use == lexicon.Time:
		e = inOrder(f)
	case !extreme && !f.Measurable() && (f.Use != lexicon.Year || op == query.Sum):
		p.fail("%s is not a number that can be summed or averaged.", f.Name)
	case extreme && !f.Measurable() && !f.Dated():
		p.cost += odd
	case op == query.Sum && f.Use == lexicon.Level:
		p.cost += slightlyOdd
	}
	m := measure{expr: query.Call(op, e), op: op, field: f}
	if op == query.Sum && e.Label != "" {
		m.expr.Label, m.expr.Args[0].Label = e.Label, ""
	}
	if f.Profile.Nulls > 0 && op != query.Sum && !extreme {
		p.assume(f, "Rows with no %s (%d) are skipped.", f.Expr.Column, f.Profile.Nulls)
	}
	return m
}

// usual sums a field up as one would when the question does not say how. otherwise is for a number that does not add up.
func (p *parser) usual(f *lexicon.Field, otherwise query.Op) measure {
	if f.Use == lexicon.Amount || f.Use == lexicon.Number && otherwise == query.Average {
		return p.summary(query.Sum, f)
	}
	if otherwise == query.Average {
		p.assume(f, "%s is averaged, since it does not add up.", f.Expr.Column)
	}
	return p.summary(otherwise, f)
}

// count makes a measure of "how many" and the thing after it, or before it as in "order count".
func (p *parser) count(i int) bool {
	it, before := p.at(i), p.at(i-1)
	if !it.is(english.Count) {
		return false
	}
	j := p.head(i + 1)
	target, opening := p.at(j), p.at(i+1).follows(english.Of|english.Its)
	switch {
	case it.Unusual && strings.HasSuffix(it.said, "of") && !p.at(i+1).follows(0):
		return p.stray(it)
	case opening && target.is(english.Count):
		return p.replace(i, j+1, it)
	case opening && target.kind == measured:
		return p.remove(i)
	case opening && target.numeric() && !p.at(j-1).is(english.Distinct):
		if target.summed = true; target.Field.Monetary() {
			p.cost += veryOdd
		}
		return p.hoist(i, j, target)
	case opening && (target.kind == thing && !target.Verb || target.kind == field && !(target.Verb && target.Field.Dated())):
		counted := target.Thing
		if target.kind == field {
			counted = p.valuesCounted(target, p.at(j-1).is(english.Distinct))
		}
		if sold := p.unitsSold(j, counted); sold != nil && !p.at(j-1).is(english.Distinct) {
			return p.hoist(i, j, measureItem(p.summary(query.Sum, sold)))
		}
		if p.at(j - 1).is(english.Distinct) {
			p.remove(j - 1)
			j--
		}
		return p.hoist(i, j, measureItem(p.countOf(counted)))
	case before.kind == thing && it.touches():
		return p.replace(i-1, i+1, measureItem(p.countOf(before.Thing)))
	case before.numeric() && before.kind == field && it.touches():
		before.summed = true
		return p.replace(i-1, i+1, before)
	case before.kind == field && it.touches() && !before.groups():
		before.lead |= english.By
	}
	if sold := p.unitsSold(j-1, nil); sold != nil && j > i+1 {
		return p.replace(i, i+1, measureItem(p.summary(query.Sum, sold)))
	}
	p.cost += slightlyOdd
	return p.replace(i, i+1, measureItem(measure{op: query.Count}))
}

// unitsSold gives the quantity that "how many" means when the goods at j are followed by "sold" or "did we sell".
func (p *parser) unitsSold(j int, goods *lexicon.Thing) *lexicon.Field {
	verb := p.at(j + 1)
	if verb.kind != thing || !verb.Verb || verb.lead.Has(english.With|english.That) || strings.EqualFold(verb.said, "sell") && !verb.lead.Has(english.Did) {
		return nil
	}
	sold := p.lex.Table(verb.Thing.Table).Quantity
	if sold == nil || goods != nil && (goods.Person() || english.Commerce.In(goods.Words) && !slices.Contains(goods.Words, "product") || !goods.Rows && slices.Contains(goods.Labels, goods.Key)) {
		return nil
	}
	p.assume(sold, "Units are counted, by %s; \"how many different\" counts kinds.", sold.Expr.Column)
	return sold
}

// valuesCounted gives what "how many" of a field counts: its values, or the things that they name.
func (p *parser) valuesCounted(it *item, distinct bool) *lexicon.Thing {
	if it.dated() && it.Field.Expr.Unit == "" && !english.Moment.In(english.Lemmas(text.Fold(it.said))) && !slices.Contains(it.Field.Words, "year") {
		p.cost += veryOdd
	}
	if it.Field.Use == lexicon.Flag || it.Field.Kind.Numeric() && it.Field.Use == lexicon.Category && !distinct && !it.Plural {
		p.cost += veryOdd
	}
	if it.Field.Refers != nil && !distinct && !p.twofold(it.Field) && !english.Identifier.In(english.Lemmas(text.Fold(it.said))) {
		return p.lex.Table(it.Field.Refers.Table).Rows
	}
	if t := p.lex.ThingOf(it.Field); it.Field.Refers == nil && (!t.Rows || !distinct) && t.Key != nil {
		return t
	}
	return lexicon.ValuesOf(it.Field)
}

// hoist puts an item in place of the operator at i and its target at j. What described the target stays, after it.
func (p *parser) hoist(i, j int, with *item) bool {
	with.Verb = p.at(j).Verb
	with.said, with.lead = p.at(i).said+" "+p.at(j).said, p.at(i).lead
	for _, between := range p.items[i+1 : j] {
		between.cond.inner = true
	}
	p.discard(j)
	p.items[i] = with
	return true
}

// opAt gives the aggregate that the word at i asks for. A superlative asks for one only when no thing is asked for before it.
func (p *parser) opAt(i int) (query.Op, bool) {
	it, target := p.at(i), p.at(p.head(i+1))
	if it.kind != word {
		return "", false
	}
	op, ok := aggregates[it.Role]
	if ok && op != query.Min && op != query.Max {
		return op, true
	}
	if !ok && (!it.is(english.Highest, english.Lowest, english.Fewest) || it.size > 0) {
		return "", false
	}
	chained := p.at(i+1).lead.Has(english.And|english.Comma) && (p.at(i+1).kind == word || p.at(i+1).kind == measured)
	asked := p.findBack(i-1, func(other *item) bool {
		return (other.kind == thing || other.kind == field || other.is(english.Who, english.When, english.Where)) && !other.groups() && !other.lead.Has(english.In) || other.kind == measured && other.measure.counted != nil
	}) >= 0 || p.Previous != nil && p.marked(english.Them)
	ranks := asked && !it.lead.Has(english.And|english.Comma|english.Stop|english.Its|english.Ask) && (!ok || it.lead.Has(english.With|english.That|english.Verb|english.Be|english.In|english.Of))
	ranks = ranks || i > 0 && it.lead.Has(english.With|english.That) && !it.lead.Has(breaks|english.Which)
	named := p.at(p.head(i+1)+1).touches() && p.noun(p.at(p.head(i+1)+1)) != nil
	if ranks || named || !chained && !ok && (target.kind != field || !target.Field.Measurable() && !target.dated() || target.Verb || target.Field.Expr.Unit != "" && (it.Scale == nil || len(it.said) <= len("first"))) {
		return "", false
	}
	if p.descending(it, target.Field) {
		return query.Max, true
	}
	return query.Min, true
}

// aggregate makes a measure of a word such as "average" and what it is of.
func (p *parser) aggregate(i int) bool {
	if p.at(i).is(english.Range) {
		return p.extremes(i)
	}
	op, ok := p.opAt(i)
	if !ok {
		return false
	}
	it, next := p.at(i), p.at(i+1)
	if _, chains := p.opAt(i + 1); chains || next.is(english.Highest, english.Lowest) && next.lead.Has(english.And|english.Comma) {
		p.aggregate(i + 1)
		next = p.at(i + 1)
	}
	j := p.head(i + 1)
	var per *lexicon.Thing
	if target := p.at(j); target.kind == field && target.Role == english.Adjective && op != query.Sum && p.at(j+1).kind != nothing && p.totals(p.at(j+1)) {
		per = lexicon.ValuesOf(target.Field)
		p.discard(j)
	} else if target.Role == english.Adjective && target.kind == field && p.at(j+1).kind != nothing {
		p.items[j], p.items[j+1] = p.items[j+1], p.items[j]
	}
	target := p.at(j)
	switch opening := p.at(i + 1).follows(english.Of | english.Its); {
	case next.kind == measured && next.lead.Has(english.And|english.Comma) && next.measure.field != nil && next.measure.op != "":
		return p.replace(i, i+1, p.aggregated(op, it, fieldItem(next.measure.field), nil))
	case opening && (target.kind == field || target.kind == measured) || opening && target.kind == thing && !target.Verb && (op != query.Min && op != query.Max || p.lex.Table(target.Thing.Table).Worth() != nil):
		made := p.aggregated(op, it, target, per)
		return p.failure == nil && p.hoist(i, j, made)
	}
	if k := p.findBack(i-1, func(other *item) bool { return other.kind == field && other.numeric() && !other.groups() }); k >= 0 && (k == i-1 || op == query.Average) {
		p.replace(k, k+1, p.aggregated(op, it, p.at(k), nil))
		return p.discard(i)
	}
	if before := p.at(i - 1); op == query.Sum && before.kind == measured {
		return p.discard(i)
	}
	if op == query.Average && p.findBack(i, (*item).superlative) >= 0 {
		p.marks = append(p.marks, english.Average)
		return p.discard(i)
	}
	if p.Previous == nil && (i > 0 && !p.at(i-1).groups() || op != query.Sum) {
		return p.stray(it)
	}
	p.cost += odd
	return p.replace(i, i+1, measureItem(measure{op: op}))
}

// extremes reads the "range" of a field as its least and its greatest.
func (p *parser) extremes(i int) bool {
	j := i + 1
	if p.at(i).touches() {
		j = i - 1
	}
	if !p.at(j).dated() && (p.at(j).kind != field || !p.at(j).numeric()) {
		return false
	}
	greatest := measureItem(p.summary(query.Max, p.at(j).Field))
	greatest.lead = english.And
	p.replace(min(i, j), max(i, j)+1, measureItem(p.summary(query.Min, p.at(j).Field)))
	p.items = slices.Insert(p.items, min(i, j)+1, greatest)
	return false
}

// totals reports whether an item is something that has a total for each period.
func (p *parser) totals(it *item) bool {
	return it.kind == thing || it.kind == measured || it.kind == field && it.Field.Use == lexicon.Amount
}

// aggregated applies the aggregate of a word to an item.
func (p *parser) aggregated(op query.Op, word, target *item, per *lexicon.Thing) *item {
	var m measure
	if op == query.Percentile && (word.Number.Value <= 0 || word.Number.Value > 100) {
		p.fail("%q needs a number from 1 to 100, as in \"90th percentile\".", word.said)
		return target
	}
	f, owner := target.Field, target.owner
	if t := target.Thing; target.kind == thing && per == nil && !(target.Plural && op != query.Sum) && (op != query.Sum || english.Money.In(t.Words)) {
		f, owner = p.worth(t), t
		if f == nil {
			p.fail("It is not clear what the %s of %s would be.", word.said, target.said)
			return target
		}
		p.cost += slightlyOdd
	} else if target.kind == thing {
		if !target.Plural && !t.Person() {
			p.cost += veryOdd
		}
		target = measureItem(p.countOf(t))
	}
	switch {
	case target.kind == measured && (op == query.Sum || target.measure.op == op):
		return target
	case target.kind == measured:
		m = target.measure
		m.outer, m.per = op, per
	case per != nil || op != query.Sum && owner != nil && f.Use == lexicon.Amount && !p.holds(owner, f):
		m = p.summary(query.Sum, f)
		m.outer, m.per = op, cmp.Or(per, owner)
	default:
		if m = p.summary(op, f); op == query.Percentile {
			m.expr.Args = append(m.expr.Args, query.Lit(catalog.KindDecimal, word.Number.Scaled(1, 100).Text))
		}
	}
	if m.outer == query.Percentile {
		p.fail("A percentile of totals is beyond the planner.")
	}
	made := measureItem(m)
	made.owner, made.Field = owner, m.field
	return made
}

// worth finds the field that says how big one of a thing is, in its own table or in one of its parts.
func (p *parser) worth(t *lexicon.Thing) *lexicon.Field {
	if f := p.lex.Table(t.Table).Worth(); f != nil {
		return f
	}
	return p.revenue(t)
}

// revenue finds the sales that a thing has a part in.
func (p *parser) revenue(t *lexicon.Thing) *lexicon.Field {
	table := p.nearest(t.Table, func(other *lexicon.Table) bool { return other.Revenue != nil })
	switch {
	case table == nil:
		return nil
	case p.marked(english.Discounted) && table.Net != nil:
		return table.Net
	default:
		return table.Revenue
	}
}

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
	if it.is(english.Share) && it.lead.Has(english.As) && p.at(i-1).figure() && p.at(i+1).figure() && p.at(i+1).lead.Has(english.Of) && p.at(i-1).Field != p.at(i+1).Field {
		part, whole := p.measureOf(p.at(i-1)), p.measureOf(p.at(i+1))
		return p.replace(i-1, i+2, measureItem(measure{expr: labelled("percent", percent(part.expr, whole.expr)), field: part.field}))
	}
	if it.is(english.Ratio) && operand(p.at(i+1)) && operand(p.at(i+2)) && p.at(i+2).lead.Has(english.To|english.And) {
		return p.replace(i, i+3, p.combined(query.Divide, p.at(i+1), p.at(i+2)))
	}
	if it.is(english.Ratio) && operand(p.at(i-2)) && operand(p.at(i-1)) && p.at(i-1).lead.Has(english.To) {
		return p.replace(i-2, i+1, p.combined(query.Divide, p.at(i-2), p.at(i-1)))
	}
	return false
}

// combined works row by row on two fields, except that a ratio of amounts is one of their totals.
func (p *parser) combined(op query.Op, left, right *item) *item {
	if left.kind == field && left.Field == right.Field {
		p.stray(right)
	}
	if left.kind == field && (right.kind == number || right.kind == field && (op != query.Divide || left.Field.Use != lexicon.Amount)) {
		f := &lexicon.Field{Name: left.said + " " + string(op) + " " + right.said, Table: left.Field.Table, Use: left.Field.Use, Kind: catalog.KindFloat}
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

// measureOf gives the measure that an item stands for: itself, a field summed up, or a count.
func (p *parser) measureOf(it *item) measure {
	switch it.kind {
	case field:
		return p.usual(it.Field, query.Average)
	case thing:
		return p.countOf(it.Thing)
	default:
		return it.measure
	}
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
	switch {
	case !target.lead.Has(english.Per), it.kind == thing && target.kind != thing:
		return false
	case target.kind == unit && p.measuredIn(j, target.Unit) != nil:
		f := p.measuredIn(j, target.Unit)
		if f.Unit.Name != "" && f.Unit != target.Unit {
			return false
		}
		p.assume(f, "%s is taken to be in %ss.", f.Expr.Column, target.Unit.Name)
		if it.kind == field {
			it = measureItem(p.summary(query.Sum, it.Field))
		}
		return p.hoist(i, j, p.combined(query.Divide, it, measureItem(p.summary(query.Sum, f))))
	case target.numeric() && (target.kind == measured || target.Field.Use == lexicon.Amount):
		if it.kind == field {
			it = measureItem(p.summary(query.Sum, it.Field))
		}
		return p.hoist(i, j, p.combined(query.Divide, it, target))
	case t == nil:
		return false
	case it.kind == field && t.Rows && t.Table == it.Field.Table && (t.Labels == nil || it.Field.Use == lexicon.Amount && p.lex.Count(t) > manyOf):
		return p.hoist(i, j, measureItem(p.summary(query.Average, it.Field)))
	case target.kind == thing && p.lex.Count(t) > manyOf && p.totals(it) && (m.op == "" || additive(m.expr)) && p.find(0, func(other *item) bool { return other != target && other.groups() && p.noun(other) != nil }) >= 0:
		m = p.measureOf(it) // "revenue per customer by segment"
		m.outer, m.per = query.Average, t
		return p.hoist(i, j, measureItem(m))
	case it.kind == field || m.field == nil || m.op == query.Sum || m.op == "":
		return false
	case t.Rows && t.Table == m.field.Table:
		return p.discard(j)
	case m.field.Use == lexicon.Amount && (m.op == query.Average || m.op == query.Median) && (calendrical(t) && t.Key.Use == lexicon.Time || target.kind == thing && p.lex.Count(t) > manyOf):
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
	if k := p.findBack(i-1, func(it *item) bool { return it.kind == thing }); k >= 0 && !slices.ContainsFunc(p.items[k:i], (*item).superlative) {
		m.per = p.at(k).Thing
		return p.discard(k)
	}
	return p.fail("%q needs something to be taken over, such as \"per month\".", p.at(i).said)
}
