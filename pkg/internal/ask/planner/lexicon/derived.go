package lexicon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// derived is an amount that no column holds.
func derived(t *Table, name string, e query.Expr) *Field {
	e.Label = name
	return &Field{Expr: e, Name: name, Words: strings.Fields(name), Table: t.Name, Use: Amount, Kind: catalog.KindFloat, Aggregated: e.Aggregated()}
}

func money(t *Table, name string, e query.Expr, format string, args ...any) *Field {
	f := derived(t, name, e)
	f.Money, f.Note = true, fmt.Sprintf(format, args...)
	return f
}

// findSales works out what a table sold, and for how much, where no column says.
func (l *Lexicon) findSales(t *Table) {
	t.Quantity, t.Revenue = t.concept(catalog.ConceptQuantity), t.concept(catalog.ConceptRevenue)
	switch price := l.nearby(t, catalog.ConceptPrice); {
	case t.Revenue != nil && t.Revenue.Use == Level:
		t.Revenue = money(t, "revenue", t.Revenue.Expr, "Revenue is the sum of %s, each row being one sale.", t.Revenue.Expr.Column)
	case t.Revenue == nil && price != nil && t.Quantity != nil:
		formula := price.Expr.Column + " × " + t.Quantity.Expr.Column
		t.Revenue = money(t, "revenue", query.Call(query.Multiply, price.Expr, t.Quantity.Expr), "Revenue is %s.", formula)
		t.discount(formula)
	}
	t.Profit, t.Worth = l.profit(t), cmp.Or(t.Revenue, t.concept(catalog.ConceptSize))
}

// discount adds revenue net of a discount that is a fraction.
func (t *Table) discount(formula string) {
	discount := t.concept(catalog.ConceptDiscount)
	if discount == nil {
		return
	}
	if t.Revenue.Note = fmt.Sprintf("Revenue is %s, with %s left out.", formula, discount.Expr.Column); !discount.Fraction() {
		return
	}
	t.Revenue.Note = strings.TrimSuffix(t.Revenue.Note, ".") + `; "net revenue" takes it off.`
	rate := discount.Expr
	if discount.Lacking {
		rate = query.Call(query.Coalesce, rate, query.Number(0))
	}
	factors := append(slices.Clip(t.Revenue.Expr.Args), query.Call(query.Subtract, query.Number(1), rate))
	t.Net = money(t, "net revenue", query.Call(query.Multiply, factors...), "Net revenue is %s × (1 − %s).", formula, discount.Expr.Column)
}

// settleSales takes payments, or a fee such as that for shipping, for the size of a sale only when nothing says what was sold.
func (l *Lexicon) settleSales() {
	payments := func(t *Table) bool { return slices.Contains(t.Words, "payment") }
	sold := slices.ContainsFunc(l.Tables, func(t *Table) bool { return t.Revenue != nil && !payments(t) })
	for _, t := range l.Tables {
		if sold && payments(t) {
			t.Revenue, t.paidOnly = nil, true
		}
		if t.Revenue == nil && t.Worth != nil && english.Outlay.In(t.Worth.Words) && l.Revenue(t.Name) != nil {
			t.Worth = nil
		}
	}
	l.sells = sold
}

// profit is the column that holds it, or else revenue less what the goods cost.
func (l *Lexicon) profit(t *Table) *Field {
	if f := t.concept(catalog.ConceptProfit); f != nil || t.Revenue == nil {
		return f
	}
	less := func(cost query.Expr, said string) *Field {
		revenue := t.Revenue.Expr
		revenue.Label = ""
		return money(t, "profit", query.Call(query.Subtract, revenue, cost), "Profit is %s less %s.", t.Revenue.Name, said)
	}
	if cost := t.concept(catalog.ConceptCost); cost != nil {
		return less(cost.Expr, cost.Expr.Column)
	}
	if unit := l.nearby(t, catalog.ConceptUnitCost); unit != nil && t.Quantity != nil {
		return less(query.Call(query.Multiply, unit.Expr, t.Quantity.Expr), unit.Expr.Column+" × "+t.Quantity.Expr.Column)
	}
	return nil
}

// nearby finds the column of a concept in the table, or else in one that it refers to.
func (l *Lexicon) nearby(t *Table, c catalog.Concept) *Field {
	found := t.concept(c)
	for _, step := range l.Graph.Steps(t.Name) {
		if target := l.tables[step.End().Table]; found == nil && !step.Down && target != nil {
			found = target.concept(c)
		}
	}
	return found
}

// addAmounts adds the names that business gives to a table's money. Where no table sells anything, any money may be the takings.
func (ix *index) addAmounts(t *Table, sells bool) {
	add := func(c english.Concept, marks Marks, f *Field, note string) {
		if f != nil {
			ix.addPhrases(t.unclaimed(c.Words(), f), marks, nil, Meaning{Field: f, Note: note})
		}
	}
	if t.Revenue != nil && t.Revenue.Note == "" && t.source.ByConcept(catalog.ConceptRevenue).Meaning.Concept.Basis != catalog.Stated {
		add(english.Takings, Habit, t.Revenue, fmt.Sprintf("Revenue is taken from %s.", t.Revenue.Describe()))
	} else {
		add(english.Takings, Habit, t.Revenue, "")
	}
	add(english.Net, 0, t.Net, "")
	add(english.Units, Indirect, t.Quantity, "")
	if !t.paidOnly {
		add(english.Valuation, Vague, cmp.Or(t.Worth, t.concept(catalog.ConceptPrice)), "")
	}
	if t.Worth != nil && t.Worth.Money {
		add(english.Paying, Vague, t.Worth, "")
	}
	for _, f := range t.Fields {
		if t.Revenue == nil && !t.paidOnly && (f == t.Worth && english.Valuation.In(f.Words) || !sells && f.Money && f.Measurable() && !f.Percent) {
			add(english.Takings, Vague, f, fmt.Sprintf("Revenue is taken from %s.", f.Describe()))
		}
	}
	ix.addFlows(t)
	if t.Profit == nil {
		return
	}
	if t.Profit.Note != "" {
		ix.addPhrases([]string{"profit", "gross profit"}, Habit, nil, Meaning{Field: t.Profit})
	}
	ix.addPhrases([]string{"loss"}, Habit, nil, Meaning{Field: derived(t, "loss", query.Call(query.Negate, t.Profit.Expr))})
	if t.Revenue != nil {
		hundredfold := query.Call(query.Multiply, query.Number(100), query.Call(query.Sum, t.Profit.Expr))
		margin := derived(t, "margin percent", query.Call(query.Divide, hundredfold, query.Call(query.Sum, t.Revenue.Expr)))
		margin.Note = t.Profit.Note
		add(english.Margin, Habit, margin, "")
	}
}

// addFlows names the money that goes out and comes in, where one amount has both signs.
func (ix *index) addFlows(t *Table) {
	for i, f := range t.Fields {
		positive := t.source.Columns[i].Meaning.Positive.Value
		if positive == "" {
			continue
		}
		above := query.Call(query.Case, query.Call(query.Greater, f.Expr, query.Number(0)), f.Expr)
		below := query.Call(query.Case, query.Call(query.Less, f.Expr, query.Number(0)), query.Call(query.Negate, f.Expr))
		sides := [2]string{"above", "below"}
		if positive == catalog.MoneyOut {
			above, below, sides = below, above, [2]string{"below", "above"}
		}
		ix.addPhrases(english.Inflow.Words(), Indirect, nil, Meaning{Field: money(t, "money in", above, "Money in is %s where it is %s 0.", f.Name, sides[0])})
		ix.addPhrases(english.Outflow.Words(), Indirect, nil, Meaning{Field: money(t, "money out", below, "Money out is %s where it is %s 0.", f.Name, sides[1])})
	}
}

// unclaimed lists some phrases, but for those that end in the name of some other field than f.
func (t *Table) unclaimed(phrases []string, f *Field) []string {
	return slices.DeleteFunc(slices.Clone(phrases), func(phrase string) bool {
		last := english.Stem(phrase[strings.LastIndex(phrase, " ")+1:])
		return slices.ContainsFunc(t.Fields, func(other *Field) bool {
			return other != f && len(other.Words) == 1 && english.Stem(other.Words[0]) == last
		})
	})
}

// addTimes names a table's date, its age, and the time from its date to each that follows, as in "shipping time".
func (ix *index) addTimes(t *Table) {
	if birth := t.concept(catalog.ConceptBirth); birth != nil && birth.Use == Time && t.Find(english.Age, (*Field).Measurable) == nil {
		const daysInYear = 365.25
		days := query.Dated(query.Between, query.Day, birth.Expr, query.Call(query.Today))
		age := derived(t, "age", query.Call(query.Floor, query.Call(query.Divide, days, query.Number(daysInYear))))
		age.Use = Level
		ix.addPhrases([]string{"age"}, Habit, t.Words, Meaning{Field: age})
	}
	if t.Time == nil {
		return
	}
	ix.addPhrases([]string{"date"}, Indirect, nil, Meaning{Field: t.Time})
	for _, end := range t.Fields {
		if end.Use != Time || t.Time.Use != Time || end == t.Time || end == t.concept(catalog.ConceptBirth) {
			continue
		}
		unit, _ := english.UnitOf(map[bool]string{true: "hour", false: "day"}[end.Resolves(query.Hour) && t.Time.Resolves(query.Hour)])
		f := &Field{Expr: Elapsed(t.Time.Expr, end.Expr, unit), Name: unit.Name + "s from " + t.Time.Name + " to " + end.Name, Words: []string{"duration"},
			Table: t.Name, Use: Level, Kind: catalog.KindFloat, Unit: unit}
		for _, word := range slices.DeleteFunc(t.own(end), func(w string) bool { return english.Is(w, english.Moment) }) {
			ix.addPhrases([]string{word + " time"}, Habit, nil, Meaning{Field: f})
		}
		ix.addPhrases(english.Turnaround.Words(), Vague, t.Words, Meaning{Field: f})
	}
}

// addStates names what the dates and flags of a table say of a row: late, on time, active.
func (ix *index) addStates(t *Table) {
	state := func(c english.Concept, yes, no query.Expr, note string) {
		f := derived(t, c.Words()[0], yes)
		f.Yes, f.No, f.Use, f.Kind, f.Note = yes, no, Flag, catalog.KindBoolean, note
		ix.addPhrases(c.Words(), Habit, nil, Meaning{Field: f})
	}
	if due, done := t.concept(catalog.ConceptDue), t.concept(catalog.ConceptDone); due != nil && done != nil {
		note := fmt.Sprintf("A row is late when %s is after %s.", done.Expr.Column, due.Expr.Column)
		late, punctual := query.Call(query.Greater, done.Expr, due.Expr), query.Call(query.LessOrEqual, done.Expr, due.Expr)
		state(english.Late, late, punctual, note)
		state(english.Punctual, punctual, late, note)
	}
	switch ended := t.concept(catalog.ConceptEnded); {
	case ended == nil:
	case ended.Use == Flag:
		state(english.Active, ended.No, ended.Yes, fmt.Sprintf("A row is active when %s is not set.", ended.Expr.Column))
	default:
		open := query.Call(query.IsNull, ended.Expr)
		state(english.Active, open, query.Call(query.Not, open), fmt.Sprintf("A row is active when it has no %s.", ended.Expr.Column))
	}
}

// addRowNames adds what a table's rows may be called, besides the table's name.
func (ix *index) addRowNames(t *Table, central bool) {
	rows := Meaning{Thing: t.Rows}
	if row := t.source.Meaning.Row; row.Known() && row.Value != t.Rows.Name {
		ix.add(entry{words: english.Lemmas(row.Value), marks: Indirect, Meaning: rows})
	}
	if t.daily() {
		ix.addPhrases([]string{"day"}, 0, nil, rows)
	}
	if t.Revenue != nil && (t.Quantity != nil || english.Commerce.In(t.Words)) {
		ix.addPhrases(append([]string{"sale"}, english.Trade.Words()...), Vague, nil, rows)
	}
	if !slices.ContainsFunc(t.Fields, func(f *Field) bool {
		return slices.Equal(f.Words, []string{"product"}) || slices.Equal(f.Words, []string{"item"})
	}) {
		for _, f := range t.Fields {
			named := t.Revenue != nil && slices.Equal(f.Words, []string{"name"})
			if (english.Article.In(f.Words) || named) && !f.Measurable() && !f.Dated() && f.Refers == nil && !f.Profile.Unique {
				ix.addPhrases(english.Goods.Words(), Habit, nil, Meaning{Field: f})
			}
		}
	}
	if central {
		ix.addPhrases(english.Row.Words(), Vague, t.Words, rows)
		var words []string
		for _, f := range t.Fields {
			words = append(words, f.Words...)
		}
		for _, name := range english.RowNames(words) {
			ix.addPhrases([]string{name}, Habit, nil, Meaning{Thing: t.Rows, Note: fmt.Sprintf("Each row of %s is taken to be one %s.", t.Name, name)})
		}
	}
	if i := slices.IndexFunc(t.Groups, (*Thing).Person); i >= 0 && !t.Rows.Person() {
		ix.addPhrases([]string{"person"}, Habit, nil, Meaning{Thing: t.Groups[i]})
	} else if central && t.personal() || t.Rows.Person() {
		ix.addPhrases(english.People.Words(), Habit, nil, rows)
	}
}
