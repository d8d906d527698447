package english

import (
	"path/filepath"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Splitter splits names into words. It holds every word of the catalog, by which it parts those that run together.
type Splitter map[string]bool

// NewSplitter learns the words of the tables' names and columns.
func NewSplitter(tables []catalog.Table) Splitter {
	s := Splitter{}
	for i := range tables {
		t := &tables[i]
		for _, word := range text.NameWords(tableSpelling(t)) {
			s[Singular(word)] = true
		}
		for _, c := range t.Columns {
			for _, word := range text.NameWords(spelling(c.Name, c.Header)) {
				s[Singular(word)] = true
			}
		}
	}
	return s
}

// spelling prefers a name's original, whose capitals show where its words start.
func spelling(name, original string) string {
	if original != "" && original != name && Squash(text.Fold(original)) == Squash(text.Fold(name)) {
		return original
	}
	return name
}

func tableSpelling(t *catalog.Table) string {
	if len(t.Sources) == 0 {
		return t.Name
	}
	file, _, _ := strings.Cut(filepath.Base(t.Sources[0].Path), ".")
	return spelling(t.Name, file)
}

// Squash runs the words of a phrase together.
func Squash(phrase string) string { return strings.ReplaceAll(phrase, " ", "") }

// Table gives a table's name as it is spoken, and as lemmas.
func (s Splitter) Table(t *catalog.Table) (spoken string, lemmas []string) {
	return s.Split(tableSpelling(t))
}

// Column does the same for a column of the table.
func (s Splitter) Column(t *catalog.Table, c *catalog.Column) (spoken string, lemmas []string) {
	return s.Split(spelling(c.Name[prefix(t):], c.Header))
}

// Split gives a name as it is spoken, and as lemmas.
func (s Splitter) Split(name string) (spoken string, lemmas []string) {
	var words []string
	for _, word := range text.NameWords(name) {
		words = append(words, s.part(word)...)
	}
	spoken = strings.Join(words, " ")
	return spoken, Lemmas(spoken)
}

func (s Splitter) part(word string) []string {
	if len(word) < 5 || Known(word) || strings.HasSuffix(word, "able") && IsWord(word[:len(word)-4]) || strings.HasSuffix(word, "ship") && IsWord(word) {
		return []string{word}
	}
	isWord := func(w string) bool {
		return (len(w) > 2 || slices.Contains([]string{"id", "no", "to", "by"}, w)) && (s[Singular(w)] || Known(w))
	}
	everyday := func(w string) bool {
		return isWord(w) || (len(w) > 3 || strings.HasPrefix(word, "per")) && IsWord(w) && !IsWord(word)
	}
	for _, fits := range []func(string) bool{isWord, everyday} {
		for i := len(word) - 2; i > 2; i-- {
			if fits(word[:i]) && fits(word[i:]) && (isWord(word[:i]) || isWord(word[i:])) {
				return []string{word[:i], word[i:]}
			}
		}
	}
	if !IsWord(word) && Known(word[1:]) {
		return []string{word[:1], word[1:]} // pclass
	}
	return []string{word}
}

// prefix gives the length of a short tag that starts the name of every column, as "c_" does in c_name and c_phone.
func prefix(t *catalog.Table) int {
	const longest, fewest = 3, 3
	if len(t.Columns) < fewest {
		return 0
	}
	tag, _, found := strings.Cut(t.Columns[0].Name, "_")
	if !found || len(tag) > longest || slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return !strings.HasPrefix(c.Name, tag+"_") }) {
		return 0
	}
	return len(tag) + 1
}
