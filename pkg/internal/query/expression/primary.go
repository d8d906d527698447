package expression

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// reserved words are never names, unless they are quoted or follow a table's.
var reserved = strings.Fields("select from where and or not in is like ilike between when then else end as distinct")

func (p *parser) primary() query.Expr {
	t := p.peek()
	switch {
	case t.Kind == sqllex.Number:
		return numberLiteral(p.next().Value())
	case t.Kind == sqllex.String:
		return query.String(p.next().Value())
	case p.accept("("):
		defer p.expect(")")
		return p.expression()
	case !t.Identifier() || t.Is(reserved...):
		return p.unexpected("a column, a value or a function")
	case p.tokens[1].Is("."):
		return p.reference()
	}
	if e, ok := p.keyword(); ok {
		return e
	}
	if t.Kind == sqllex.Word && p.tokens[1].Is("(") {
		return p.call()
	}
	return p.reference()
}

func (p *parser) keyword() (query.Expr, bool) {
	t, following := p.peek(), p.tokens[1]
	switch {
	case p.accept("null"):
		return query.Lit(catalog.KindNull, ""), true
	case p.accept("true") || p.accept("false"):
		return query.Lit(catalog.KindBoolean, t.Lower()), true
	case p.accept("current_date", "(", ")") || p.accept("current_date") || p.accept("today", "(", ")"):
		return query.Call(query.Today), true
	case p.accept("case"):
		return p.cases(), true
	case following.Kind == sqllex.String && (p.accept("date") || p.accept("timestamp")):
		return p.moment(), true
	case (following.Kind == sqllex.String || following.Kind == sqllex.Number) && p.accept("interval"):
		return p.interval(), true
	default:
		return query.Expr{}, false
	}
}

func numberLiteral(text string) query.Expr {
	if strings.ContainsAny(text, "eE") {
		return query.Lit(catalog.KindFloat, text)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if fraction == "" {
		return query.Lit(catalog.KindInteger, whole)
	}
	return query.Lit(catalog.KindDecimal, max(whole, "0")+"."+fraction)
}

func (p *parser) moment() query.Expr {
	t := p.next()
	if day, err := time.Parse(time.DateOnly, t.Value()); err == nil {
		return query.Date(day)
	}
	if instant, err := time.Parse(time.DateTime, strings.Replace(t.Value(), "T", " ", 1)); err == nil {
		return query.Lit(catalog.KindTimestamp, instant.Format("2006-01-02T15:04:05.999999"))
	}
	return p.fail(t, "%q is not a date such as '2024-03-31'", t.Value())
}

// interval reads 90 DAY, '90' DAY or '90 days'.
func (p *parser) interval() query.Expr {
	t := p.next()
	amount, unit, together := strings.Cut(strings.TrimSpace(t.Value()), " ")
	if !together {
		unit = p.next().Value()
	}
	n, err := strconv.Atoi(amount)
	if err != nil {
		return p.fail(t, "an interval is a whole number and a unit, such as INTERVAL 90 DAY")
	}
	return query.Dated(interval, p.unit(t, unit), query.Lit(catalog.KindInteger, strconv.Itoa(n)))
}

func (p *parser) unit(at sqllex.Token, name string) query.Unit {
	units := []query.Unit{query.Year, query.Quarter, query.Month, query.Week, query.Day, query.Hour, query.Minute, query.Second}
	unit := query.Unit(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "s"))
	if !slices.Contains(units, unit) {
		p.fail(at, "unknown unit of time %q; choose from %v", name, units)
	}
	return unit
}

func (p *parser) cases() query.Expr {
	condition := p.expression
	if !p.peek().Is("when") {
		subject := p.expression()
		condition = func() query.Expr { return query.Call(query.Equal, subject, p.expression()) }
	}
	var args []query.Expr
	p.expect("when")
	for more := true; more; more = p.accept("when") {
		args = append(args, condition())
		p.expect("then")
		args = append(args, p.expression())
	}
	if p.accept("else") {
		args = append(args, p.expression())
	}
	p.expect("end")
	return query.Call(query.Case, args...)
}

var types = map[string]catalog.Kind{
	"int": catalog.KindInteger, "integer": catalog.KindInteger, "bigint": catalog.KindInteger, "smallint": catalog.KindInteger,
	"double": catalog.KindFloat, "float": catalog.KindFloat, "real": catalog.KindFloat,
	"decimal": catalog.KindFloat, "numeric": catalog.KindFloat,
	"varchar": catalog.KindText, "text": catalog.KindText, "string": catalog.KindText,
	"date": catalog.KindDate, "timestamp": catalog.KindTimestamp, "boolean": catalog.KindBoolean, "bool": catalog.KindBoolean,
}

// castTo reads a type. DECIMAL(p, s) rounds to s places.
func (p *parser) castTo(e query.Expr) query.Expr {
	kind, ok := types[p.peek().Lower()]
	if !ok {
		return p.unexpected("a type such as INTEGER, DOUBLE, VARCHAR or DATE")
	}
	p.next()
	p.accept("precision")
	cast := query.Expr{Op: query.Cast, Kind: kind, Args: []query.Expr{e}}
	if !p.accept("(") {
		return cast
	}
	if size := p.list(); kind == catalog.KindFloat && len(size) == 2 {
		return query.Call(query.Round, cast, size[1])
	}
	return cast
}

func (p *parser) reference() query.Expr {
	r := reference{name: p.next()}
	if p.accept(".") {
		if !p.peek().Identifier() {
			return p.unexpected("a column")
		}
		r = reference{table: new(r.name), name: p.next()}
	}
	return p.refer(r)
}

func (p *parser) refer(r reference) query.Expr {
	p.references = append(p.references, r)
	return query.Expr{Op: unresolved, Text: strconv.Itoa(len(p.references) - 1)}
}
