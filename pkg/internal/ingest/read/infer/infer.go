// Package infer chooses the type of a column of text, and writes the SQL that converts it.
//
// It sees only some of the values, so the SQL that it writes accepts no more than
// those values justify. The engine runs that SQL on every row; any value that
// does not fit joins the evidence, and the choice is made again.
package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/text"
)

// Stored is what a file's format says about a column's values.
type Stored int

// A delimited file says nothing.
const (
	Unsaid     Stored = iota
	AsNumber          // written by a program, with a decimal point
	AsEither          // some as numbers, and some as text
	AsString          // meant as text, though it may spell dates
	AsDuration        // as lengths of time
	asFormula         // as ="0123"
)

func (s Stored) meantAsText() bool { return s == AsString || s == asFormula }

// The types that a user can ask for.
const (
	Text    = "text"
	Number  = "number"
	Date    = "date"
	Boolean = "boolean"
)

// Column is the evidence about one column.
type Column struct {
	Name, Header string
	Stored       Stored
	Values       []string       // distinct
	Counts       map[string]int // how often each was seen, where that is known
	// Above is the stored column that these values are appended to, if it has any values.
	Above *catalog.Column
	// Refused are those of Values that look right but that the engine cannot convert, such as 30 February.
	Refused []string
}

// Options are what is known besides the values.
type Options struct {
	catalog.LoadOptions
	Earlier catalog.Conventions // shown by the table's earlier loads
	// Separator divides the fields of the file, if it is delimited. It hints at the writer's locale.
	Separator  string
	MayHoldNUL bool
	Lacks      Lacks
}

// Lacks is a set of the kinds of character that no cell holds, seen or unseen. Text is not searched for those.
type Lacks int

// The kinds of character.
const (
	NonASCII Lacks = 1 << iota
	Breaks         // tabs and line feeds
)

// MisfitError says that a value is not of the type that the user asked for.
type MisfitError struct {
	Column, Type, Value string
}

func (e *MisfitError) Error() string {
	return fmt.Sprintf("%s in column %s is not a %s; mend it, read all such as missing with --coerce %[2]s=%[3]s or this one with --null, or use --type %[2]s=text",
		finding.Quote(e.Value), e.Column, e.Type)
}

// Guess reads each column, and reports the conventions that the values prove.
// It fails only with a *MisfitError.
func Guess(columns []Column, o Options) ([]Reading, catalog.Conventions, error) {
	studies := make([]study, len(columns))
	var marks, orders []string
	for i, c := range columns {
		s := examine(c, o)
		if s.want != "" && s.want != Text && !s.coerced && len(s.misfits) > 0 {
			return nil, catalog.Conventions{}, &MisfitError{c.Name, s.want, s.misfits[0]}
		}
		studies[i] = s
		marks, orders = append(marks, s.numbers.proves()), append(orders, s.dates.proves())
	}
	proven := catalog.Conventions{Decimal: unanimous(marks, o.Earlier.Decimal), DateOrder: unanimous(orders, o.Earlier.DateOrder)}
	file := locale{given: catalog.Conventions{Decimal: o.Decimal, DateOrder: o.DateOrder}, proven: proven, separator: o.Separator}
	readings := make([]Reading, len(columns))
	for i, s := range studies {
		readings[i] = s.reading(file.above(s.Above))
	}
	return readings, proven, nil
}

// locale settles a column whose own values can be read in two ways.
type locale struct {
	given, proven catalog.Conventions
	separator     string
}

// above lets what a column's earlier rows proved come before what other columns do.
func (l locale) above(c *catalog.Column) locale {
	switch {
	case c == nil || c.Notation.Assumed || c.Notation.Convention == "":
	case c.Kind.Numeric():
		l.proven.Decimal = c.Notation.Convention
	default:
		l.proven.DateOrder = c.Notation.Convention
	}
	return l
}

func (l locale) decimal() string   { return cmp.Or(l.given.Decimal, l.proven.Decimal) }
func (l locale) dateOrder() string { return cmp.Or(l.given.DateOrder, l.proven.DateOrder) }
func (l locale) continental() bool { return l.separator == ";" || l.decimal() == comma }

// unanimous returns what all who vote agree on, or nothing; with no votes, the fallback.
func unanimous(votes []string, fallback string) string {
	votes = slices.Compact(slices.DeleteFunc(votes, func(v string) bool { return v == "" }))
	switch len(votes) {
	case 0:
		return fallback
	case 1:
		return votes[0]
	default:
		return ""
	}
}

// IsValue reports whether a cell is a number or a date, as against a label.
func IsValue(cell string) bool {
	cell = strings.Trim(cell, spaces)
	if !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	if _, ok := parseNumber(cell, false); ok {
		return true
	}
	if _, ok := parseDate(cell, dateHints{}); ok {
		return true
	}
	return len(cell) <= longestRespelled && (len(ParseAmount(cell)) > 0 || isRespelledDate(cell))
}

// isRespelledDate first asks for a year, since respelling costs far more.
func isRespelledDate(cell string) bool {
	if len(cell) < len("1 mai 2024") || !strings.Contains(cell, " ") || !strings.Contains(cell, "20") && !strings.Contains(cell, "19") {
		return false
	}
	_, ok := parseDate(dateSpellings().text(cell), dateHints{})
	return ok
}

// IsMissing reports whether a cell is one of the usual ways to write that a number or date is absent.
func IsMissing(cell string) bool {
	return slices.Contains(missingMarkers, strings.ToLower(strings.Trim(cell, spaces)))
}

var missingMarkers = []string{
	"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "(null)", "none", "nil", `\n`, "(blank)",
	"-", "--", "---", "–", "—", ".", "..", "...", ":", "?", "$-", "$ -", "$ - ", "0000-00-00", "0000-00-00 00:00:00",
	"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#nv", "#wert!",
}

// named reports whether the column's header holds one of the words.
func (c Column) named(words ...string) bool {
	return slices.ContainsFunc(text.NameWords(c.Header), func(word string) bool { return slices.Contains(words, word) })
}

func (c Column) namedAsCode() bool {
	return c.named("id", "code", "ref", "sku", "zip", "zipcode", "postal", "postcode", "postalcode",
		"phone", "telephone", "tel", "mobile", "fax", "ip", "version", "firmware", "release") ||
		c.named("no", "nr", "number") && !c.named("of")
}

func (c Column) namedAsMoney() bool {
	return c.named("amount", "balance", "price", "betrag", "umsatz", "saldo", "valor", "montant", "importe")
}

func (c Column) namedAsDate() bool {
	return c.named("date", "day", "dob", "dt", "born", "fecha", "data", "dato", "valuta", "wertstellung", "buchung", "buchungstag", "pvm", "дата", "birthday", "birthdate", "timestamp") && !c.named("key", "id", "per", "count") ||
		strings.Contains(c.Name, "datum") || strings.HasSuffix(c.Name, "_on") || strings.HasSuffix(c.Name, "_at") ||
		strings.HasSuffix(c.Name, "date") && !c.named("candidate", "mandate")
}

// continuesValues reports whether the column is appended to numbers, dates or the like.
func (c Column) continuesValues() bool { return c.Above != nil && c.Above.Kind != catalog.KindText }

// add appends an item that the list lacks.
func add[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
