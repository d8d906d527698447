// Package outline finds the shape of a query in its text: its SELECTs, their
// clauses and tables, and the columns that names refer to.
//
// It accepts any text, since its job is to place edits in queries that no
// engine will parse yet. It proves nothing about a query: the firewall does.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
)

// Outline is a query as tokens, which its methods address by index.
type Outline struct {
	SQL     string
	Tokens  []Token
	Selects []*Select // in the order in which they start
	mates   map[int]int
}

// Span is the tokens from From up to, but not including, To.
type Span struct{ From, To int }

// One is the span of a single token.
func One(i int) Span { return Span{i, i + 1} }

// Holds reports whether a token lies in the span.
func (s Span) Holds(i int) bool { return s.From <= i && i < s.To }

// Empty reports whether the span has no tokens.
func (s Span) Empty() bool { return s.To <= s.From }

// Of outlines a query on the tables of a catalog.
func Of(sql string, cat *catalog.Catalog) *Outline {
	o := &Outline{SQL: sql, Tokens: sqllex.Lenient.Tokens(sql), mates: map[int]int{}}
	var open []int
	for i, t := range o.Tokens {
		if t.Is("(", "[", "{") {
			open = append(open, i)
		} else if last := len(open) - 1; t.Is(")", "]", "}") && last >= 0 {
			o.mates[i], o.mates[open[last]] = open[last], i
			open = open[:last]
		}
	}
	defined := o.definedTables()
	for i, t := range o.Tokens {
		if t.Is("select") {
			s := o.readSelect(i)
			s.Sources = o.readSources(s.From, cat, defined)
			o.Selects = append(o.Selects, s)
		}
	}
	return o
}

// At returns a token, or the zero Token when there is none at i.
func (o *Outline) At(i int) Token { return sqllex.At(o.Tokens, i) }

// TokenAt finds the token at a byte of the text, or the first one after it.
func (o *Outline) TokenAt(offset int) int {
	i, _ := slices.BinarySearchFunc(o.Tokens, offset+1, func(t Token, end int) int { return cmp.Compare(t.End(), end) })
	return i
}

// Mate finds the bracket that pairs with the one at i. For any other token it returns i.
func (o *Outline) Mate(i int) int {
	if mate, ok := o.mates[i]; ok {
		return mate
	}
	return i
}

// Next steps over a token, or over all that a bracket opens.
func (o *Outline) Next(i int) int { return max(i, o.Mate(i)) + 1 }

// Find returns the first of these words that lies in a span outside any brackets, or the span's end.
func (o *Outline) Find(s Span, words ...string) int {
	for i := s.From; i < s.To; i = o.Next(i) {
		if o.At(i).Is(words...) {
			return i
		}
	}
	return s.To
}

// Split cuts a span at each separator that lies outside any brackets.
func (o *Outline) Split(s Span, separator string) []Span {
	var parts []Span
	for !s.Empty() {
		end := o.Find(s, separator)
		parts = append(parts, Span{s.From, end})
		s.From = end + 1
	}
	return parts
}

// Text returns a span as it is written.
func (o *Outline) Text(s Span) string {
	if s.Empty() {
		return ""
	}
	return o.SQL[o.Tokens[s.From].Start:o.Tokens[s.To-1].End()]
}

// Gap returns the space and comments before the token at i.
func (o *Outline) Gap(i int) string { return o.SQL[o.At(i-1).End():o.Tokens[i].Start] }

// Call is a use of a function.
type Call struct {
	Span
	Name string // in lower case
	Args []Span
}

// CallAt reads the call whose name is the token at i.
func (o *Outline) CallAt(i int) (Call, bool) {
	end := o.Mate(i + 1)
	if t := o.At(i); t.Kind != Word || t.Keyword() || !o.At(i+1).Is("(") || end == i+1 {
		return Call{}, false
	}
	return Call{Span{i, end + 1}, strings.ToLower(o.At(i).Text), o.Split(Span{i + 2, end}, ",")}, true
}

// Calls lists the calls in a span, outer ones first.
func (o *Outline) Calls(s Span) []Call {
	var calls []Call
	for i := s.From; i < s.To; i++ {
		if call, ok := o.CallAt(i); ok {
			calls = append(calls, call)
		}
	}
	return calls
}

// All is the span of the whole query.
func (o *Outline) All() Span { return Span{0, len(o.Tokens)} }

// Edit replaces a span. An empty span is the place just after the token before it.
type Edit struct {
	Span
	Text string
}

// Insert is the edit that puts text, after a space, before the token at i.
func Insert(i int, text string) Edit { return Edit{Span{i, i}, " " + text} }

// Apply returns the query with the edits made, and every other byte as it was.
// An edit that overlaps an earlier one is left out.
func (o *Outline) Apply(edits ...Edit) string {
	var sql strings.Builder
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.From-b.From, a.To-b.To) }) {
		start, end := o.At(e.From).Start, o.At(e.To-1).End()
		if e.Empty() {
			start = end
		}
		if start >= done {
			sql.WriteString(o.SQL[done:start] + e.Text)
			done = end
		}
	}
	return sql.String() + o.SQL[done:]
}
