package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// usualTop is how many "top customers" are.
const usualTop = 10

// complete fills in what a question leaves to be understood.
func (p *parser) complete() {
	for _, step := range []func(){p.answerWh, p.sideBySide, p.sumFields, p.countBare, p.unlist, p.countGroups,
		p.findSubject, p.completeRank, p.completeSeries} {
		if p.failure == nil {
			step()
		}
	}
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

// findSubject says whose rows a question is about, when it does not ask for a thing outright.
func (p *parser) findSubject() {
	f := &p.frame
	if f.listed {
		return
	}
	f.subject = nil
	for _, t := range slices.Concat(f.mentions, f.groups) {
		if t.Rows && slices.ContainsFunc(f.shown, func(field *lexicon.Field) bool { return field.Table == t.Table }) &&
			(f.subject == nil || t.Table != f.subject.Table && p.lex.Up(t.Table, f.subject.Table)) {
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
	case len(f.mentions) > 0 && p.opening.Has(english.Which) && p.has(func(it *item) bool { return it.kind == thing && it.Verb }):
		if f.subject, f.listed = p.goods(p.lex.Table(f.mentions[len(f.mentions)-1].Table)), true; f.subject == nil {
			p.fail("It is not clear what is asked for.")
		}
	case len(f.mentions) > 0:
		f.subject, f.listed = f.mentions[0], true
	case len(p.involved()) > 0:
		f.subject, f.listed = p.lex.Table(p.involved()[0]).Rows, true
		if it := p.at(0); it.kind == conditioned && it.cond.values != nil && it.cond.field.Profile.Unique && english.Singular(it.said) != it.said &&
			!strings.EqualFold(it.said, it.cond.values[0].Text) && p.records(f.subject) != nil {
			f.subject = p.records(f.subject) // "the programmers" are those who have that job
		}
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
	gauged := r.word.Scale != nil && r.field != nil && len(f.measures) > 0 && f.measures[0].field == r.field && f.measures[0].outer == "" &&
		r.by.Aggregated()
	switch {
	case gauged: // "the fastest" goes by the figure that is shown
		r.by = f.measures[0].expr
	case r.by.Op != "":
	case len(f.measures) > 0 && (!r.common || f.measures[0].op == query.Count) && !r.of.Same(f.measures[0].counted) &&
		f.measures[0].outer == "":
		if r.by, r.field = f.measures[0].expr, f.measures[0].field; r.word.judges() {
			r.descending = p.descending(r.word, r.field)
		}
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
	if p.failure == nil && p.Previous == nil && r.size == 1 && len(f.measures) == 0 && len(f.groups) == 0 && len(f.shown) == 1 &&
		f.shown[0] == r.field && !f.listed && (!r.by.Aggregated() || r.field.Dated()) {
		f.measures, f.shown, f.rank = []measure{p.summary(extreme(r.descending), r.field)}, nil, nil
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
	if !f.running && !f.change || slices.ContainsFunc(f.groups, calendrical) || len(f.groups) == 1 && ordinal(f.groups[0]) || f.change && p.contrast() >= 0 {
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
