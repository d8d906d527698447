package retrieve

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

const (
	mostSpellings  = 12
	longestPhrase  = 8 // words
	fewMatches     = 3 // a part of a value that fits more values than this points to none
	mostScans      = 3
	mostNeighbours = 400 // values read from the index for one word
)

// lookUp finds the stored values that a question mentions, whole ones first.
// An invented spelling in a filter is the commonest silent error of a model.
func (s *search) lookUp(ctx context.Context) error {
	if s.Index == nil {
		return nil
	}
	keys := phrases(strings.Fields(text.Fold(s.Question)), s.Question)
	whole, err := s.Index.Equal(ctx, keys)
	if err != nil {
		return err
	}
	whole = slices.DeleteFunc(whole, s.strayNumber)
	slices.SortStableFunc(whole, func(a, b values.Match) int { return len(b.Key) - len(a.Key) })
	s.matches, s.remarks = whole, map[values.Match]string{}
	if err := s.lookUpAliases(ctx, keys); err != nil {
		return err
	}
	return s.lookUpParts(ctx)
}

func (s *search) add(matches ...values.Match) {
	for _, m := range matches {
		if !slices.Contains(s.matches, m) {
			s.matches = append(s.matches, m)
		}
	}
}

// strayNumber is a short number that a column of text merely happens to hold, such as 2014 among
// weights. The question does mean it where it quotes it or names the column, or the column is of years.
func (s *search) strayNumber(m values.Match) bool {
	const longest = 4 // digits; a longer number is a code
	if len(m.Key) > longest || strings.Trim(m.Key, "0123456789 ") != "" || slices.Contains(marked(s.Question), m.Key) {
		return false
	}
	return !slices.ContainsFunc(terms(m.Column), func(word string) bool { return word == "year" || slices.Contains(s.words, word) })
}

// lookUpAliases finds 'CA' from "California", and the reverse.
func (s *search) lookUpAliases(ctx context.Context, keys []string) error {
	columnWords := map[string][]string{} // by spelling: a short code counts only in a column with one of these in its name
	for _, key := range keys {
		// "or", "in" and "me" are states only in capitals.
		if len(key) > 2 || strings.Contains(s.Question, strings.ToUpper(key)) {
			for _, alias := range english.Aliases(key) {
				columnWords[alias.Spelling] = alias.Columns
			}
		}
	}
	matches, err := s.Index.Equal(ctx, slices.Collect(maps.Keys(columnWords)))
	for _, m := range matches {
		_, column, _ := s.Catalog.FindColumn(m.Table + "." + m.Column)
		words := columnWords[m.Key]
		named := slices.ContainsFunc(text.NameWords(m.Column), func(word string) bool { return slices.Contains(words, word) })
		if len(words) == 0 || named || column != nil && column.Meaning.Code.Value != "" {
			s.add(m)
		}
	}
	return err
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
	// A stop word counts as a value only in quotes or capitals: 'no', US.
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

// lookUpParts finds 'Acme Corp' from "acme", 'Jane Austen' from "Austen" and 'Tecnology' from "technology".
func (s *search) lookUpParts(ctx context.Context) error {
	known := schemaWords(s.Catalog)
	for _, m := range s.matches {
		// Skip the words of a value that was found whole, unless it is a single name, which may also start other values.
		if strings.Contains(m.Key, " ") || english.IsWord(m.Key) {
			for word := range strings.FieldsSeq(m.Key) {
				known[word] = true
			}
		}
	}
	explained := func(word string) bool { return len(word) < 3 || fillers[word] || known[word] || known[singular(word)] }
	scans := slices.DeleteFunc(marked(s.Question), func(key string) bool {
		return len(slices.DeleteFunc(strings.Fields(key), explained)) == 0
	})
	for _, key := range scans[:min(len(scans), mostScans)] {
		matches, err := s.Index.Containing(ctx, key, fewMatches+1)
		if err != nil {
			return err
		}
		if len(matches) <= fewMatches {
			s.add(slices.DeleteFunc(matches, s.strayNumber)...)
		}
	}
	for _, word := range slices.DeleteFunc(strings.Fields(text.Fold(s.Question)), explained) {
		if err := s.lookUpWord(ctx, word); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) lookUpWord(ctx context.Context, word string) error {
	starting, err := s.Index.Starting(ctx, word+" ", mostNeighbours)
	switch {
	case err != nil || strings.Trim(word, "0123456789") == "":
		return err
	case len(starting) > fewMatches && english.IsWord(word) && !slices.Contains(marked(s.Question), word):
		// An everyday word starts many values by chance.
	case len(starting) > 0:
		s.addFamilies(word, starting)
	case !slices.ContainsFunc(s.matches, func(m values.Match) bool { return slices.Contains(strings.Fields(m.Key), word) }):
		return s.lookUpMisspelt(ctx, word)
	}
	return nil
}

// addFamilies keeps a few of each column's values that start with a word, and remarks that there are more.
func (s *search) addFamilies(word string, starting []values.Match) {
	kept := map[[2]string][]values.Match{}
	for _, m := range starting {
		column := [2]string{m.Table, m.Column}
		if family := kept[column]; len(family) == fewMatches {
			s.remarks[family[len(family)-1]] = "and more that start with " + privacy.Quote(word)
			continue
		}
		kept[column] = append(kept[column], m)
		s.add(m)
	}
}

// lookUpMisspelt finds values whose first word is a slip away from the question's, whichever of the two is misspelt.
func (s *search) lookUpMisspelt(ctx context.Context, word string) error {
	const shortest, long = 5, 8 // letters; a shorter word is one slip from too many others, and a long one can bear two
	letters := []rune(word)
	if len(letters) < shortest {
		return nil
	}
	slips := 1
	if len(letters) >= long {
		slips = 2
	}
	var found []values.Match
	for _, start := range []int{2, 4} { // the longer start reaches further into a large index
		near, err := s.Index.Starting(ctx, string(letters[:start]), mostNeighbours)
		if err != nil {
			return err
		}
		for _, m := range near {
			stored, _, _ := strings.Cut(m.Key, " ")
			if levenshtein.ComputeDistance(word, stored) <= slips && !(english.IsWord(word) && english.IsWord(stored)) && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	if len(found) <= fewMatches {
		s.add(found...)
	}
	return nil
}
