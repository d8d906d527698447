package expression

import (
	"slices"
	"strings"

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
		renamed, ok := renames[strings.ToLower(t.text)]
		if _, swapped := renames[renamed]; ok && s.isColumn(i) && (s.qualified(i) || swapped || !s.mentions(renamed)) {
			edits = append(edits, edit{t.start, t.end, query.Identifier(renamed)})
		}
	}
	return applyEdits(source, edits)
}

// Uses reports whether an expression or a query names a column of a table, or the table itself when column is empty.
func Uses(source string, cat *catalog.Catalog, table, column string) bool {
	s := newStatement(source, cat, table)
	for i, t := range s.tokens {
		if strings.EqualFold(t.text, column) && s.isColumn(i) {
			return true
		}
	}
	return column == "" && len(s.aliases) > 0
}

// statement is SQL as seen from one table.
type statement struct {
	tokens  []token
	query   bool             // a whole one, and not an expression
	aliases []string         // the table's names here; none when it is not mentioned
	others  []*catalog.Table // the other tables that are
}

func newStatement(source string, cat *catalog.Catalog, table string) statement {
	s := statement{tokens: lex(source)}
	s.query = s.tokens[0].is("from") || slices.ContainsFunc(s.tokens, func(t token) bool { return t.is("select") })
	for i, t := range s.tokens {
		switch {
		case !t.isName() || s.qualified(i):
		case !strings.EqualFold(t.text, table):
			if other := cat.Table(t.text); other != nil {
				s.others = append(s.others, other)
			}
		case s.tokens[i+1].is(".") || (i > 0 && slices.ContainsFunc([]string{"from", "join", ","}, s.tokens[i-1].is)):
			s.aliases = append(s.aliases, strings.ToLower(t.text), s.aliasAfter(i))
		}
	}
	return s
}

func (s statement) aliasAfter(i int) string {
	if s.tokens[i+1].is("as") {
		i++
	}
	return strings.ToLower(s.tokens[i+1].text)
}

func (s statement) qualified(i int) bool { return i >= 2 && s.tokens[i-1].is(".") }

func (s statement) mentions(name string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.isName() && strings.EqualFold(t.text, name) })
}

// isColumn takes a result that is named after a column for that column, so that both are renamed together.
func (s statement) isColumn(i int) bool {
	t := s.tokens[i]
	switch {
	case !t.isName() || len(s.aliases) == 0 || s.tokens[i+1].is("(") || s.tokens[i+1].is("."):
		return false
	case s.qualified(i):
		return slices.Contains(s.aliases, strings.ToLower(s.tokens[i-2].text))
	case !s.query: // a stored expression qualifies its columns, so this is a metric
		return false
	case t.kind == word && (query.Identifier(strings.ToLower(t.text)) != strings.ToLower(t.text) || isTypeOrUnit(t.text)), slices.Contains(s.aliases, strings.ToLower(t.text)):
		return false
	default:
		return !slices.ContainsFunc(s.others, func(other *catalog.Table) bool {
			return other.Column(t.text) != nil || strings.EqualFold(other.Name, t.text)
		})
	}
}

func isTypeOrUnit(word string) bool {
	word = strings.ToLower(word)
	return types[word] != "" || functions[word].unit != ""
}
