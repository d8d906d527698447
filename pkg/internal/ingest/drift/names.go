package drift

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/text"
)

// likeness is how two names compare.
type likeness int

const (
	unrelated   likeness = iota
	contrasting          // ship_city and bill_city
	extended             // email and email_address
	equivalent           // order_amt and amount_of_order
)

// synonyms are words that headers use for one another.
var synonyms = [][]string{
	{"id", "no", "num", "number", "nr", "key", "code", "ref"},
	{"date", "on", "at", "day", "dt", "time", "timestamp", "ts"},
	{"customer", "client", "buyer"},
	{"supplier", "vendor"},
	{"product", "item", "article"},
	{"quantity", "units"},
	{"phone", "telephone", "tel"},
	{"zip", "postcode", "postal"},
	{"surname", "lastname"},
	{"percent", "pct", "percentage"},
	{"comment", "note", "remark"},
}

// wordsOf leaves out the words that only repeat the table's name or join others.
func wordsOf(column, table string) []string {
	words := text.NameWords(column)
	telling := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "of" || w == table || w+"s" == table })
	if len(telling) == 0 {
		return words
	}
	return telling
}

func compareNames(old, next []string) likeness {
	if strings.Join(old, "") == strings.Join(next, "") {
		return equivalent
	}
	if len(old) > len(next) {
		old, next = next, old
	}
	shared, rest := 0, slices.Clone(next)
	for _, word := range old {
		if i := slices.IndexFunc(rest, func(other string) bool { return sameWord(word, other) }); i >= 0 {
			shared, rest = shared+1, slices.Delete(rest, i, i+1)
		}
	}
	switch {
	case shared == 0:
		return unrelated
	case len(rest) == 0:
		return equivalent
	case shared == len(old):
		return extended
	default:
		return contrasting
	}
}

func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || (len(a) > 2 && text.Abbreviates(a, b) && strings.Trim(a, "0123456789") != "") {
		return true
	}
	return slices.ContainsFunc(synonyms, func(group []string) bool { return slices.Contains(group, a) && slices.Contains(group, b) })
}
