package expression

import (
	"slices"
	"strconv"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Operators that exist only between parsing and resolving.
const (
	unresolved query.Op = "unresolved" // its Text is an index into the parser's references
	interval   query.Op = "interval"
)

// reference is a name in the text, or the star of a count.
type reference struct {
	table      *sqllex.Token // nil when the name stands alone
	name       sqllex.Token
	aggregated bool // it stands inside an aggregate
}

// parser descends the grammar, loosest operator first. After its first fault
// it sees only the end of the text, so its rules need not check for errors.
type parser struct {
	source     string
	tokens     []sqllex.Token
	depth      int
	references []reference
	err        error
}

func (p *parser) peek() sqllex.Token { return p.tokens[0] }

func (p *parser) next() sqllex.Token {
	t := p.tokens[0]
	if t.Kind != sqllex.None {
		p.tokens = p.tokens[1:]
	}
	return t
}

// accept takes these keywords or symbols, if all of them come next.
func (p *parser) accept(texts ...string) bool {
	for i, text := range texts {
		if !p.tokens[i].Is(text) {
			return false
		}
	}
	p.tokens = p.tokens[len(texts):]
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(strconv.Quote(text))
	}
}

func (p *parser) unexpected(wanted string) query.Expr {
	t := p.peek()
	switch {
	case t.Kind == sqllex.None:
		return p.fail(t, "expected %s, but the expression ends", wanted)
	case t.Unclosed:
		return p.fail(t, "this quote is never closed")
	case t.Is("select") || t.Is("over"):
		return p.fail(t, "subqueries and window functions cannot be used here; keep a whole query with `flyquery examples add`")
	case t.Is("where"):
		return p.fail(t, "a condition on an aggregate is written sum(x) FILTER (WHERE ...)")
	default:
		return p.fail(t, "expected %s, not %q", wanted, t.Value())
	}
}

func (p *parser) fail(at sqllex.Token, format string, args ...any) query.Expr {
	if p.err == nil {
		p.err = errorAt(p.source, at, format, args...)
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
	return query.Expr{}
}

func (p *parser) whole() query.Expr {
	e := p.expression()
	if p.peek().Kind != sqllex.None {
		p.unexpected("an operator")
	}
	return e
}

func (p *parser) expression() query.Expr {
	return p.nested(func() query.Expr { return p.chain("or", query.Or, p.conjunction) })
}

func (p *parser) nested(rule func() query.Expr) query.Expr {
	if p.depth++; p.depth > maxDepth {
		return p.fail(p.peek(), "the expression nests more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	return rule()
}

func (p *parser) conjunction() query.Expr { return p.chain("and", query.And, p.negation) }

// chain reads operands between which the same operator stands.
func (p *parser) chain(operator string, op query.Op, operand func() query.Expr) query.Expr {
	operands := []query.Expr{operand()}
	for p.accept(operator) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return query.Call(op, operands...)
}

func (p *parser) negation() query.Expr {
	if p.accept("not") {
		return query.Call(query.Not, p.nested(p.negation))
	}
	e := p.comparison()
	switch {
	case p.accept("is", "not"):
		return query.Call(query.Not, p.test(e))
	case p.accept("is"):
		return p.test(e)
	default:
		return e
	}
}

// test reads what follows IS.
func (p *parser) test(e query.Expr) query.Expr {
	switch {
	case p.accept("null"):
		return query.Call(query.IsNull, e)
	case p.accept("true"):
		return query.Call(query.Coalesce, e, query.Lit(catalog.KindBoolean, "false"))
	case p.accept("false"):
		return query.Call(query.Not, query.Call(query.Coalesce, e, query.Lit(catalog.KindBoolean, "true")))
	default:
		return p.unexpected("NULL, TRUE or FALSE")
	}
}

var (
	comparisons = map[string]query.Op{
		"=": query.Equal, "==": query.Equal, "<>": query.NotEqual, "!=": query.NotEqual,
		"<": query.Less, "<=": query.LessOrEqual, ">": query.Greater, ">=": query.GreaterOrEqual,
	}
	additions = map[string]query.Op{"+": query.Add, "-": query.Subtract}
	products  = map[string]query.Op{"*": query.Multiply, "/": query.Divide, "%": query.Modulo}
)

func (p *parser) operator(among map[string]query.Op) (query.Op, bool) {
	op, ok := among[p.peek().Value()]
	return op, ok && p.peek().Kind == sqllex.Symbol && p.accept(p.peek().Value())
}

func (p *parser) comparison() query.Expr {
	left := p.concatenation()
	if op, ok := p.operator(comparisons); ok {
		return query.Call(op, left, p.concatenation())
	}
	negated := p.accept("not")
	e, ok := p.predicate(left)
	switch {
	case negated && !ok:
		return p.unexpected("IN, LIKE or BETWEEN")
	case negated:
		return query.Call(query.Not, e)
	default:
		return e
	}
}

func (p *parser) predicate(left query.Expr) (query.Expr, bool) {
	switch {
	case p.accept("in"):
		p.expect("(")
		return query.Call(query.In, append([]query.Expr{left}, p.list()...)...), true
	case p.accept("like"):
		return query.Call(query.Like, left, p.concatenation()), true
	case p.accept("ilike"):
		return query.Call(query.Like, query.Call(query.Lower, left), query.Call(query.Lower, p.concatenation())), true
	case p.accept("between"):
		low := p.concatenation()
		p.expect("and")
		return query.All(query.Call(query.GreaterOrEqual, left, low), query.Call(query.LessOrEqual, left, p.concatenation())), true
	default:
		return left, false
	}
}

// list reads one or more expressions, and the bracket that closes them.
func (p *parser) list() []query.Expr {
	items := []query.Expr{p.expression()}
	for p.accept(",") {
		items = append(items, p.expression())
	}
	p.expect(")")
	return items
}

func (p *parser) concatenation() query.Expr { return p.chain("||", query.Concat, p.sum) }

func (p *parser) sum() query.Expr {
	e := p.product()
	for op, ok := p.operator(additions); ok; op, ok = p.operator(additions) {
		e = add(op, e, p.product())
	}
	return e
}

func add(op query.Op, left, right query.Expr) query.Expr {
	if right.Op != interval {
		return query.Call(op, left, right)
	}
	if op == query.Subtract {
		return query.Dated(query.Shift, right.Unit, left, negate(right.Args[0]))
	}
	return query.Dated(query.Shift, right.Unit, left, right.Args[0])
}

func (p *parser) product() query.Expr {
	e := p.signed()
	for op, ok := p.operator(products); ok; op, ok = p.operator(products) {
		e = query.Call(op, e, p.signed())
	}
	return e
}

func (p *parser) signed() query.Expr {
	if p.accept("-") {
		return negate(p.nested(p.signed))
	}
	p.accept("+")
	e := p.primary()
	for p.accept("::") {
		e = p.castTo(e)
	}
	return e
}

func negate(e query.Expr) query.Expr {
	if e.Op == query.Literal && e.Kind.Numeric() && !strings.HasPrefix(e.Text, "-") {
		return query.Lit(e.Kind, "-"+e.Text)
	}
	return query.Call(query.Negate, e)
}

// lex gives the tokens of a source, and one of kind None for its end. What is
// never closed becomes a symbol, which no rule accepts.
func lex(source string) []sqllex.Token {
	tokens := slices.DeleteFunc(sqllex.Lenient.WithComments(source), func(t sqllex.Token) bool { return t.Kind == sqllex.Comment && !t.Unclosed })
	if last := len(tokens) - 1; sqllex.At(tokens, last).Unclosed {
		tokens[last].Kind = sqllex.Symbol
	}
	return append(tokens, sqllex.Token{Start: len(source)})
}
