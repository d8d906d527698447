// Package lexicon sees a catalog as a question does: the things that can be listed or counted, their
// fields, and the words for both. What a column is, it reads from the catalog's facts.
package lexicon

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Lexicon is a catalog as a question sees it. It is not safe for concurrent use.
type Lexicon struct {
	Catalog *catalog.Catalog
	Graph   *query.Graph
	Tables  []*Table

	tables    map[string]*Table
	relations map[[2]string]string
	columns   map[string]int // how many tables have a column of each name
	central   []*Table
	sells     bool // some table has a revenue
	names     index
}

// Table is a table with the parts that its columns play.
type Table struct {
	Name   string
	Words  []string
	Rows   *Thing
	Fields []*Field // one for each column, in order
	Size   int64    // in rows
	// Groups are the things whose identifiers repeat down the table, such as the orders in a table of order lines.
	Groups []*Thing

	Time       *Field // when a row happened
	RivalDates []*Field
	Sequence   *Field // stands for time where no column is a date, as a year of two digits does
	DateStated bool
	Hour       *Field // of the day, where the time has a column of its own
	FullName   *Field // when Rows has a given and a family name
	Revenue    *Field
	Net        *Field // Revenue, less discounts
	Profit     *Field
	Quantity   *Field
	Worth      *Field // says how big a row is when a question names nothing

	source   *catalog.Table
	paidOnly bool // its rows are payments for sales that another table holds
}

// Thing is something that can be listed, counted and grouped by.
type Thing struct {
	Name  string // singular
	Words []string
	Table string
	// Rows says that each row of the table is one. Otherwise each value of Key is.
	Rows   bool
	Key    *Field   // may be nil for Rows
	Labels []*Field // what a person knows one by
	// Role is the foreign key that leads to it, when a question named it so, as with an employee's manager.
	Role string
	Note string // what is assumed by counting it

	fields []*Field // of which each one has a single value
}

// Field is something that has one value in each row, or a metric.
type Field struct {
	Expr    query.Expr
	Name    string
	Words   []string
	Kinds   []string // what its values are known to be, such as "country"
	Table   string
	Use     Use
	Kind    catalog.Kind
	Profile catalog.Profile
	Unit    english.Unit
	Note    string // what is assumed by using it

	Lacking, Money, Percent bool
	Balance                 bool   // its total is of its latest values
	Separator               string // parts the members of a field that holds lists, such as "Comedy, Drama"
	Yes, No                 query.Expr
	Refers                  *Thing   // of a foreign key
	Parts                   []*Field // the columns to show for it, as with a name in two
	Event                   catalog.Event
	// Year and Month are the columns that a date is made from, if it is.
	Year, Month *Field

	Aggregated bool
	Summand    *Field // of a metric that is one sum, what it adds up
	Metric     string // the name of the one that it stands for
	DatedBy    *Field // the date that a metric is stated to have
	Broken     error  // why a user's definition cannot be used now

	layout string // of a date that is held as text
	rows   int64  // of its table
	thing  *Thing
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
	Number // a number of which the catalog does not tell
)

// New learns a catalog.
func New(cat *catalog.Catalog) *Lexicon {
	cat = cat.WithLongViews()
	l := &Lexicon{Catalog: cat, Graph: query.NewGraph(cat), tables: map[string]*Table{}, relations: map[[2]string]string{}, columns: map[string]int{}}
	words := english.NewSplitter(cat.Tables)
	for i := range cat.Tables {
		t := l.learn(&cat.Tables[i], words)
		l.Tables, l.tables[t.Name] = append(l.Tables, t), t
	}
	l.Graph = l.Graph.Preferring(l.memberships())
	for _, t := range l.Tables {
		l.followKeys(t)
		l.findSales(t)
		if !slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.End().Table != t.Name }) {
			l.central = append(l.central, t)
		}
	}
	l.settleSales()
	l.names = l.index(words)
	return l
}

// Table returns a table of the catalog.
func (l *Lexicon) Table(name string) *Table { return l.tables[name] }

// Central lists the tables whose rows are the data's records: no other table refers to them.
func (l *Lexicon) Central() []*Table { return l.central }

// Field returns the field of a column, or nil.
func (l *Lexicon) Field(table, column string) *Field { return l.tables[table].field(column) }

func (t *Table) field(column string) *Field {
	if t != nil && column != "" {
		if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Expr.Column == column }); i >= 0 {
			return t.Fields[i]
		}
	}
	return nil
}

// Shared reports whether another table has a column of the field's name.
func (l *Lexicon) Shared(f *Field) bool { return l.columns[f.Name] > 1 }

// Find gives the table's field whose name best fits a concept and that passes a test, or nil.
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
