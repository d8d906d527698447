package outline

import (
	"slices"

	"flyquery/pkg/catalog"
)

// Ref is a name in the place of a column.
type Ref struct {
	Span
	Qualifier string // empty when there is none
	Name      string
	Select    *Select
}

// Binding is a column of one source.
type Binding struct {
	Source *Source
	Column *catalog.Column
}

// Qualified names the column as table.column.
func (b Binding) Qualified() string { return b.Source.Table.Name + "." + b.Column.Name }

// RefAt reads the reference that a token is part of.
func (o *Outline) RefAt(i int) (Ref, bool) {
	switch {
	case o.At(i).Is("."):
		i--
	case o.At(i - 1).Is("."):
		i -= 2
	}
	ref := Ref{Span: One(i), Name: o.At(i).Value(), Select: o.SelectAt(i)}
	if o.At(i + 1).Is(".") {
		ref.To, ref.Qualifier, ref.Name = i+3, ref.Name, o.At(i+2).Value()
	}
	if last := o.At(ref.To - 1); ref.Select == nil || !o.At(i).Name() || last.Kind != Word && last.Kind != Quoted {
		return Ref{}, false
	}
	other := o.At(i-1).Is("as", "::", ".") || o.At(ref.To).Is("(", ".") || o.At(ref.To).Kind == String || o.EndsValue(i-1) ||
		slices.ContainsFunc(ref.Select.Sources, func(s *Source) bool { return s.Holds(i) })
	return ref, !other
}

// RefIn reads the reference that is the whole of a span.
func (o *Outline) RefIn(s Span) (Ref, bool) {
	ref, ok := o.RefAt(s.From)
	return ref, ok && ref.Span == s
}

// EndsValue reports whether an expression can end with a token. A name that follows one is an alias.
func (o *Outline) EndsValue(i int) bool {
	t := o.At(i)
	return t.Name() || t.Kind == String || t.Kind == Number || t.Is(")", "]", "end")
}

// Refs lists the references in a span, those of nested SELECTs included.
func (o *Outline) Refs(s Span) []Ref {
	var refs []Ref
	for i := s.From; i < s.To; i++ {
		if ref, ok := o.RefAt(i); ok && ref.From == i {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Columns finds the columns of that name in the SELECT's own tables.
func (s *Select) Columns(name string) []Binding { return bindings(s.Sources, name) }

func bindings(sources []*Source, name string) []Binding {
	var found []Binding
	for _, source := range sources {
		if source != nil && source.Table != nil && source.Table.Column(name) != nil {
			found = append(found, Binding{source, source.Table.Column(name)})
		}
	}
	return found
}

// Bindings finds the columns that a reference could mean. It finds none for a column of a subquery.
func (r Ref) Bindings() []Binding {
	if r.Qualifier != "" {
		return bindings([]*Source{r.Select.Source(r.Qualifier)}, r.Name)
	}
	for s := r.Select; s != nil; s = s.Parent {
		if found := s.Columns(r.Name); len(found) > 0 || !s.Plain() {
			return found
		}
	}
	return nil
}

// Binding finds the one column that a reference means.
func (r Ref) Binding() (Binding, bool) {
	if found := r.Bindings(); len(found) == 1 {
		return found[0], true
	}
	return Binding{}, false
}
