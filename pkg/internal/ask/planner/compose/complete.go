package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// usualTop is how many "top customers" are.
const usualTop = 10

// complete fills in what a question leaves to be understood.
func (p *parser) complete() {
	for _, step := range []func(){p.answerWh, p.sideBySide, p.sumFields, p.countBare, p.countGroups, p.findSubject, p.completeRank, p.completeSeries} {
		if p.failure == nil {
			step()
		}
	}
}

// answerWh picks what "who", "when" and "where" ask for, when no field is named.
func (p *parser) answerWh() {
	f := &p.frame
	if !p.marked(english.Who, english.When, english.Where) {
		return
	}
	tables := p.involved()
	if p.marked(english.When) && !slices.ContainsFunc(f.shown, (*lexicon.Field).Dated) && !slices.ContainsFunc(f.measures, func(m measure) bool { return m.field != nil && m.field.Dated() }) {
		p.answerWhen(tables)
		return
	}
	if len(f.shown) > 0 || f.listed || len(f.measures) > 0 {
		return
	}
	for _, table := range tables {
		if place := p.lex.Table(table).Find(english.Place, func(c *lexicon.Field) bool { return c.Use == lexicon.Category }); place != nil && p.marked(english.Where) {
			f.shown = append(f.shown, place)
			return
		}
	}
	if who := p.person(tables); who != nil && p.marked(english.Who) {
		f.subject, f.listed = who, true
		if f.rank != nil && (f.rank.of == nil || p.find(0, func(it *item) bool { return f.rank.of.Same(p.noun(it)) }) < 0) {
			p.rerank(who)
		}
		return
	}
	p.fail("It is not clear what is asked for.")
}

// rerank makes a ranking that named no thing one of this thing.
func (p *parser) rerank(t *lexicon.Thing) {
	r := p.frame.rank
	if r.of = t; r.field != nil && !r.by.Aggregated() {
		p.rankKey(r, fieldItem(r.field), wordItem(english.Highest))
	}
}

func (p *parser) answerWhen(tables []string) {
	f := &p.frame
	if f.rank != nil && f.rank.field != nil && f.rank.field.Dated() {
		f.shown = append(f.shown, f.rank.field)
		return
	}
	for _, table := range tables {
		if date := p.dateOf(table, true); date != nil {
			f.shown = append(f.shown, date)
			return
		}
	}
	p.fail("There is no date to say when.")
}

// person finds the one kind of person nearest to the tables.
func (p *parser) person(tables []string) *lexicon.Thing {
	var found []*lexicon.Thing
	for distance := 0; distance <= 2 && len(found) == 0; distance++ {
		for _, t := range p.lex.Tables {
			near := len(tables) == 0 || slices.ContainsFunc(tables, func(from string) bool { d, ok := p.lex.Distance(from, t.Name); return ok && d == distance })
			for _, candidate := range append([]*lexicon.Thing{t.Rows}, t.Groups...) {
				if near && (candidate.Person() || candidate.Rows && t.FullName != nil) {
					found = append(found, candidate)
				}
			}
		}
	}
	if i := slices.IndexFunc(found, func(t *lexicon.Thing) bool { return slices.Contains(t.Words, "customer") }); i >= 0 && len(found) > 1 {
		p.assume(nil, "\"Who\" is taken to mean %s.", english.Plural(found[i].Name))
		return found[i]
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// involved lists the tables of the frame and of its conditions and ranking.
func (p *parser) involved() []string {
	f := &p.frame
	tables := f.Tables()
	for _, c := range f.conditions {
		if c.of != nil {
			tables = append(tables, c.of.Table)
		} else if c.field != nil {
			tables = append(tables, c.field.Table)
		}
	}
	return tables
}

// sideBySide groups by whatever is compared with "vs".
func (p *parser) sideBySide() {
	f := &p.frame
	for _, c := range f.conditions {
		if c.joining != byVersus || f.change {
			continue
		}
		by := c.field
		if unit := commonUnit(c.periods); unit != "" {
			by = p.split(c.field, english.Grain{Unit: unit, Cyclic: c.periods[0].Yearless && unit == query.Month})
		} else if c.periods != nil {
			p.fail("The planner compares periods of one length: years, quarters, months, weeks or days.")
		}
		if by != nil && !slices.ContainsFunc(f.groups, p.thingOf(by).Same) {
			f.groups = append([]*lexicon.Thing{p.thingOf(by)}, f.groups...)
		}
	}
}

func commonUnit(periods []english.Period) query.Unit {
	if len(periods) == 0 || slices.ContainsFunc(periods, func(p english.Period) bool { return p.Unit != periods[0].Unit }) {
		return ""
	}
	return periods[0].Unit
}

// sumFields makes measures of the numbers that were named bare, unless the question lists rows that have them.
func (p *parser) sumFields() {
	f := &p.frame
	if p.marked(english.Much) && len(f.measures) == 0 && !slices.ContainsFunc(f.shown, (*lexicon.Field).Measurable) {
		p.askWorth()
	}
	var kept []*lexicon.Field
	var made []measure
	for _, field := range f.shown {
		if field.Measurable() && p.sums(field) && !slices.ContainsFunc(f.groups, func(t *lexicon.Thing) bool { return t.Key == field }) {
			made = append(made, p.usual(field, query.Average))
		} else {
			kept = append(kept, field)
		}
		if field.Measurable() && len(f.measures) > 0 && len(f.groups) == 0 && len(f.shown) == 1 && len(kept) == 1 && !f.listed && f.rank == nil && !f.distinct {
			p.cost += veryOdd // a number beside a total, with nothing to say that it is grouped by
		}
	}
	f.shown, f.measures = kept, append(made, f.measures...)
	if r := f.rank; len(made) > 0 && r != nil && r.of != nil && r.size > 1 && len(f.groups) == 0 && !f.listed && p.Previous == nil {
		f.groups = append(f.groups, r.of)
	}
}

func (p *parser) askWorth() {
	f := &p.frame
	for _, table := range p.involved() {
		if worth := p.worth(p.lex.Table(table).Rows); worth != nil {
			f.shown = append(f.shown, worth)
			return
		}
	}
	p.fail("It is not clear what amount \"how much\" asks for.")
}

// sums reports whether a number that was named bare is to be summed up.
func (p *parser) sums(field *lexicon.Field) bool {
	f := &p.frame
	holds := func(t *lexicon.Thing) bool { return t != nil && p.holds(t, field) }
	things := slices.Clone(f.groups)
	if f.listed {
		things = append(things, f.subject)
	}
	for _, other := range f.shown {
		if !other.Measurable() {
			things = append(things, p.thingOf(other))
		}
	}
	named := slices.ContainsFunc(f.mentions, holds)
	switch {
	case f.running || f.change || f.share:
		return true
	case slices.ContainsFunc(things, holds) && !(f.listed && len(f.subject.Labels) == 0 && len(f.groups) > 0), f.rank != nil && holds(f.rank.of) && !p.marked(english.Overall):
		return false
	case len(f.groups) > 0:
		return true
	case len(f.measures) > 0 && field.Use != lexicon.Amount:
		return !p.discrete(field)
	case field.Use != lexicon.Amount && !p.marked(english.Overall), f.distinct, len(f.sorts) > 0 && len(things) == 0:
		return false
	case p.marked(english.Overall, english.Much) || len(f.measures) > 0:
		return true
	case len(things) > 0:
		return !named && !slices.ContainsFunc(f.shown, func(o *lexicon.Field) bool { return o.Use == lexicon.Level || o.Dated() && o.Expr.Op == query.Column })
	}
	one := slices.ContainsFunc(f.conditions, func(c condition) bool {
		return c.values != nil && c.field.Profile.Unique && c.field.Table == field.Table
	})
	return !one && !slices.ContainsFunc(f.shown, func(o *lexicon.Field) bool { return o.Use != lexicon.Amount }) && !(named && len(p.lex.Table(field.Table).Rows.Labels) > 0)
}

// countBare says what a bare "how many" or "total" is of.
func (p *parser) countBare() {
	f := &p.frame
	for i, m := range f.measures {
		if !m.bare() {
			continue
		}
		var displayed *lexicon.Thing
		if len(f.groups) > 0 {
			displayed = f.groups[0]
		} else if len(f.shown) > 0 {
			displayed = p.thingOf(f.shown[0])
		}
		switch worth := p.centralWorth(); {
		case m.op == query.Count && f.listed && (displayed != nil && p.finer(f.subject, displayed) || displayed == nil && p.find(0, func(it *item) bool { return it.kind == measured && it.lead.Has(english.Its|english.With) }) < 0):
			f.measures[i], f.listed = p.countOf(f.subject), false
		case m.op == query.Count && f.listed:
			f.measures[i] = p.countFor(f.subject)
		case m.op == query.Count:
			f.measures[i] = p.countFor(displayed)
		case worth != nil && m.op != query.Percentile:
			f.measures[i] = p.summary(m.op, worth)
		default:
			p.fail("It is not clear what the %s is to be of.", m.op)
		}
	}
}

func (p *parser) centralRevenue() *lexicon.Field {
	if tables := p.involved(); len(tables) > 0 {
		return p.revenue(p.lex.Table(tables[0]).Rows)
	}
	return nil
}

// goods finds what the rows of a table of sales are sales of, or gives nil.
func (p *parser) goods(t *lexicon.Table) *lexicon.Thing {
	candidates := slices.Clone(t.Groups)
	for _, f := range t.Fields {
		if f.Refers != nil {
			candidates = append(candidates, p.lex.Table(f.Refers.Table).Rows)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c *lexicon.Thing) bool { return c.Person() || len(c.Labels) == 0 })
	if t.Quantity == nil || len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

func (p *parser) centralWorth() *lexicon.Field {
	if tables := p.involved(); len(tables) > 0 {
		return p.worth(p.lex.Table(tables[0]).Rows)
	}
	return nil
}

// countFor counts the rows that go with each of a thing, which may be nil: those of a finer thing that was named, or else its records.
func (p *parser) countFor(t *lexicon.Thing) measure {
	named := slices.Clone(p.frame.mentions)
	for _, it := range p.items {
		if it.kind == thing {
			named = append(named, it.Thing)
		}
	}
	for _, other := range named {
		if t == nil || p.finer(other, t) {
			return p.countOf(other)
		}
	}
	if tables := p.involved(); t == nil && len(tables) > 0 {
		return p.countOf(p.counted(p.lex.Table(tables[0])))
	} else if t == nil && len(p.lex.Tables) == 1 {
		return p.countOf(p.counted(p.lex.Tables[0]))
	}
	if t != nil && p.records(t) != nil {
		return p.countOf(p.records(t))
	}
	if t != nil && p.revenue(t) != nil && p.revenue(t).Table != t.Table {
		return p.countOf(p.lex.Table(p.revenue(t).Table).Rows)
	}
	p.fail("It is not clear what is to be counted.")
	return measure{}
}

// countGroups reads "orders by month" as a count, and a thing whose rows are measured as not itself asked for.
func (p *parser) countGroups() {
	f := &p.frame
	if j := p.find(0, func(it *item) bool { return it.kind == thing }); f.listed && f.rank == nil && len(f.groups) > 0 && len(f.measures) > 0 && p.at(j).Plural && p.at(j+1).numeric() && p.at(j+1).follows(english.And|english.Comma) && !p.at(j+1).touches() {
		f.measures, f.listed = append([]measure{p.countOf(f.subject)}, f.measures...), false // "orders and revenue by month"
	}
	if f.listed && len(f.measures) > 0 && !slices.ContainsFunc(f.measures, func(m measure) bool {
		return m.counted != nil && p.finer(m.counted, f.subject) || m.counted == nil && m.field != nil && !p.holds(f.subject, m.field)
	}) &&
		(f.rank == nil || !f.subject.Same(f.rank.of)) {
		f.listed = false
	}
	counting := len(f.groups) > 0 || f.share || f.change || f.running
	if len(f.measures) > 0 || !counting || f.rank != nil && !f.change && (!f.listed || f.rank.of == nil || f.subject.Same(f.rank.of)) || p.at(0).lead.Has(english.List|english.Which) && !p.at(0).lead.Has(english.Be) && !f.share {
		return
	}
	switch sales := p.centralRevenue(); {
	case f.change && sales != nil && (!f.listed || f.rank != nil) && p.find(0, func(it *item) bool { return it.kind == thing && it.lead.Has(english.In|english.Of) }) < 0:
		p.assume(sales, "With no measure named, the change is in %s.", sales.Name)
		f.measures = []measure{p.summary(query.Sum, sales)}
	case f.listed && len(f.shown) == 0 && !slices.ContainsFunc(f.groups, f.subject.Same):
		f.measures, f.listed = []measure{p.countOf(f.subject)}, false
	case !f.listed && len(f.shown) == 1 && len(f.mentions) == 0 && p.at(0).Plural && p.at(0).kind == field && p.at(1).lead.Has(english.Per|english.By):
		f.measures, f.shown = []measure{p.countOf(p.valuesCounted(fieldItem(f.shown[0]), false))}, nil
	case !f.listed && len(f.shown) == 0 && len(f.groups) > 0 && len(f.sorts) == 0:
		f.measures = []measure{p.countFor(f.groups[0])}
	case !f.listed && len(f.shown) == 0 && len(f.groups) == 0:
		f.measures = []measure{p.countFor(nil)}
	case f.share && len(f.shown) > 0:
		f.measures = []measure{p.countFor(p.thingOf(f.shown[0]))}
	}
}

// findSubject says whose rows a question is about, when it does not ask for a thing outright.
func (p *parser) findSubject() {
	f := &p.frame
	if f.listed {
		return
	}
	f.subject = nil
	for _, t := range slices.Concat(f.mentions, f.groups) {
		if t.Rows && slices.ContainsFunc(f.shown, func(field *lexicon.Field) bool { return field.Table == t.Table }) && (f.subject == nil || t.Table != f.subject.Table && p.lex.Up(t.Table, f.subject.Table)) {
			f.subject = t
		}
	}
	switch {
	case f.subject != nil:
	case len(f.shown) > 0:
		if f.subject = p.thingOf(f.shown[0]); f.shown[0].Measurable() && !f.distinct || f.shown[0].Refers != nil && len(f.shown) > 1 {
			f.subject = p.lex.Table(f.shown[0].Table).Rows
		} else if f.shown[0].Refers != nil {
			f.subject = lexicon.ValuesOf(f.shown[0])
		}
	case len(f.measures) > 0:
		f.subject = p.lex.Table(f.measures[0].table()).Rows
	case f.rank != nil && f.rank.of != nil:
		f.subject, f.listed = f.rank.of, true
	case len(f.groups) > 0:
		f.subject, f.listed, f.groups = f.groups[0], true, f.groups[1:]
	case len(f.mentions) > 0 && p.opening.Has(english.Which) && p.find(0, func(it *item) bool { return it.kind == thing && it.Verb }) >= 0:
		if f.subject, f.listed = p.goods(p.lex.Table(f.mentions[len(f.mentions)-1].Table)), true; f.subject == nil {
			p.fail("It is not clear what is asked for.")
		}
	case len(f.mentions) > 0:
		f.subject, f.listed = f.mentions[0], true
	case len(p.involved()) > 0:
		f.subject, f.listed = p.lex.Table(p.involved()[0]).Rows, true
		p.cost += odd
	case f.everything && len(p.lex.Tables) == 1:
		f.subject, f.listed = p.lex.Tables[0].Rows, true
	default:
		p.fail("It is not clear what is asked for.")
	}
}

// completeRank says what is ranked, by what, and how many are kept.
func (p *parser) completeRank() {
	f := &p.frame
	r := f.rank
	if r == nil {
		return
	}
	if r.of == nil && len(f.groups) == 0 {
		r.of = f.subject
	}
	if r.size == 0 && r.several {
		r.size = usualTop
		p.assume(nil, "With no number given, %d are shown.", usualTop)
	}
	r.size = max(r.size, 1)
	switch {
	case r.by.Op != "":
	case len(f.measures) > 0 && (!r.common || f.measures[0].op == query.Count) && !r.of.Same(f.measures[0].counted) && f.measures[0].outer == "":
		r.by, r.field = f.measures[0].expr, f.measures[0].field
	case r.of == nil:
		p.fail("It is not clear what is to be ranked.")
	case !r.common && p.sortedBy() != nil:
		p.rankKey(r, p.sortedBy(), wordItem(english.Top))
	case !r.common && p.revenue(r.of) != nil:
		p.assume(nil, "With no measure named, %s are ranked by %s.", english.Plural(r.of.Name), p.revenue(r.of).Name)
		p.rankKey(r, fieldItem(p.revenue(r.of)), wordItem(english.Top))
	case !r.common && r.of.Rows && p.records(r.of) == nil:
		p.fail("It is not clear what %s are to be ranked by.", english.Plural(r.of.Name))
	default:
		if r.by = p.countFor(r.of).expr; !r.common {
			p.assume(nil, "With no measure named, %s are ranked by the %s.", english.Plural(r.of.Name), r.by.Label)
		}
	}
	if p.failure == nil && p.Previous == nil && r.size == 1 && len(f.measures) == 0 && len(f.groups) == 0 && len(f.shown) == 1 && f.shown[0] == r.field && !f.listed && (!r.by.Aggregated() || r.field.Dated()) {
		f.measures, f.shown, f.rank = []measure{p.summary(map[bool]query.Op{true: query.Max, false: query.Min}[r.descending], r.field)}, nil, nil
	}
}

// sortedBy gives the number that the frame already sorts by or shows, if any.
func (p *parser) sortedBy() *item {
	f := &p.frame
	if len(f.sorts) > 0 && f.sorts[0].by.sortable() {
		return f.sorts[0].by
	}
	if i := slices.IndexFunc(f.shown, (*lexicon.Field).Measurable); i >= 0 {
		return fieldItem(f.shown[i])
	}
	return nil
}

// completeSeries gives a running total or a change the time that it runs along.
func (p *parser) completeSeries() {
	f := &p.frame
	if !f.running && !f.change && !f.share {
		return
	}
	if len(f.measures) == 0 && f.rank != nil && f.rank.by.Aggregated() {
		f.measures = []measure{{expr: f.rank.by, op: f.rank.by.Op, field: f.rank.field}}
	}
	if len(f.measures) != 1 || f.measures[0].outer != "" {
		p.fail("A share, a change or a running total needs one measure, such as a count or a sum.")
		return
	}
	if !f.running && !f.change || slices.ContainsFunc(f.groups, calendrical) || f.change && p.contrast() >= 0 {
		return
	}
	date := f.clock
	if date == nil {
		date = p.dateOf(homeOf(f.measures[0].expr), true)
	}
	if date == nil {
		p.fail("There is no date for it to run along.")
	} else if by := p.split(date, p.usualGrain(date)); by != nil {
		f.groups = append(f.groups, lexicon.ValuesOf(by))
	}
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
