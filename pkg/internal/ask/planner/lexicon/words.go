package lexicon

import (
	"path/filepath"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/text"
)

// splitter splits names into words. It holds every word of the catalog, by which it parts those that run together.
type splitter map[string]bool

func newSplitter(cat *catalog.Catalog) splitter {
	s := splitter{}
	for i := range cat.Tables {
		t := &cat.Tables[i]
		for _, word := range text.NameWords(tableSpelling(t)) {
			s[english.Singular(word)] = true
		}
		for _, c := range t.Columns {
			for _, word := range text.NameWords(spelling(c.Name, c.Header)) {
				s[english.Singular(word)] = true
			}
		}
	}
	return s
}

// spelling prefers a name's original, whose capitals show where its words start.
func spelling(name, original string) string {
	if original != "" && original != name && squash(text.Fold(original)) == squash(text.Fold(name)) {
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

func squash(phrase string) string { return strings.ReplaceAll(phrase, " ", "") }

// split gives a name as it is spoken, and as lemmas.
func (s splitter) split(name string) (spoken string, lemmas []string) {
	var words []string
	for _, word := range text.NameWords(name) {
		words = append(words, s.part(word)...)
	}
	spoken = strings.Join(words, " ")
	return spoken, english.Lemmas(spoken)
}

func (s splitter) part(word string) []string {
	if len(word) < 5 || english.Known(word) {
		return []string{word}
	}
	isWord := func(w string) bool {
		return (len(w) > 2 || slices.Contains([]string{"id", "no", "to", "by"}, w)) && (s[english.Singular(w)] || english.Known(w))
	}
	everyday := func(w string) bool {
		return isWord(w) || (len(w) > 3 || strings.HasPrefix(word, "per")) && english.IsWord(w) && !english.IsWord(word)
	}
	for _, fits := range []func(string) bool{isWord, everyday} {
		for i := len(word) - 2; i > 2; i-- {
			if fits(word[:i]) && fits(word[i:]) && (isWord(word[:i]) || isWord(word[i:])) {
				return []string{word[:i], word[i:]}
			}
		}
	}
	if !english.IsWord(word) && english.Known(word[1:]) {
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
