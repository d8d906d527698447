package lexicon

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/query"
)

func (l *Lexicon) learn(source *catalog.Table, words splitter) *Table {
	t := &Table{Name: source.Name, Size: source.Rows}
	spoken, lemmas := words.split(tableSpelling(source))
	t.Words = lemmas
	tag := prefix(source)
	for _, c := range source.Columns {
		f := newField(t.Name, c, spelling(c.Name[tag:], c.Header), words)
		if _, refers := l.Graph.Follow(t.Name, c.Name); refers && !f.Dated() {
			f.Use = Key
		} else if f.Use == Number && slices.Equal(f.Words, lemmas) {
			f.Use = Category // a flight's own number
		}
		if t.Fields = append(t.Fields, f); t.Hour == nil {
			t.Hour = f.hour(c.Type)
		}
	}
	cut := strings.LastIndex(spoken, " ") + 1
	t.Rows = &Thing{Name: spoken[:cut] + english.Singular(spoken[cut:]), Words: lemmas, Table: t.Name, Rows: true, Key: l.key(t)}
	if t.Rows.Key != nil && !t.Rows.Key.Dated() {
		t.Rows.Key.Use = Key
	}
	if noun := t.keyNoun(); noun != nil && (english.Person.In(noun) || english.Singular(spoken) == spoken) && len(l.Catalog.Tables) == 1 {
		t.Rows.Name, t.Rows.Words = strings.Join(noun, " "), noun
	}
	t.Groups = l.groups(t)
	t.Rows.Labels = t.labels()
	if labels := t.Rows.Labels; len(labels) > 1 {
		joined := query.Call(query.Concat, labels[0].Expr, query.String(" "), labels[1].Expr)
		joined.Label = t.Rows.Name + " name"
		t.FullName = &Field{Expr: joined, Name: "name", Words: []string{"name"}, Table: t.Name, Kind: catalog.KindText, Parts: labels}
	}
	t.Time = t.time()
	if t.daily() && t.Rows.Labels == nil {
		t.Rows.Name, t.Rows.Key, t.Rows.Labels = "day", t.Time, []*Field{t.Time}
	}
	if date := t.assembled(); date != nil && (t.Time == nil || t.Time.Use == Year || !date.Monthly() && t.Time.Kind == catalog.KindTimestamp) {
		t.Time = date
	}
	return t
}

// key finds the column that tells a table's rows apart, preferring one that others refer to.
func (l *Lexicon) key(t *Table) *Field {
	referred := func(f *Field) bool {
		return slices.ContainsFunc(l.Graph.Steps(t.Name), func(s query.Step) bool { return s.Down && s.Start().Same(f.Expr) })
	}
	own := func(f *Field) bool {
		words := t.own(f)
		return f.Profile.Unique && f.Profile.Nulls == 0 && len(words) == 1 && english.Is(words[0], english.Identifier)
	}
	first := func(f *Field) bool {
		return f == t.Fields[0] && f.Use == Key && f.Profile.Unique && f.Profile.Nulls == 0
	}
	for _, fits := range []func(*Field) bool{func(f *Field) bool { return referred(f) && f.Use == Key }, own, referred, first} {
		if i := slices.IndexFunc(t.Fields, fits); i >= 0 {
			return t.Fields[i]
		}
	}
	return nil
}

// keyNoun gives what the key calls a row where the table's name does not, as invoice_id does in a table of exports.
func (t *Table) keyNoun() []string {
	key := t.Rows.Key
	if key == nil || key.Refers != nil || len(key.Words) < 2 || !english.Is(key.last(), english.Identifier) {
		return nil
	}
	noun := key.Words[:len(key.Words)-1]
	if last := noun[len(noun)-1]; slices.Contains(t.Words, last) || !english.IsWord(last) {
		return nil
	}
	return noun
}

// groups finds the identifiers that refer to no table, each with the column that names it.
func (l *Lexicon) groups(t *Table) []*Thing {
	var groups []*Thing
	for _, f := range t.Fields {
		numbered := f.Use == Category && (f.last() == "number" || f.last() == "code") && english.Commerce.In(f.Words) && len(f.Words) == 2
		if _, refers := l.Graph.Follow(t.Name, f.Expr.Column); refers || f == t.Rows.Key || len(f.Words) < 2 || f.Use != Key && !numbered {
			continue
		}
		words := f.Words[:len(f.Words)-1]
		if key := t.Rows.Key; key != nil && len(key.Words) > 1 && slices.Equal(key.Words[:len(key.Words)-1], words) {
			continue // an order_number beside an order_id
		}
		g := &Thing{Name: strings.Join(words, " "), Words: words, Table: t.Name, Key: f}
		if label := t.groupLabel(g); label != nil {
			g.Labels = []*Field{label}
		}
		if !f.Profile.Unique {
			g.Note = fmt.Sprintf("%s are counted as the different values of %s.", english.Plural(g.Name), f.Expr.Column)
		}
		groups = append(groups, g)
	}
	return groups
}

// groupLabel finds the column that names a group: by its own name, or by having as many values as the group's key.
func (t *Table) groupLabel(g *Thing) (label *Field) {
	for _, f := range t.Fields {
		if f.Kind != catalog.KindText || f == g.Key || len(f.Words) < len(g.Words) || !slices.Equal(f.Words[:len(g.Words)], g.Words) {
			continue
		}
		switch rest := f.Words[len(g.Words):]; {
		case len(rest) == 0 || slices.Equal(rest, []string{"name"}):
			return f
		case label == nil && !g.Key.Profile.Unique && f.Use == Category && !strings.HasPrefix(rest[0], "id") && f.Profile.Distinct*10 >= g.Key.Profile.Distinct*9 && f.Profile.Distinct <= g.Key.Profile.Distinct:
			label = f
		}
	}
	return label
}

// labels finds the columns by which a person knows a row.
func (t *Table) labels() []*Field {
	isName := func(f *Field) bool {
		return f.Kind == catalog.KindText && (f.last() == "name" || len(f.Words) == 1 && strings.HasSuffix(f.last(), "name"))
	}
	given, family := t.Find(english.GivenName, isName), t.Find(english.FamilyName, isName)
	named := slices.ContainsFunc(t.Fields, func(f *Field) bool { return isName(f) && slices.Equal(t.own(f), []string{"name"}) })
	if given != nil && family != nil && !(named && len(t.own(given)) > 2) {
		return []*Field{given, family}
	}
	var best *Field
	bestScore := 0
	for _, f := range t.Fields {
		if score := t.labelScore(f); score > bestScore {
			best, bestScore = f, score
		}
	}
	if best == nil {
		return nil
	}
	return []*Field{best}
}

// repeats reports whether a field is a bare "name" that many rows share, and so the name of what they are about.
func (t *Table) repeats(f *Field) bool {
	const often = 10
	return slices.Equal(f.Words, []string{"name"}) && t.Rows.Key == nil && f.Profile.Distinct*often < t.Size
}

func (t *Table) labelScore(f *Field) int {
	own := t.own(f)
	varied := f.Profile.Distinct*10 >= t.Size*9
	switch {
	case f.Kind != catalog.KindText || f.Use != Category && f != t.Rows.Key || f.identifies(),
		slices.ContainsFunc(t.Groups, func(g *Thing) bool { return slices.Contains(g.Labels, f) }):
		return 0
	case t.repeats(f):
		return 0
	case slices.Equal(own, []string{"name"}):
		return 6
	case slices.Equal(own, []string{"title"}), len(own) == 0:
		return 5
	case f.last() == "name" && varied && !english.Person.In(own) && !english.Sequel.In(own):
		return 4
	case len(own) == 1 && english.Is(own[0], english.Label) && varied:
		return 3
	case len(own) == 1 && own[0] == "number" && f.Profile.Unique && f != t.Rows.Key:
		return 1
	case len(t.Fields) == 2 && t.Rows.Key != nil && f != t.Rows.Key:
		return 2
	case (f.Profile.Unique || varied && t.Size > 100) && f.Profile.Nulls == 0 && !f.Profile.Personal && len(t.Fields) > 1 &&
		(f == t.Fields[0] || f == t.Fields[1]) && f != t.Rows.Key && !english.Identifier.In(own):
		return 1
	}
	return 0
}

// time picks the date on which a row happened.
func (t *Table) time() *Field {
	var best *Field
	bestScore := 0
	for _, f := range t.Fields {
		if !f.Dated() || english.Birth.In(f.Words) {
			continue
		}
		score := 10
		own := slices.DeleteFunc(t.own(f), func(w string) bool {
			return slices.ContainsFunc(t.Words, func(name string) bool { return english.Root(name) == english.Root(w) })
		})
		if english.Sequel.In(own) {
			score -= 6
		} else if english.Hiring.In(own) {
			score -= 2
		} else if len(own) <= 1 && f.Use == Time && !slices.ContainsFunc(own, english.Participle) || english.Start.In(own) {
			score += 2
		}
		if f.Use == Year {
			score--
		}
		if score > bestScore {
			best, bestScore = f, score
		}
	}
	return best
}

// namedForAmount reports whether the table's name is money before it is rows, as "sales" and "salaries" are.
func (t *Table) namedForAmount() bool {
	return len(t.Words) > 0 && t.Words[len(t.Words)-1] == "sale" && t.Revenue != nil ||
		slices.ContainsFunc(t.Fields, func(f *Field) bool {
			return f.Measurable() && english.Size.In(f.Words) && slices.Equal(f.Words, t.Words[max(0, len(t.Words)-1):])
		})
}

// pairsKeys reports whether the table holds nothing but the keys of two others, and is named for both.
func (t *Table) pairsKeys() bool {
	keys := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.Dated() || f == t.Rows.Key })
	return len(keys) == 2 && len(t.Words) == 2 && !slices.ContainsFunc(keys, func(f *Field) bool {
		return f.Refers == nil || !slices.ContainsFunc(f.Refers.Words, func(w string) bool { return slices.Contains(t.Words, w) })
	})
}

// daily reports whether the table has one row for each day.
func (t *Table) daily() bool {
	return t.Time != nil && t.Time.Kind == catalog.KindDate && t.Time.Profile.Unique && (t.Rows.Key == nil || t.Rows.Key == t.Time) && t.Size > 31
}

// followKeys tells each foreign key what it refers to.
func (l *Lexicon) followKeys(t *Table) {
	for _, f := range t.Fields {
		step, ok := l.Graph.Follow(t.Name, f.Expr.Column)
		if target := l.tables[step.Relation.ToTable]; ok && target != nil && !f.Dated() {
			role := *target.Rows
			role.Role = step.Key()
			f.Refers = &role
		}
	}
}

// findSales finds what a table sold, and for how much.
func (l *Lexicon) findSales(t *Table) {
	t.Quantity = t.Find(english.Quantity, func(f *Field) bool {
		return f.Use == Amount && !slices.ContainsFunc(f.Words, func(w string) bool { return w == "stock" || w == "on" || strings.HasPrefix(w, "avail") }) &&
			(slices.Contains(f.Words, "quantity") || t.only(f, english.Quantity, english.Trade))
	})
	commercial := t.Quantity != nil || english.Commerce.In(t.Words) || slices.ContainsFunc(t.Fields, func(f *Field) bool { return english.Commerce.In(f.Words) })
	t.Revenue = t.Find(english.Revenue, func(f *Field) bool {
		outright := slices.ContainsFunc(f.Words, func(w string) bool { return w == "revenue" || w == "sale" || w == "billed" || w == "invoiced" })
		return f.Measurable() && (outright && f.Use == Amount || commercial && t.only(f, english.Revenue, english.Commerce) ||
			outright && t.Quantity == nil && t.only(f, english.Price, english.Commerce) ||
			commercial && f.Use == Amount && t.only(f, english.Price, english.Whole) && english.Whole.In(f.Words))
	})
	if price := l.nearby(t, (*Table).price); t.Revenue == nil && price != nil && slices.Contains(price.Words, "extended") {
		t.Revenue = derived(t, "revenue", price.Expr)
		t.Revenue.Note = fmt.Sprintf("Revenue is %s.", price.Expr.Column)
		t.discount()
	} else if t.Revenue == nil && t.Quantity == nil && price != nil && price.Table == t.Name && t.Time != nil && t.sellsSingly() {
		t.Revenue = derived(t, "revenue", price.Expr)
		t.Revenue.Note = fmt.Sprintf("Revenue is the sum of %s, each row being one sale.", price.Expr.Column)
	} else if t.Revenue == nil && t.Quantity != nil && price != nil {
		t.Revenue = derived(t, "revenue", query.Call(query.Multiply, price.Expr, t.Quantity.Expr))
		t.Revenue.Note = fmt.Sprintf("Revenue is %s × %s.", price.Expr.Column, t.Quantity.Expr.Column)
		t.discount()
	}
	t.Profit = l.profit(t)
}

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

// settleSales takes payments for revenue only when nothing says what was sold.
func (l *Lexicon) settleSales() {
	payments := func(t *Table) bool { return slices.Contains(t.Words, "payment") }
	if slices.ContainsFunc(l.Tables, func(t *Table) bool { return t.Revenue != nil && !payments(t) }) {
		for _, t := range l.Tables {
			if payments(t) {
				t.Revenue = nil
			}
		}
	}
}
