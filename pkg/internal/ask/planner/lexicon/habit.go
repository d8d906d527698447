package lexicon

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/query"
)

// central reports whether the rows of a table are the data's records: it is the only table, or refers to others while none refers to it.
func (l *Lexicon) central(t *Table) bool {
	return !slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.End().Table != t.Name })
}

// addHabits adds the names that business gives to what a table holds.
func (ix *index) addHabits(t *Table, central bool) {
	field := func(c english.Concept, cost float64, f *Field) {
		if f != nil && f.borrows() {
			cost -= borrowedGain
		}
		if f != nil {
			ix.addPhrases(t.unclaimed(c, f), cost, nil, Meaning{Field: f})
		}
	}
	if t.Revenue != nil && t.Revenue.Note == "" {
		ix.addPhrases(t.unclaimed(english.Takings, t.Revenue), habitCost, nil, Meaning{Field: t.Revenue, Note: fmt.Sprintf("Revenue is taken from %s.%s.",
			t.Name, t.Revenue.Expr.Column)})
	} else {
		field(english.Takings, habitCost+roleCost/3, t.Revenue)
	}
	field(english.Net, 0, t.Net)
	field(english.Valuation, vagueCost-roleCost, t.Worth())
	if worth := t.Worth(); worth != nil && worth.Monetary() && english.Money.In(t.Words) {
		field(english.Paying, habitCost, worth)
	} else if worth != nil && worth.Monetary() && worth.Note == "" && central {
		field(english.Paying, vagueCost+roleCost, worth)
	}
	if article := t.article(); article != nil {
		ix.addPhrases(english.Goods.Words(), vagueCost-2*roleCost, nil, Meaning{Thing: article})
	}
	field(english.Units, habitCost-2*roleCost, t.Quantity)
	field(english.Margin, habitCost, t.margin())
	if profit := t.Profit; profit != nil {
		if profit.Note != "" {
			ix.addPhrases([]string{"profit", "gross profit"}, habitCost, nil, Meaning{Field: profit})
		}
		ix.addPhrases([]string{"loss"}, habitCost, nil, Meaning{Field: derived(t, "loss", query.Call(query.Negate, profit.Expr))})
	}
	if birth := t.Find(english.Birth, func(f *Field) bool { return f.Use == Time }); birth != nil &&
		t.Find(english.Age, (*Field).Measurable) == nil {
		ix.addPhrases([]string{"age"}, habitCost, t.Words, Meaning{Field: ageFrom(birth)})
	}
	if t.Time != nil {
		ix.addPhrases([]string{"date"}, roleCost, nil, Meaning{Field: t.Time})
		if t.Time.Month != nil && len(t.Time.Words) > 1 {
			ix.addPhrases([]string{strings.Join(t.Time.Words[:len(t.Time.Words)-1], " ")}, 0, nil, Meaning{Field: t.Time})
		}
	}
	rows := Meaning{Thing: t.Rows}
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
		var words []string
		for _, f := range t.Fields {
			words = append(words, f.Words...)
		}
		happenings := slices.DeleteFunc(slices.Clone(words), func(w string) bool {
			return !english.Is(w, english.Happening) || slices.ContainsFunc(t.Fields, func(f *Field) bool {
				return slices.Contains(f.Words, w) && (f.Measurable() || f.Use == Key || f.Use == Flag)
			})
		})
		for _, name := range append(english.RowNames(words), slices.Compact(happenings)...) {
			cost := vagueCost - 2*roleCost
			if english.Is(name, english.Commerce) {
				cost = vagueCost
			}
			ix.addPhrases([]string{name}, cost, nil, Meaning{Thing: t.Rows, Note: fmt.Sprintf("Each row of %s is taken to be one %s.", t.Name, name)})
		}
	}
	if i := slices.IndexFunc(t.Groups, (*Thing).Person); i >= 0 && !t.Rows.Person() {
		ix.addPhrases([]string{"person"}, habitCost, nil, Meaning{Thing: t.Groups[i]})
	} else if central && t.Personal() || t.Rows.Person() {
		ix.addPhrases(english.People.Words(), habitCost, nil, Meaning{Thing: t.Rows, Note: "Each row of " + t.Name + " is taken to be one person."})
	}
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
