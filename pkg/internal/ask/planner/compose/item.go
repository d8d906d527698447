package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

type kind int

const (
	nothing kind = iota // past either end of the question
	word
	thing
	field
	grain
	number
	unit
	period
	days
	hour
	literal
	measured
	conditioned
	benchmark // what something is compared with, as in "above the average"
)

// item is a tag, or several that a rule has combined. Its kind says which of its fields count.
type item struct {
	kind kind
	lead english.Leads
	said string
	link.Tag

	// owner is the thing that a field was said to be of, as in "order value".
	owner *lexicon.Thing
	// pinned says that a thing is one named beside it, as in "customer Acme".
	pinned bool
	// summed says that a field was asked for as "how many" or "number of".
	summed bool
	// typical says that a group is ranked by the average of a field, as in "the cheapest town".
	typical bool
	// adverb says that a grain was said as "monthly" is, which groups without a "by".
	adverb bool
	// afterthought says that a direction, such as "highest first", follows what it sorts rather than leading to it.
	afterthought bool
	// size is how many a superlative asks for.
	size    int
	numbers []english.Number
	periods []english.Period
	joining joining // of several numbers or periods
	measure measure
	cond    condition
}

// joining is how the members of a list were joined.
type joining int

const (
	byOr joining = iota
	byAnd
	byVersus
	byRange // the list is the two ends of a range
)

var kinds = map[link.Kind]kind{
	link.Word: word, link.Grain: grain, link.Number: number, link.Unit: unit, link.Period: period, link.Days: days, link.Hour: hour,
	link.Text: literal,
}

// looselySaid is how far from a name its words must be for the reading of them to be an assumption: about one synonym.
const looselySaid = 0.35

// read makes an item of each tag but the leads, which go to the item after them.
func (p *parser) read(tags []*link.Tag) {
	var lead english.Leads
	for _, t := range tags {
		if t.Kind == link.Lead {
			lead |= t.Lead
			continue
		}
		it := &item{kind: kinds[t.Kind], lead: lead, said: t.Said, Tag: *t}
		p.items, lead = append(p.items, it), 0
		switch t.Kind {
		case link.Value:
			it.kind, it.cond = conditioned, among(t.Field, texts(t.Values))
		case link.Number:
			it.numbers = []english.Number{t.Number}
		case link.Period:
			it.periods = []english.Period{t.Period}
		case link.Name:
			p.readName(it)
		}
		if t.Note == "" && t.Kind == link.Name && t.Looseness >= looselySaid && !t.Verb {
			p.assume(t.Field, "%q is read as %s.", t.Said, t.Describe())
		} else if t.Note != "" {
			p.assume(t.Field, "%s", t.Note)
		}
	}
	p.closing = lead
}

func (p *parser) readName(it *item) {
	f := p.noted(it.Field)
	switch {
	case f == nil:
		it.kind = thing
		p.adopt(it)
	case f.Broken != nil:
		p.refuse("The definition of %q no longer works: %v.", f.Name, f.Broken)
	case f.Use == lexicon.Flag && it.Term != "" && f.Expr.Column == "":
		it.kind, it.cond = conditioned, condition{test: f.Yes, field: f, of: it.Thing}
		if f.Yes.Aggregated() && it.Thing == nil {
			p.fail("%q is a condition on groups, and does not say of what.", it.said)
		}
		if it.Thing != nil {
			p.items = append(p.items, &item{kind: thing, said: it.said, Tag: link.Tag{Meaning: lexicon.Meaning{Thing: it.Thing}, Plural: true}})
		}
	case f.Expr.Aggregated():
		it.kind, it.measure = measured, measure{expr: f.Expr, field: f}
	default:
		it.kind = field
		if it.Owned {
			it.owner = p.lex.Table(f.Table).Rows
		}
	}
}

func thingItem(t *lexicon.Thing) *item {
	return &item{kind: thing, Tag: link.Tag{Meaning: lexicon.Meaning{Thing: t}}}
}

func fieldItem(f *lexicon.Field) *item {
	return &item{kind: field, Tag: link.Tag{Meaning: lexicon.Meaning{Field: f}}}
}

func measureItem(m measure) *item     { return &item{kind: measured, measure: m} }
func conditionItem(c condition) *item { return &item{kind: conditioned, cond: c} }

// at returns an item, or one of no kind past either end.
func (p *parser) at(i int) *item {
	if i < 0 || i >= len(p.items) {
		return &item{}
	}
	return p.items[i]
}

func (it *item) is(roles ...english.Role) bool {
	return it.kind == word && slices.Contains(roles, it.Role)
}

// follows reports whether the item comes after the last with nothing between but these leads.
func (it *item) follows(leads english.Leads) bool { return it.kind != nothing && it.lead.Only(leads) }

// touches reports whether the item comes straight after the last.
func (it *item) touches() bool { return it.kind != nothing && it.lead == 0 }

// groups reports whether the item is led as something to group by.
func (it *item) groups() bool { return it.lead.Has(english.By | english.Each | english.Per) }

// numeric reports whether the item is a measure, or a field that could make one.
func (it *item) numeric() bool {
	return it.kind == measured || it.kind == field && it.Field.Measurable()
}

// figure is numeric, but for a measure that does not yet say what it is of.
func (it *item) figure() bool { return it.numeric() && (it.kind == field || !it.measure.bare()) }

func (it *item) dated() bool { return it.kind == field && it.Field.Dated() }

// replace puts one item in place of those from i up to j. It takes the lead of the first.
func (p *parser) replace(i, j int, with *item) bool {
	said := p.items[i].said
	for _, it := range p.items[i+1 : j] {
		said += " " + it.said
	}
	with.lead, with.said = p.items[i].lead, said
	p.items = slices.Replace(p.items, i, j, with)
	return true
}

// remove drops an item, and hands its lead to the next.
func (p *parser) remove(i int) bool {
	p.at(i + 1).lead |= p.items[i].lead
	return p.discard(i)
}

// discard drops an item with its lead.
func (p *parser) discard(i int) bool {
	p.items = slices.Delete(p.items, i, i+1)
	return true
}

// take is discard, giving the item.
func (p *parser) take(i int) *item {
	it := p.items[i]
	p.discard(i)
	return it
}

// has reports whether some item passes a test.
func (p *parser) has(wanted func(*item) bool) bool { return slices.ContainsFunc(p.items, wanted) }

// find gives the place of the first item from i on that passes a test, or -1.
func (p *parser) find(i int, wanted func(*item) bool) int {
	for ; i < len(p.items); i++ {
		if i >= 0 && wanted(p.items[i]) {
			return i
		}
	}
	return -1
}

// findBack gives the place of the nearest item at or before i that passes a test, or -1.
func (p *parser) findBack(i int, wanted func(*item) bool) int {
	for i = min(i, len(p.items)-1); i >= 0; i-- {
		if wanted(p.items[i]) {
			return i
		}
	}
	return -1
}

// head gives the place of the word that a phrase starting at i is about, past those that only describe it.
func (p *parser) head(i int) int {
	for ; p.at(i).kind == conditioned || p.at(i).is(english.Distinct, english.Not); i++ {
		if next := p.at(i + 1); !next.follows(english.Own|english.Comma) &&
			!(next.kind == conditioned && next.follows(english.And|english.Or)) {
			break
		}
	}
	return i
}
