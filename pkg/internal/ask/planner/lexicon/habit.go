package lexicon

import (
	"fmt"
	"slices"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// central reports whether the rows of a table are the data's records: it is the only table, or refers to others while none refers to it.
func (l *Lexicon) central(t *Table) bool {
	return !slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.End().Table != t.Name })
}

// addHabits adds the names that business gives to what a table holds.
func (ix *index) addHabits(t *Table, central bool) {
	ix.addAmounts(t, central)
	ix.addRowNames(t, central)
	if birth := t.Find(english.Birth, func(f *Field) bool { return f.Use == Time }); birth != nil &&
		t.Find(english.Age, (*Field).Measurable) == nil {
		ix.addPhrases([]string{"age"}, habitCost, t.Words, Meaning{Field: ageFrom(birth)})
	}
	if t.Time == nil {
		return
	}
	ix.addPhrases([]string{"date"}, roleCost, nil, Meaning{Field: t.Time})
	if t.Time.Month != nil { // "sold", of yr_sold and mo_sold
		ix.add(entry{words: t.Time.Words[:len(t.Time.Words)-1], whole: true, Meaning: Meaning{Field: t.Time}})
	}
}

func (ix *index) addAmounts(t *Table, central bool) {
	field := func(c english.Concept, cost float64, f *Field) {
		if f == nil {
			return
		}
		if f.borrows() {
			cost -= borrowedGain
		}
		ix.addPhrases(t.unclaimed(c, f), cost, nil, Meaning{Field: f})
	}
	if t.Revenue != nil && t.Revenue.Note == "" {
		note := fmt.Sprintf("Revenue is taken from %s.%s.", t.Name, t.Revenue.Expr.Column)
		ix.addPhrases(t.unclaimed(english.Takings, t.Revenue), habitCost, nil, Meaning{Field: t.Revenue, Note: note})
	} else {
		field(english.Takings, habitCost+roleCost/3, t.Revenue)
	}
	field(english.Net, 0, t.Net)
	field(english.Units, habitCost-2*roleCost, t.Quantity)
	field(english.Margin, habitCost, t.margin())
	if worth := t.Worth(); worth != nil {
		valuation := vagueCost - roleCost
		if t.payments() && t.Revenue == nil {
			valuation += habitCost // what an order is worth is not what has been paid of it
		}
		field(english.Valuation, valuation, worth)
		if worth.Monetary() && english.Money.In(t.Words) {
			field(english.Paying, habitCost, worth)
		} else if worth.Monetary() && worth.Note == "" && central {
			field(english.Paying, vagueCost+roleCost, worth)
		}
	}
	if t.Profit == nil {
		return
	}
	if t.Profit.Note != "" {
		ix.addPhrases([]string{"profit", "gross profit"}, habitCost, nil, Meaning{Field: t.Profit})
	}
	ix.addPhrases([]string{"loss"}, habitCost, nil, Meaning{Field: derived(t, "loss", query.Call(query.Negate, t.Profit.Expr))})
}

func (ix *index) addRowNames(t *Table, central bool) {
	rows := Meaning{Thing: t.Rows}
	each := func(name string) Meaning {
		return Meaning{Thing: t.Rows, Note: fmt.Sprintf("Each row of %s is taken to be one %s.", t.Name, name)}
	}
	if article := t.article(); article != nil {
		ix.addPhrases(english.Goods.Words(), vagueCost-2*roleCost, nil, Meaning{Thing: article})
	}
	if t.daily() {
		ix.addPhrases([]string{"day", "trading day"}, 0, nil, rows)
	}
	if t.Revenue != nil && (t.Quantity != nil || english.Commerce.In(t.Words)) {
		cost := vagueCost - roleCost
		if t.Quantity != nil {
			cost -= roleCost / 2 // an order's lines say more of what was sold than the order does
		}
		ix.addPhrases(append([]string{"sale"}, english.Trade.Words()...), cost, nil, rows)
	}
	if central {
		ix.addPhrases(english.Row.Words(), vagueCost-roleCost, t.Words, rows)
		for _, name := range t.impliedNames() {
			cost := vagueCost - 2*roleCost
			if english.Is(name, english.Commerce) {
				cost = vagueCost
			}
			ix.addPhrases([]string{name}, cost, nil, each(name))
		}
	}
	if i := slices.IndexFunc(t.Groups, (*Thing).Person); i >= 0 && !t.Rows.Person() {
		ix.addPhrases([]string{"person"}, habitCost, nil, Meaning{Thing: t.Groups[i]})
	} else if central && t.Personal() || t.Rows.Person() {
		ix.addPhrases(english.People.Words(), habitCost, nil, each("person"))
	}
}

// impliedNames lists what the columns show a row to be: a trip where there is a pickup, a ticket where there is a ticket_class.
func (t *Table) impliedNames() []string {
	var words, counted []string
	for _, f := range t.Fields {
		if words = append(words, f.Words...); f.Measurable() || f.Use == Key || f.Use == Flag {
			counted = append(counted, f.Words...)
		}
	}
	names := english.RowNames(words)
	for _, word := range english.Happening.Words() {
		if slices.Contains(words, word) && !slices.Contains(counted, word) {
			names = append(names, word)
		}
	}
	return names
}

// Personal reports whether a column, such as an age, shows the table's rows to be people.
func (t *Table) Personal() bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Personal.In(f.Words) })
}

// unclaimed lists the phrases of a concept, but for those that end in the name of some other field than f.
func (t *Table) unclaimed(c english.Concept, f *Field) []string {
	return slices.DeleteFunc(slices.Clone(c.Words()), func(phrase string) bool {
		words := english.Lemmas(phrase)
		return slices.ContainsFunc(t.Fields, func(other *Field) bool {
			return other != f && len(other.Words) == 1 && english.Stem(other.Words[0]) == english.Stem(words[len(words)-1])
		})
	})
}
