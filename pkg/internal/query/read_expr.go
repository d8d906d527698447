package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

func (r reader) conditions(all []Expr) string { return r.expr(Call(And, conjuncts(all)...)) }

func (r reader) expr(e Expr) string {
	switch {
	case e.Label != "" && e.Filter != nil:
		return e.Label + " (where " + r.expr(*e.Filter) + ")"
	case e.Label != "":
		return e.Label
	case e.Op == Coalesce && e.Args[0].Op.Aggregate() && e.Args[1].Text == "0":
		return r.expr(e.Args[0])
	case e.Op == Column:
		return r.column(e)
	case e.Op == Literal:
		return readLiteral(e)
	case e.Op == Subquery:
		return "(" + Read(*e.Query, r.cat) + ")"
	case e.Op == Lookup:
		return r.lookup(e)
	case e.Op.window():
		return r.window(e)
	case e.Op == Case:
		return r.choice(e.Args)
	case e.Op.Aggregate():
		return r.aggregate(e)
	case operators[e.Op].kind == kindTruth:
		return r.condition(e)
	}
	return fill(operators[e.Op].english, r.operands(e), "{unit}", e.Unit.word())
}

func (u Unit) word() string { return strings.ReplaceAll(string(u), "_", " ") }

// lookup reads as in "earliest day for its customer".
func (r reader) lookup(e Expr) string {
	q, keys := *e.Query, list(mapped(e.Args, r.expr), "and")
	phrase := r.expr(q.value()) + " for its " + keys
	if q.Limit == 1 && len(q.OrderBy) > 0 {
		first := q.OrderBy[0]
		end := r.direction(first) + " "
		phrase = r.expr(q.value()) + " with the " + end + strings.TrimPrefix(r.expr(first.Expr), end) + " for its " + keys
		q.Limit, q.OrderBy = 0, nil
	}
	if q.Over != nil {
		phrase += " over " + r.over(q)
	}
	if clauses := r.clauses(q); len(clauses) > 0 {
		phrase += " (" + strings.Join(clauses, ", ") + ")"
	}
	return phrase
}

func (r reader) window(e Expr) string {
	args := r.operands(e)
	phrase, series := fill(operators[e.Op].english, args), args[1:]
	if e.Op.timed() {
		series = args[2:]
	}
	span := func(n int) string {
		unit := cmp.Or(e.Unit, e.Args[1].period(), "row")
		if unit == yearNumber {
			unit = Year
		}
		if n == 1 {
			return "1 " + unit.word()
		}
		return fmt.Sprintf("%d %ss", n, unit.word())
	}
	switch {
	case e.Op == Previous && e.N < 0:
		phrase = args[0] + " " + span(-e.N) + " later"
	case e.Op == Previous && (e.N > 1 || e.Unit != ""):
		phrase = args[0] + " " + span(max(e.N, 1)) + " before"
	case e.Op == MovingSum || e.Op == MovingAverage:
		phrase += " over " + span(e.N)
	case e.Op == Tile:
		phrase += fmt.Sprintf(" (of %d, lowest first)", e.N)
	case e.Op != Rank && e.Op != RankUp:
		return phrase
	}
	if len(series) > 0 {
		phrase += " within each " + list(series, "and")
	}
	return phrase
}

func (r reader) operands(e Expr) []string {
	args := mapped(e.Args, r.expr)
	for i := range args {
		compound := e.Args[i].Op.Aggregate() && len(e.Args[i].Args) > 0 && operators[e.Args[i].Args[0].Op].binding != tightest &&
			operators[e.Op].kind != kindTruth
		if (e.splits(i) || compound) && e.Args[i].Label == "" && len(args) > 1 {
			args[i] = "(" + args[i] + ")"
		}
	}
	return args
}

func (r reader) column(e Expr) string {
	column, table := r.spoken(e.Table, e.Column), r.table(e.Table)
	if owner, key, found := strings.Cut(e.Via, "."); found {
		return column + " of " + table + " (through " + r.spoken(owner, key) + ")"
	}
	if e.Table == "" || e.Table == r.subject || strings.HasPrefix(column, table[:len(table)-len(table)/4]) {
		return column
	}
	return column + " of " + table
}

func readLiteral(e Expr) string {
	switch e.Kind {
	case catalog.KindNull:
		return "nothing"
	case catalog.KindText:
		return "'" + e.Text + "'"
	default:
		return e.Text
	}
}

func (r reader) choice(args []Expr) string {
	var cases []string
	for ; len(args) > 1; args = args[2:] {
		cases = append(cases, r.expr(args[1])+" if "+r.expr(args[0]))
	}
	return "(" + strings.Join(append(cases, mapped(args, r.expr)...), ", else ") + ")"
}

func (r reader) aggregate(e Expr) string {
	var phrase string
	switch {
	case e.Op == Count && len(e.Args) == 0 && e.Table == "":
		phrase = "number of rows"
	case e.Op == Count && len(e.Args) == 0:
		phrase = "number of rows of " + r.table(e.Table)
	case e.Op == Count && e.Distinct:
		phrase = "number of different values of " + r.expr(e.Args[0])
	case e.Op == Count:
		phrase = "number of rows with a value of " + r.expr(e.Args[0])
	case e.Op == Percentile:
		phrase = "percentile " + percent(e.Args[1]) + " of " + r.expr(e.Args[0])
	case e.Op == Sum && operators[e.Args[0].Op].binding != tightest && e.Args[0].Label == "":
		phrase = "sum of each row's " + r.expr(e.Args[0])
	case e.Op == Sum:
		phrase = prefixed("total", " ", r.expr(e.Args[0]))
	case (e.Op == Min || e.Op == Max) && KindOf(e, r.cat).Temporal():
		phrase = r.direction(Order{e, e.Op == Max}) + " " + r.expr(e.Args[0])
	default:
		phrase = fill(operators[e.Op].english, r.operands(e))
	}
	if len(e.Per) > 0 {
		phrase += " (once for each " + list(mapped(e.Per, r.expr), "and") + ")"
	}
	if e.Filter != nil {
		phrase += " (where " + r.expr(*e.Filter) + ")"
	}
	return phrase
}

var datedComparisons = map[Op]string{Less: " is before ", LessOrEqual: " is on or before ", Greater: " is after ", GreaterOrEqual: " is on or after "}

func (r reader) condition(e Expr) string {
	negated := e.Op == Not && slices.Contains([]Op{Exists, In, IsNull, Equal}, e.Args[0].Op) && e.Args[0].Label == ""
	is, some := " is ", "some"
	if negated {
		e, is, some = e.Args[0], " is not ", "no"
	}
	args := r.operands(e)
	switch {
	case e.Op == Exists && len(args) == 0:
		return "it has " + some + " row in " + r.table(e.Table)
	case e.Op == Exists:
		return "it has " + some + " row in " + r.table(e.Table) + " (where " + reader{r.cat, e.Table}.conditions(e.Args) + ")"
	case e.Op == In && e.Query != nil && e.Query.Select[0].Expr.Same(e.Args[0]) && len(r.clauses(*e.Query)) > 0:
		return args[0] + is + "among those (" + strings.Replace(strings.Join(r.clauses(*e.Query), ", "), "keeping those ", "", 1) + ")"
	case e.Op == In && e.Query != nil:
		return args[0] + is + "among (" + Read(*e.Query, r.cat) + ")"
	case e.Op == In || e.Op == Equal:
		return args[0] + is + list(args[1:], "or")
	case e.Op == IsNull:
		return args[0] + is + "missing"
	case e.Op == And:
		return strings.Join(r.spans(e.Args, args), " and ")
	case datedComparisons[e.Op] != "" && KindOf(e.Args[0], r.cat).Temporal():
		return strings.Join(args, datedComparisons[e.Op])
	}
	return fill(operators[e.Op].english, args)
}

// spans reads each pair of bounds on one date as a single stretch of days.
func (r reader) spans(conditions []Expr, read []string) []string {
	var parts []string
	for i := 0; i < len(conditions); i++ {
		if rest := conditions[i:]; len(rest) > 1 && rest[0].Op == GreaterOrEqual && rest[1].Op == Less &&
			rest[0].Args[0].Same(rest[1].Args[0]) {
			if end, err := time.Parse(time.DateOnly, rest[1].Args[1].Text); err == nil {
				last := end.AddDate(0, 0, -1).Format(time.DateOnly)
				parts = append(parts, fmt.Sprintf("%s is from %s to %s", r.expr(rest[0].Args[0]), r.expr(rest[0].Args[1]), last))
				i++
				continue
			}
		}
		parts = append(parts, read[i])
	}
	return parts
}
