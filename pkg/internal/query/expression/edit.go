package expression

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// edit replaces some bytes of a source.
type edit struct {
	start, end int
	text       string
}

func applyEdits(source string, edits []edit) string {
	for _, e := range slices.Backward(edits) {
		source = source[:e.start] + e.text + source[e.end:]
	}
	return source
}

// Rename makes an expression or a whole query follow columns of a table to
// their new names. It leaves alone any name that might be something else: a
// column's former name still works, so too little is safer than too much.
func Rename(source string, cat *catalog.Catalog, table string, renames map[string]string) string {
	s := newStatement(source, cat, table)
	var edits []edit
	for i, t := range s.tokens {
		renamed, ok := renames[t.Lower()]
		if _, swapped := renames[renamed]; ok && s.isColumn(i) && (s.qualified(i) || swapped || !s.mentions(renamed)) {
			edits = append(edits, edit{t.Start, t.End(), query.Identifier(renamed)})
		}
	}
	return applyEdits(source, edits)
}

// Uses reports whether an expression or a query names a column of a table, or the table itself when column is empty.
func Uses(source string, cat *catalog.Catalog, table, column string) bool {
	s := newStatement(source, cat, table)
	for i, t := range s.tokens {
		if strings.EqualFold(t.Value(), column) && s.isColumn(i) {
			return true
		}
	}
	return column == "" && len(s.aliases) > 0
}

// statement is SQL as seen from one table.
type statement struct {
	tokens  []sqllex.Token
	query   bool             // a whole one, and not an expression
	aliases []string         // the table's names here; none when it is not mentioned
	others  []*catalog.Table // the other tables that are
}

func newStatement(source string, cat *catalog.Catalog, table string) statement {
	s := statement{tokens: lex(source)}
	s.query = s.tokens[0].Is("from") || slices.ContainsFunc(s.tokens, func(t sqllex.Token) bool { return t.Is("select") })
	for i, t := range s.tokens {
		switch {
		case !t.Identifier() || s.qualified(i):
		case !strings.EqualFold(t.Value(), table):
			if other := cat.Table(t.Value()); other != nil {
				s.others = append(s.others, other)
			}
		case s.tokens[i+1].Is(".") || (i > 0 && s.tokens[i-1].Is("from", "join", ",")):
			s.aliases = append(s.aliases, t.Lower(), s.aliasAfter(i))
		}
	}
	return s
}

func (s statement) aliasAfter(i int) string {
	if s.tokens[i+1].Is("as") {
		i++
	}
	return s.tokens[i+1].Lower()
}

func (s statement) qualified(i int) bool { return i >= 2 && s.tokens[i-1].Is(".") }

func (s statement) mentions(name string) bool {
	return slices.ContainsFunc(s.tokens, func(t sqllex.Token) bool { return t.Identifier() && strings.EqualFold(t.Value(), name) })
}

// isColumn takes a result that is named after a column for that column, so that both are renamed together.
func (s statement) isColumn(i int) bool {
	t := s.tokens[i]
	switch {
	case !t.Identifier() || len(s.aliases) == 0 || s.tokens[i+1].Is("(") || s.tokens[i+1].Is("."):
		return false
	case s.qualified(i):
		return slices.Contains(s.aliases, s.tokens[i-2].Lower())
	case !s.query: // a stored expression qualifies its columns, so this is a metric
		return false
	case t.Kind == sqllex.Word && (query.Identifier(t.Lower()) != t.Lower() || isTypeOrUnit(t.Value())), slices.Contains(s.aliases, t.Lower()):
		return false
	default:
		return !slices.ContainsFunc(s.others, func(other *catalog.Table) bool {
			return other.Column(t.Value()) != nil || strings.EqualFold(other.Name, t.Value())
		})
	}
}

func isTypeOrUnit(word string) bool {
	word = strings.ToLower(word)
	return types[word] != "" || functions[word].unit != ""
}
