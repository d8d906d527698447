package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// justFirst reports whether "first 5" means the first rows as they are sorted, rather than the earliest.
func (p *parser) justFirst(i int) bool {
	if first, _, _ := strings.Cut(strings.ToLower(p.at(i).said), " "); first != "first" {
		return false
	}
	t := p.noun(p.at(p.head(i + 1)))
	return len(p.frame.sorts) > 0 || t == nil && p.Previous != nil ||
		t != nil && (p.dateOf(t.Table, true) == nil || english.Is(english.Singular(p.at(i+1).said), english.Row))
}

// adjectival gives the field that a superlative such as "oldest" ranks a thing by.
// A value may stand for the rows that have it, as in "the cheapest paperback".
func (p *parser) adjectival(i int, r *rank) *item {
	it := p.at(i)
	if value := p.at(i + 1); value.kind == conditioned && value.touches() && value.table() != "" && (r.of == nil || p.Previous != nil) {
		r.of, r.several = p.lex.Table(value.table()).Rows, english.Singular(value.said) != value.said
	}
	if r.of != nil && p.gauge(r.of, it.Scale) != nil {
		return fieldItem(p.gauge(r.of, it.Scale))
	}
	if previous := p.Previous; previous == nil || len(previous.measures) == 0 && previous.rank == nil {
		p.fail("Nothing says which is the %s.", it.said)
	}
	return &item{}
}

// rankedBy takes out what the superlative at i ranks by, if the question says, and notes the thing when it follows.
func (p *parser) rankedBy(i int, r *rank) *item {
	it := p.at(i)
	counting := it.is(english.Most, english.Fewest) && (it.size == 0 || i > 0)
	by := p.rankedAfter(i, r, counting)
	if by.kind == nothing && r.of == nil {
		by = p.rankedBefore(i, r)
	}
	deed := by.kind == thing && by.Verb // as in "sold the most", which a measure may still follow
	if by.kind != nothing && !deed {
		return by
	}
	if stated := p.rankedLater(slices.Index(p.items, it), r); stated.kind != nothing {
		if deed {
			p.frame.mentions = append(p.frame.mentions, by.Thing)
		}
		return stated
	}
	if !deed {
		r.common = r.common || counting && (p.Previous == nil || len(p.Previous.measures) == 0 || r.of != nil)
	} else if sold := p.lex.Table(by.Thing.Table).Quantity; sold != nil && !r.common {
		p.assume(sold, "%q goes by %s.", by.said, sold.Expr.Column)
		return fieldItem(sold)
	}
	return by
}

// rankedAfter reads what directly follows a superlative: what it ranks by, what it ranks, or the one and then the other.
func (p *parser) rankedAfter(i int, r *rank, counting bool) *item {
	it, j := p.at(i), p.head(i+1)
	next := p.at(j)
	if !p.at(i + 1).follows(english.Of | english.Verb) {
		return &item{}
	}
	owned := p.ownerAt(i, func(t *lexicon.Thing) bool { return t.Same(p.noun(next)) }) != nil
	named := p.at(p.head(j + 1))
	names := p.at(j+1).touches() && p.noun(named) != nil && named.kind != measured
	switch {
	case it.dates(next) && p.dateOf(next.Field.Table, true) != nil:
		r.of = p.lex.Table(next.Field.Table).Rows // "the latest price" is that of the latest row
	case !r.common && (next.numeric() || next.dated() && next.Field.Expr.Unit == "" && !counting && (!next.Plural || it.Scale != nil)),
		next.kind == thing && next.Verb && names:
		if names {
			r.of, r.several, next.summed = p.noun(named), named.Plural, next.summed || next.kind == field && next.Field.Use == lexicon.Amount
		}
		return p.take(j)
	case counting && owned && p.noun(next) != nil:
		return p.takeCounted(j)
	case counting && next.kind != nothing && next.kind != conditioned && !next.lead.Has(english.Verb):
		p.fail("It is not clear what has %s %s.", it.said, next.said)
	case next.kind == thing && owned && p.marked(english.Average) && p.gauge(next.Thing, it.Scale) != nil:
		return fieldItem(p.gauge(p.take(j).Thing, it.Scale))
	case p.noun(next) != nil && next.kind != measured:
		if r.of, r.several = p.noun(next), next.Plural; r.common && next.kind == field && next.Field.Kind == catalog.KindTimestamp {
			p.cost += veryOdd
		}
	case next.kind == field:
		r.of, r.several = lexicon.ValuesOf(next.Field), next.Plural
		p.cost += 2 * next.Looseness
	}
	return &item{}
}

// rankedBefore takes what a closing superlative is said of, as in "whose price is the highest" or "hired first".
func (p *parser) rankedBefore(i int, r *rank) *item {
	it, before := p.at(i), p.at(i-1)
	switch {
	case before.figure() && (i > 1 || p.Previous != nil) && !r.common,
		before.dated() && (before.Verb || it.lead.Has(english.Be)) && it.Scale != nil,
		before.kind == thing && before.Verb:
		return p.take(i - 1)
	}
	return &item{}
}

// rankedLater takes a measure that "by" brings in further on, as in "top 5 towns in Fife by sales".
func (p *parser) rankedLater(i int, r *rank) *item {
	leads := english.By
	if p.at(i).is(english.Top, english.Bottom) {
		leads |= english.In | english.With
	}
	j := p.find(i+1, func(other *item) bool {
		return other.lead.Has(leads) || other.lead.Has(english.In) && other.measure.op == query.Average
	})
	if j < 0 {
		return &item{}
	}
	j = p.head(j)
	switch by := p.at(j); {
	case by.numeric() && p.at(j+1).numeric() && p.at(j+1).lead.Has(english.And):
		p.fail("The planner ranks by one thing at a time.")
	case by.numeric(), by.dated() && by.Field.Use == lexicon.Time && by.Field.Expr.Unit == "",
		by.kind == thing && by.Plural && r.of != nil && p.finer(by.Thing, r.of):
		if by.kind == thing {
			m := p.figuresOf(by.Thing)[0]
			p.discard(j)
			return measureItem(m)
		}
		return p.take(j)
	}
	return &item{}
}
