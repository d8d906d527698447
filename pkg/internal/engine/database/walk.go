package database

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine/remote"
)

// walk finds every table that a statement reads, and every function that it
// calls. Where the grammar leaves a doubt, it takes a name for a table or a
// call, so that a misreading ends in a refusal.
type walk struct {
	remote.Statement
	tables []reference
	calls  []int // the token of each name
	// selected are the names that follow a dot, outside a table's name.
	selected []sqllex.Token
	err      error
}

// reference is a table's name, in the tokens from first to last.
type reference struct {
	first, last int
	aliased     bool
}

// level is the state of the walk within one pair of brackets.
type level struct {
	defined []string // the names of the WITH clauses that are in scope
	// function says that FROM and FOR only divide arguments here, as in substring(a FROM 1 FOR 2).
	function bool
	inFrom   bool // a comma starts another table
	atTable  bool // a table comes next
}

var (
	// syntaxWords may stand before a bracket without calling anything.
	syntaxWords = strings.Fields(`all and any array as between both by case cube distinct else escape except exists filter first from group
		grouping having ilike in intersect interval is join lateral leading like limit next not offset on or over rollup row select sets some
		then to trailing union using values when where zone div mod xor regexp rlike overlaps`)
	wordedFunctions = strings.Fields("extract substring substr trim overlay columns")
)

func walkStatement(s remote.Statement) *walk {
	w := &walk{Statement: s}
	w.group(0, len(s.Tokens), level{})
	return w
}

func (w *walk) refuse(err error) {
	if w.err == nil {
		w.err = err
	}
}

// keyword reports whether a token is one of these words, and not a column that is so named.
func (w *walk) keyword(i int, words ...string) bool {
	return w.At(i).Is(words...) && !w.At(i-1).Is(".", "as")
}

// group walks the tokens from i up to end, which lie within one pair of brackets.
func (w *walk) group(i, end int, l level) {
	if w.At(i).Is("with") {
		i, l = w.with(i+1, l)
	}
	for i < end && w.err == nil {
		if l.atTable {
			l.atTable = false
			i = w.table(i, &l)
			continue
		}
		w.step(i, &l)
		i = w.Next(i)
	}
}

func (w *walk) inside(open int, l level) { w.group(open+1, w.Next(open)-1, l) }

// with walks the definitions of a WITH clause, and returns where its query starts.
func (w *walk) with(i int, outer level) (int, level) {
	l := level{defined: slices.Clip(outer.defined)}
	recursive := w.At(i).Is("recursive") && !w.At(i+1).Is("as", "(")
	if recursive {
		i++
	}
	for ; ; i++ {
		name := w.At(i)
		if i++; w.At(i).Is("(") {
			i = w.names(i)
		}
		for w.At(i).Is("as", "not", "materialized") {
			i++
		}
		if !name.Identifier() || !w.At(i).Is("(") {
			w.refuse(remote.SyntaxError(name.Start, "a WITH clause is written name AS (query)"))
			return i, l
		}
		w.refuse(w.CheckStart(i))
		outside := l
		if l.defined = append(slices.Clip(l.defined), spelling(name)); recursive {
			outside = l
		}
		w.inside(i, outside)
		if i = w.Next(i); !w.At(i).Is(",") {
			w.refuse(w.CheckStart(i))
			return i, l
		}
	}
}

// spelling is a name as PostgreSQL compares it. MySQL may tell more names apart, but
// its sessions have no default schema, so a name that it does not find is an error.
func spelling(t sqllex.Token) string {
	if t.Kind == sqllex.Quoted {
		return t.Value()
	}
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, t.Text)
}

// names steps over a list of column names. Anything else there is walked as an expression.
func (w *walk) names(open int) int {
	w.inside(open, level{})
	return w.Next(open)
}

// step looks at one token that is not in the place of a table.
func (w *walk) step(i int, l *level) {
	t := w.At(i)
	switch {
	case t.Is("(", "["):
		w.inside(i, level{defined: l.defined, function: w.At(i-1).Is(wordedFunctions...) && !w.At(i-2).Is(".", "as")})
	case t.Is("from"):
		if !l.function && !w.comparesDistinct(i) {
			l.inFrom, l.atTable = true, true
		}
	case t.Is("join", "straight_join"), t.Is(",") && l.inFrom, w.keyword(i, "table"):
		l.atTable = true
	case w.keyword(i, "for") && (!l.function || w.At(i-1).Is("value") && w.At(i-2).Is("next", "previous")):
		w.refuse(remote.Refuse("only a plain SELECT may run, and this holds FOR " + strings.ToUpper(w.At(i+1).Text)))
	case t.Is("select"):
		l.function, l.inFrom = false, l.inFrom && w.At(i-1).Is(".", "as")
	case w.endsFrom(i):
		l.inFrom = false
	case t.Identifier():
		w.identifier(i)
	}
}

func (w *walk) comparesDistinct(from int) bool {
	return w.At(from-1).Is("distinct") && (w.keyword(from-2, "is") || w.At(from-2).Is("not") && w.keyword(from-3, "is"))
}

// endsFrom knows only words that every server reserves, or that the next tokens prove to be keywords.
func (w *walk) endsFrom(i int) bool {
	return w.keyword(i, "where", "having", "limit", "union") || w.keyword(i, "group", "order") && w.At(i+1).Is("by") ||
		w.keyword(i, "window") && w.At(i+2).Is("as") && w.At(i+3).Is("(")
}

func (w *walk) identifier(i int) {
	t, dotted := w.At(i), w.At(i-1).Is(".")
	switch {
	case !w.At(i + 1).Is("("):
		if dotted {
			w.selected = append(w.selected, t)
		}
	case dotted || !t.Is(syntaxWords...) && !w.At(i-1).Is("::") && !w.keyword(i-1, "as"): // after which comes a type or an alias
		w.calls = append(w.calls, i)
	}
}

// table walks one item of a FROM clause with its alias, and returns what follows them.
func (w *walk) table(i int, l *level) int {
	t := w.At(i)
	switch {
	case t.Is("lateral") && (w.At(i+1).Is("(") || w.At(i+2).Is("(")):
		l.atTable = true
		return i + 1
	case t.Is("("):
		joins := !w.At(i+1).Is("select", "with", "values", "table")
		w.inside(i, level{defined: l.defined, inFrom: joins, atTable: joins})
		return w.alias(w.Next(i))
	case !t.Identifier() || t.Keyword() && !w.At(i+1).Is("(") || t.Is("only", "table", "values", "straight_join"):
		w.refuse(remote.SyntaxError(t.Start, "the name of a table is missing here; one that is a keyword goes in double quotes"))
		return i + 1
	}
	last := i
	for w.At(last+1).Is(".") && w.At(last+2).Identifier() {
		last += 2
	}
	if w.At(last + 1).Is("(") {
		w.calls = append(w.calls, last)
		w.inside(last+1, level{defined: l.defined, function: t.Is("json_table")})
		return w.alias(w.Next(last + 1))
	}
	next := w.alias(last + 1)
	if last > i || !slices.Contains(l.defined, spelling(t)) {
		w.tables = append(w.tables, reference{i, last, next > last+1})
	}
	return next
}

// afterTable are the words, beside the keywords, that may follow a table and are not its alias.
var afterTable = strings.Fields("for table straight_join tablesample use force ignore partition into lock")

func (w *walk) alias(i int) int {
	if w.At(i).Is("with") && w.At(i+1).Is("ordinality") {
		i += 2
	}
	switch t := w.At(i); {
	case t.Is("as") && w.At(i+1).Identifier() && !w.At(i+1).Is("from", "join", "straight_join"):
		i += 2
	case t.Name() && !t.Is(afterTable...):
		i++
	default:
		return i
	}
	if w.At(i).Is("(") {
		return w.names(i)
	}
	return i
}
