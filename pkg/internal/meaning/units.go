package meaning

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

var (
	moneyCues = cues("balance salary wage income pay paid payment debit credit deposit withdrawal tax tip refund expense freight commission bonus mrr arr")
	// convertedCues show that an amount is in one currency, though the table has several.
	convertedCues = cues("base converted home reporting functional settled")
	// wellKnown are the currencies that a header may name. Many other codes are also words, such as "all" and "top".
	wellKnown = cues("usd eur gbp jpy cad aud chf inr cny sek nok dkk nzd mxn brl zar sgd hkd pln")
)

// findUnits finds what each number measures, and which way signed money moves.
func (s *study) findUnits() {
	for _, f := range where(s.fields, (*field).measure) {
		if unit, basis := s.unitOf(f); unit.Kind != "" {
			offer(&f.Meaning.Unit, unit, basis, "")
		}
		if level := f.Meaning.Adds.Value; level.Change != "" && level.Outflow == "" && s.field(level.Change).signed() && f.words.has("balance") {
			offer(&s.field(level.Change).Meaning.Positive, catalog.MoneyIn, catalog.Shown, f.Name+" rises with it")
		}
	}
	for _, f := range s.fields {
		spending := len(where(f.numbers(), func(n float64) bool { return n < 0 }))
		if f.measure() && f.words.has("amount") && f.signed() && spending*2 > s.sampled {
			guess(&f.Meaning.Positive, catalog.MoneyIn)
		}
	}
}

func (f *field) signed() bool {
	least, greatest := f.bounds()
	return least < 0 && greatest > 0
}

func (s *study) unitOf(f *field) (catalog.Unit, catalog.Basis) {
	least, greatest := f.bounds()
	fraction := least >= -1 && greatest <= 1 && f.Kind != catalog.KindInteger
	scale := f.Meaning.Adds.Value.Scale
	switch {
	case f.Notation.Unit == "%", scale == 100:
		return catalog.Unit{Kind: catalog.UnitPercent}, catalog.Shown
	case namesCurrency(f.Notation.Unit):
		return catalog.Unit{Kind: catalog.UnitMoney, Name: f.Notation.Unit}, catalog.Shown
	case f.Meaning.Holds.Value.Form == catalog.FormDuration:
		return catalog.Unit{Kind: catalog.UnitDuration}, f.Meaning.Holds.Basis
	case fraction && (f.words.has("percent", "rate", "share", "discount", "margin", "probability") && !f.words.has("exchange", "fx") || strings.Contains(f.Header, "%")):
		return catalog.Unit{Kind: catalog.UnitFraction}, catalog.Guessed
	case f.words.has("percent") || strings.Contains(f.Header, "%"):
		return catalog.Unit{Kind: catalog.UnitPercent}, catalog.Guessed
	}
	if unit := f.timeUnit(); unit != "" {
		return catalog.Unit{Kind: catalog.UnitDuration, Name: unit}, catalog.Guessed
	}
	return s.money(f), catalog.Guessed
}

func (f *field) timeUnit() string {
	for _, word := range f.words {
		if unit, ok := english.UnitOf(word); ok && unit.Dimension == "time" && !f.words.has("per") && !f.monetary() {
			return unit.Name
		}
	}
	return ""
}

// money gives the currency of a sum of money, as far as it is known, and the zero Unit for any other number.
func (s *study) money(f *field) catalog.Unit {
	unit := catalog.Unit{Kind: catalog.UnitMoney}
	if i := slices.IndexFunc(f.words, wellKnown.contains); i >= 0 && !f.words.has("rate") {
		unit.Name = strings.ToUpper(f.words[i])
	} else if i := strings.IndexAny(f.Header, "$€£¥"); i >= 0 {
		unit.Name = string([]rune(f.Header[i:])[0])
	}
	switch currency := s.currencyOf(f); {
	case unit.Name != "":
	case !f.monetary() && !f.words.has(moneyCues...) || f.words.has("rate", "ratio", "to", "count", "number", "quantity", "unit") && !f.words.has("price", "cost"):
		return catalog.Unit{}
	case currency == nil && (f.words.are("value") || f.words.are("total") && f.Meaning.Concept.Value == "" && f.rule() != catalog.AddsOnce):
		return catalog.Unit{}
	case currency == nil || f.words.has(convertedCues...) && !currency.words.has(convertedCues...):
	case len(currency.values()) == 1:
		unit.Name = currency.values()[0]
	default:
		unit.Column = currency.Name
	}
	return unit
}

// currencyOf finds the column of currencies whose name is nearest to the amount's, or nil.
func (s *study) currencyOf(amount *field) *field {
	currencies := where(s.fields, func(f *field) bool {
		return f.Meaning.Code.Value == catalog.CodeCurrency || f.grouping() && f.words.last() == "currency"
	})
	if f := first(currencies, func(f *field) bool { return f.words.has(amount.words...) }); f != nil || currencies == nil {
		return f
	}
	return slices.MinFunc(currencies, func(a, b *field) int { return len(a.words) - len(b.words) })
}

// monetary reports whether the field's name speaks of money.
func (f *field) monetary() bool {
	name := f.words
	if len(name) > 1 && !english.Commerce.In(name) && !name.has("line", "grand") {
		name = name.without(cues("total").contains) // of what, the other words say
	}
	return english.Revenue.In(name) || english.Price.In(name) || english.Profit.In(name) || name.has("loss")
}
