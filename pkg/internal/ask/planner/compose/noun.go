package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/query"
)

// compound joins a thing to the name straight after it, as in "order value" or "the customer's country".
func (p *parser) compound(i int) bool {
	first, next := p.at(i), p.at(i+1)
	if first.kind != thing || first.Verb || next.Verb || next.kind != field && next.kind != thing {
		return false
	}
	owned := next.follows(english.Own) && next.lead.Has(english.Own) && !p.at(i-1).touchesValue(first)
	if !owned && (!next.touches() || first.Plural && !next.numeric() && first.groups() || first.Plural && next.kind == thing) {
		return false
	}
	if next.kind == thing {
		if first.Thing.Same(next.Thing) {
			p.cost -= slightlyOdd
		} else if !p.lex.Up(next.Thing.Table, first.Thing.Table) && !p.lex.Up(first.Thing.Table, next.Thing.Table) {
			p.cost += odd
		}
		if owned && first.groups() {
			return false
		}
		p.frame.mentions = append(p.frame.mentions, first.Thing)
		p.cost += slightlyOdd
		return p.replace(i, i+2, next)
	}
	if next.numeric() && (first.groups() || first.Plural) || p.at(i-1).is(english.Count, english.Top, english.Bottom) && first.Plural || p.at(i+2).kind == conditioned && p.at(i+2).cond.field == next.Field {
		return false
	}
	p.belongs(next.Field, first.Thing)
	next.owner = first.Thing
	p.cost += slightlyOdd / 2
	return p.replace(i, i+2, next)
}

func (it *item) touchesValue(next *item) bool { return it.kind == conditioned && next.touches() }

// belongs makes a reading dearer the further a field lies from the thing that it is said to be of.
func (p *parser) belongs(f *lexicon.Field, t *lexicon.Thing) {
	switch {
	case f.Table == t.Table:
	case f.Use == lexicon.Amount && p.lex.Up(f.Table, t.Table):
	case p.lex.Single(t.Table, f.Table):
		p.cost += slightlyOdd
	default:
		p.cost += odd
	}
}

// adopt deals with a thing that was named by the key that leads to it, such as a "support rep".
func (p *parser) adopt(it *item) {
	if it.Thing.Role == "" {
		return
	}
	if t, c, err := p.lex.Catalog.FindColumn(it.Thing.Role); err == nil && t.Name == it.Thing.Table {
		it.kind, it.Field, it.Thing = field, p.lex.Field(t.Name, c.Name), nil
		return
	}
	p.frame.prefer = append(p.frame.prefer, it.Thing.Role)
}

// twofold reports whether a foreign key is not the only way to its table: it leads back to its own, or has a twin.
func (p *parser) twofold(key *lexicon.Field) bool {
	return key.Refers.Table == key.Table || slices.ContainsFunc(p.lex.Table(key.Table).Fields, func(f *lexicon.Field) bool {
		return f != key && f.Refers != nil && f.Refers.Table == key.Refers.Table
	})
}

// through gives a field as it is reached by a foreign key.
func (p *parser) through(key, f *lexicon.Field) *lexicon.Field {
	if !p.twofold(key) {
		return f
	}
	reached := *f
	reached.Table, reached.Parts, reached.Refers = key.Table, nil, nil
	reached.Expr, reached.Date = via(key, f.Expr), via(key, f.Date)
	for _, part := range f.Parts {
		reached.Parts = append(reached.Parts, p.through(key, part))
	}
	return &reached
}

func via(key *lexicon.Field, e query.Expr) query.Expr {
	return e.Rewrite(func(node query.Expr) query.Expr {
		if node.Label != "" {
			node.Label += " (through " + key.Name + ")"
		}
		if node.Op == query.Column {
			node.Via = key.Refers.Role
		}
		return node
	})
}

// role lets a foreign key say whose the next value or field is, as in "reports to Ann" or "destination city".
func (p *parser) role(i int) bool {
	key, next := p.at(i), p.at(i+1)
	if key.kind != field || key.Field.Refers == nil {
		return false
	}
	reaches := func(f *lexicon.Field) bool {
		return f != nil && f != key.Field && p.lex.Up(key.Field.Refers.Table, f.Table) && f.Expr.Via == ""
	}
	switch {
	case next.kind == thing && next.Thing.Table == key.Field.Refers.Table && next.follows(english.To|english.By|english.From|english.In) && p.at(i+2).kind == conditioned:
		return p.discard(i + 1)
	case next.kind == conditioned && reaches(next.cond.field) && (key.Field.Refers.Table != key.Field.Table || p.labels(key.Field.Refers, next.cond.field)) && !next.lead.Has(english.And|english.Comma|english.Stop) && (i > 0 && !next.lead.Has(english.Of|english.Verb|english.Filler) || key.Verb || next.lead.Has(english.To)):
		next.cond.test, next.cond.field = via(key.Field, next.cond.test), p.through(key.Field, next.cond.field)
		if !p.twofold(key.Field) {
			next.cond = among(next.cond.field, next.cond.values)
		}
	case next.kind == field && reaches(next.Field) && next.follows(english.Own) && !next.lead.Has(english.The):
		next.Field, next.owner = p.through(key.Field, next.Field), nil
	case p.picksJoin(key):
		p.frame.prefer = append(p.frame.prefer, key.Field.Refers.Role)
		p.at(i + 1).lead |= english.Verb
		return p.remove(i)
	default:
		return false
	}
	if !p.twofold(key.Field) {
		p.frame.prefer = append(p.frame.prefer, key.Field.Refers.Role)
	}
	return p.replace(i, i+2, next)
}

// thingOf gives what there is one of for each value of a field, with names beside an id.
func (p *parser) thingOf(f *lexicon.Field) *lexicon.Thing {
	if f.Refers == nil || !p.twofold(f) {
		return p.lex.ThingOf(f)
	}
	t := lexicon.ValuesOf(f)
	for _, label := range f.Refers.Labels {
		t.Labels = append(t.Labels, p.through(f, label))
	}
	return t
}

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
		if d, joined := p.lex.Distance(from, t.Name); joined && wanted(t) && (best == nil || d < least) && p.lex.Down(from, t.Name) {
			best, least = t, d
		}
	}
	return best
}

// ownership doubts a field when the thing that it is said of has one of that name itself.
// That thing is the one after "of", or else the first that the question asks about.
func (p *parser) ownership(i int) bool {
	it := p.at(i)
	if near := p.at(p.nearestThing(i)); it.justName() && near.kind == thing && near.Thing.Table == it.Field.Table && len(near.Thing.Labels) == 1 && !near.Thing.Rows && near.Thing.Labels[0] != it.Field {
		p.cost += veryOdd
	}
	if it.kind != field && it.kind != thing || len(it.Homes) == 0 || it.groups() || it.Verb {
		return false
	}
	j := p.find(i+1, func(other *item) bool { return other.kind != field || !other.lead.Has(english.And|english.Comma) })
	k := j
	for k >= 0 && (p.at(k).kind == conditioned || p.at(k).kind == word || p.at(k).kind == number) && (k == j || p.at(k).follows(0)) {
		k++
	}
	owner := p.at(k)
	if before := p.at(i - 1); before.kind == thing && it.follows(english.Own|english.With) {
		owner = before
	} else if owner.kind != thing || !(p.at(j).lead | owner.lead).Has(english.Of|english.In|english.Each) {
		if it.Owned || it.kind == thing {
			return false
		}
		owner = p.leading(i)
	}
	if it.kind == thing && (it.Plural && owner.lead.Has(english.In|english.Each) || p.at(i-1).kind == word || it.lead.Has(english.Of)) {
		return false
	}
	if table := owner.Table(); table != it.Table() && slices.Contains(it.Homes, table) {
		p.cost += veryOdd
	}
	return false
}

// nearestThing gives the place of the thing that the item at i is said to be of, or else of the last before it, or -1.
func (p *parser) nearestThing(i int) int {
	if j := p.find(i, func(it *item) bool { return it.kind == thing }); p.at(j).lead.Has(english.Of) {
		return j
	}
	return p.findBack(i, func(it *item) bool { return it.kind == thing })
}

// leading finds what a bare field at i is most likely a field of: the field that it is listed after, what is grouped by, or the first thing named.
func (p *parser) leading(i int) *item {
	it := p.at(i)
	if before := p.at(i - 1); before.kind == field && it.lead.Has(english.And|english.Comma) {
		return before
	}
	if it.lead.Has(english.With | english.That) {
		return p.at(p.findBack(i, func(other *item) bool { return other.kind == thing && !other.Verb }))
	}
	if j := p.find(0, func(other *item) bool { return other.kind == thing && other.groups() }); j >= 0 && !it.numeric() {
		return p.at(j)
	}
	return p.at(p.find(0, func(other *item) bool { return other.kind == thing && !other.Verb }))
}

// picksJoin reports whether a word only says which of two keys to a table is meant, as "permanently" does of two addresses.
func (p *parser) picksJoin(key *item) bool {
	target := key.Field.Refers
	said := english.Lemmas(strings.ToLower(key.said))
	return p.twofold(key.Field) && target.Table != key.Field.Table && !key.groups() && len(said) == 1 && !slices.Contains(target.Words, said[0]) &&
		slices.ContainsFunc(p.items, func(it *item) bool { return it.table() == target.Table })
}

// naming drops a "name" that is a field's own value, as in "the names of studios" or "studios whose name contains".
func (p *parser) naming(i int) bool {
	it, next := p.at(i), p.at(i+1)
	kinds := func(other *item) bool {
		return other.kind == field && other.Field.Use == lexicon.Category && other.Field.Kind == catalog.KindText && !other.Verb && !other.justName()
	}
	if it.kind == field && kinds(next) && next.lead.Has(english.Of) && slices.Contains(next.Field.Words, english.Singular(strings.ToLower(it.said))) {
		next.lead &^= english.Of
		return p.remove(i)
	}
	if !it.justName() {
		return false
	}
	if kinds(next) && next.lead.Has(english.Of) && !next.groups() {
		next.lead &^= english.Of
		return p.remove(i)
	}
	if j := p.findBack(i-1, (*item).sortable); it.lead.Has(english.With|english.Its) && !it.lead.Has(breaks) && kinds(p.at(j)) && !english.Label.In(p.at(j).Field.Words) && p.find(j, func(o *item) bool { return o.kind == literal }) >= 0 {
		it.Field = p.at(j).Field
	}
	return false
}

func (it *item) justName() bool {
	return it.kind == field && english.Singular(strings.ToLower(it.said)) == "name"
}

// rowWise reports whether a measure would take a single row for each of a thing, and so cannot be meant of it.
func (p *parser) rowWise(m measure, t *lexicon.Thing) bool {
	return m.counted == nil && m.field != nil && m.op != "" && m.per == nil && t.Rows && p.lex.Up(t.Table, m.field.Table)
}
