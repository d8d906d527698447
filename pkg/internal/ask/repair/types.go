package repair

import (
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
)

// narrowFloat widens a cast to REAL, which has 8 bytes in SQLite but only 4 here: 7 digits.
func (d *draft) narrowFloat() *mend {
	var edits []outline.Edit
	for i, t := range d.Tokens {
		cast := d.At(i-1).Is("::") || d.At(i-1).Is("as") && d.At(i+1).Is(")") && d.At(d.Mate(i+1)-1).Is("cast", "try_cast")
		if cast && t.Is("real", "float") && !d.At(i+1).Is("(") {
			edits = append(edits, replace(outline.One(i), "DOUBLE")...)
		}
	}
	return d.mend(edits, "cast to DOUBLE, since REAL keeps only 7 digits here")
}

// textAsNumber casts text that is summed or set against a number, which SQLite and MySQL do unasked.
func (d *draft) textAsNumber() *mend {
	for _, ref := range d.numericUses() {
		b, ok := ref.Binding()
		if !ok || b.Column.Kind != catalog.KindText {
			continue
		}
		samples := append([]string{b.Column.Profile.Min, b.Column.Profile.Max}, b.Column.Profile.Values...)
		if slices.ContainsFunc(samples, isNumber) && (d.failed || slices.ContainsFunc(samples, func(s string) bool { return !isNumber(s) })) {
			return d.mend(replace(ref.Span, "TRY_CAST("+d.Text(ref.Span)+" AS DOUBLE)"),
				"read the text of %s as numbers, leaving out what is not one", b.Qualified())
		}
	}
	for _, call := range d.Calls(d.All()) {
		compared := d.At(call.To).Is("<", "<=", ">", ">=", "between") && d.At(call.To+1).Kind == outline.Number
		computed := d.At(call.To).Is("-", "+") || d.At(call.From-1).Is("-", "+")
		if d.failed && call.Name == "strftime" && (compared || computed) {
			return d.mend(replace(call.Span, "CAST("+d.Text(call.Span)+" AS INTEGER)"), "read the text that strftime gives as a number")
		}
	}
	return nil
}

func (d *draft) numericUses() []outline.Ref {
	var refs []outline.Ref
	for _, c := range d.Comparisons() {
		if d.At(c.Other.From).Kind == outline.Number && !c.Operator.Is("like", "ilike") {
			refs = append(refs, c.Column)
		}
	}
	return append(refs, d.firstArguments("sum", "avg")...)
}

func isNumber(s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return err == nil
}

// valueAsText casts a date or number that is handled as text, as it is stored in SQLite.
func (d *draft) valueAsText() *mend {
	refs := d.firstArguments("substr", "substring", "instr", "length", "lower", "upper", "trim", "replace")
	for _, c := range d.Comparisons() {
		if c.Operator.Is("like", "ilike") {
			refs = append(refs, c.Column)
		}
	}
	for _, ref := range refs {
		if b, ok := ref.Binding(); ok && (b.Column.Kind.Temporal() || b.Column.Kind.Numeric()) {
			return d.mend(replace(ref.Span, "CAST("+d.Text(ref.Span)+" AS VARCHAR)"), "read %s as text", b.Qualified())
		}
	}
	return nil
}

// firstArguments lists the columns that are the whole first argument of one of these functions.
func (d *draft) firstArguments(functions ...string) []outline.Ref {
	var refs []outline.Ref
	for _, call := range d.Calls(d.All()) {
		if len(call.Args) == 0 || !slices.Contains(functions, call.Name) {
			continue
		}
		if ref, ok := d.RefIn(call.Args[0]); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}
