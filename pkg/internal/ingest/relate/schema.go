package relate

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// maxNamesakes bounds the keys kept under one name, so that the work stays
// linear when hundreds of tables have the same columns.
const maxNamesakes = 32

// schema indexes a catalog's keys by what a referring column would call them.
type schema struct {
	tables   []*table
	byStem   map[string]*table
	keys     map[string][]target // the strongest claim first
	initials map[byte][]string   // the names in keys that may be abbreviated, by first letter
	endings  map[string][]*table // by the second half of a compound: user, for superusers
	staff    []*table
	codes    []*column // keys whose values are too unusual to be shared by chance
}

type table struct {
	*catalog.Table
	words    []string
	columns  []*column
	identity *column // what identifies a row; it may repeat in flawed data, or be nil
	layout   string  // equal for tables with the same columns
	named    bool    // it has a column of names, as a table of things does
}

func (t *table) stem() string { return strings.Join(t.words, "") }

type column struct {
	*catalog.Column
	table *table
	names []name // the present one first
	claim claim
}

func (c *column) String() string { return c.table.Name + "." + c.Name }

func (c *column) present() int64 { return c.table.Rows - c.Profile.Nulls }

// claim is how well a column's name says that it identifies the rows of its table.
type claim int

const (
	noClaim     claim = iota
	firstColumn       // registration_id, first in enrolments
	partOfName        // order_id in order_notes
	headOfName        // order_id in sales_orders, or cust_id in customers
	wholeName         // code or country in countries
	ownID             // id or customer_id in customers
)

// target is a key under one of its names.
type target struct {
	*column
	claim   claim
	byTable bool // the name is that of the key's table, and not just of the key
}

func newSchema(cat *catalog.Catalog) *schema {
	s := &schema{byStem: map[string]*table{}, keys: map[string][]target{}, initials: map[byte][]string{}, endings: map[string][]*table{}}
	for i := range cat.Tables {
		t := newTable(&cat.Tables[i])
		s.tables = append(s.tables, t)
		s.byStem[t.stem()] = t
	}
	for _, t := range s.tables {
		s.addTable(t)
	}
	for alias, targets := range s.keys {
		slices.SortStableFunc(targets, byClaim)
		s.keys[alias] = targets[:min(len(targets), maxNamesakes)]
		if targets[0].claim >= headOfName {
			s.initials[alias[0]] = append(s.initials[alias[0]], alias)
		}
	}
	return s
}

// byClaim does not depend on the order of loading, so that the same files always give the same joins.
func byClaim(a, b target) int {
	return cmp.Or(cmp.Compare(b.claim, a.claim), cmp.Compare(b.table.Rows, a.table.Rows),
		trueFirst(a.table.named, b.table.named), cmp.Compare(a.table.Name, b.table.Name))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

func newTable(source *catalog.Table) *table {
	t := &table{Table: source, words: tableWords(source.Name), layout: strings.Join(source.ColumnNames(), ",")}
	for i, names := range columnNames(source) {
		c := &column{Column: &source.Columns[i], table: t, names: names}
		for _, n := range names {
			c.claim = max(c.claim, claimOf(n, t.words, i == 0))
		}
		t.columns = append(t.columns, c)
		t.named = t.named || strings.HasSuffix(c.Name, "name")
	}
	return t
}

func claimOf(n name, table []string, first bool) claim {
	whole := n.stem() == strings.Join(table, "")
	switch {
	case (whole && n.marked()) || (n.stem() == "" && n.marker == "id"):
		return ownID
	case whole || (n.stem() == "" && n.marked()):
		return wholeName
	case n.marked() && namesHead(n.stem(), table):
		return headOfName
	case n.marked() && namesPart(n.words, table):
		return partOfName
	case first:
		return firstColumn
	default:
		return noClaim
	}
}

func namesHead(stem string, table []string) bool {
	var initials strings.Builder
	for i, word := range table {
		if stem == strings.Join(table[i:], "") {
			return true
		}
		initials.WriteByte(word[0])
	}
	return stem == initials.String() || (len(table) > 0 && standsFor(stem, table[len(table)-1]))
}

func namesPart(words, table []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool {
		return !slices.ContainsFunc(table, func(part string) bool { return standsFor(word, part) })
	})
}

func (s *schema) addTable(t *table) {
	for _, c := range t.columns {
		if s.identifies(c) && (t.identity == nil || outranks(c, t.identity)) {
			t.identity = c
		}
	}
	for _, c := range t.columns {
		if joinable(c) && (c.Profile.Unique || c == t.identity) {
			s.addKey(c)
		}
	}
	if t.identity == nil || len(t.words) == 0 {
		return
	}
	head := t.words[len(t.words)-1]
	if slices.Contains(staffTables, head) {
		s.staff = append(s.staff, t)
	}
	// Both parts must be long enough to be words, which also keeps categories from subcategories.
	const shortestWord = 4
	for i := shortestWord; i <= len(head)-shortestWord; i++ {
		s.endings[head[i:]] = append(s.endings[head[i:]], t)
	}
}

// outranks prefers an id to a label: dept_no to department, in departments.
func outranks(a, b *column) bool {
	isID := func(c *column) bool { return c.names[0].marked() && c.claim >= headOfName }
	return cmp.Or(trueFirst(a.Profile.Unique, b.Profile.Unique), trueFirst(isID(a), isID(b)), cmp.Compare(b.claim, a.claim)) < 0
}

// identifies accepts an id with a few repeats, so that the flaw can be reported.
func (s *schema) identifies(c *column) bool {
	if !joinable(c) || s.borrowed(c) || (c.Kind.Numeric() && !c.names[0].marked() && c.claim < wholeName) {
		return false
	}
	return (c.Profile.Unique && c.claim > noClaim) || (c.claim == ownID && c.Profile.Distinct*4 >= c.present()*3)
}

// borrowed reports whether a column is named after some other table.
func (s *schema) borrowed(c *column) bool {
	return c.claim < wholeName && s.byStem[c.names[0].stem()] != nil
}

func (s *schema) addKey(c *column) {
	add := func(alias string, claim claim, byTable bool) {
		if alias != "" {
			s.keys[alias] = append(s.keys[alias], target{c, claim, byTable})
		}
	}
	t := c.table
	for _, n := range c.names {
		if n.stem() != t.stem() && (c.claim > noClaim || n.marked() || c.Kind == catalog.KindText) {
			add(n.stem(), c.claim, false)
		}
	}
	if c == t.identity || (!s.borrowed(c) && (c.Kind == catalog.KindText || c.claim >= wholeName)) {
		add(t.stem(), ownID, true)
		if len(t.words) > 1 && c.names[0].stem() == "" {
			add(t.words[len(t.words)-1], partOfName, true)
		}
	}
	if c.Kind == catalog.KindText && !c.names[0].marked() {
		add(t.stem()+c.names[0].stem(), firstColumn, false) // customer_name, for customers.name
	}
	if c.Profile.Unique && !s.borrowed(c) && distinctive(c) {
		s.codes = append(s.codes, c)
	}
}

// joinable leaves out what is never a key. A fraction passes when it is named
// as an id, since some programs write whole numbers so in a column with gaps.
func joinable(c *column) bool {
	switch c.Kind {
	case catalog.KindText, catalog.KindInteger, catalog.KindDate, catalog.KindOther:
		return c.present() > 0
	case catalog.KindDecimal, catalog.KindFloat:
		return c.present() > 0 && c.names[0].marked()
	default:
		return false
	}
}
