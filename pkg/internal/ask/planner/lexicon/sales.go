package lexicon

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// findSales finds what a table sold, and for how much.
func (l *Lexicon) findSales(t *Table) {
	t.Quantity = t.Find(english.Quantity, func(f *Field) bool {
		return f.Use == Amount && !slices.ContainsFunc(f.Words, func(w string) bool { return w == "stock" || w == "on" || strings.HasPrefix(w, "avail") }) &&
			(slices.Contains(f.Words, "quantity") || t.only(f, english.Quantity, english.Trade))
	})
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool {
		return f.Kind == catalog.KindInteger && f.Use == Amount && len(f.Words) == 2 && f.last() == "sell"
	}); i >= 0 &&
		t.Quantity == nil {
		t.Quantity = t.Fields[i] // bottles_sold
	}
	commercial := t.Quantity != nil || english.Commerce.In(t.Words) || slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Commerce.In(f.Words) })
	t.Revenue = t.Find(english.Revenue, func(f *Field) bool {
		outright := slices.ContainsFunc(f.Words, func(w string) bool { return w == "revenue" || w == "sale" || w == "billed" || w == "invoiced" })
		return f.Measurable() && (outright && f.Use == Amount || commercial && t.only(f, english.Revenue, english.Commerce) ||
			outright && t.Quantity == nil && t.only(f, english.Price, english.Commerce) ||
			commercial && f.Use == Amount && t.only(f, english.Price, english.Whole) && english.Whole.In(f.Words))
	})
	if price := l.nearby(t, (*Table).price); t.Revenue == nil && price != nil {
		t.revenueFrom(price)
	}
	t.Profit = l.profit(t)
}

// revenueFrom works revenue out from a price, where no column holds it.
func (t *Table) revenueFrom(price *Field) {
	own := price.Table == t.Name
	switch {
	case own && (slices.Contains(price.Words, "extended") || slices.Contains(price.Words, "paid")):
		t.Revenue = derived(t, "revenue", price.Expr)
		t.Revenue.Note = fmt.Sprintf("Revenue is %s.", price.Expr.Column)
		t.discount()
	case t.Quantity != nil:
		t.Revenue = derived(t, "revenue", query.Call(query.Multiply, price.Expr, t.Quantity.Expr))
		t.Revenue.Note = fmt.Sprintf("Revenue is %s × %s.", price.Expr.Column, t.Quantity.Expr.Column)
		t.discount()
	case own && t.sellsSingly():
		t.Revenue = derived(t, "revenue", price.Expr)
		t.Revenue.Note = fmt.Sprintf("Revenue is the sum of %s, each row being one sale.", price.Expr.Column)
	}
}

// settleSales takes payments for revenue only when nothing says what was sold.
func (l *Lexicon) settleSales() {
	sold := slices.ContainsFunc(l.Tables, func(t *Table) bool { return t.Revenue != nil && !t.payments() })
	for _, t := range l.Tables {
		if sold && t.payments() {
			t.Revenue = nil
		}
	}
}

func (t *Table) payments() bool { return slices.Contains(t.Words, "payment") }

// profit is the column of that name, or else revenue less what the goods cost.
func (l *Lexicon) profit(t *Table) *Field {
	if f := t.Find(english.Profit, func(f *Field) bool { return f.Use == Amount }); f != nil || t.Revenue == nil {
		return f
	}
	less := func(cost query.Expr, said string) *Field {
		revenue := t.Revenue.Expr
		revenue.Label = ""
		f := derived(t, "profit", query.Call(query.Subtract, revenue, cost))
		f.Note = fmt.Sprintf("Profit is %s less %s.", t.Revenue.Name, said)
		return f
	}
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool {
		return f.Use == Amount && (slices.Contains(f.Words, "cog") || slices.Contains(f.Words, "cost") && english.Whole.In(f.Words))
	}); i >= 0 {
		return less(t.Fields[i].Expr, t.Fields[i].Expr.Column)
	}
	if unit := l.nearby(t, (*Table).unitCost); unit != nil && t.Quantity != nil {
		return less(query.Call(query.Multiply, unit.Expr, t.Quantity.Expr), unit.Expr.Column+" × "+t.Quantity.Expr.Column)
	}
	return nil
}

// unitCost finds what one of the goods costs the seller, where the table also has a price or the name says so.
func (t *Table) unitCost() *Field {
	for _, f := range t.Fields {
		own := strings.Join(slices.DeleteFunc(t.own(f), func(w string) bool { return w == "usd" || w == "eur" }), " ")
		if f.Measurable() && (slices.Contains([]string{"unit cost", "standard cost", "cost price", "buy price"}, own) ||
			own == "cost" && t.Quantity == nil && t.price() != nil) {
			return f
		}
	}
	return nil
}

// sellsSingly reports whether the table's name, or an order's id that repeats down it, shows its rows to be sales.
func (t *Table) sellsSingly() bool {
	sale := func(words []string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return w == "sale" || w == "transaction" || english.Is(w, english.Trade) })
	}
	return sale(t.Words) || sale(t.keyNoun()) || slices.ContainsFunc(t.Groups, func(g *Thing) bool { return sale(g.Words) })
}

// only reports whether all that a field's name says belongs to these concepts.
func (t *Table) only(f *Field, concepts ...english.Concept) bool {
	return !slices.ContainsFunc(t.own(f), func(word string) bool {
		return !slices.ContainsFunc(concepts, func(c english.Concept) bool { return english.Is(word, c) }) &&
			!slices.Contains([]string{"line", "usd", "eur", "net"}, word)
	})
}

func (t *Table) price() *Field {
	return t.Find(english.Price, func(f *Field) bool { return f.Use == Level && slices.Contains(f.Words, "price") })
}

// nearby finds a field in the table, or else in one that it refers to.
func (l *Lexicon) nearby(t *Table, find func(*Table) *Field) *Field {
	found := find(t)
	for _, step := range l.Graph.Steps(t.Name) {
		if target := l.tables[step.End().Table]; found == nil && !step.Down && target != nil {
			found = find(target)
		}
	}
	return found
}

// converted finds the twin of a sum of money that is in one currency, where the field itself is in several.
func (t *Table) converted(f *Field) *Field {
	mixed := slices.ContainsFunc(t.Fields, func(c *Field) bool { return slices.Contains(c.Words, "currency") && c.Profile.Distinct > 1 })
	i := slices.IndexFunc(t.Fields, func(twin *Field) bool {
		return twin.Measurable() && slices.Contains(twin.Words, "usd") && len(f.Words) == 1 && slices.Contains(twin.Words, f.Words[0]) && twin != f
	})
	if !mixed || i < 0 || !f.Measurable() {
		return nil
	}
	return t.Fields[i]
}

// derived is an amount that no column holds.
func derived(t *Table, name string, e query.Expr) *Field {
	e.Label = name
	return &Field{Expr: e, Name: name, Words: strings.Fields(name), Table: t.Name, Use: Amount, Kind: catalog.KindFloat}
}

// discount adds revenue net of a discount that is a fraction.
func (t *Table) discount() {
	discount := t.Find(english.Discount, func(f *Field) bool { return f.Kind.Numeric() })
	if discount == nil {
		return
	}
	formula := strings.TrimSuffix(strings.TrimPrefix(t.Revenue.Note, "Revenue is "), ".")
	t.Revenue.Note = fmt.Sprintf("Revenue is %s, with %s left out.", formula, discount.Expr.Column)
	if !discount.Fraction() {
		return
	}
	t.Revenue.Note = strings.TrimSuffix(t.Revenue.Note, ".") + `; "net revenue" takes it off.`
	rate := discount.Expr
	if discount.Profile.Nulls > 0 {
		rate = query.Call(query.Coalesce, rate, query.Number(0))
	}
	kept, factors := query.Call(query.Subtract, query.Number(1), rate), slices.Clip(t.Revenue.Expr.Args)
	if factors == nil {
		factors = []query.Expr{query.Col(t.Name, t.Revenue.Expr.Column)}
	}
	t.Net = derived(t, "net revenue", query.Call(query.Multiply, append(factors, kept)...))
	t.Net.Note = fmt.Sprintf("Net revenue is %s × (1 − %s).", formula, discount.Expr.Column)
}

// article gives what the lines of a sale are for, where only a code or a description says.
func (t *Table) article() *Thing {
	if t.Quantity == nil || t.Revenue == nil || slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Goods.In(f.Words) && f.last() != "sku" }) {
		return nil
	}
	var columns []*Field
	for _, f := range t.Fields {
		if english.Article.In(f.Words) && !f.Measurable() && f.Refers == nil {
			columns = append(columns, f)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	return &Thing{Name: "product", Words: []string{"product"}, Table: t.Name, Key: columns[0], Labels: columns[len(columns)-1:]}
}

func (t *Table) margin() *Field {
	profit := t.Profit
	if profit == nil || t.Revenue == nil {
		return nil
	}
	e := query.Call(query.Divide, query.Call(query.Multiply, query.Number(100), query.Call(query.Sum, profit.Expr)), query.Call(query.Sum, t.Revenue.Expr))
	e.Label = "margin percent"
	return &Field{Expr: e, Name: "margin", Table: t.Name, Use: Level, Kind: catalog.KindFloat, Note: profit.Note}
}

// borrows reports whether a field is worked out with a column of another table.
func (f *Field) borrows() bool {
	for node := range f.Expr.Walk() {
		if node.Table != "" && node.Table != f.Table {
			return true
		}
	}
	return false
}
