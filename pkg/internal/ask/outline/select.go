package outline

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// Select is one SELECT. The span of each clause leaves out its keywords, and is empty when the clause is absent.
type Select struct {
	Span    Span
	Parent  *Select // the SELECT that it lies in
	Sources []*Source

	Outputs, From, Where, GroupBy, Having, Windows, OrderBy, Limit Span
}

// Source is one item of a FROM clause.
type Source struct {
	Span         // of the item and its alias
	Name  string // its alias, or else its own name
	Named bool   // it is a bare name that no WITH clause defines, so it should be a table
	Join  Span   // the words that join it, such as LEFT JOIN; empty for the first, and after a comma
	On    Span   // its ON condition
	Using Span   // its USING list
	// Table is nil when the source is anything but a table of the catalog.
	Table *catalog.Table
}

// SelectAt finds the innermost SELECT that holds a token, or nil.
func (o *Outline) SelectAt(i int) *Select {
	for _, s := range slices.Backward(o.Selects) {
		if s.Span.Holds(i) {
			return s
		}
	}
	return nil
}

func (o *Outline) readSelect(start int) *Select {
	s := &Select{Parent: o.SelectAt(start)}
	i := start + 1
	if o.At(i).Is("distinct", "all") {
		i++
	}
	clause := &s.Outputs
	clause.From = i
	for ; i < len(o.Tokens) && !o.At(i).Is(")", ";", "union", "intersect", "except", "select"); i = o.Next(i) {
		if next, words := o.clauseAt(i, s); next != nil && next.To == 0 && next != clause {
			clause.To = i
			clause = next
			clause.From = i + words
		}
	}
	clause.To = i
	s.Span = Span{start, i}
	return s
}

// clauseAt says which clause starts at a token, and how many keywords it has.
func (o *Outline) clauseAt(i int, s *Select) (*Span, int) {
	switch t, by := o.At(i), o.At(i+1).Is("by"); {
	case o.At(i - 1).Is("."):
	case t.Is("from") && !o.At(i-1).Is("distinct"):
		return &s.From, 1
	case t.Is("where"):
		return &s.Where, 1
	case t.Is("group") && by:
		return &s.GroupBy, 2
	case t.Is("having"):
		return &s.Having, 1
	case t.Is("window", "qualify"):
		return &s.Windows, 1
	case t.Is("order") && by:
		return &s.OrderBy, 2
	case t.Is("limit", "offset", "fetch"):
		return &s.Limit, 1
	}
	return nil, 0
}

var joinWords = strings.Fields("join inner left right full outer cross natural semi anti asof positional")

func (o *Outline) readSources(from Span, cat *catalog.Catalog, defined map[string]bool) []*Source {
	var sources []*Source
	for i := from.From; i < from.To; {
		join := Span{i, i}
		for o.At(join.To).Is(joinWords...) {
			join.To++
		}
		end := o.sourceEnd(Span{join.To, from.To})
		if end > join.To {
			source := o.readSource(Span{join.To, end})
			source.Join = join
			source.Named = source.Named && !defined[strings.ToLower(o.At(source.From).Value())]
			if source.Named {
				source.Table = cat.Table(o.At(source.From).Value())
			}
			sources = append(sources, source)
		}
		if i = max(end, i+1); o.At(end).Is(",") {
			i = end + 1
		}
	}
	return sources
}

func (o *Outline) sourceEnd(s Span) int {
	for i := s.From; i < s.To; i = o.Next(i) {
		t := o.At(i)
		function := t.Is("left", "right") && o.At(i+1).Is("(")
		if t.Is(",") || t.Is(joinWords...) && !function && !o.At(i-1).Is(".") {
			return i
		}
	}
	return s.To
}

func (o *Outline) readSource(s Span) *Source {
	end := o.Find(s, "on", "using")
	source := &Source{Span: Span{s.From, end}}
	if condition := (Span{end + 1, s.To}); o.At(end).Is("on") {
		source.On = condition
	} else {
		source.Using = condition
	}
	last := end - 1
	if o.At(last).Is(")") && o.At(o.Mate(last)-1).Name() { // an alias with its own column names, or a function
		last = o.Mate(last) - 1
	}
	if t := o.At(last); t.Kind == Word || t.Kind == Quoted {
		source.Name = t.Value()
	}
	rest := end - s.From - 1
	source.Named = (o.At(s.From).Kind == Word || o.At(s.From).Kind == Quoted) && last == end-1 &&
		(rest == 0 || rest == 1 && source.Name != "" || rest == 2 && o.At(s.From+1).Is("as"))
	return source
}

// definedTables lists, in lower case, the names that WITH clauses define.
func (o *Outline) definedTables() map[string]bool {
	defined := map[string]bool{}
	for i, t := range o.Tokens {
		if !t.Is("as") || !o.At(i+1).Is("(", "materialized", "not") {
			continue
		}
		name := i - 1
		if o.At(name).Is(")") {
			name = o.Mate(name) - 1
		}
		defined[strings.ToLower(o.At(name).Value())] = true
	}
	return defined
}

// Source finds the source that goes by a name in this SELECT or one around it, or nil.
func (s *Select) Source(name string) *Source {
	for ; s != nil; s = s.Parent {
		for _, source := range s.Sources {
			if strings.EqualFold(source.Name, name) {
				return source
			}
		}
	}
	return nil
}

// Plain reports whether the SELECT reads tables of the catalog and nothing else, so that all its columns are known.
func (s *Select) Plain() bool {
	return len(s.Sources) > 0 && !slices.ContainsFunc(s.Sources, func(source *Source) bool { return source.Table == nil })
}
