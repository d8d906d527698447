package outline

// Comparison sets a column against one other term: a literal, a name, or an item of an IN list.
type Comparison struct {
	Column   Ref
	Operator Token // a symbol such as =, or IN, LIKE, ILIKE or BETWEEN
	Negated  bool  // by NOT, <> or !=
	Other    Span
}

// Equality reports whether the comparison tests for one value or against it.
func (c Comparison) Equality() bool { return c.Operator.Is("=", "==", "<>", "!=", "in") }

// Comparisons lists the comparisons of which neither side is part of a longer
// expression. One between two names is listed from both sides.
func (o *Outline) Comparisons() []Comparison {
	var found []Comparison
	for i, operator := range o.Tokens {
		symmetric := operator.Is("=", "==", "<>", "!=", "<", "<=", ">", ">=")
		if !symmetric && !operator.Is("in", "like", "ilike", "between") {
			continue
		}
		end, negated := i, operator.Is("<>", "!=")
		if o.At(i - 1).Is("not") {
			end, negated = i-1, true
		}
		left := o.termBefore(end)
		if o.At(left.From-1).Kind == Symbol && !o.At(left.From-1).Is("(", ",") {
			continue
		}
		for _, right := range o.termsAfter(i) {
			if column, ok := o.RefIn(left); ok {
				found = append(found, Comparison{column, operator, negated, right})
			}
			if column, ok := o.RefIn(right); ok && symmetric {
				found = append(found, Comparison{column, operator, negated, left})
			}
		}
	}
	return found
}

func (o *Outline) termBefore(end int) Span {
	if ref, ok := o.RefAt(end - 1); ok {
		return ref.Span
	}
	return One(max(end-1, 0))
}

func (o *Outline) termsAfter(operator int) []Span {
	starts := []int{operator + 1}
	switch {
	case o.At(operator).Is("between") && o.At(operator+2).Is("and"):
		starts = append(starts, operator+3)
	case o.At(operator).Is("in") && o.At(operator+1).Is("(") && !o.At(operator+2).Is("select", "with"):
		starts = nil
		for _, item := range o.Split(Span{operator + 2, o.Mate(operator + 1)}, ",") {
			starts = append(starts, item.From)
		}
	}
	var terms []Span
	for _, start := range starts {
		term := One(start)
		if ref, ok := o.RefAt(start); ok {
			term = ref.Span
		}
		if next := o.At(term.To); o.EndsValue(term.To-1) && (next.Kind == None || next.Keyword() || next.Is(")", ",", ";")) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Equation is a condition that two columns of different sources are equal.
type Equation struct {
	Span
	Select      *Select
	Left, Right Binding
}

// Equations lists the conditions that join tables, those that USING stands for included.
func (o *Outline) Equations() []Equation {
	var found []Equation
	for _, c := range o.Comparisons() {
		other, isRef := o.RefIn(c.Other)
		if !isRef || !c.Operator.Is("=", "==") || c.Other.From < c.Column.From {
			continue
		}
		left, leftKnown := c.Column.Binding()
		if right, ok := other.Binding(); ok && leftKnown && left.Source != right.Source {
			found = append(found, Equation{Span{c.Column.From, other.To}, other.Select, left, right})
		}
	}
	for _, s := range o.Selects {
		for n, source := range s.Sources {
			for i := source.Using.From; i < source.Using.To; i++ {
				if both := bindings(s.Sources[:n+1], o.At(i).Value()); len(both) > 1 {
					found = append(found, Equation{One(i), s, both[0], both[len(both)-1]})
				}
			}
		}
	}
	return found
}
