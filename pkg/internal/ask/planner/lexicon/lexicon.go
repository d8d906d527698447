// Package lexicon works out from a catalog what its data is about: the things
// that a question can list or count, their fields, and the words for both.
package lexicon

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Lexicon is a catalog as a question sees it.
type Lexicon struct {
	Catalog *catalog.Catalog
	Graph   *query.Graph
	Tables  []*Table

	tables map[string]*Table
	names  index
}

// Table is a table with the parts that its columns play.
type Table struct {
	Name   string
	Words  []string
	Rows   *Thing
	Fields []*Field // one for each column, in order
	Size   int64    // in rows

	Time     *Field // when a row happened
	Hour     *Field // of the day, where the time has a column of its own
	FullName *Field // when Rows has a given and a family name
	Revenue  *Field
	Net      *Field // Revenue, less discounts
	Profit   *Field
	Quantity *Field
	// Groups are the things whose identifiers repeat down the table, such as the orders in a table of order lines.
	Groups []*Thing
}

// Thing is something that can be listed, counted and grouped by.
type Thing struct {
	Name  string // singular
	Words []string
	Table string
	// Rows says that each row of the table is one. Otherwise each value of Key is.
	Rows bool
	// Wares says that each row is one of them sold, so that they are counted by the row.
	Wares  bool
	Key    *Field   // may be nil for Rows
	Labels []*Field // what a person knows one by
	// Role is the foreign key that leads to it, when a question named it so, as with an employee's manager.
	Role string
	Note string // what is assumed by using it
}

// Field is something that has one value in each row, or a metric.
type Field struct {
	Expr    query.Expr
	Name    string
	Words   []string
	Table   string
	Use     Use
	Kind    catalog.Kind
	Profile catalog.Profile

	Date   query.Expr // of a Time: Expr, or Expr parsed when it is text
	Yes    query.Expr // of a Flag: the condition that it is set
	Refers *Thing     // of a foreign key
	Parts  []*Field   // the columns to show for it, as with a name in two
	// Year and Month are the columns that a Time is made from, if it is.
	Year, Month *Field
	Unit        english.Unit
	Note        string // what is assumed by using it

	// Separator parts the members of a field that holds lists, such as "Comedy, Drama".
	Separator string

	Metric string // the name of the one that it stands for
	Broken error  // why a user's definition cannot be used now
}

// Use is the part that a field plays.
type Use int

// The uses.
const (
	Category Use = iota
	Key
	Flag
	Time
	Year   // a year, held as a number
	Amount // a number that adds up, such as sales
	Level  // a number that does not, such as a price or an age
	Number // a number of which the name does not tell
)

// Measurable reports whether the field is a number that measures something.
func (f *Field) Measurable() bool { return f.Use >= Amount }

// Dated reports whether the field lies on the calendar.
func (f *Field) Dated() bool { return f.Use == Time || f.Use == Year }

// New learns a catalog.
func New(cat *catalog.Catalog) *Lexicon {
	l := &Lexicon{Catalog: cat, Graph: query.NewGraph(cat), tables: map[string]*Table{}}
	words := english.NewSplitter(cat.Tables)
	for i := range cat.Tables {
		t := l.learn(&cat.Tables[i], words)
		l.Tables, l.tables[t.Name] = append(l.Tables, t), t
	}
	l.Graph = l.Graph.Preferring(l.memberships())
	for _, t := range l.Tables {
		l.followKeys(t)
		l.findSales(t)
	}
	l.settleSales()
	l.names = l.index(words)
	return l
}

// Table returns a table of the catalog.
func (l *Lexicon) Table(name string) *Table { return l.tables[name] }

// Field returns the field of a column, or nil.
func (l *Lexicon) Field(table, column string) *Field {
	if t := l.tables[table]; t != nil {
		if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Expr.Column == column }); i >= 0 {
			return t.Fields[i]
		}
	}
	return nil
}

// ThingOf gives what a field identifies: the thing that it names or refers to, or else its own values.
func (l *Lexicon) ThingOf(f *Field) *Thing {
	if f.Refers != nil {
		return f.Refers
	}
	if t := l.tables[f.Table]; t != nil {
		for _, thing := range append([]*Thing{t.Rows}, t.Groups...) {
			if thing.Key == f || len(f.Parts) > 0 && thing.Rows ||
				slices.Contains(thing.Labels, f) && len(thing.Labels) == 1 &&
					(f.Profile.Unique || !thing.Rows || len(t.own(f)) < 2 && f.Profile.Distinct*2 > t.Size) {
				return thing
			}
		}
	}
	return ValuesOf(f)
}

func (t *Thing) count(table *Table) int64 {
	if t.Rows {
		return table.Size
	}
	return t.Key.Profile.Distinct
}

// Count is about how many there are of a thing.
func (l *Lexicon) Count(t *Thing) int64 { return t.count(l.tables[t.Table]) }

// ValuesOf gives the thing of which each value of a field is one.
func ValuesOf(f *Field) *Thing {
	return &Thing{Name: f.Name, Words: f.Words, Table: f.Table, Key: f, Labels: []*Field{f}}
}

// Same reports whether two things are one.
func (t *Thing) Same(other *Thing) bool {
	return t != nil && other != nil && t.Table == other.Table && t.Rows == other.Rows && (t.Rows || t.Key.Expr.Same(other.Key.Expr))
}

// Find gives the table's field that best fits a concept and passes a test, or nil.
func (t *Table) Find(concept english.Concept, fits func(*Field) bool) *Field {
	var best *Field
	bestScore := 0
	for _, f := range t.Fields {
		if rank := concept.Rank(f.Words); rank >= 0 && fits(f) {
			further := slices.DeleteFunc(t.own(f), func(w string) bool { return english.Is(w, english.Whole) })
			if score := rank*10 + len(further); best == nil || score < bestScore {
				best, bestScore = f, score
			}
		}
	}
	return best
}

// own gives the words of a field's name that are not the table's, nor small.
func (t *Table) own(f *Field) []string {
	return slices.DeleteFunc(slices.Clone(f.Words), func(w string) bool {
		return slices.Contains(t.Words, w) || english.Is(w, english.Small)
	})
}

// Worth is the field that says how big a row is when a question names none, or nil.
func (t *Table) Worth() *Field {
	if t.Revenue != nil {
		return t.Revenue
	}
	return t.Find(english.Size, func(f *Field) bool {
		return f.Measurable() && (f.Monetary() || english.Size.Rank(f.Words) != english.Size.Rank([]string{"total"}))
	})
}

// Person reports whether the thing is a kind of person.
func (t *Thing) Person() bool {
	return len(t.Words) > 0 && english.Is(t.Words[len(t.Words)-1], english.Person)
}
