package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func (p *parser) editOutputs(said Frame, widened bool) {
	f := &p.frame
	topic := f.topic()
	aggregated := len(f.measures) > 0
	if said.listed && !said.subject.Same(topic) {
		said.mentions = append(said.mentions, said.subject)
	}
	f.mentions = append(f.mentions, said.mentions...)
	measures := p.editedMeasures(said)
	shown := slices.DeleteFunc(slices.Clone(said.shown), func(field *lexicon.Field) bool {
		return aggregated && slices.ContainsFunc(said.groups, p.thingOf(field).Same)
	})
	if aggregated || p.marked(english.Much) {
		shown = slices.DeleteFunc(slices.Clone(shown), (*lexicon.Field).Measurable)
	}
	nothingElse := !widened && len(said.conditions)+len(said.groups)+len(said.sorts)+said.limit == 0 && said.plain()
	switch {
	case p.marked(english.Also), aggregated && len(measures) > 0 && p.opening.Has(english.And) && !p.marked(english.Instead) &&
		len(f.groups) > 0 && f.plain():
		f.measures, f.shown = append(f.measures, measures...), append(f.shown, shown...)
		if said.listed && !said.subject.Same(topic) {
			f.shown = append(f.shown, p.captions(said.subject)...)
		}
	case len(measures) > 0:
		p.replaceMeasures(measures, topic, aggregated)
		f.shown = append(f.shown, shown...)
	case len(shown) > 0:
		p.replaceShown(shown, topic, said.distinct)
	case said.listed && !said.subject.Same(topic) && (nothingElse || said.rank != nil && said.subject.Same(said.rank.of)) &&
		!p.marked(english.Only):
		p.changeSubject(said.subject)
	case nothingElse && aggregated && len(f.groups) == 0, p.opening.Has(english.Which|english.List) && aggregated && len(f.groups) == 0:
		f.subject, f.listed, f.measures, f.share = topic, true, nil, false
	case nothingElse && !said.distinct && !said.everything:
		p.fail("It is not clear what should change.")
	}
}

// plain reports whether the frame neither ranks nor transforms its measure.
func (f *Frame) plain() bool { return f.rank == nil && !f.share && !f.change && !f.running }

// replaceMeasures asks for other figures. After a list, they are figures about the things listed.
func (p *parser) replaceMeasures(measures []measure, topic *lexicon.Thing, aggregated bool) {
	f := &p.frame
	if r := f.rank; r != nil && (len(f.measures) > 0 && r.by.Same(f.measures[0].expr) || r.by.Aggregated() && p.marked(english.Instead)) {
		r.by, r.field = measures[0].expr, measures[0].field
	}
	if f.measures = measures; aggregated || f.rank != nil && f.rank.by.Same(measures[0].expr) {
		return
	}
	if f.limit > 0 {
		p.fail("The planner sums up the top few of something, but not the first few rows.")
	}
	f.mentions = append(f.mentions, topic)
	f.listed, f.shown, f.sorts, f.distinct, f.theme = false, nil, nil, false, topic
}

// replaceShown asks for other fields of the same things, which stay in view unless only the fields' different values are wanted.
func (p *parser) replaceShown(shown []*lexicon.Field, topic *lexicon.Thing, distinct bool) {
	f := &p.frame
	f.listed = f.listed && (!distinct || f.rank != nil && p.marked(english.Them))
	f.mentions, f.shown, f.distinct = append(f.mentions, topic), shown, false
	if len(f.groups) == 0 {
		f.measures = nil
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
			measures = append(measures, p.bareMeasure(field))
		}
	}
	for _, m := range said.measures {
		shown := slices.IndexFunc(f.shown, (*lexicon.Field).Measurable)
		switch {
		case !m.bare():
		case m.op == query.Count && old.counted != nil && (len(said.conditions)+len(said.groups) > 0 || len(f.groups) == 0):
			m = old
		case m.op == query.Count && (p.marked(english.Instead, english.Also) && !old.bare() ||
			len(said.groups) > 0 && said.groups[0].Same(f.topic())):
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
			if r := f.rank; r != nil && r.by.Aggregated() && f.listed && f.subject.Same(r.of) && len(f.measures) == 0 &&
				!p.at(0).lead.Has(english.Each|english.Per) {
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
