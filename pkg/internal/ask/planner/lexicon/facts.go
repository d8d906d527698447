package lexicon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// learn makes a table's things and fields of its facts.
func (l *Lexicon) learn(source *catalog.Table, words english.Splitter) *Table {
	t := &Table{Name: source.Name, Size: source.Rows, source: source}
	named := source
	if source.LongViewOf != "" {
		named = l.Catalog.Table(source.LongViewOf)
	}
	spoken, lemmas := words.Table(named)
	t.Words = lemmas
	for i := range source.Columns {
		c := &source.Columns[i]
		f := newField(source, c, words)
		if _, refers := l.Graph.Follow(t.Name, c.Name); refers && !f.Dated() {
			f.Use = Key
		}
		if t.Fields = append(t.Fields, f); t.Hour == nil && (c.Meaning.Holds.Value.Form == catalog.FormClock || strings.EqualFold(c.Type, "time")) {
			t.Hour = &Field{Expr: query.Dated(query.Part, query.Hour, f.Expr), Name: "hour", Table: t.Name, Kind: catalog.KindInteger}
		}
		l.columns[f.Name]++
	}
	cut := strings.LastIndex(spoken, " ") + 1
	t.Rows = &Thing{Name: spoken[:cut] + english.Singular(spoken[cut:]), Words: lemmas, Table: t.Name, Rows: true, Key: l.key(t), fields: t.Fields}
	if noun := t.keyNoun(); noun != nil && (english.Person.In(noun) || english.Singular(spoken) == spoken) && len(l.Catalog.Tables) == 1 {
		t.Rows.Name, t.Rows.Words = strings.Join(noun, " "), noun
	}
	l.learnEntities(t)
	t.learnLabels()
	t.learnDates()
	return t
}

var uses = map[catalog.Role]Use{catalog.RoleKey: Key, catalog.RoleFlag: Flag, catalog.RoleDate: Time, catalog.RoleYear: Year, catalog.RoleMeasure: Number}

func newField(t *catalog.Table, c *catalog.Column, words english.Splitter) *Field {
	m := c.Meaning
	f := &Field{Expr: query.Col(t.Name, c.Name), Table: t.Name, Kind: c.Kind, Profile: c.Profile, Use: uses[m.Role.Value], Event: m.Event.Value, rows: t.Rows,
		Lacking: c.Profile.Nulls > 0 || len(m.Missing.Value) > 0, Balance: m.Adds.Value.Rule == catalog.AddsLast}
	f.Name, f.Words = words.Column(t, c)
	for i, word := range f.Words {
		if unit, ok := english.UnitOf(word); ok && (word != "minimum" || i == len(f.Words)-1 && !words["max"]) {
			f.Unit, f.Words[i] = unit, unit.Name
		}
	}
	switch holds := m.Holds.Value; holds.Form {
	case catalog.FormList:
		f.Separator = holds.Layout
	case catalog.FormDate:
		f.layout = holds.Layout
	case catalog.FormDuration:
		f.Unit, _ = english.UnitOf("hour")
	default:
	}
	switch rule := m.Adds.Value.Rule; {
	case f.Use == Flag:
		f.learnFlag(m.Flag.Value)
	case f.Use != Number || rule == "":
	case rule == catalog.AddsAverage || rule == catalog.AddsRatio || rule == catalog.AddsNever:
		f.Use = Level
	default:
		f.Use = Amount
	}
	if f.Use == Category && f.Profile.Complete {
		f.Kinds = english.KindsOf(f.Profile.Values)
	}
	if least, greatest, _ := f.Range(); f.Use == Number && f.Kind == catalog.KindInteger && f.Profile.Unique && t.Rows > 12 && greatest-least+1 == float64(t.Rows) &&
		!slices.Contains(f.Words, "rank") {
		f.Use = Key // it numbers the rows
	}
	unit := m.Unit.Value.Kind
	f.Money = unit == catalog.UnitMoney || f.Measurable() && (english.Revenue.In(f.Words) || english.Price.In(f.Words) || english.Profit.In(f.Words))
	f.Percent = unit == catalog.UnitPercent || unit == catalog.UnitFraction
	return f
}

func (f *Field) learnFlag(flag catalog.Flag) {
	is := func(values []string) query.Expr {
		args := []query.Expr{f.Expr}
		for _, v := range values {
			args = append(args, query.Lit(f.Kind, v))
		}
		if len(values) == 1 {
			return query.Call(query.Equal, args...)
		}
		return query.Call(query.In, args...)
	}
	if len(flag.Yes) == 0 {
		flag = catalog.Flag{Yes: []string{"true"}, No: []string{"false"}}
	}
	if f.Yes = is(flag.Yes); len(flag.No) > 0 {
		f.No = is(flag.No)
	} else {
		f.No = query.Call(query.Not, f.Yes)
	}
}

// key gives the one column that tells a table's rows apart, or else one that others refer to.
func (l *Lexicon) key(t *Table) *Field {
	if key := t.source.Meaning.Key.Value; len(key) == 1 {
		return t.field(key[0])
	}
	for _, step := range l.Graph.Steps(t.Name) {
		if step.Down {
			return t.field(step.Start().Column)
		}
	}
	return nil
}

// keyNoun gives what the key calls a row where the table's name does not, as invoice_id does in a table of exports.
func (t *Table) keyNoun() []string {
	key := t.Rows.Key
	if key == nil || key.Refers != nil || len(key.Words) < 2 || !english.Is(key.Words[len(key.Words)-1], english.Identifier) {
		return nil
	}
	noun := key.Words[:len(key.Words)-1]
	if last := noun[len(noun)-1]; slices.Contains(t.Words, last) || !english.IsWord(last) {
		return nil
	}
	return noun
}

func (l *Lexicon) learnEntities(t *Table) {
	for _, e := range t.source.Meaning.Entities.Value {
		key := t.field(e.Key)
		if _, refers := l.Graph.Follow(t.Name, e.Key); key == nil || refers {
			continue
		}
		g := &Thing{Name: e.Name, Words: english.Lemmas(e.Name), Table: t.Name, Key: key}
		if label := t.field(e.Label); label != nil {
			g.Labels = []*Field{label}
		}
		for _, column := range e.Columns {
			g.fields = append(g.fields, t.field(column))
		}
		if !key.Profile.Unique {
			g.Note = fmt.Sprintf("%s are counted as the different values of %s.", english.Plural(g.Name), e.Key)
		}
		t.Groups = append(t.Groups, g)
	}
}

func (t *Table) concept(c catalog.Concept) *Field {
	if column := t.source.ByConcept(c); column != nil {
		return t.field(column.Name)
	}
	return nil
}

func (t *Table) learnLabels() {
	if given, family := t.concept(catalog.ConceptGivenName), t.concept(catalog.ConceptFamilyName); given != nil && family != nil {
		t.Rows.Labels = []*Field{given, family}
		joined := query.Call(query.Concat, given.Expr, query.String(" "), family.Expr)
		joined.Label = t.Rows.Name + " name"
		t.FullName = &Field{Expr: joined, Name: "name", Words: []string{"name"}, Table: t.Name, Kind: catalog.KindText, Parts: t.Rows.Labels}
		return
	}
	for i, f := range t.Fields {
		if t.source.Columns[i].Meaning.Role.Value == catalog.RoleLabel && !slices.ContainsFunc(t.Groups, func(g *Thing) bool { return g.KnownBy(f) }) {
			t.Rows.Labels = []*Field{f}
			return
		}
	}
}

var sequences = []string{"year", "quarter", "month", "week", "day", "period", "season"}

func (t *Table) learnDates() {
	m := t.source.Meaning
	t.Time, t.DateStated = t.field(m.Date.Value), m.Date.Basis == catalog.Stated
	for _, column := range m.RivalDates {
		t.RivalDates = append(t.RivalDates, t.field(column))
	}
	if t.daily() && t.Rows.Labels == nil && !strings.HasSuffix(t.Name, "s") {
		t.Rows.Name, t.Rows.Key, t.Rows.Labels = "day", t.Time, []*Field{t.Time}
	}
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return len(f.Words) == 1 && slices.Contains(sequences, f.Words[0]) }); i >= 0 {
		t.Sequence = t.Fields[i]
	}
	if t.Time == nil || t.Time.Use == Year {
		t.Time = cmp.Or(t.assembled(), t.Time)
	}
}

// daily reports whether the table has one row for each day.
func (t *Table) daily() bool {
	return t.Time != nil && t.Time.Kind == catalog.KindDate && t.Time.Profile.Unique && (t.Rows.Key == nil || t.Rows.Key == t.Time) && t.Size > 31
}

// assembled makes a date of a year, a month and perhaps a day that are held as numbers, or gives nil.
func (t *Table) assembled() *Field {
	for _, year := range t.Fields {
		month := t.partOf(year, "month", 12)
		if year.Use != Year || month == nil {
			continue
		}
		parts, layout := []query.Expr{year.Expr, query.String("-"), month.Expr}, "%Y-%m"
		if day := t.partOf(year, "day", 31); day != nil {
			parts, layout = append(parts, query.String("-"), day.Expr), layout+"-%d"
		}
		f := derived(t, "date", query.Call(query.ParseDate, query.Call(query.Concat, parts...), query.String(layout)))
		f.Use, f.Kind, f.Year, f.Month, f.layout = Time, catalog.KindDate, year, month, layout
		f.Profile = catalog.Profile{Min: year.Profile.Min + "-01-01", Max: year.Profile.Max + "-12-31", Distinct: t.Size}
		return f
	}
	return nil
}

// partOf finds the column that is named as a year's is, but for another unit: mo_sold for yr_sold.
func (t *Table) partOf(year *Field, unit string, most float64) *Field {
	at := slices.Index(year.Words, "year")
	if at < 0 {
		return nil
	}
	words := slices.Replace(slices.Clone(year.Words), at, at+1, unit)
	for _, f := range t.Fields {
		if least, greatest, ok := f.Range(); f.Kind == catalog.KindInteger && slices.Equal(f.Words, words) && ok && least >= 1 && greatest <= most {
			return f
		}
	}
	return nil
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
