package repair

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
)

// unknownTable mends a table's name that is one spelling away from a single real one.
func (d *draft) unknownTable() *mend {
	for _, s := range d.Selects {
		for _, source := range s.Sources {
			if !source.Named || source.Table != nil {
				continue
			}
			written := d.At(source.From).Value()
			found := tablesResembling(d.Catalog, written)
			if len(found) != 1 {
				continue
			}
			var edits []outline.Edit
			for i := s.Span.From; i < s.Span.To; i++ {
				if i == source.From || d.At(i+1).Is(".") && strings.EqualFold(d.At(i).Value(), written) && strings.EqualFold(source.Name, written) {
					edits = append(edits, replace(outline.One(i), query.Identifier(found[0].Name))...)
				}
			}
			return d.mend(edits, "took %s for the table %s", written, found[0].Name)
		}
	}
	return nil
}

// unknownColumn mends the reference at which the engine stopped.
func (d *draft) unknownColumn() *mend {
	ref, ok := d.RefAt(d.fault)
	if !ok {
		return nil
	}
	source := ref.Select.Source(ref.Qualifier)
	switch found := ref.Bindings(); {
	case len(found) == 1:
		return nil
	case len(found) > 1:
		return d.ambiguous(ref, found)
	case source != nil && source.Table == nil, ref.Qualifier == "" && !ref.Select.Plain():
		return nil
	case ref.Qualifier != "" && source == nil:
		return d.unknownQualifier(ref)
	case ref.Qualifier == "" && d.alias(ref.Name) && !ref.Select.Outputs.Holds(ref.From):
		return nil
	}
	own := ref.Select.Sources
	if source != nil {
		own = []*outline.Source{source}
	}
	return first(
		func() *mend { return d.misnamed(ref, own, spelt) },
		func() *mend { return d.brokenJoin(ref) },
		func() *mend { return d.misplaced(ref) },
		func() *mend { return d.misnamed(ref, own, shortened) },
		func() *mend { return d.misnamed(ref, ref.Select.Sources, spelt) },
		func() *mend { return d.unjoined(ref) },
	)
}

func qualified(b outline.Binding) string {
	return query.Identifier(strings.ToLower(b.Source.Name)) + "." + query.Identifier(b.Column.Name)
}

// ambiguous picks a table for a column that several have, where a join makes
// them equal or the query names just one of them elsewhere.
func (d *draft) ambiguous(ref outline.Ref, found []outline.Binding) *mend {
	if d.allEqual(ref.Select, found) {
		return d.mend(d.everywhere(ref, qualified(found[0])), "read %s as %s, which the join makes equal to its namesake", ref.Name, qualified(found[0]))
	}
	var named []outline.Binding
	for _, other := range slices.Concat(d.Refs(ref.Select.Outputs), d.Refs(ref.Select.GroupBy)) {
		if b, ok := other.Binding(); ok && slices.Contains(found, b) && !slices.Contains(named, b) {
			named = append(named, b)
		}
	}
	if len(named) != 1 {
		return nil
	}
	return d.mend(d.everywhere(ref, qualified(named[0])), "read %s as %s, as the query does elsewhere", ref.Name, qualified(named[0]))
}

func (d *draft) allEqual(s *outline.Select, columns []outline.Binding) bool {
	if slices.ContainsFunc(s.Sources, func(source *outline.Source) bool { return d.Find(source.Join, "right", "full") < source.Join.To }) {
		return false
	}
	equal := columns[:1:1]
	for range columns {
		for _, e := range d.Equations() {
			if slices.Contains(equal, e.Left) != slices.Contains(equal, e.Right) {
				equal = append(equal, e.Left, e.Right)
			}
		}
	}
	return !slices.ContainsFunc(columns, func(b outline.Binding) bool { return !slices.Contains(equal, b) })
}

// everywhere replaces a reference, and each like it in the same SELECT.
func (d *draft) everywhere(ref outline.Ref, text string) []outline.Edit {
	var edits []outline.Edit
	for _, other := range d.Refs(ref.Select.Span) {
		same := other.Select == ref.Select && strings.EqualFold(other.Qualifier, ref.Qualifier) && strings.EqualFold(other.Name, ref.Name)
		sortsByAlias := other.Qualifier == "" && d.alias(other.Name) && other.Select.OrderBy.Holds(other.From)
		if other == ref || same && !sortsByAlias {
			edits = append(edits, replace(other.Span, text)...)
		}
	}
	return edits
}

// unknownQualifier is for a table that goes by an alias, is not joined, or is not there at all.
func (d *draft) unknownQualifier(ref outline.Ref) *mend {
	tables := tablesResembling(d.Catalog, ref.Qualifier)
	if exact := d.Catalog.Table(ref.Qualifier); exact != nil {
		tables = []*catalog.Table{exact}
	}
	if len(tables) != 1 {
		return first(func() *mend { return d.brokenJoin(ref) }, func() *mend { return d.misplaced(ref) }, func() *mend { return d.unjoined(ref) })
	}
	sources := sourcesOf(ref.Select, tables[0])
	switch {
	case len(sources) == 1:
		name := query.Identifier(strings.ToLower(sources[0].Name))
		return d.mend(d.everywhere(ref, name+"."+d.At(ref.To-1).Text), "called %s by its name in the query, %s", ref.Qualifier, name)
	case len(sources) > 1:
		return nil
	case len(resembling(tables[0], ref.Name, spelt)) == 0:
		return d.misplaced(ref)
	}
	return first(func() *mend { return d.brokenJoin(ref) }, func() *mend { return d.join(ref, tables[0], d.At(ref.To-1).Text) })
}

func sourcesOf(s *outline.Select, t *catalog.Table) []*outline.Source {
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source *outline.Source) bool { return source.Table != t })
}

func (d *draft) misnamed(ref outline.Ref, sources []*outline.Source, like likeness) *mend {
	var found []outline.Binding
	for _, source := range sources {
		if source.Table == nil {
			continue
		}
		for _, column := range resembling(source.Table, ref.Name, like) {
			found = append(found, outline.Binding{Source: source, Column: column})
		}
	}
	if len(found) == 0 || len(found) > 1 && !d.allEqual(ref.Select, found) || d.opposite(ref, found[0]) {
		return nil
	}
	b, name := found[0], qualified(found[0])
	if ref.Qualifier == "" && len(ref.Select.Sources) == 1 {
		name = query.Identifier(b.Column.Name)
	}
	if byHeader(b.Source.Table, ref.Name) == b.Column {
		return d.mend(d.everywhere(ref, name), "took the header %s for its column, %s", ref.Name, b.Qualified())
	}
	return d.mend(d.everywhere(ref, name), "took %s for %s", d.Text(ref.Span), b.Qualified())
}

// misplaced is for a column that was taken from the wrong one of the query's tables.
func (d *draft) misplaced(ref outline.Ref) *mend {
	found := ref.Select.Columns(ref.Name)
	if len(found) == 0 || !d.allEqual(ref.Select, found) || d.opposite(ref, found[0]) {
		return nil
	}
	return d.mend(d.everywhere(ref, qualified(found[0])), "took %s from %s, which has it", ref.Name, found[0].Source.Table.Name)
}

// opposite reports whether a reference is set against a column, and so cannot mean that one.
func (d *draft) opposite(ref outline.Ref, column outline.Binding) bool {
	return slices.ContainsFunc(d.Comparisons(), func(c outline.Comparison) bool {
		other, _ := d.RefIn(c.Other)
		return c.Column == ref && slices.Contains(other.Bindings(), column)
	})
}

// unjoined is for a column that just one table has, which the query leaves out.
func (d *draft) unjoined(ref outline.Ref) *mend {
	var owners []*catalog.Table
	for i := range d.Catalog.Tables {
		if t := &d.Catalog.Tables[i]; t.Column(ref.Name) != nil {
			owners = append(owners, t)
		}
	}
	if len(owners) != 1 || len(sourcesOf(ref.Select, owners[0])) > 0 || ref.Select.From.Holds(ref.From) || ref.Name == "name" || ref.Name == "id" {
		return nil
	}
	return d.join(ref, owners[0], query.Identifier(owners[0].Column(ref.Name).Name))
}
