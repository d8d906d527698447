package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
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
	if theirs || p.marked(english.Them, english.Instead, english.Only, english.Also, english.Unfilter) ||
		p.opening.Has(english.And) || p.closing.Has(english.That) {
		return false
	}
	measured := slices.ContainsFunc(f.measures, func(m measure) bool { return !m.bare() })
	grouped := len(f.shown) == 1 && len(f.groups) == 1 && len(p.items) == 1 // a key to group by is shown too
	if !measured && (len(f.shown) == 0 || grouped) {
		return f.listed && (len(f.conditions)+len(f.groups) > 0 || f.rank != nil || !f.subject.Same(p.Previous.topic()) || len(f.sorts) == 0)
	}
	narrowed := len(f.groups)+len(f.conditions)+len(f.mentions) > 0 || f.rank != nil || f.listed
	return narrowed || measured && (f.measures[0].counted != nil || p.opening.Has(english.Which) ||
		len(p.Previous.measures) > 0 && f.measures[0].expr.Same(p.Previous.measures[0].expr))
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
	if it := p.at(0); len(p.items) == 1 && it.Plural && it.lead.Has(english.The|english.In) &&
		!it.lead.Has(english.Ask|english.Which|english.List) && !it.groups() && p.noun(it) != nil {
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
		i := slices.IndexFunc(f.conditions[:before], c.supersedes)
		if flag := func(c condition) bool { return c.field != nil && c.field.Use == lexicon.Flag }; i < 0 && flag(c) && before == 1 &&
			flag(f.conditions[0]) && !f.conditions[0].part && p.marked(english.Instead) {
			i = 0
		}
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
			p.cost -= MostGain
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

func (p *parser) editOrder(said Frame) {
	f := &p.frame
	if said.limit > 0 && f.rank != nil {
		f.rank.size = said.limit
	} else if said.limit > 0 {
		f.limit = said.limit
	}
	if len(said.sorts) > 0 {
		if by := said.sorts[0].by; f.rank != nil && by.sortable() &&
			(p.marked(english.Instead) || said.sorts[0].direction.kind == word && said.sorts[0].direction.said == "") &&
			(by.kind != field || by.numeric()) {
			replaced := len(f.measures) > 0 && f.measures[0].expr.Same(f.rank.by)
			if p.rankKey(f.rank, by, wordItem(english.Top)); replaced {
				f.measures[0] = p.measureOf(by)
			}
		} else {
			f.sorts = said.sorts
		}
	}
	if said.rank != nil {
		p.editRank(said)
	}
}

// editRank ranks afresh, taking what the follow-up leaves out from the previous ranking or grouping.
func (p *parser) editRank(said Frame) {
	f, r := &p.frame, said.rank
	f.nth = said.nth
	if old := f.rank; old != nil && r.by.Op == "" && !r.common {
		r.by, r.field = old.by, old.field
		if r.size == 0 && !p.opening.Has(english.Which) {
			r.size = old.size
		}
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
