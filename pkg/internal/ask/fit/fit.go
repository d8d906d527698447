// Package fit finds the ways in which a query seems not to answer its question.
//
// It goes by English words alone, and is often wrong about one query. So it only
// says when a small model should try again, and which of its tries fits best.
package fit

import (
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// Misfits lists what a question has and a query lacks, and the reverse.
// Spellings are the stored values that the question seems to mention.
func Misfits(question, sql string, cat *catalog.Catalog, spellings []values.Match) []string {
	p := pair{Outline: outline.Of(sql, cat), question: question, folded: text.Fold(question), catalog: cat, spellings: spellings}
	misfits := slices.Concat(p.shape(), p.numbers(), p.texts(), p.names(), p.idleJoins())
	slices.Sort(misfits)
	return slices.Compact(misfits)
}

// pair is a question and a query for it.
type pair struct {
	*outline.Outline
	question, folded string
	catalog          *catalog.Catalog
	spellings        []values.Match
}

// Mentions reports whether a question holds the words of a value.
func Mentions(question, value string) bool {
	return strings.Contains(" "+text.Fold(question), " "+text.Fold(value))
}

var aboutCase = regexp.MustCompile(`(?i)\b(upper|lower)[- ]?case|\bcase[- ]sensitiv|\bcapital(i[sz]ed| letter)|\bcapital ['"]?\pL\b`)

// AboutCase reports whether a question tells upper case from lower.
func AboutCase(question string) bool { return aboutCase.MatchString(question) }

// Blank reports whether a result has no rows, or one with nothing but NULL and 0.
func Blank(r catalog.Result) bool {
	return len(r.Rows) == 0 || len(r.Rows) == 1 && !slices.ContainsFunc(r.Rows[0], func(v catalog.Value) bool { return !v.IsNull() && v.Text != "0" })
}

func (p pair) has(words ...string) bool {
	return slices.ContainsFunc(p.Tokens, func(t outline.Token) bool { return t.Is(words...) })
}
