package lexicon

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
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
		if f != nil {
			ix.addPhrases(c.Words(), cost, nil, Meaning{Field: f})
		}
	}
	if t.Revenue != nil && t.Revenue.Note == "" {
		ix.addPhrases(english.Takings.Words(), habitCost, nil, Meaning{Field: t.Revenue, Note: fmt.Sprintf("Revenue is taken from %s.%s.",
			t.Name, t.Revenue.Expr.Column)})
	} else {
		field(english.Takings, habitCost+roleCost, t.Revenue)
	}
	field(english.Net, 0, t.Net)
	field(english.Valuation, vagueCost-roleCost, t.Worth())
	field(english.Units, habitCost-2*roleCost, t.Quantity)
	field(english.Margin, habitCost, t.margin())
	if profit := t.profit(); profit != nil {
		ix.addPhrases([]string{"loss"}, habitCost, nil, Meaning{Field: derived(t, "loss", query.Call(query.Negate, profit.Expr))})
	}
	if birth := t.Find(english.Birth, func(f *Field) bool { return f.Use == Time }); birth != nil &&
		t.Find(english.Age, (*Field).Measurable) == nil {
		ix.addPhrases([]string{"age"}, habitCost, t.Words, Meaning{Field: ageFrom(birth)})
	}
	if t.Time != nil {
		ix.addPhrases([]string{"date"}, roleCost, nil, Meaning{Field: t.Time})
	}
	rows := Meaning{Thing: t.Rows}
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
		for _, name := range english.RowNames(words) {
			ix.addPhrases([]string{name}, vagueCost, nil, Meaning{Thing: t.Rows, Note: fmt.Sprintf("Each row of %s is taken to be one %s.", t.Name, name)})
		}
	}
	if central && slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Personal.In(f.Words) }) || t.Rows.Person() {
		ix.addPhrases(english.People.Words(), habitCost, nil, Meaning{Thing: t.Rows, Note: "Each row of " + t.Name + " is taken to be one person."})
	}
}

func (t *Table) profit() *Field {
	return t.Find(english.Profit, func(f *Field) bool { return f.Use == Amount })
}

func (t *Table) margin() *Field {
	profit := t.profit()
	if profit == nil || t.Revenue == nil {
		return nil
	}
	e := query.Call(query.Divide, query.Call(query.Multiply, query.Number(100), query.Call(query.Sum, profit.Expr)), query.Call(query.Sum, t.Revenue.Expr))
	e.Label = "margin percent"
	return &Field{Expr: e, Name: "margin", Table: t.Name, Use: Level, Kind: catalog.KindFloat}
}
