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
	for i := len(word) - 2; i > 2; i-- {
		if isWord(word[:i]) && isWord(word[i:]) {
			return []string{word[:i], word[i:]}
		}
	}
	return []string{word}
}
