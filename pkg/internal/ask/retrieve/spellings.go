package retrieve

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

const (
	mostSpellings = 12
	longestPhrase = 8 // words
	fewMatches    = 3 // a part of a value that fits more values than this points to none
	mostScans     = 3
)

// lookUp finds the stored values that a question mentions, whole ones first.
// An invented spelling in a filter is the commonest silent error of a model.
func lookUp(ctx context.Context, index values.Index, question string, cat *catalog.Catalog) ([]values.Match, error) {
	if index == nil {
		return nil, nil
	}
	words := strings.Fields(text.Fold(question))
	whole, err := index.Equal(ctx, phrases(words, question))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(whole, func(a, b values.Match) int { return len(b.Key) - len(a.Key) })
	known := schemaWords(cat)
	for _, m := range whole {
		for word := range strings.FieldsSeq(m.Key) {
			known[word] = true
		}
	}
	partial, err := lookUpParts(ctx, index, question, known)
	return append(whole, partial...), err
}

// phrases lists each run of words that could be a value, and its singular.
func phrases(words []string, question string) []string {
	var keys []string
	for start := range words {
		for end := start + 1; end <= min(start+longestPhrase, len(words)); end++ {
			if slices.ContainsFunc(words[start:end], func(word string) bool { return !fillers[word] }) {
				key := strings.Join(words[start:end], " ")
				keys = append(keys, key, singular(key))
			}
		}
	}
	// A filler is a value only when it is written as one: 'no', US.
	keys = append(keys, marked(question)...)
	slices.Sort(keys)
	return slices.Compact(keys)
}

func singular(phrase string) string {
	if len(phrase) > len("bus") {
		return strings.TrimSuffix(phrase, "s")
	}
	return phrase
}

var quotedOrCapitalised = regexp.MustCompile(`"[^"]+"|\B'[^']+'\B|“[^”]+”|[^.?!\s] +(\p{Lu}[\pL\pN]+(?: \p{Lu}[\pL\pN]*)*)`)

// marked lists, folded, the phrases that a question quotes, or capitalises in the middle of a sentence.
func marked(question string) []string {
	var keys []string
	for _, match := range quotedOrCapitalised.FindAllStringSubmatch(question, -1) {
		if match[1] != "" {
			match[0] = match[1]
		}
		if key := text.Fold(match[0]); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func schemaWords(cat *catalog.Catalog) map[string]bool {
	known := map[string]bool{}
	for _, t := range cat.Tables {
		for _, name := range append(t.ColumnNames(), t.Name) {
			for _, word := range text.NameWords(name) {
				known[singular(word)] = true
			}
		}
	}
	return known
}

// lookUpParts finds 'Acme Corp' from "acme", and 'Jane Austen' from "Austen", for words that nothing else explains.
func lookUpParts(ctx context.Context, index values.Index, question string, known map[string]bool) ([]values.Match, error) {
	explained := func(word string) bool { return len(word) < 3 || fillers[word] || known[word] || known[singular(word)] }
	var found []values.Match
	keep := func(matches []values.Match) {
		for _, m := range matches {
			if len(matches) <= fewMatches && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	scans := slices.DeleteFunc(marked(question), func(key string) bool {
		return len(slices.DeleteFunc(strings.Fields(key), explained)) == 0
	})
	for _, key := range scans[:min(len(scans), mostScans)] {
		matches, err := index.Containing(ctx, key, fewMatches+1)
		if err != nil {
			return nil, err
		}
		keep(matches)
	}
	for _, word := range slices.DeleteFunc(strings.Fields(text.Fold(question)), explained) {
		matches, err := index.Starting(ctx, word, fewMatches+1)
		if err != nil {
			return nil, err
		}
		keep(slices.DeleteFunc(matches, func(m values.Match) bool { return !strings.HasPrefix(m.Key, word+" ") }))
	}
	return found, nil
}
