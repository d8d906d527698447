package english

import (
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/text"
)

var (
	irregular  = inverted("forms")
	expansions = inverted("abbreviations")
)

// Singular gives the dictionary form of a folded plural or irregular verb, and any other word as it is.
func Singular(word string) string {
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
	}
	switch base, ok := irregular()[word]; {
	case ok:
		return base
	case len(word) < 4 || !ends("s") || ends("ss", "us", "is"):
		return word
	case ends("ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case ends("sses", "xes", "ches", "shes", "roes", "atoes"):
		return word[:len(word)-2]
	default:
		return word[:len(word)-1]
	}
}

// Lemma is the form in which names are compared: singular, and not abbreviated.
func Lemma(word string) string {
	if full, ok := expansions()[word]; ok {
		return full
	}
	word = Singular(word)
	if full, ok := expansions()[word]; ok {
		return full
	}
	return word
}

// Lemmas gives the Lemma of each word of a folded phrase.
func Lemmas(phrase string) []string {
	words := strings.Fields(phrase)
	for i, word := range words {
		words[i] = Lemma(word)
	}
	return words
}

// Stem is what the forms of a word share, such as "ship" for "shipped" and "shipping".
func Stem(word string) string { return text.Stem(Singular(word)) }

// Root is what a doer shares with the deed, such as "supplier" with "supplies", or "shipment" with "ship".
func Root(word string) string {
	word = Singular(word)
	if root, ok := strings.CutSuffix(word, "ment"); ok && (len(root) > 3 || root == "pay") {
		return Stem(root)
	}
	if root, ok := strings.CutSuffix(word, "al"); ok && slices.Contains([]string{"rent", "renew", "withdraw", "dismiss"}, root) {
		return Stem(root)
	}
	if strings.HasSuffix(word, "very") && len(word) > 6 {
		return Stem(word[:len(word)-1] + "ed")
	}
	if root, ok := strings.CutSuffix(word, "scription"); ok {
		return Stem(root + "scribe")
	}
	for _, suffix := range []string{"er", "or"} {
		if root, ok := strings.CutSuffix(word, suffix); ok && (len(root) > 3 || len(root) == 3 && IsVerb(root)) {
			return Stem(root + "ing")
		}
	}
	return Stem(word)
}

// Doer reports whether a folded word looks like the name of one who does something, as "inspectors" does.
func Doer(word string) bool {
	word = Singular(word)
	return len(word) > 5 && (strings.HasSuffix(word, "er") || strings.HasSuffix(word, "or")) && Root(word) != Stem(word)
}

// Plural gives the regular plural of a noun, or the noun if it is one already.
func Plural(noun string) string {
	last := noun[strings.LastIndex(noun, " ")+1:]
	switch {
	case last == "" || Singular(last) != last || strings.HasSuffix(last, "is") ||
		slices.Contains([]string{"staff", "data", "species", "series"}, last):
		return noun
	case strings.HasSuffix(noun, "y") && !strings.ContainsAny(noun[max(0, len(noun)-2):len(noun)-1], "aeiou"):
		return noun[:len(noun)-1] + "ies"
	case strings.ContainsAny(noun[len(noun)-1:], "sx") || strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "sh"):
		return noun + "es"
	default:
		return noun + "s"
	}
}

// Participle reports whether a folded word looks like a form of a verb, such as "shipped" or "sold".
func Participle(word string) bool {
	if base, ok := irregular()[word]; ok && !strings.HasSuffix(word, "s") {
		return IsVerb(base) || Is(base, Trade) || word == "left"
	}
	return len(word) > 4 && (strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") || strings.HasSuffix(word, "ing")) ||
		slices.Contains([]string{"paid", "born", "spent", "lost", "aged", "used"}, word)
}

var synonyms = sync.OnceValue(func() map[string][][]string {
	all := map[string][][]string{}
	for _, l := range read("synonyms") {
		said, meant := split(l.key), l.items
		if len(meant) == 0 {
			meant = said
		}
		for _, phrase := range said {
			key := strings.Join(Lemmas(phrase), " ")
			for _, other := range meant {
				all[key] = append(all[key], Lemmas(other))
			}
		}
	}
	return all
})

// Synonyms gives the lemmas of each name that a phrase of lemmas may mean.
func Synonyms(phrase string) [][]string { return synonyms()[phrase] }

// Alias is another spelling of a value.
type Alias struct {
	Spelling string
	// Columns holds the words of which a column's name needs one, when either spelling is a short code.
	Columns []string
}

var aliases = sync.OnceValue(func() map[string][]Alias {
	all := map[string][]Alias{}
	for _, l := range read("aliases") {
		spellings := split(l.key)
		for _, said := range spellings {
			for _, stored := range spellings {
				alias := Alias{Spelling: stored}
				if min(len(said), len(stored)) <= 2 {
					alias.Columns = l.items
				}
				if said != stored {
					all[said] = append(all[said], alias)
				}
			}
		}
	}
	return all
})

// Aliases lists the other spellings of a folded value, such as "tx" for "texas".
func Aliases(value string) []Alias {
	if all := aliases()[value]; all != nil {
		return all
	}
	return aliases()[Singular(value)]
}

// KindsOf says what most of some values are, such as "country" for USA, Japan and Europe.
func KindsOf(values []string) (kinds []string) {
	counts := map[string]int{}
	for _, value := range values {
		kind := valueKinds()[text.Fold(value)]
		if counts[kind]++; kind != "" && counts[kind] == max(2, len(values)/2+1) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// valueKinds gives each spelling that is longer than a code the first word for its column.
var valueKinds = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for _, l := range read("aliases") {
		for _, spelling := range split(l.key) {
			if len(l.items) > 0 && len(spelling) > 2 {
				kinds[spelling] = l.items[0]
			}
		}
	}
	return kinds
})

var known = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, name := range []string{"concepts", "synonyms", "abbreviations"} {
		for _, l := range read(name) {
			for _, word := range strings.Fields(strings.ReplaceAll(l.key, ",", "") + " " + strings.Join(l.items, " ")) {
				words[word] = true
			}
		}
	}
	return words
})

// Known reports whether a word is among those listed for names, and so is neither a typo nor two words run together.
func Known(word string) bool { return known()[word] || known()[Singular(word)] }
