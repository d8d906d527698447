package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// noun gives the thing that an item speaks of, or nil.
func (p *parser) noun(it *item) *lexicon.Thing {
	switch {
	case it.kind == thing:
		return it.Thing
	case it.kind == measured:
		return it.measure.counted
	case it.kind != field || it.Field.Use == lexicon.Flag && !it.groups():
		return nil
	case it.Field.Measurable() && !it.groups() && !it.lead.Has(english.Which):
		return it.owner
	case it.Field.Measurable() && !p.discrete(it.Field):
		return it.owner
	default:
		return p.thingOf(it.Field)
	}
}

// discrete reports whether a number has so few values that they can be groups.
func (p *parser) discrete(f *lexicon.Field) bool {
	const most = 100
	return f.Expr.Op == query.Column && f.Profile.Distinct <= most && !f.Monetary()
}

// ownerAt finds the thing that the item at i says something of: the nearest before it, or else
// one to group by, or else what the conversation is about. It passes over those that skip rules out.
func (p *parser) ownerAt(i int, skip func(*lexicon.Thing) bool) *lexicon.Thing {
	fits := func(it *item) bool {
		t := p.noun(it)
		return t != nil && !it.Verb && !it.pinned && (skip == nil || !skip(t))
	}
	if j := p.findBack(i-1, fits); j >= 0 {
		return p.describedBy(j)
	}
	if j := p.find(i+1, func(it *item) bool { return fits(it) && it.groups() }); j >= 0 {
		return p.noun(p.at(j))
	}
	if j := p.findBack(i-1, func(it *item) bool { return it.kind == thing && (skip == nil || !skip(it.Thing)) }); j >= 0 {
		return p.at(j).Thing
	}
	if p.Previous != nil {
		return p.Previous.topic()
	}
	return nil
}

// describedBy gives the thing at j, or the one that a list of fields ending there names, as in "the name and country with most orders".
func (p *parser) describedBy(j int) *lexicon.Thing {
	t := p.noun(p.at(j))
	for ; p.at(j).kind == field && !t.Rows && p.at(j).lead.Has(english.And|english.Comma) && p.at(j-1).kind == field; j-- {
		if earlier := p.noun(p.at(j - 1)); earlier != nil && earlier.Rows && p.lex.Up(earlier.Table, t.Table) {
			return earlier
		}
	}
	return t
}

// holds reports whether each of a thing has just one value of a field.
func (p *parser) holds(t *lexicon.Thing, f *lexicon.Field) bool {
	switch {
	case t.Rows:
		return p.lex.Up(t.Table, f.Table) || t.Key != nil && f.Refers.Same(t) || p.extends(t, f.Table)
	case t.Key.Expr.Same(f.Expr), slices.ContainsFunc(t.Labels, func(l *lexicon.Field) bool { return l.Expr.Same(f.Expr) }):
		return true
	default:
		return t.Key.Profile.Unique && t.Key.Expr.Op == query.Column && p.lex.Up(t.Table, f.Table)
	}
}

// extends reports whether a table only adds columns to a thing's own, row for row.
func (p *parser) extends(t *lexicon.Thing, table string) bool {
	other := p.lex.Table(table)
	return p.lex.Single(t.Table, table) && other.Rows.Key != nil && other.Rows.Key.Refers != nil
}

// finer reports whether each of one thing can have several of another.
func (p *parser) finer(t, than *lexicon.Thing) bool {
	return !t.Same(than) && (!than.Rows || !p.lex.Up(than.Table, t.Table))
}

// records finds the rows to count for a thing when a question does not say: its own, or those of the one table that refers to it.
func (p *parser) records(t *lexicon.Thing) *lexicon.Thing {
	table := p.lex.Table(t.Table)
	if !t.Rows {
		return p.counted(table)
	}
	var found []string
	for _, step := range p.lex.Graph.Steps(t.Table) {
		if child := step.End().Table; step.Down && child != t.Table && !slices.Contains(found, child) {
			found = append(found, child)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return p.lex.Table(found[0]).Rows
}

// counted gives what a bare count of a table counts: its rows, or the thing that it is named for when that spans several.
func (p *parser) counted(t *lexicon.Table) *lexicon.Thing {
	if i := slices.IndexFunc(t.Groups, func(g *lexicon.Thing) bool { return slices.Equal(g.Words, t.Words) }); i >= 0 {
		return t.Groups[i]
	}
	return t.Rows
}

// nearest gives the closest table that passes a test, among one and those that refer to it.
func (p *parser) nearest(from string, wanted func(*lexicon.Table) bool) *lexicon.Table {
	var best *lexicon.Table
	least := 0
	for _, t := range p.lex.Tables {
		if !wanted(t) {
			continue
		}
		if d, joined := p.lex.Distance(from, t.Name); joined && (best == nil || d < least) && p.lex.Down(from, t.Name) {
			best, least = t, d
		}
	}
	return best
}

// rowWise reports whether a measure would take a single row for each of a thing, and so cannot be meant of it.
func (p *parser) rowWise(m measure, t *lexicon.Thing) bool {
	return m.counted == nil && m.field != nil && m.op != "" && m.per == nil && t.Rows && p.lex.Up(t.Table, m.field.Table)
}
