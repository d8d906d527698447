package repair

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// filter is a text column set against a string.
type filter struct {
	outline.Comparison
	outline.Binding
	literal string
}

func (d *draft) filters() []filter {
	var found []filter
	for _, c := range d.Comparisons() {
		b, ok := c.Column.Binding()
		if t := d.At(c.Other.From); ok && t.Kind == outline.String && t.Value() != "" && b.Column.Kind == catalog.KindText {
			found = append(found, filter{c, b, t.Value()})
		}
	}
	return found
}

// quotedString reads "text" as a string, where it stands opposite a column and names none itself.
func (d *draft) quotedString() *mend {
	var edits []outline.Edit
	for _, c := range d.Comparisons() {
		other, ok := d.RefIn(c.Other)
		if !ok || other.Qualifier != "" || d.At(other.From).Kind != outline.Quoted || d.namesColumn(other) {
			continue
		}
		bothQuoted := c.Column.Qualifier == "" && d.At(c.Column.From).Kind == outline.Quoted
		if !bothQuoted || d.namesColumn(c.Column) {
			edits = append(edits, replace(other.Span, text.QuoteString(other.Name))...)
		}
	}
	edits = append(edits, d.quotedOppositeCall()...)
	return d.mend(edits, "read text in double quotes as a string, since no column has that name")
}

// quotedOppositeCall finds the string in lower(name) = "text".
func (d *draft) quotedOppositeCall() []outline.Edit {
	var edits []outline.Edit
	for _, call := range d.Calls(d.All()) {
		other, ok := d.RefIn(outline.One(call.To + 1))
		if ok && d.At(call.To).Is("=", "==", "<>", "!=", "like", "ilike") && d.At(other.From).Kind == outline.Quoted &&
			len(d.Refs(call.Span)) > 0 && !d.namesColumn(other) {
			edits = append(edits, replace(other.Span, text.QuoteString(other.Name))...)
		}
	}
	return edits
}

// namesColumn reports whether a bare name is that of a column in reach, a header, or an alias.
func (d *draft) namesColumn(ref outline.Ref) bool {
	for s := ref.Select; s != nil; s = s.Parent {
		for _, source := range s.Sources {
			if source.Table != nil && (source.Table.Column(ref.Name) != nil || byHeader(source.Table, ref.Name) != nil) {
				return true
			}
		}
	}
	return d.alias(ref.Name) || !ref.Select.Plain() && d.known(ref.Name)
}

// alias reports whether the query gives that name to something.
func (d *draft) alias(name string) bool {
	for i, t := range d.Tokens {
		if t.Name() && strings.EqualFold(t.Value(), name) && (d.At(i-1).Is("as") || d.EndsValue(i-1) && !d.At(i-1).Is("by")) {
			return true
		}
	}
	return false
}

// literals mends a filter that finds nothing only because its text differs from the stored value in case, accents or padding.
func (d *draft) literals(ctx context.Context) *mend {
	for _, f := range d.filters() {
		if f.Operator.Is("like") {
			if m := d.likeInAnyCase(ctx, f); m != nil {
				return m
			}
		}
		if !f.Equality() {
			continue
		}
		if stored, _ := d.data.spellings(ctx, f.Binding, f.literal); len(stored) == 1 && !slices.Contains(stored, f.literal) {
			return d.mend(replace(f.Other, text.QuoteString(stored[0])), "spelt %s as %s stores it, %s",
				text.QuoteString(f.literal), f.Qualified(), text.QuoteString(stored[0]))
		}
	}
	return nil
}

// likeInAnyCase is for LIKE, which ignores case in SQLite and MySQL, and heeds it here.
func (d *draft) likeInAnyCase(ctx context.Context, f filter) *mend {
	if d.HeedCase || strings.ToLower(f.literal) == strings.ToUpper(f.literal) || d.At(f.Other.To).Is("escape") {
		return nil
	}
	pattern := text.QuoteString(f.literal)
	if missed, _ := d.data.holds(ctx, f.Binding, "lower(%s) LIKE lower("+pattern+") AND "+text.QuoteName(f.Binding.Column.Name)+" NOT LIKE "+pattern); !missed {
		return nil
	}
	column := f.Comparison.Column.Span
	edits := append(replace(column, "lower("+d.Text(column)+")"), replace(f.Other, "lower("+pattern+")")...)
	return d.mend(edits, "matched %s in any case, as LIKE does in SQLite and MySQL", pattern)
}

// nameForKey is for a numeric key set against a name, as in customer_id = 'Ada'. That
// could never run, and one column of the table that the key identifies holds the name.
func (d *draft) nameForKey(ctx context.Context) *mend {
	for _, c := range d.Comparisons() {
		b, ok := c.Column.Binding()
		literal := d.At(c.Other.From)
		if !ok || !c.Equality() || !b.Column.Kind.Numeric() || literal.Kind != outline.String || isNumber(literal.Value()) {
			continue
		}
		table := b.Source.Table.Name
		if step, ok := query.NewGraph(d.Catalog).Follow(table, b.Column.Name); ok {
			table = step.End().Table
		}
		matches, _ := d.Index.Equal(ctx, []string{text.Fold(literal.Value())})
		if matches = slices.DeleteFunc(matches, func(m values.Match) bool { return m.Table != table }); len(matches) == 1 {
			column := matches[0].Column
			return d.mend(replace(c.Column.Span, query.Identifier(table)+"."+query.Identifier(column)),
				"looked for %s in %s.%s, which holds it, and not in %s", literal.Text, table, column, b.Qualified())
		}
	}
	return nil
}
