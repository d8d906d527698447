package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// followUp edits the previous frame with what has been gathered, unless that is a whole question. It reports whether it was.
func (p *parser) followUp() (fresh bool) {
	if p.Previous == nil || p.standsAlone() {
		return true
	}
	said := p.frame
	p.frame = p.Previous.clone()
	f := &p.frame
	f.remarks, f.prefer = append(f.remarks, said.remarks...), append(f.prefer, said.prefer...)
	if said.clock != nil {
		f.clock = said.clock
	}
	widened := p.widen(&said)
	p.editConditions(said)
	p.editOutputs(said, widened)
	p.editGroups(said)
	p.editOrder(said)
	f.share, f.change, f.running = f.share || said.share, f.change || said.change, f.running || said.running
	f.distinct, f.everything = f.distinct || said.distinct, f.everything || said.everything
	return false
}

func (f *Frame) clone() Frame {
	c := *f
	c.shown, c.mentions, c.measures, c.groups = slices.Clone(f.shown), slices.Clone(f.mentions), slices.Clone(f.measures), slices.Clone(f.groups)
	c.conditions, c.sorts, c.prefer, c.remarks = slices.Clone(f.conditions), slices.Clone(f.sorts), slices.Clone(f.prefer), slices.Clone(f.remarks)
	if f.rank != nil {
		c.rank = new(*f.rank)
	}
	return c
}

// standsAlone reports whether a question has a subject of its own, and no word that looks back.
func (p *parser) standsAlone() bool {
	f := &p.frame
	theirs := len(p.items) > 0 && p.at(0).lead.Has(english.Its|english.And)
	if theirs || p.marked(english.Them, english.Instead, english.Only, english.Also, english.Unfilter) || p.opening.Has(english.And) {
		return false
	}
	measured := slices.ContainsFunc(f.measures, func(m measure) bool { return !m.bare() })
	if !measured && len(f.shown) == 0 {
		return f.listed && (len(f.conditions)+len(f.groups) > 0 || f.rank != nil || !f.subject.Same(p.Previous.topic()) || len(f.sorts) == 0)
	}
	narrowed := len(f.groups)+len(f.conditions)+len(f.mentions) > 0 || f.rank != nil || f.listed
	return narrowed || measured && (f.measures[0].counted != nil || p.opening.Has(english.Which) || len(p.Previous.measures) > 0 && f.measures[0].expr.Same(p.Previous.measures[0].expr))
}

// widen drops the conditions that a follow-up lifts, as "all years" or "remove the filter" do. It reports whether there were any.
func (p *parser) widen(said *Frame) bool {
	f := &p.frame
	before := len(f.conditions)
	if p.marked(english.Unfilter) {
		f.conditions = nil
	}
	if p.marked(english.Overall) && len(p.items) == 0 {
		f.conditions = slices.DeleteFunc(f.conditions, func(c condition) bool { return c.periods != nil })
	}
	if it := p.at(0); len(p.items) == 1 && it.Plural && it.lead.Has(english.The|english.In) && !it.lead.Has(english.Ask|english.Which|english.List) && !it.groups() && p.noun(it) != nil {
		t := p.noun(it)
		f.conditions = slices.DeleteFunc(f.conditions, func(c condition) bool {
			return c.plain() && c.field != nil && (c.periods != nil && calendrical(t) || c.values != nil && p.thingOf(c.field).Same(t))
		})
		if len(f.conditions) < before {
			*said = Frame{}
		}
	}
	return len(f.conditions) < before
}

// editConditions adds the new conditions. One that picks other values of a field takes the old one's place.
func (p *parser) editConditions(said Frame) {
	f := &p.frame
	before := len(f.conditions)
	for _, c := range said.conditions {
		i := slices.IndexFunc(f.conditions[:before], func(old condition) bool { return c.supersedes(old) })
		switch {
		case i >= 0 && p.marked(english.Compare) && c.members != nil && f.conditions[i].members != nil:
			f.conditions[i] = f.conditions[i].beside(c)
		case i >= 0 && p.marked(english.Also) && f.conditions[i].negated && f.conditions[i].test.Same(not(c.test)):
			f.conditions, before = slices.Delete(f.conditions, i, i+1), before-1
		case p.marked(english.Compare) && c.joining != byVersus, i >= 0 && p.marked(english.Also) && f.conditions[i].negated:
			p.fail("It is not clear what %s is to be set beside.", p.at(0).said)
		case i >= 0 && p.marked(english.Also) && c.values != nil && f.conditions[i].values != nil:
			f.conditions[i] = among(c.field, slices.Concat(f.conditions[i].values, c.values))
		case i >= 0:
			c.part = f.conditions[i].part
			f.conditions[i] = c
			f.remarks = slices.DeleteFunc(f.remarks, func(r remark) bool { return r.about == c.field && !slices.Contains(said.remarks, r) })
			p.cost -= odd
		default:
			if c.field != nil && slices.ContainsFunc(f.groups, func(t *lexicon.Thing) bool { return p.holds(t, c.field) }) {
				p.cost -= slightlyOdd
			}
			f.conditions = append(f.conditions, c)
		}
	}
}

// beside gives the condition that sets the values or periods of two side by side.
func (c condition) beside(other condition) condition {
	both := condition{field: c.field, joining: byVersus, members: slices.Concat(c.members, other.members)}
	both.test, both.values, both.periods = query.Call(query.Or, c.test, other.test), slices.Concat(c.values, other.values), slices.Concat(c.periods, other.periods)
	return both
}

func (c condition) supersedes(old condition) bool {
	if c.compared.Op != "" {
		return c.compared.Same(old.compared)
	}
	if !c.plain() || !old.plain() || c.field == nil || old.field == nil || !c.field.Expr.Same(old.field.Expr) || c.negated {
		return false
	}
	return c.members != nil || old.members != nil || c.test.Op == old.test.Op || excludes(c, old)
}

func (p *parser) editOutputs(said Frame, widened bool) {
	f := &p.frame
	topic := f.topic()
	aggregated := len(f.measures) > 0
	if said.listed && !said.subject.Same(topic) {
		said.mentions = append(said.mentions, said.subject)
	}
	f.mentions = append(f.mentions, said.mentions...)
	measures := p.editedMeasures(said)
	shown := said.shown
	if aggregated || p.marked(english.Much) {
		shown = slices.DeleteFunc(slices.Clone(shown), (*lexicon.Field).Measurable)
	}
	nothingElse := !widened && len(said.conditions)+len(said.groups)+len(said.sorts)+said.limit == 0 && said.rank == nil && !said.share && !said.change && !said.running
	switch {
	case p.marked(english.Also), aggregated && len(measures) > 0 && p.opening.Has(english.And) && f.rank == nil && !f.share && !f.change && !f.running && !p.marked(english.Instead) && len(f.groups) > 0:
		f.measures, f.shown = append(f.measures, measures...), append(f.shown, shown...)
		if said.listed && !said.subject.Same(topic) {
			f.shown = append(f.shown, p.captions(said.subject)...)
		}
	case len(measures) > 0:
		if f.rank != nil && len(f.measures) > 0 && f.rank.by.Same(f.measures[0].expr) || f.rank != nil && f.rank.by.Aggregated() && p.marked(english.Instead) {
			f.rank.by, f.rank.field = measures[0].expr, measures[0].field
		}
		if !aggregated && (f.rank == nil || !f.rank.by.Same(measures[0].expr)) {
			f.mentions = append(f.mentions, topic)
			if f.limit > 0 {
				p.fail("The planner sums up the top few of something, but not the first few rows.")
			}
			f.listed, f.shown, f.sorts, f.distinct, f.theme = false, nil, nil, false, topic
		}
		f.measures, f.shown = measures, append(f.shown, shown...)
	case len(shown) > 0:
		f.mentions = append(f.mentions, topic)
		if f.distinct = false; f.listed && f.rank != nil && p.marked(english.Them) {
			said.distinct = false
		}
		f.listed, f.shown = f.listed && !said.distinct, shown
		if len(f.groups) == 0 {
			f.measures = nil
		}
	case said.listed && !said.subject.Same(topic) && (nothingElse || said.rank != nil && said.subject.Same(said.rank.of)) && !p.marked(english.Only):
		p.changeSubject(said.subject)
	case nothingElse && aggregated && len(f.groups) == 0, p.opening.Has(english.Which|english.List) && aggregated && len(f.groups) == 0:
		f.subject, f.listed, f.measures, f.share = topic, true, nil, false
	case nothingElse && !said.distinct && !said.everything:
		p.fail("It is not clear what should change.")
	}
}

// changeSubject asks the same of another thing, as in "what about suppliers".
func (p *parser) changeSubject(t *lexicon.Thing) {
	f := &p.frame
	old := f.topic()
	f.mentions = slices.DeleteFunc(f.mentions, func(m *lexicon.Thing) bool { return m.Same(t) || m.Same(old) })
	if f.rank != nil && f.rank.of.Same(old) {
		p.rerank(t)
	}
	switch i := slices.IndexFunc(f.groups, old.Same); {
	case f.listed:
		f.subject = t
	case i >= 0 && !(len(f.measures) > 0 && f.measures[0].counted != nil && calendrical(old)):
		f.groups[i] = t
	case len(f.measures) > 0 && f.measures[0].counted != nil:
		f.measures = []measure{p.countOf(t)}
	default:
		p.fail("It is not clear what %s should take the place of.", english.Plural(t.Name))
	}
}

// editedMeasures gives the measures that a follow-up names, with what it leaves out taken from the previous ones.
func (p *parser) editedMeasures(said Frame) []measure {
	f := &p.frame
	var old measure
	if len(f.measures) > 0 {
		old = f.measures[0]
	}
	var measures []measure
	for _, field := range said.shown {
		if field.Measurable() && !old.bare() && old.field != nil && old.op != query.Sum && old.op != query.Percentile && old.op != "" {
			measures = append(measures, p.summary(old.op, field))
		} else if field.Measurable() && (!old.bare() || p.marked(english.Much)) {
			measures = append(measures, p.usual(field, query.Average))
		}
	}
	for _, m := range said.measures {
		shown := slices.IndexFunc(f.shown, (*lexicon.Field).Measurable)
		switch {
		case !m.bare():
		case m.op == query.Count && old.counted != nil && (len(said.conditions)+len(said.groups) > 0 || len(f.groups) == 0):
			m = old
		case m.op == query.Count && (p.marked(english.Instead, english.Also) && !old.bare() || len(said.groups) > 0 && said.groups[0].Same(f.topic())):
			m = p.countFor(f.topic())
		case m.op == query.Count:
			m, f.groups, f.measures = p.countOf(f.topic()), nil, nil
		case m.op == query.Sum && additive(old.expr) && len(said.groups) == 0 && len(f.groups) > 0:
			m, f.groups, f.sorts, f.share, f.change, f.running = old, nil, nil, false, false, false
		case old.field != nil && m.op != query.Percentile:
			m = p.summary(m.op, old.field)
		case shown >= 0 && m.op != query.Percentile:
			m = p.summary(m.op, f.shown[shown])
		}
		measures = append(measures, m)
	}
	return measures
}

// editGroups adds the new groups. A grain takes the place of a grain, and "instead" that of the others.
func (p *parser) editGroups(said Frame) {
	f := &p.frame
	for i, g := range said.groups {
		timed := slices.IndexFunc(f.groups, calendrical)
		switch {
		case slices.ContainsFunc(f.groups, g.Same):
		case calendrical(g) && timed >= 0 && !p.marked(english.Also):
			p.regroup(timed, g)
		case i == 0 && p.marked(english.Instead) && len(f.groups) > 0:
			p.regroup(max(0, slices.IndexFunc(f.groups, func(t *lexicon.Thing) bool { return !calendrical(t) })), g)
		case i == 0 && p.marked(english.Instead) && f.listed && f.rank != nil && f.rank.by.Aggregated() && !calendrical(g):
			p.changeSubject(g)
		default:
			if r := f.rank; r != nil && r.by.Aggregated() && f.listed && f.subject.Same(r.of) && len(f.measures) == 0 && !p.at(0).lead.Has(english.Each|english.Per) {
				f.measures, r.apart = []measure{{expr: r.by, op: r.by.Op, field: r.field}}, true
			} else if r != nil && !p.at(0).lead.Has(english.Each|english.Per) {
				r.apart = true
			}
			f.groups = append(f.groups, g)
		}
	}
}

func (p *parser) regroup(i int, g *lexicon.Thing) {
	f := &p.frame
	if f.rank != nil && f.rank.of.Same(f.groups[i]) {
		f.rank.of = g
	}
	f.shown = slices.DeleteFunc(f.shown, func(field *lexicon.Field) bool { return p.holds(f.groups[i], field) })
	f.groups[i] = g
}

func (p *parser) editOrder(said Frame) {
	f := &p.frame
	if said.limit > 0 && f.rank != nil {
		f.rank.size = said.limit
	} else if said.limit > 0 {
		f.limit = said.limit
	}
	if len(said.sorts) > 0 {
		if by := said.sorts[0].by; f.rank != nil && by.sortable() && (p.marked(english.Instead) || said.sorts[0].direction.kind == word && said.sorts[0].direction.said == "") && (by.kind != field || by.numeric()) {
			replaced := len(f.measures) > 0 && f.measures[0].expr.Same(f.rank.by)
			if p.rankKey(f.rank, by, wordItem(english.Top)); replaced {
				f.measures[0] = p.measureOf(by)
			}
		} else {
			f.sorts = said.sorts
		}
	}
	r := said.rank
	if r == nil {
		return
	}
	if old := f.rank; old != nil && r.by.Op == "" && !r.common {
		r.by, r.field = old.by, old.field
		r.size = max(r.size, map[bool]int{true: old.size}[r.size == 0 && !p.opening.Has(english.Which)])
	}
	if len(f.groups) > 1 && r.of.Same(p.Previous.topic()) && !said.listed && len(said.groups) == 0 {
		r.of = nil
	}
	if len(said.groups) > 0 && r.of.Same(said.groups[0]) {
		r.of = p.Previous.topic()
	}
	if len(f.measures) > 0 && len(f.groups)+len(f.shown) == 0 && !f.listed && r.of != nil {
		if r.of.Same(f.measures[0].counted) || r.of.Rows && r.of.Table == f.measures[0].table() {
			f.subject, f.listed, f.measures = r.of, true, nil
		} else {
			f.groups = []*lexicon.Thing{r.of}
		}
	}
	if f.rank = r; r.by.Op != "" || len(f.measures) > 0 {
		f.sorts = said.sorts
	}
}
