package lexicon

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func (l *Lexicon) learn(source *catalog.Table, words english.Splitter) *Table {
	t := &Table{Name: source.Name, Size: source.Rows}
	spoken, lemmas := words.Table(source)
	t.Words = lemmas
	for _, c := range source.Columns {
		f := newField(source, c, words)
		if _, refers := l.Graph.Follow(t.Name, c.Name); refers && !f.Dated() {
			f.Use = Key
		} else if f.Use == Number && slices.Equal(f.Words, lemmas) {
			f.Use = Category // a flight's own number
		}
		if t.Fields = append(t.Fields, f); t.Hour == nil {
			t.Hour = f.hour(c.Type)
		}
	}
	cut := strings.LastIndex(spoken, " ") + 1
	t.Rows = &Thing{Name: spoken[:cut] + english.Singular(spoken[cut:]), Words: lemmas, Table: t.Name, Rows: true, Key: l.key(t)}
	if t.Rows.Key != nil && !t.Rows.Key.Dated() {
		t.Rows.Key.Use = Key
	}
	if noun := t.keyNoun(); noun != nil && (english.Person.In(noun) || english.Singular(spoken) == spoken) && len(l.Catalog.Tables) == 1 {
		t.Rows.Name, t.Rows.Words = strings.Join(noun, " "), noun
	}
	t.Groups = l.groups(t)
	t.Rows.Labels = t.labels()
	if labels := t.Rows.Labels; len(labels) > 1 {
		joined := query.Call(query.Concat, labels[0].Expr, query.String(" "), labels[1].Expr)
		joined.Label = t.Rows.Name + " name"
		t.FullName = &Field{Expr: joined, Name: "name", Words: []string{"name"}, Table: t.Name, Kind: catalog.KindText, Parts: labels}
	}
	t.Time = t.time()
	if t.daily() && t.Rows.Labels == nil {
		t.Rows.Name, t.Rows.Key, t.Rows.Labels = "day", t.Time, []*Field{t.Time}
	}
	if date := t.assembled(); date != nil && (t.Time == nil || t.Time.Use == Year || !date.Monthly() && t.Time.Kind == catalog.KindTimestamp) {
		t.Time = date
	}
	return t
}

// key finds the column that tells a table's rows apart, preferring one that others refer to.
func (l *Lexicon) key(t *Table) *Field {
	referred := func(f *Field) bool {
		return slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.Start().Same(f.Expr) })
	}
	own := func(f *Field) bool {
		words := t.own(f)
		return f.Profile.Unique && f.Profile.Nulls == 0 && len(words) == 1 && english.Is(words[0], english.Identifier)
	}
	first := func(f *Field) bool {
		return f == t.Fields[0] && f.Use == Key && f.Profile.Unique && f.Profile.Nulls == 0
	}
	for _, fits := range []func(*Field) bool{func(f *Field) bool { return referred(f) && f.Use == Key }, own, referred, first} {
		if i := slices.IndexFunc(t.Fields, fits); i >= 0 {
			return t.Fields[i]
		}
	}
	return nil
}

// keyNoun gives what the key calls a row where the table's name does not, as invoice_id does in a table of exports.
func (t *Table) keyNoun() []string {
	key := t.Rows.Key
	if key == nil || key.Refers != nil || len(key.Words) < 2 || !english.Is(key.last(), english.Identifier) {
		return nil
	}
	noun := key.Words[:len(key.Words)-1]
	if last := noun[len(noun)-1]; slices.Contains(t.Words, last) || !english.IsWord(last) {
		return nil
	}
	return noun
}

// groups finds the identifiers that refer to no table, each with the column that names it.
func (l *Lexicon) groups(t *Table) []*Thing {
	var groups []*Thing
	for _, f := range t.Fields {
		numbered := f.Use == Category && (f.last() == "number" || f.last() == "code") && len(f.Words) == 2 &&
			(english.Commerce.In(f.Words) || slices.ContainsFunc(t.Fields, func(name *Field) bool { return slices.Equal(name.Words, []string{f.Words[0], "name"}) }))
		if _, refers := l.Graph.Follow(t.Name, f.Expr.Column); refers || f == t.Rows.Key || len(f.Words) < 2 || f.Use != Key && !numbered {
			continue
		}
		words := f.Words[:len(f.Words)-1]
		if key := t.Rows.Key; key != nil && len(key.Words) > 1 && slices.Equal(key.Words[:len(key.Words)-1], words) {
			continue // an order_number beside an order_id
		}
		g := &Thing{Name: strings.Join(words, " "), Words: words, Table: t.Name, Key: f}
		if label := t.groupLabel(g); label != nil {
			g.Labels = []*Field{label}
		}
		if !f.Profile.Unique {
			g.Note = fmt.Sprintf("%s are counted as the different values of %s.", english.Plural(g.Name), f.Expr.Column)
		}
		groups = append(groups, g)
	}
	return groups
}

// namedForAmount reports whether the table's name is money before it is rows, as "sales" and "salaries" are.
func (t *Table) namedForAmount() bool {
	return len(t.Words) > 0 && t.Words[len(t.Words)-1] == "sale" && t.Revenue != nil ||
		slices.ContainsFunc(t.Fields, func(f *Field) bool {
			return (f.Use == Amount || f.Measurable() && english.Size.In(f.Words)) && slices.Equal(f.Words, t.Words[max(0, len(t.Words)-1):])
		})
}

// pairsKeys reports whether the table holds nothing but the keys of two others, and is named for both.
func (t *Table) pairsKeys() bool {
	keys := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.Dated() || f == t.Rows.Key })
	return len(keys) == 2 && len(t.Words) == 2 && !slices.ContainsFunc(keys, func(f *Field) bool {
		return f.Refers == nil || !slices.ContainsFunc(f.Refers.Words, func(w string) bool { return slices.Contains(t.Words, w) })
	})
}

// followKeys tells each foreign key what it refers to.
func (l *Lexicon) followKeys(t *Table) {
	for _, f := range t.Fields {
		step, ok := l.Graph.Follow(t.Name, f.Expr.Column)
		if target := l.tables[step.Relation.ToTable]; ok && target != nil && !f.Dated() {
			role := *target.Rows
			role.Role = step.Key()
			f.Refers = &role
		}
	}
}
