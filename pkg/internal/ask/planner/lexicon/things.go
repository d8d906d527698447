package lexicon

import (
	"slices"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// ThingOf gives what a field identifies: the thing that it names or refers to, or else its own values.
func (l *Lexicon) ThingOf(f *Field) *Thing {
	if f.thing == nil {
		f.thing = l.thingOf(f)
	}
	return f.thing
}

func (l *Lexicon) thingOf(f *Field) *Thing {
	if f.Refers != nil {
		return f.Refers
	}
	t := l.tables[f.Table]
	for _, thing := range append([]*Thing{t.Rows}, t.Groups...) {
		tells := f.Profile.Unique || !thing.Rows || len(t.own(f)) < 2 && f.Profile.Distinct*2 > t.Size
		if thing.Key == f || len(f.Parts) > 0 && thing.Rows || len(thing.Labels) == 1 && thing.Labels[0] == f && tells {
			return thing
		}
	}
	return &Thing{Name: f.Name, Words: f.Words, Table: f.Table, Key: f, Labels: []*Field{f}}
}

// Same reports whether two things are one.
func (t *Thing) Same(other *Thing) bool {
	return t != nil && other != nil && t.Table == other.Table && t.Rows == other.Rows && (t.Rows || t.Key == other.Key || t.Key.Expr.Same(other.Key.Expr))
}

// Person reports whether the thing is a kind of person.
func (t *Thing) Person() bool {
	return len(t.Words) > 0 && english.Is(t.Words[len(t.Words)-1], english.Person) || len(t.Labels) > 1
}

// KnownBy reports whether a field is the thing's key or one of its labels.
func (t *Thing) KnownBy(f *Field) bool { return f != nil && t.Key == f || slices.Contains(t.Labels, f) }

// Captions gives the fields by which to show a thing beside others.
func (t *Thing) Captions() []*Field {
	switch {
	case len(t.Labels) > 0:
		return t.Labels
	case t.Key != nil:
		return []*Field{t.Key}
	}
	return t.fields
}

// Known gives the fields by which a row is best told from others beside a figure: its name, or else that of whom it is about.
func (t *Table) Known() []*Field {
	if i := slices.IndexFunc(t.Groups, (*Thing).Person); t.Rows.Labels == nil && i >= 0 {
		return t.Groups[i].Labels
	}
	return t.Rows.Labels
}

// Counted gives what a bare count of a table counts: its rows, or the thing that it is named for when that spans several.
func (t *Table) Counted() *Thing {
	if i := slices.IndexFunc(t.Groups, func(g *Thing) bool { return slices.Equal(g.Words, t.Words) }); i >= 0 {
		return t.Groups[i]
	}
	return t.Rows
}

// Count is about how many there are of a thing.
func (l *Lexicon) Count(t *Thing) int64 {
	if t.Rows {
		return l.tables[t.Table].Size
	}
	return t.Key.Profile.Distinct
}

// Holds reports whether each of a thing has one value of a field.
func (l *Lexicon) Holds(t *Thing, f *Field) bool {
	switch {
	case f.Aggregated:
		return false
	case t.Rows:
		return l.Up(t.Table, f.Table) || t.Key != nil && f.Refers.Same(t) || l.extends(t.Table, f.Table)
	case t.KnownBy(f), slices.Contains(t.fields, f):
		return true
	default:
		return t.Key.Profile.Unique && l.Up(t.Table, f.Table)
	}
}

// extends reports whether a table only adds columns to another's, row for row.
func (l *Lexicon) extends(table, by string) bool {
	key := l.tables[by].Rows.Key
	return key != nil && key.Refers != nil && key.Refers.Table == table
}

// Finer reports whether each of one thing can have several of another.
func (l *Lexicon) Finer(t, than *Thing) bool {
	if t.Same(than) {
		return false
	}
	return !than.Rows && (t.Rows || !l.Holds(than, t.Key)) || than.Rows && !l.Up(than.Table, t.Table)
}

// Records lists the rows that go with each of a thing: its own table's, or those of the tables that refer to it.
func (l *Lexicon) Records(t *Thing) (records []*Thing) {
	if !t.Rows {
		records = append(records, l.tables[t.Table].Counted())
	}
	for _, step := range l.Graph.Steps(t.Table) {
		if child := l.tables[step.End().Table]; step.Down && child.Name != t.Table && t.Rows {
			records = append(records, child.Counted())
		}
	}
	return records
}

// People lists the things that are people, customers first.
func (l *Lexicon) People() (people []*Thing) {
	for _, t := range l.Tables {
		for _, thing := range append([]*Thing{t.Rows}, t.Groups...) {
			if slices.Contains(thing.Words, "customer") && thing.Person() {
				people = slices.Insert(people, 0, thing)
			} else if thing.Person() || thing.Rows && t.personal() {
				people = append(people, thing)
			}
		}
	}
	return people
}

// personal reports whether a column, such as an age, shows the table's rows to be people.
func (t *Table) personal() bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Personal.In(f.Words) })
}

// nearest finds a field in a table, or else in the closest of those that lead up to it.
func (l *Lexicon) nearest(from string, find func(*Table) *Field) *Field {
	const farthest = 3
	tables := []string{from}
	for range farthest + 1 {
		var below []string
		for _, table := range tables {
			if f := find(l.tables[table]); f != nil {
				return f
			}
			for _, step := range l.Graph.Steps(table) {
				if step.Down {
					below = append(below, step.End().Table)
				}
			}
		}
		tables = below
	}
	return nil
}

// Worth gives the field that says how big a table's rows are: its own, or the sales that they have a part in. It may be nil.
func (l *Lexicon) Worth(table string) *Field {
	if own := l.tables[table].Worth; own != nil {
		return own
	}
	return l.Revenue(table)
}

// Revenue gives the sales that a table's rows have a part in, or nil.
func (l *Lexicon) Revenue(table string) *Field {
	return l.nearest(table, func(t *Table) *Field { return t.Revenue })
}

// Sold gives the number of units in which a thing is sold, or nil for anything but goods.
func (l *Lexicon) Sold(t *Thing) *Field {
	if t.Person() || english.Commerce.In(t.Words) && !english.Goods.In(t.Words) {
		return nil
	}
	return l.nearest(t.Table, func(t *Table) *Field { return t.Quantity })
}

// Dates lists the dates that a table's rows have, in their own columns or up their keys. With none, it looks one table down.
func (l *Lexicon) Dates(table string) (dates []*Field) {
	var down []*Field
	seen := []string{table}
	for i := 0; i < len(seen); i++ {
		t := l.tables[seen[i]]
		if t == nil {
			continue
		}
		if t.Time != nil {
			dates = append(dates, t.Time)
		}
		for _, f := range t.Fields {
			if f.Dated() && f != t.Time && (t.Time == nil || f != t.Time.Year) {
				dates = append(dates, f)
			}
		}
		for _, step := range l.Graph.Steps(t.Name) {
			if next := step.End().Table; !step.Down && !slices.Contains(seen, next) {
				seen = append(seen, next)
			} else if step.Down && i == 0 && l.tables[next].Time != nil {
				down = append(down, l.tables[next].Time)
			}
		}
	}
	if len(dates) == 0 {
		return down
	}
	return dates
}

// Gauges lists the fields that an adjective may measure in a table's rows, likeliest first.
func (l *Lexicon) Gauges(table string, scale []english.Gauge) (fields []*Field) {
	t := l.tables[table]
	for _, g := range scale {
		f := t.Find(g.Concept, func(f *Field) bool {
			return f.Measurable() && g.Concept != english.Birth || f.Dated() && g.Concept == english.Birth
		})
		switch dates := l.Dates(table); {
		case g.Concept == english.Time && len(dates) > 0:
			f = dates[0]
		case g.Concept == english.Size:
			f = l.Worth(table)
		case g.Concept == english.Revenue:
			f = l.Revenue(table)
		case g.Concept == english.Profit:
			f = l.nearest(table, func(t *Table) *Field { return t.Profit })
		}
		if f != nil && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	for _, step := range l.Graph.Steps(table) { // an entrepreneur is as tall as the person that the row refers to
		if key := l.KeyOf(step.Key()); fields == nil && !step.Down && key != nil && key.Profile.Unique && !l.Up(step.End().Table, table) {
			fields = l.Gauges(step.End().Table, scale)
		}
	}
	return fields
}

// Through gives a field as it is reached by a foreign key, where its table can be reached in another way too.
func (l *Lexicon) Through(role string, f *Field) *Field {
	key := l.KeyOf(role)
	if key == nil || !l.twofold(key) {
		return f
	}
	reached := *f
	reached.Table, reached.Parts, reached.Refers, reached.thing = key.Table, nil, nil, nil
	reached.Profile.Unique = false
	reached.Expr = f.Expr.Rewrite(func(node query.Expr) query.Expr {
		if node.Op == query.Column {
			node.Via = role
		}
		return node
	})
	for _, part := range f.Parts {
		reached.Parts = append(reached.Parts, l.Through(role, part))
	}
	return &reached
}
