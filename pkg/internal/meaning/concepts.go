package meaning

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// tag gives a concept to a field, unless that is nil or some column has the concept already.
func (s *study) tag(f *field, concept catalog.Concept) {
	if f != nil && s.ByConcept(concept) == nil {
		guess(&f.Meaning.Concept, concept)
	}
}

func (s *study) has(concept catalog.Concept) bool { return s.ByConcept(concept) != nil }

// findConcepts finds the columns that business has a word for.
func (s *study) findConcepts() {
	s.tag(s.quantity(), catalog.ConceptQuantity)
	s.tag(s.revenue(), catalog.ConceptRevenue)
	s.tag(s.find(english.Price, func(f *field) bool {
		return f.rule() == catalog.AddsAverage && f.words.has("price") && !f.words.has("cost", "buy") && !f.Meaning.Concept.Known()
	}), catalog.ConceptPrice)
	s.tag(s.find(english.Profit, (*field).amount), catalog.ConceptProfit)
	s.tag(s.find(english.Discount, (*field).measure), catalog.ConceptDiscount)
	s.tag(first(s.fields, s.unitCost), catalog.ConceptUnitCost)
	s.tag(first(s.fields, func(f *field) bool {
		return f.amount() && (f.words.has("cog") || f.words.has("cost") && english.Whole.In(f.words))
	}), catalog.ConceptCost)
	if !s.has(catalog.ConceptRevenue) {
		s.tag(s.find(english.Size, func(f *field) bool {
			return f.measure() && f.rule() != catalog.AddsOnce && !f.words.has("percent") && (f.monetary() || english.Size.Rank(f.words) != english.Size.Rank(cues("total")))
		}), catalog.ConceptSize)
	}
	s.findMilestones()
}

func (s *study) quantity() *field {
	if f := s.find(english.Quantity, func(f *field) bool {
		held := slices.ContainsFunc(f.words, func(w string) bool { return w == "stock" || w == "on" || strings.HasPrefix(w, "avail") })
		return f.amount() && !held && (f.words.has("quantity") || s.only(f, english.Quantity, english.Trade))
	}); f != nil {
		return f
	}
	return first(s.fields, func(f *field) bool { // bottles_sold
		return f.Kind == catalog.KindInteger && f.amount() && len(f.words) == 2 && f.words.last() == "sell"
	})
}

// revenue finds the column that holds what a row sold for. A total that is repeated on an order's lines does not.
func (s *study) revenue() *field {
	counted := s.has(catalog.ConceptQuantity)
	commercial := counted || english.Commerce.In(s.words) || first(s.fields, func(f *field) bool { return english.Commerce.In(f.words) }) != nil
	if f := s.find(english.Revenue, func(f *field) bool {
		outright := f.words.has("revenue", "sale", "billed", "invoiced")
		return f.measure() && f.rule() != catalog.AddsOnce && f.rule() != catalog.AddsLast && f.Meaning.Concept.Value == "" &&
			(outright && f.amount() || commercial && s.only(f, english.Revenue, english.Commerce) ||
				outright && !counted && s.only(f, english.Price, english.Commerce) && !english.Goods.In(s.words) ||
				commercial && f.amount() && s.only(f, english.Price, english.Whole) && english.Whole.In(f.words))
	}); f != nil {
		return f
	}
	return s.find(english.Price, func(f *field) bool {
		return f.measure() && f.words.has("price") && (f.words.has("extended", "paid") || !counted && s.sellsSingly())
	})
}

// sellsSingly reports whether the table's name, or an order's id that repeats down it, shows each row to be a sale.
func (s *study) sellsSingly() bool {
	sale := func(name words) bool { return name.has("sale", "transaction") || english.Trade.In(name) }
	return sale(s.words) || sale(s.keyNoun()) ||
		slices.ContainsFunc(s.Meaning.Entities.Value, func(e catalog.Entity) bool { return sale(cues(e.Name)) })
}

// only reports whether all that a field's name says belongs to these concepts.
func (s *study) only(f *field, concepts ...english.Concept) bool {
	return every(s.own(f), func(word string) bool {
		return cues("line item usd eur gbp net").has(word) || slices.ContainsFunc(concepts, func(c english.Concept) bool { return english.Is(word, c) })
	})
}

// unitCost reports whether the field is what one of the goods costs the seller.
func (s *study) unitCost(f *field) bool {
	own := s.own(f).without(cues("usd eur gbp").contains).String()
	return f.measure() && (slices.Contains([]string{"unit cost", "standard cost", "cost price", "buy price"}, own) ||
		own == "cost" && !s.has(catalog.ConceptQuantity) && s.has(catalog.ConceptPrice))
}

// findMilestones finds the dates and flags that say whether a row is late, and whether it is still active.
func (s *study) findMilestones() {
	dated := func(f *field) bool { return f.is(catalog.RoleDate) }
	s.tag(s.find(english.Birth, dated), catalog.ConceptBirth)
	s.tag(s.find(english.Due, dated), catalog.ConceptDue)
	s.tag(s.find(english.Done, func(f *field) bool {
		return dated(f) && !english.Due.In(f.words) && (f != s.date() || s.has(catalog.ConceptDue))
	}), catalog.ConceptDone)
	if first(s.fields, func(f *field) bool {
		return english.Active.In(f.words) || f.is(catalog.RoleCategory) && f.words.has("status") && !f.words.has("marital")
	}) != nil {
		return
	}
	s.tag(s.find(english.Ended, func(f *field) bool { return dated(f) && f != s.date() && f.Profile.Nulls > 0 }), catalog.ConceptEnded)
	s.tag(s.find(english.Ended, func(f *field) bool { return f.is(catalog.RoleFlag) }), catalog.ConceptEnded)
}
