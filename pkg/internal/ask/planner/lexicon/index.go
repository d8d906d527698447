package lexicon

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// entry is one name for a thing or a field.
type entry struct {
	words []string
	// table holds the words that may stand before a field's name to say whose it is.
	table []string
	whole bool // it is matched in full, or not at all
	cost  float64
	Meaning
}

// Meaning is what a name stands for: a thing, a field, or a named filter with the thing that it picks from.
type Meaning struct {
	Thing *Thing
	Field *Field
	Note  string // what is assumed by reading the name so
	Term  string // of the glossary, if the name is one
}

type index struct {
	entries  []*entry
	byWord   map[string][]*entry
	squashed map[string][]string // the words of a name, by the name without its spaces
	stems    map[string][]string
	roots    map[string][]string
	initials map[string][][]string
	long     []string // words that may be two run together
}

// What a name costs, beside one that the data itself gives.
const (
	definedCost = -0.25 // the user's word settles a matter
	roleCost    = 0.1
	habitCost   = 0.3 // a habit of business, such as revenue for sales
	vagueCost   = 0.6
)

func (l *Lexicon) index(words splitter) index {
	ix := index{byWord: map[string][]*entry{}, squashed: map[string][]string{}, stems: map[string][]string{}, roots: map[string][]string{}, initials: map[string][][]string{}}
	for i, t := range l.Tables {
		ix.addTable(t, &l.Catalog.Tables[i], words)
		ix.addHabits(t, l.central(t))
		ix.addDurations(t)
		ix.addStates(t)
	}
	l.addDefinitions(&ix)
	for _, word := range slices.Sorted(maps.Keys(ix.byWord)) {
		stem, root := english.Stem(word), english.Root(word)
		ix.stems[stem], ix.roots[root] = append(ix.stems[stem], word), append(ix.roots[root], word)
		if len(word) > 7 && !english.Known(word) {
			ix.long = append(ix.long, word)
		}
	}
	return ix
}

func (ix *index) add(e entry) {
	if len(e.words) == 0 || len(e.words)+len(e.table) > maxWords {
		return
	}
	ix.entries = append(ix.entries, &e)
	for _, word := range slices.Concat(e.words, e.table) {
		if listed := ix.byWord[word]; len(listed) == 0 || listed[len(listed)-1] != &e {
			ix.byWord[word] = append(listed, &e)
		}
	}
	for i := 1; i < len(e.words); i++ {
		ix.squashed[e.words[i-1]+e.words[i]] = e.words[i-1 : i+1]
	}
	if len(e.words) > 2 && !e.whole {
		initials := ""
		for _, word := range e.words {
			initials += word[:1]
		}
		ix.initials[initials] = append(ix.initials[initials], e.words)
	}
}

func (ix *index) addPhrases(phrases []string, cost float64, table []string, m Meaning) {
	for _, phrase := range phrases {
		ix.add(entry{words: english.Lemmas(strings.Join(text.NameWords(phrase), " ")), table: table, whole: true, cost: cost, Meaning: m})
	}
}

func (ix *index) addTable(t *Table, source *catalog.Table, words splitter) {
	rows := entry{words: t.Words, Meaning: Meaning{Thing: t.Rows}}
	for _, g := range t.Groups {
		ix.add(entry{words: g.Words, cost: roleCost / 2, Meaning: Meaning{Thing: g}})
		if slices.Equal(g.Words, t.Words) && !g.Key.Profile.Unique {
			rows.cost = vagueCost
		}
	}
	ix.add(rows)
	ix.addPhrases(source.Synonyms, 0, nil, rows.Meaning)
	for i, f := range t.Fields {
		c, m := source.Columns[i], Meaning{Field: f}
		ix.add(entry{words: f.Words, table: t.Words, Meaning: m})
		if _, header := words.split(c.Header); !slices.Equal(header, f.Words) {
			ix.add(entry{words: header, table: t.Words, Meaning: m})
		}
		ix.addPhrases(c.FormerNames, 0, t.Words, m)
		ix.addPhrases(c.Synonyms, synonymCostOf(c), t.Words, m)
		if f.Refers != nil && len(t.Words) > 0 && !slices.ContainsFunc(f.Refers.Words, func(w string) bool { return slices.Contains(f.Words, w) }) && f.identifies() && len(t.own(f)) > 1 && english.Stem(f.Words[0]) != english.Stem(t.Words[0]) {
			ix.add(entry{words: f.Words[:len(f.Words)-1], cost: roleCost, Meaning: Meaning{Thing: f.Refers}})
		}
	}
	if labels := t.Rows.Labels; t.FullName != nil {
		ix.addPhrases([]string{"name", "full name"}, roleCost/2, t.Words, Meaning{Field: t.FullName})
	} else if len(labels) == 1 {
		ix.addPhrases([]string{"name"}, habitCost, t.Words, Meaning{Field: labels[0]})
	}
	if key := t.Rows.Key; key != nil {
		ix.addPhrases([]string{"id"}, roleCost, t.Words, Meaning{Field: key})
	}
}

// synonymCostOf trusts a model's synonyms less than a user's.
func synonymCostOf(c catalog.Column) float64 {
	if c.DescribedBy == catalog.AuthorModel {
		return habitCost
	}
	return definedCost
}

// central reports whether the rows of a table are the data's records: it is the only table, or refers to others while none refers to it.
func (l *Lexicon) central(t *Table) bool {
	return !slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.End().Table != t.Name })
}

// addHabits adds the names that business gives to what a table holds.
func (ix *index) addHabits(t *Table, central bool) {
	field := func(c english.Concept, cost float64, f *Field) {
		if f != nil {
			ix.addPhrases(c.Words(), cost, nil, Meaning{Field: f})
		}
	}
	if t.Revenue != nil && t.Revenue.Note == "" {
		ix.addPhrases(english.Takings.Words(), habitCost, nil, Meaning{Field: t.Revenue, Note: fmt.Sprintf("Revenue is taken from %s.%s.", t.Name, t.Revenue.Expr.Column)})
	} else {
		field(english.Takings, habitCost+roleCost, t.Revenue)
	}
	field(english.Net, 0, t.Net)
	field(english.Valuation, vagueCost-roleCost, t.Worth())
	field(english.Units, habitCost-2*roleCost, t.Quantity)
	field(english.Margin, habitCost, t.margin())
	if profit := t.profit(); profit != nil {
		ix.addPhrases([]string{"loss"}, habitCost, nil, Meaning{Field: derived(t, "loss", query.Call(query.Negate, profit.Expr))})
	}
	if birth := t.Find(english.Birth, func(f *Field) bool { return f.Use == Time }); birth != nil && t.Find(english.Age, (*Field).Measurable) == nil {
		ix.addPhrases([]string{"age"}, habitCost, t.Words, Meaning{Field: ageFrom(birth)})
	}
	if t.Time != nil {
		ix.addPhrases([]string{"date"}, roleCost, nil, Meaning{Field: t.Time})
	}
	rows := Meaning{Thing: t.Rows}
	if t.Revenue != nil && (t.Quantity != nil || english.Commerce.In(t.Words)) {
		ix.addPhrases(append([]string{"sale"}, english.Trade.Words()...), vagueCost-roleCost-map[bool]float64{true: roleCost / 2}[t.Quantity != nil], nil, rows)
	}
	if central {
		ix.addPhrases(english.Row.Words(), vagueCost-roleCost, t.Words, rows)
		var words []string
		for _, f := range t.Fields {
			words = append(words, f.Words...)
		}
		for _, name := range english.RowNames(words) {
			ix.addPhrases([]string{name}, vagueCost, nil, Meaning{Thing: t.Rows, Note: fmt.Sprintf("Each row of %s is taken to be one %s.", t.Name, name)})
		}
	}
	if central && slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Personal.In(f.Words) }) || t.Rows.Person() {
		ix.addPhrases(english.People.Words(), habitCost, nil, Meaning{Thing: t.Rows, Note: "Each row of " + t.Name + " is taken to be one person."})
	}
}

func (t *Table) profit() *Field {
	return t.Find(english.Profit, func(f *Field) bool { return f.Use == Amount })
}

func (t *Table) margin() *Field {
	profit := t.profit()
	if profit == nil || t.Revenue == nil {
		return nil
	}
	e := query.Call(query.Divide, query.Call(query.Multiply, query.Number(100), query.Call(query.Sum, profit.Expr)), query.Call(query.Sum, t.Revenue.Expr))
	e.Label = "margin percent"
	return &Field{Expr: e, Name: "margin", Table: t.Name, Use: Level, Kind: catalog.KindFloat}
}

// addDefinitions adds the user's published metrics and terms.
func (l *Lexicon) addDefinitions(ix *index) {
	metrics := map[string]*Field{}
	for _, m := range l.Catalog.Metrics {
		if !m.Draft {
			f := l.defined(m.Name, m.Expression)
			f.Metric, metrics[strings.ToLower(m.Name)] = m.Name, f
			ix.addPhrases(append([]string{m.Name}, m.Synonyms...), definedCost, nil, Meaning{Field: f})
		}
	}
	for _, term := range l.Catalog.Terms {
		if m := l.meaning(term, metrics, ix); !term.Draft && (m.Thing != nil || m.Field != nil) {
			ix.addPhrases(append([]string{term.Name}, term.Synonyms...), definedCost, nil, m)
		}
	}
}

func (l *Lexicon) defined(name, sql string) *Field {
	f := &Field{Name: strings.Join(text.NameWords(name), " "), Use: Amount, Kind: catalog.KindFloat}
	f.Words = english.Lemmas(f.Name)
	f.Expr, f.Broken = expression.Parse(sql, l.Catalog)
	f.Expr.Label = f.Name
	for node := range f.Expr.Walk() {
		if node.Table != "" && (f.Table == "" || l.Up(node.Table, f.Table)) {
			f.Table = node.Table
		}
	}
	if f.Table == "" && len(l.Tables) > 0 {
		f.Table = l.Tables[0].Name
	}
	return f
}

func (l *Lexicon) meaning(term catalog.Term, metrics map[string]*Field, ix *index) Meaning {
	if term.Filter != "" {
		f := l.defined(term.Name, term.Filter)
		f.Use, f.Yes = Flag, f.Expr
		f.Yes.Label = ""
		return Meaning{Field: f, Thing: ix.thingNamed(f.Words), Term: term.Name}
	}
	if t, c, err := l.Catalog.FindColumn(term.Means); err == nil {
		return Meaning{Field: l.Field(t.Name, c.Name), Term: term.Name}
	}
	if f := metrics[strings.ToLower(term.Means)]; f != nil {
		return Meaning{Field: f, Term: term.Name}
	}
	if t := l.Catalog.Table(term.Means); t != nil {
		return Meaning{Thing: l.tables[t.Name].Rows, Term: term.Name}
	}
	return Meaning{}
}

// thingNamed finds the thing whose name ends a phrase, as customer ends "active customer".
func (ix *index) thingNamed(words []string) *Thing {
	var best *entry
	for _, e := range ix.entries {
		if e.Field == nil && len(e.words) < len(words) && slices.Equal(e.words, words[len(words)-len(e.words):]) && (best == nil || e.cost < best.cost) {
			best = e
		}
	}
	if best == nil {
		return nil
	}
	return best.Thing
}
