package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// rank keeps the first few of a thing. What a question leaves out is filled in once the whole frame is known.
type rank struct {
	word       *item // the superlative
	size       int   // 0 when not said
	descending bool
	of         *lexicon.Thing
	by         query.Expr // a field's value, or a measure
	field      *lexicon.Field
	counted    *lexicon.Thing // by the measure
	// apart says that the things are ranked first, and then split by the groups, rather than ranked within each.
	apart bool
	// common says that it is by how often each occurs.
	common bool
	// several says that the things were named in the plural, straight after the superlative.
	several bool
}

func (it *item) superlative() bool {
	return it.is(english.Most, english.Fewest, english.Highest, english.Lowest, english.Top, english.Bottom,
		english.Commonest, english.Rarest, english.Minimum, english.Maximum)
}

// timed reports whether an adjective is one of time before all else, as "latest" is.
func (it *item) timed() bool { return it.Scale != nil && it.Scale[0].Concept == english.Time }

// dates reports whether an adjective picks a number by its date, as in "the latest price".
func (it *item) dates(number *item) bool {
	return it.timed() && number.kind == field && number.numeric() && !english.Age.In(number.Field.Words)
}

// judges reports whether a word speaks of good and bad rather than of more and less.
func (it *item) judges() bool {
	return slices.ContainsFunc([]string{"best", "worst", "better", "worse", "beat", "outperform"}, func(word string) bool {
		return strings.Contains(strings.ToLower(it.said), word)
	})
}

// descending reports whether a word asks for much of a field first. The field may be nil.
func (p *parser) descending(it *item, f *lexicon.Field) bool {
	if f != nil && english.Adverse.In(f.Words) && it.judges() {
		return it.is(english.Bottom)
	}
	if it.Scale == nil {
		return !it.is(english.Fewest, english.Lowest, english.Bottom, english.Rarest, english.Minimum, english.Ascending, english.Alphabetical)
	}
	for _, g := range it.Scale {
		if f != nil && (g.Concept.In(f.Words) && !f.Dated() || g.Concept == english.Duration && f.Unit.Dimension == "time" ||
			f.Dated() && (g.Concept == english.Time || g.Concept == english.Birth)) {
			return !g.Inverse
		}
	}
	return !it.Scale[0].Inverse
}

// gauge finds the field of a thing that an adjective measures.
func (p *parser) gauge(t *lexicon.Thing, scale []english.Gauge) *lexicon.Field {
	tables := []*lexicon.Table{p.lex.Table(t.Table)}
	for _, step := range p.lex.Graph.Steps(t.Table) {
		if t.Rows && p.extends(t, step.End().Table) {
			tables = append(tables, p.lex.Table(step.End().Table))
		}
	}
	for _, g := range scale {
		fits := func(f *lexicon.Field) bool {
			return f.Measurable() && g.Concept != english.Birth || f.Dated() && g.Concept == english.Birth
		}
		for _, table := range tables {
			var f *lexicon.Field
			switch g.Concept {
			case english.Time:
				if f = p.dateOf(t.Table, true); !t.Rows && t.Key.Dated() {
					f = t.Key
				}
			case english.Size:
				f = p.worth(t)
			case english.Revenue:
				f = p.revenue(t)
			default:
				f = table.Find(g.Concept, fits)
			}
			if f != nil {
				return f
			}
		}
	}
	return nil
}

// rankSize gives a superlative the number beside it, as in "top 5" and "5 largest".
func (p *parser) rankSize(i int) bool {
	it, next := p.at(i), p.at(i+1)
	whole := func(n *item) bool {
		return n.kind == number && len(n.numbers) == 1 && n.numbers[0].Whole() && n.numbers[0].Value > 0 && n.numbers[0].Value < 1e6 &&
			n.Unit.Name == ""
	}
	_, compared := comparators[p.at(i-1).Role]
	later := p.find(i+1, (*item).superlative)
	switch {
	case (it.superlative() || it.is(english.Limit)) && it.size == 0 && whole(next) && next.follows(english.To):
		it.size = int(next.numbers[0].Value)
		return p.replace(i, i+2, it)
	case whole(it) && next.superlative() && next.touches() && !compared:
		next.size = int(it.numbers[0].Value)
		return p.replace(i, i+2, next)
	case it.kind == number && it.Number.Ordinal && it.Number.Value > 1 && it.Number.Value < 1e6 && next.superlative() && next.touches():
		next.size, p.frame.nth = int(it.Number.Value), true
		return p.replace(i, i+2, next)
	case it.is(english.Top) && it.size > 0 && !next.superlative() && later >= 0 &&
		p.at(later).lead.Has(english.With|english.That|english.Verb|english.By|english.In):
		p.at(later).size = it.size // "top 3 states with the most orders"
		return p.remove(i)
	case it.is(english.Top) && next.superlative() && next.touches():
		next.size = max(next.size, it.size)
		return p.replace(i, i+2, next)
	}
	return false
}

// ranking takes a superlative, what it ranks and what it ranks by.
func (p *parser) ranking(i int) bool {
	it := p.at(i)
	if it.size > 0 && (it.is(english.Limit) || p.justFirst(i)) {
		p.frame.limit = it.size
		return p.remove(i)
	}
	if !it.superlative() {
		return false
	}
	if p.frame.rank != nil {
		return p.fail("The planner ranks by one thing at a time, and %q is a second.", it.said)
	}
	if next := p.at(i + 1); it.Scale != nil && next.kind == field && next.lead.Has(english.Comma|english.And) &&
		(i == 0 || !it.lead.Has(english.Be)) {
		return p.stray(it) // "first and last name"
	}
	r := &rank{word: it, size: it.size, common: it.is(english.Commonest, english.Rarest)}
	p.frame.rank = r
	by := p.rankedBy(i, r)
	if p.failure != nil {
		return false
	}
	i = slices.Index(p.items, it)
	if r.of == nil {
		r.of = p.ownerAt(i, func(t *lexicon.Thing) bool {
			counted := p.noun(by)
			if by.kind == field && p.find(i, func(o *item) bool { return o.groups() && t.Same(p.noun(o)) }) >= 0 {
				return true // "top 3 salaries in each team" ranks rows
			}
			return counted != nil && by.kind != field && !p.finer(counted, t) || p.rowWise(by.measure, t) ||
				by.kind == field && t.Key == by.Field && !t.Rows && p.has(func(o *item) bool { return o.kind == thing })
		})
	}
	if by.kind == nothing && it.Scale != nil {
		by = p.adjectival(i, r)
		by.typical = by.kind == field && by.Field.Use == lexicon.Level && p.at(p.head(i+1)).touches()
	}
	r.several = r.several && (it.Scale == nil || p.findBack(i-1, func(other *item) bool { return other.kind == field }) < 0)
	r.descending = p.descending(it, by.Field)
	p.rankKey(r, by, it)
	p.claimSize(i, r)
	if j := p.find(0, func(other *item) bool { return other.kind != measured && r.of.Same(p.noun(other)) }); j >= 0 {
		for _, earlier := range p.items[:min(i, j)] {
			earlier.cond.outside = p.head(slices.Index(p.items, earlier)) != j
		}
	}
	p.rankFirst(slices.Index(p.items, it))
	if next := p.at(slices.Index(p.items, it) + 1); !next.touches() && next.kind != nothing && !r.several {
		return p.discard(slices.Index(p.items, it))
	}
	return p.remove(slices.Index(p.items, it))
}

// rankFirst keeps out of the ranking at i what is asked of those that it picks: "of the top 10, how many have left".
func (p *parser) rankFirst(i int) {
	asked := func(it *item) bool { return it.kind == measured && it.lead.Has(english.Comma) }
	if p.at(i).lead.Has(english.Of) && (p.question == english.Count || p.question == english.Share) {
		asked = func(it *item) bool {
			return it.lead.Has(english.Be|english.With|english.Verb) && !it.lead.Has(english.That)
		}
	} else if !p.opening.Has(english.Of | english.In) {
		return
	}
	for j := p.find(i+1, asked); j >= 0 && j < len(p.items); j++ {
		p.at(j).cond.outside = true
	}
}

// rankKey turns what a thing is ranked by into an expression with one value for each.
func (p *parser) rankKey(r *rank, by, word *item) {
	switch {
	case by.kind == nothing:
	case by.kind == measured && by.measure.bare():
		r.common = by.measure.op == query.Count
		if !r.common {
			p.stray(by)
		}
	case by.kind == field:
		if r.field = by.Field; r.of == nil {
			r.of = p.lex.Table(by.Field.Table).Rows
		}
		switch f := by.Field; {
		case p.holds(r.of, f):
			r.by = inOrder(f)
		case p.marked(english.Average), by.typical:
			r.by = p.summary(query.Average, f).expr
		case f.Dated(), english.Single.In(f.Words) && !by.Plural && word.is(english.Highest, english.Lowest) && !p.marked(english.Overall):
			r.by = p.summary(extreme(r.descending), f).expr
		case by.summed || p.marked(english.Overall) && f.Use != lexicon.Level:
			r.by = p.summary(query.Sum, f).expr
		case word.is(english.Top, english.Bottom, english.Most, english.Fewest):
			r.by = p.usual(f, query.Average).expr
		default:
			r.by = p.usual(f, extreme(r.descending)).expr
		}
	default:
		m := p.flat(p.measureOf(by))
		if r.by, r.field, r.counted = m.expr, m.field, m.counted; m.outer != "" {
			p.stray(by)
		}
	}
}

// claimSize takes a number said earlier as the size of a ranking: "5 states with the most orders".
func (p *parser) claimSize(i int, r *rank) {
	if j := p.findBack(i, func(it *item) bool { return it.kind == number }); j >= 0 && r.size == 0 && p.counts(j) {
		r.size = int(p.at(j).numbers[0].Value)
		p.remove(j)
	}
}

// extreme is the aggregate that gives the first value in an order.
func extreme(descending bool) query.Op {
	if descending {
		return query.Max
	}
	return query.Min
}
