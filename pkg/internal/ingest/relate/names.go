package relate

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// The general English and database habits by which names are read.
var (
	markers       = strings.Fields("id key code number no num nbr nr cd sk fk pk ref uuid guid")
	gluedMarkers  = strings.Fields("uuid guid id key code number num no")
	plainWords    = strings.Fields("paid unpaid prepaid valid invalid void grid fluid liquid solid hybrid casino piano turkey hockey whiskey")
	directions    = strings.Fields("from to via")
	tableDressing = strings.Fields("dim fact fct tbl table ref lookup lkp stg raw list master data dataset export")
	hierarchy     = strings.Fields("parent previous prev prior next original related referrer referring referred duplicate reply")
	superiors     = strings.Fields("manager mgr supervisor boss mentor")
	staffRoles    = strings.Fields("rep representative salesperson salesman agent owner assignee assigned approver clerk cashier by")
	staffTables   = strings.Fields("employee emp staff worker personnel user")
	otherSystems  = strings.Fields("legacy external ext old")
	quantities    = strings.Fields("number num no n count total sum qty quantity unit per max min avg amount price cost " +
		"rating score rank discount stock age size weight fee tax balance budget salary payment duration is has")
)

// name is the name of a column, taken apart.
type name struct {
	words  []string // singular, with the thing that is named last: billing, address
	marker string   // the word that makes it an identifier, such as id; or empty
	plural bool
}

func (n name) stem() string { return strings.Join(n.words, "") }

func (n name) marked() bool { return n.marker != "" }

func (n name) has(words []string) bool {
	return slices.ContainsFunc(n.words, func(w string) bool { return slices.Contains(words, w) })
}

// counts reports whether a numeric column of this name holds an amount, as
// "no_of_customers" does, and so refers to nothing.
func (n name) counts() bool { return !n.marked() && (n.plural || n.has(quantities)) }

func parseName(words []string) name {
	words = slices.DeleteFunc(slices.Clone(words), isNumber)
	if len(words) == 0 {
		return name{}
	}
	n := cutMarker(words)
	for i, word := range n.words {
		n.words[i] = singular(word)
		n.plural = n.words[i] != word
	}
	return n
}

func cutMarker(words []string) name {
	last := len(words) - 1
	if i := slices.Index(words, "id"); i >= 0 { // id_customer, or user_id_from
		return name{words: slices.Concat(words[i+1:], words[:i]), marker: "id"}
	}
	if slices.Contains(markers, words[last]) || last > 0 && slices.Contains(directions, words[last]) {
		return name{words: words[:last], marker: words[last]}
	}
	if slices.Contains([]string{"fk", "pk", "code", "cod"}, words[0]) {
		return name{words: words[1:], marker: words[0]}
	}
	for _, marker := range gluedMarkers {
		if stem, ok := strings.CutSuffix(words[last], marker); ok && !slices.Contains(plainWords, words[last]) {
			return name{words: append(words[:last], stem), marker: marker}
		}
	}
	return name{words: words}
}

// columnNames gives each column's names: the present one, then those it had
// before a rename, so that a join outlives the name that revealed it.
func columnNames(t *catalog.Table) [][]name {
	spelled := make([][]string, len(t.Columns))
	for i, c := range t.Columns {
		// The header keeps the capitals that show where words end.
		if spelled[i] = text.NameWords(c.Header); !sameLetters(spelled[i], text.NameWords(c.Name)) {
			spelled[i] = text.NameWords(c.Name)
		}
	}
	skip := sharedPrefix(spelled)
	names := make([][]name, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = []name{parseName(spelled[i][skip:])}
		for _, former := range c.FormerNames {
			names[i] = append(names[i], parseName(text.NameWords(former)))
		}
	}
	return names
}

func sameLetters(a, b []string) bool { return strings.Join(a, "") == strings.Join(b, "") }

// sharedPrefix is 1 when every column starts with the table's tag, as in l_orderkey, and otherwise 0.
func sharedPrefix(columns [][]string) int {
	for _, words := range columns {
		if len(words) < 2 || words[0] != columns[0][0] || len(words[0]) > 2 {
			return 0
		}
	}
	return 1
}

// tableWords gives the singular words of a table's name, without such dressing as dim_ or _2024.
func tableWords(table string) []string {
	words := text.NameWords(table)
	bare := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return isNumber(w) || slices.Contains(tableDressing, w) })
	if len(bare) > 0 {
		words = bare
	}
	for i, word := range words {
		words[i] = singular(word)
	}
	return words
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// singular gives a form that a noun shares with its plural. It need not be a
// word. A stemmer would go too far, and make one of reviews and reviewers.
func singular(word string) string {
	endings := [][2]string{
		{"people", "person"}, {"children", "child"}, {"ies", "y"}, {"ie", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"},
		{"shes", "sh"}, {"oes", "o"}, {"oe", "o"}, {"uses", "us"}, {"use", "us"}, {"ss", "ss"}, {"us", "us"}, {"s", ""},
	}
	for _, ending := range endings {
		if start, ok := strings.CutSuffix(word, ending[0]); ok && len(word) > 2 {
			return start + ending[1]
		}
	}
	return word
}

// standsFor reports whether a word is another, or short for it.
func standsFor(short, word string) bool { return short == word || text.Abbreviates(short, word) }
