package query

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

//go:embed reserved.txt
var reservedWords string

var (
	reserved  = strings.Fields(reservedWords) // in DuckDB, Trino or PostgreSQL, sorted
	plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	typeNames = map[catalog.Kind]string{
		catalog.KindText: "VARCHAR", catalog.KindInteger: "BIGINT", catalog.KindDecimal: "DOUBLE", catalog.KindFloat: "DOUBLE",
		catalog.KindBoolean: "BOOLEAN", catalog.KindDate: "DATE", catalog.KindTimestamp: "TIMESTAMP",
	}
)

// name writes an identifier, in quotes only where it needs them.
func name(s string) string {
	if _, taken := slices.BinarySearch(reserved, s); taken || !plainName.MatchString(s) {
		return text.QuoteName(s)
	}
	return s
}

// name writes an identifier in the dialect's own quotes.
func (c *compilation) name(s string) string {
	if written := name(s); !c.dialect.backticks || written == s && !slices.Contains(c.dialect.reserved, s) {
		return written
	}
	return "`" + strings.ReplaceAll(s, "`", "``") + "`"
}

// condition writes an expression that will stand beside AND.
func (s *scope) condition(e Expr) string {
	if e.Op == Or {
		return "(" + s.sql(e) + ")"
	}
	return s.sql(e)
}

func (s *scope) sql(e Expr) string {
	switch {
	case e.Op == Column:
		return s.asStored(e, s.column(e))
	case e.Op == Literal:
		return literal(e)
	case e.Op == verbatim:
		return e.Text
	case e.Op == Lookup:
		return s.lookup(e)
	case e.Op == Bin:
		return "(" + s.sql(Call(Multiply, binNumber(e.Args[0], e.Args[1]), e.Args[1])) + ")"
	case e.Op == Band:
		return s.sql(e.banded(e.bandLabels()))
	case e.Unit.fiscal() && !e.Op.window():
		return "(" + s.sql(s.fiscal(e)) + ")"
	case e.Op == Subquery:
		return nested(s.query(*e.Query, false))
	case e.Op == Exists:
		return s.exists(e)
	case e.Op == Case:
		return s.choice(e.Args)
	case e.Op.window():
		return s.window(e)
	case e.Op == Not && e.Args[0].Op == Exists:
		return "NOT " + s.exists(e.Args[0])
	case e.Op == Not && e.Args[0].Op == IsNull:
		return strings.TrimSuffix(s.sql(e.Args[0]), " IS NULL") + " IS NOT NULL"
	case e.Op == IsNull && e.Args[0].Op == Column: // which is how a query asks for the rows with no partner
		return s.asStored(e.Args[0], s.ownColumn(e.Args[0])) + " IS NULL"
	case e.Op == In && e.Query != nil:
		return s.operands(e)[0] + " IN " + nested(s.list(*e.Query))
	case e.Op == Concat && s.dialect.operators[Concat] == "":
		parts := mapped(e.Args, func(a Expr) string { return "CAST(" + s.sql(a) + " AS VARCHAR)" })
		return "(" + strings.Join(parts, " || ") + ")"
	case e.Op == ParseDate || e.Op == parseTime:
		e.Args = []Expr{e.Args[0], String(s.dialect.layout.Replace(e.Args[1].Text)), String(layoutPattern(e.Args[1].Text))}
	case e.Op.Aggregate():
		return s.aggregate(e)
	}
	return fill(s.template(e), s.operands(e), "{unit}", string(e.Unit))
}

// storedForm is the template by which the dialect reads a table's column, or nothing.
func (s *scope) storedForm(e Expr) string {
	if c := columnOf(e, s.cat); c != nil && s.dialect.stored != nil {
		return s.dialect.stored(c)
	}
	return ""
}

func (s *scope) asStored(e Expr, column string) string {
	if form := s.storedForm(e); form != "" {
		return fill(form, []string{column})
	}
	return column
}

// list writes the query of an IN.
func (s *scope) list(q Query) string {
	sql := s.query(withoutNull(q), false)
	if s.dialect.bareAggregates && q.Limit > 0 {
		return "SELECT * FROM " + nested(sql) + " AS listed"
	}
	return sql
}

func (s *scope) template(e Expr) string {
	if s.dialect.special != nil {
		if template := s.dialect.special(e, mapped(e.Args, func(arg Expr) catalog.Kind { return KindOf(arg, s.cat) })); template != "" {
			return template
		}
	}
	switch {
	case e.Op == Between && e.Unit == Week:
		return startsBetween
	case e.Op == Cast && e.Kind == catalog.KindInteger:
		return s.dialect.toInteger
	case e.Op == Cast:
		return "TRY_CAST({0} AS " + typeNames[e.Kind] + ")"
	case e.Op == Part && e.Unit == Weekday:
		return s.dialect.weekday
	case e.Op == PartName && e.Unit == Weekday:
		return s.dialect.weekdayName
	case e.Op == PartName:
		return s.dialect.monthName
	case e.Op == Truncate && len(e.Args) == 2:
		return "CAST(date_trunc('{unit}', {0} - INTERVAL '{1}' DAY) + INTERVAL '{1}' DAY AS DATE)"
	case e.Op == Truncate && slices.Contains([]Unit{Hour, Minute, Second}, e.Unit):
		return "date_trunc('{unit}', {0})"
	case e.Op == Truncate:
		return "CAST(date_trunc('{unit}', {0}) AS DATE)"
	default:
		return cmp.Or(s.dialect.operators[e.Op], operators[e.Op].sql)
	}
}

// fill completes a template in one pass, so that an argument's own braces stay as they are.
func fill(template string, args []string, more ...string) string {
	if !strings.Contains(template, "{") && len(args) > 1 {
		return strings.Join(args, template)
	}
	if !strings.Contains(template, "{") && len(args) == 1 && strings.HasPrefix(template, " ") {
		return args[0]
	}
	for i, arg := range args {
		more = append(more, "{"+strconv.Itoa(i)+"}", arg)
	}
	more = append(more, "{*}", strings.Join(args, ", "), "{1*}", strings.Join(args[min(1, len(args)):], ", "))
	var filled strings.Builder // a strings.Replacer costs more to build than the planner can spend on each of its readings
	for template != "" {
		text, length := template[:1], 1
		for i := 0; template[0] == '{' && i < len(more) && length == 1; i += 2 {
			if strings.HasPrefix(template, more[i]) {
				text, length = more[i+1], len(more[i])
			}
		}
		filled.WriteString(text)
		template = template[length:]
	}
	return filled.String()
}

// operands writes the arguments, in brackets where the operator would otherwise split them.
func (s *scope) operands(e Expr) []string {
	args := make([]string, len(e.Args))
	for i, arg := range e.Args {
		if e.boundsBelow() && i == 0 {
			args[i] = s.column(arg)
		} else if args[i] = s.sql(arg); e.splits(i) {
			args[i] = "(" + args[i] + ")"
		}
	}
	return args
}

// boundsBelow reports whether an expression asks for a column's dates from a given one on. No
// zero date is among those, so the column is read as it is, which lets a server use its index.
func (e Expr) boundsBelow() bool {
	return (e.Op == Equal || e.Op == Greater || e.Op == GreaterOrEqual) && e.Args[0].Op == Column && e.Args[1].Op == Literal && e.Args[1].Kind.Temporal()
}

func (e Expr) splits(i int) bool {
	outer, inner := operators[e.Op].binding, operators[e.Args[i].Op].binding
	return outer != tightest && e.Op != Not && (inner < outer || inner == outer && (i > 0 || outer == comparison))
}

// column takes a join's key from the table that refers to it, where some of its values have no partner.
func (s *scope) column(e Expr) string {
	for n := s.find(source{e.Table, e.Via}); n != nil && n.parent != nil && !n.step.Down && !s.plain; n = n.parent {
		r := n.step.Relation
		if r.Unmatched.Value == 0 {
			continue
		}
		if n.table == e.Table && r.ToColumn == e.Column && KindOf(n.step.Start(), s.cat) == KindOf(e, s.cat) {
			return s.qualify(n.parent, r.FromColumn)
		}
		s.warn(Unmatched(r))
	}
	return s.ownColumn(e)
}

func (s *scope) ownColumn(e Expr) string {
	n := s.find(source{e.Table, e.Via})
	switch {
	case n == nil:
		s.invalid("%s.%s is read where its table is not", e.Table, e.Column)
		return ""
	case s.qualified || len(s.visible()) > 1:
		return s.qualify(n, e.Column)
	default:
		return s.name(e.Column)
	}
}

// storedValue is a literal from the catalog, which a user may have edited. What is not of its kind stays text.
func storedValue(kind catalog.Kind, text string) Expr {
	if e := Lit(kind, text); kind != catalog.KindNull && e.problem() == "" {
		return e
	}
	return String(text)
}

func literal(e Expr) string {
	switch {
	case e.Kind == catalog.KindNull:
		return "NULL"
	case e.Kind.Numeric() || e.Kind == catalog.KindBoolean:
		return e.Text
	case e.Kind.Temporal():
		return typeNames[e.Kind] + " " + text.QuoteString(strings.Replace(e.Text, "T", " ", 1))
	default:
		return text.QuoteString(e.Text)
	}
}

// withoutNull keeps NULL out of a list, where it would make every NOT IN unknown.
func withoutNull(q Query) Query {
	known := known(q.Select[0].Expr)
	if known.Aggregated() {
		q.Having = append(slices.Clip(q.Having), known)
	} else if !slices.ContainsFunc(q.Where, known.Same) {
		q.Where = append(slices.Clip(q.Where), known)
	}
	return q
}

func (s *scope) choice(args []Expr) string {
	sql := "CASE"
	for ; len(args) > 1; args = args[2:] {
		sql += " WHEN " + s.sql(args[0]) + " THEN " + s.sql(args[1])
	}
	if len(args) == 1 {
		sql += " ELSE " + s.sql(args[0])
	}
	return sql + " END"
}

func (s *scope) aggregate(e Expr) string {
	if e.Filter != nil && s.dialect.bareAggregates {
		e.Distinct, e.Args, e.Filter = e.Distinct && len(e.Args) > 0, e.filteredArgs(), nil
	}
	args := s.operands(e)
	if len(args) == 0 {
		args, e.Distinct = []string{"*"}, false
	}
	var distinct, filter string
	if e.Distinct {
		distinct = "DISTINCT "
	}
	if e.Filter != nil {
		filter = " FILTER (WHERE " + s.sql(*e.Filter) + ")"
	}
	value := args[0]
	args[0] = distinct + value
	return fill(s.template(e), args, "{distinct}", distinct, "{value}", value, "{filter}", filter)
}
