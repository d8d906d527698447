package privacy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// secret is a piece of SQL that a model sees as a placeholder.
type secret struct {
	kind  sqllex.Kind
	value string
}

func (p *Policy) guards(sql string) bool { return !p.sharesValues || p.readsPersonal(sql) }

// SQL returns a query or an expression as a model may see it. Where values are
// private, comments go, and each literal that neither the user typed nor the
// model wrote becomes a placeholder such as '<hidden1>', which Restore undoes.
func (p *Policy) SQL(sql string) string {
	if p.guards(sql) {
		p.findSecrets(sql)
	}
	return p.mask(sql)
}

func (p *Policy) findSecrets(sql string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	keep := func(t sqllex.Token) {
		if p.placeholder(t) == "" {
			p.hidden = append(p.hidden, secret{t.Kind, t.Value()})
		}
	}
	tokens := sqllex.Lenient.Tokens(sql)
	for _, t := range tokens {
		if p.private(t) {
			keep(t)
		}
	}
	for _, t := range pivotValues(tokens) {
		if !p.inCatalog(t.Value()) && !p.wasSeen(t.Value()) {
			keep(t)
		}
	}
	// An alias may be made from a value, as in sum(...) FILTER (region = 'North') AS north.
	for _, t := range tokens {
		if t.Kind == sqllex.Word && p.echoesSecret(t) {
			keep(t)
		}
	}
}

// pivotValues finds the bare words of the IN lists that follow a PIVOT, which DuckDB reads as values.
func pivotValues(tokens []sqllex.Token) (words []sqllex.Token) {
	pivoting, depth := false, 0 // depth counts brackets from the start of a list
	for i, t := range tokens {
		switch {
		case t.Is("pivot", "pivot_wider"):
			pivoting = true
		case t.Is("(") && (depth > 0 || pivoting && sqllex.At(tokens, i-1).Is("in")):
			depth++
		case t.Is(")") && depth > 0:
			depth--
		case t.Is("select", "from"): // a subquery, and no list
			depth = 0
		case t.Kind == sqllex.Word && depth > 0 && !t.Is("as", "null", "true", "false"):
			words = append(words, t)
		}
	}
	return words
}

// mask puts placeholders for the secrets found so far.
func (p *Policy) mask(sql string) string {
	guarded := p.guards(sql)
	p.mu.Lock()
	defer p.mu.Unlock()
	return rewrite(sql, sqllex.Lenient.WithComments(sql), func(t sqllex.Token) string {
		placeholder := p.placeholder(t)
		switch {
		case t.Kind == sqllex.Comment && guarded:
			return " "
		case placeholder == "":
			return t.Text
		case t.Identifier():
			return `"` + placeholder + `"`
		default:
			return "'" + placeholder + "'"
		}
	})
}

// structural matches what shapes a query rather than naming data: a small or
// round number, punctuation, a date's format or part, an interval.
var structural = regexp.MustCompile(`^(?:\d\d?(?:\.0)?|10*(?:\.0)?|(?:%-?[a-zA-Z]|[^\pL\pN])*|` +
	`(?i:(?:\d+ )?(?:year|quarter|month|week|day|hour|minute|second|dow|isodow|doy|epoch|decade)s?))$`)

// private counts a quoted name that the catalog lacks, since SQLite's habit is to write strings so.
func (p *Policy) private(t sqllex.Token) bool {
	literal := t.Kind == sqllex.String || t.Kind == sqllex.Number || t.Kind == sqllex.Quoted && !p.inCatalog(t.Value())
	return literal && !structural.MatchString(t.Value()) && !p.wasSeen(strings.Trim(t.Value(), "%"))
}

// wasSeen reports whether the model has seen this exact spelling. Another spelling of what the
// user typed comes from the data, and so is private.
func (p *Policy) wasSeen(value string) bool {
	return slices.ContainsFunc(p.seen, func(s string) bool { return strings.Contains(s, value) && holdsWords(s, value) })
}

func (p *Policy) echoesSecret(name sqllex.Token) bool {
	return !name.Is(keywords...) && !p.inCatalog(name.Value()) && !p.wasSeen(name.Value()) &&
		slices.ContainsFunc(p.hidden, func(s secret) bool { return holdsWords(name.Value(), s.value) })
}

// keywords are those that are also common values, such as 'IN', 'OR' and 'Left'.
var keywords = slices.Concat(clauses, joinWords, strings.Fields("all and as asc by case count date desc else end false from in is like max min not null or sum then true when with"))

func (p *Policy) inCatalog(name string) bool {
	return slices.ContainsFunc(p.catalog.Tables, func(t catalog.Table) bool {
		return strings.EqualFold(t.Name, name) || t.Column(name) != nil ||
			slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return c.Header == name })
	})
}

// placeholder is empty for a token that is no secret.
func (p *Policy) placeholder(t sqllex.Token) string {
	if i := slices.Index(p.hidden, secret{t.Kind, t.Value()}); i >= 0 {
		return placeholderOf(i)
	}
	return ""
}

func placeholderOf(i int) string { return "<hidden" + strconv.Itoa(i+1) + ">" }

// Restore puts the hidden literals back into SQL that a model wrote.
func (p *Policy) Restore(sql string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen = append(p.seen, sql)
	return rewrite(sql, sqllex.Lenient.WithComments(sql), func(t sqllex.Token) string {
		value := t.Value()
		for i, s := range p.hidden {
			if s.kind == sqllex.Number && t.Value() == placeholderOf(i) {
				return s.value
			}
			value = strings.ReplaceAll(value, placeholderOf(i), s.value)
		}
		switch {
		case value == t.Value() || t.Kind == sqllex.Comment:
			return t.Text
		case t.Kind == sqllex.Quoted:
			return text.QuoteName(value)
		default:
			return text.QuoteString(value)
		}
	})
}

// rewrite replaces each token, and keeps the space between them.
func rewrite(sql string, tokens []sqllex.Token, replace func(sqllex.Token) string) string {
	var out strings.Builder
	at := 0
	for _, t := range tokens {
		out.WriteString(sql[at:t.Start])
		out.WriteString(replace(t))
		at = t.End()
	}
	return out.String() + sql[at:]
}
