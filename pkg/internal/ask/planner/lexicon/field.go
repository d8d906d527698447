package lexicon

import (
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

func newField(t *catalog.Table, c catalog.Column, words english.Splitter) *Field {
	f := &Field{Expr: query.Col(t.Name, c.Name), Table: t.Name, Kind: c.Kind, Profile: c.Profile}
	f.Name, f.Words = words.Column(t, &c)
	for i, word := range f.Words {
		if unit, ok := english.UnitOf(word); ok && (word != "minimum" || word == f.last() && !words["max"]) {
			f.Unit, f.Words[i] = unit, unit.Name
		}
	}
	switch layout := f.layout(); {
	case c.Kind.Temporal():
		f.Use, f.Date = Time, f.Expr
	case layout != "":
		f.Use, f.Date = Time, query.Call(query.ParseDate, f.Expr, query.String(layout))
	case slices.Equal(f.Words, []string{"year", "id"}) && f.numericUse() == Year:
		f.Use = Year
	case f.identifies():
		f.Use = Key
	case f.setFlag():
		f.Use = Flag
	case c.Kind.Numeric():
		f.Use = f.numericUse()
	default:
		f.Separator = f.separator()
	}
	return f
}

// separator finds a mark that a good part of a field's values hold, as lists would. Names and addresses are no lists.
func (f *Field) separator() string {
	if english.Label.In(f.Words) || slices.Contains(f.Words, "address") {
		return ""
	}
	for _, mark := range []string{", ", ",", "|", "; ", ";"} {
		lists := slices.DeleteFunc(slices.Clone(f.Profile.Values), func(v string) bool { return !strings.Contains(v, mark) })
		if len(lists) > 1 && len(lists)*5 >= len(f.Profile.Values) {
			return mark
		}
	}
	return ""
}

func (f *Field) last() string {
	if len(f.Words) == 0 {
		return ""
	}
	return f.Words[len(f.Words)-1]
}

func (f *Field) identifies() bool {
	return slices.Contains([]string{"id", "key", "uid", "uuid", "guid", "pk"}, f.last()) ||
		f.Profile.Unique && strings.HasSuffix(f.last(), "id") && !english.IsWord(f.last())
}

// Range gives the least and greatest number of a field, if they are known.
func (f *Field) Range() (least, greatest float64, ok bool) {
	least, lowErr := strconv.ParseFloat(f.Profile.Min, 64)
	greatest, highErr := strconv.ParseFloat(f.Profile.Max, 64)
	return least, greatest, lowErr == nil && highErr == nil
}

func (f *Field) numericUse() Use {
	const smallCount = 20
	least, greatest, known := f.Range()
	yearly := slices.Contains(f.Words, "year") || slices.ContainsFunc(f.Words, english.Participle) || english.Birth.In(f.Words) ||
		english.Start.In(f.Words)
	switch {
	case yearly && known && least >= 1000 && greatest <= 2200 &&
		(slices.Contains(f.Words, "year") || least >= 1800 && !english.Additive.In(f.Words)),
		!known && f.last() == "year":
		return Year
	case strings.HasSuffix(f.Name, " num") && known && least <= smallCount && !f.Profile.Unique, f.last() == "number" && known && least == 0:
		return Amount
	case english.Is(f.last(), english.Identifier), english.Is(f.last(), english.Nominal) && len(f.Words) == 1,
		slices.Contains(f.Words, "zip"), slices.Contains(f.Words, "month") && known && least == 1 && greatest == 12:
		return Category
	case slices.Equal(f.Words, []string{"discount"}) && greatest > 100,
		slices.Contains(f.Words, "income") && (slices.Contains(f.Words, "gross") || slices.Contains(f.Words, "net")):
		return Amount
	case english.Level.In(f.Words) && !slices.Contains(f.Words, "total"):
		return Level
	case english.Additive.In(f.Words):
		return Amount
	default:
		return Number
	}
}

// setFlag reports whether the field only says yes or no, and sets Yes if so.
func (f *Field) setFlag() bool {
	if f.Kind == catalog.KindBoolean {
		f.Yes = query.Call(query.Equal, f.Expr, query.Lit(catalog.KindBoolean, "true"))
		return true
	}
	values := f.Profile.Values
	if !f.Profile.Complete || len(values) != 2 || f.Kind.Numeric() && english.Additive.In(f.Words) {
		return false
	}
	says := func(c english.Concept) int {
		return slices.IndexFunc(values, func(v string) bool { return english.Is(text.Fold(strings.TrimSuffix(v, ".0")), c) && v != "-1" })
	}
	for i, v := range values {
		if rest, negated := strings.CutPrefix(text.Fold(values[1-i]), "not "); negated && rest == text.Fold(v) && strings.HasPrefix(f.Name, rest) {
			f.Yes = query.Call(query.Equal, f.Expr, query.String(v)) // Remote, Not remote
			return true
		}
	}
	if says(english.True) < 0 || says(english.False) < 0 {
		return false
	}
	f.Yes = query.Call(query.Equal, f.Expr, query.Lit(f.Kind, values[says(english.True)]))
	return true
}

// Fraction reports whether the field holds a share of one, so that 80% is 0.8 in it.
func (f *Field) Fraction() bool {
	least, greatest, ok := f.Range()
	return ok && least >= -1 && greatest <= 1
}

// Monetary reports whether the field's name speaks of money.
func (f *Field) Monetary() bool {
	words := f.Words
	if len(words) > 1 && !english.Commerce.In(words) && !slices.Contains(words, "line") && !slices.Contains(words, "grand") {
		words = slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "total" }) // of what, the other words say
	}
	return english.Revenue.In(words) || english.Price.In(words) || english.Profit.In(words) || slices.Contains(words, "loss")
}
