package pin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// rewrite changes each node of a query, and of the queries in it, and each name of an output.
func rewrite(q query.Query, change func(query.Expr) query.Expr, rename func(string) string) query.Query {
	q = q.Rewrite(func(e query.Expr) query.Expr {
		if e.Query != nil {
			e.Query = new(rewrite(*e.Query, change, rename))
		}
		if e.Label = rename(e.Label); e.Op == query.Column && e.Table == "" {
			e.Column = rename(e.Column)
		}
		return change(e)
	})
	for i, o := range q.Select {
		q.Select[i].Name = rename(o.Name)
	}
	if q.Over != nil {
		q.Over = new(rewrite(*q.Over, change, rename))
	}
	q.With = slices.Clone(q.With)
	for i, operand := range q.With {
		q.With[i].Query = rewrite(operand.Query, change, rename)
	}
	if q.Fill != nil {
		// change works on comparisons, so each end of the fill is wrapped in one.
		bound := func(op query.Op, end *query.Expr) *query.Expr {
			if end == nil {
				return nil
			}
			return &change(query.Call(op, query.Expr{}, *end)).Args[1]
		}
		q.Fill = &query.Fill{From: bound(query.GreaterOrEqual, q.Fill.From), To: bound(query.LessOrEqual, q.Fill.To)}
	}
	return q
}

// Query gives a query placeholders.
func (b *Binder) Query(q query.Query) query.Query {
	return rewrite(q, func(e query.Expr) query.Expr {
		s := map[query.Op]side{query.Less: below, query.LessOrEqual: atMost, query.Greater: atMost}[e.Op]
		compares := slices.Contains([]query.Op{query.Equal, query.NotEqual, query.In, query.Less, query.LessOrEqual, query.Greater, query.GreaterOrEqual}, e.Op)
		for i, arg := range e.Args {
			switch {
			case arg.Op == query.Today:
				e.Args[i] = query.Lit(catalog.KindDate, b.today())
			case arg.Op == query.Literal && (compares || !arg.Kind.Numeric()) && !strings.Contains(arg.Text, "{{"):
				e.Args[i].Text = b.literal(arg.Text, s)
			}
		}
		return e
	}, b.words)
}

// Stored finds how a column spells a value, or fails if the column has none like it.
type Stored func(column query.Expr, value string) (string, error)

// Query fills in the placeholders of a query.
func (v Values) Query(q query.Query, stored Stored) (_ query.Query, err error) {
	q = rewrite(q, func(e query.Expr) query.Expr {
		for i, arg := range e.Args {
			if arg.Op != query.Literal || !placeholder.MatchString(arg.Text) {
				continue
			}
			filled, fault := v.literal(arg)
			if fault == nil && arg.Kind == catalog.KindText && (e.Op == query.Equal || e.Op == query.NotEqual || e.Op == query.In) && !strings.Contains(arg.Text, " of ") {
				filled.Text, fault = stored(e.Args[0], filled.Text)
			}
			e.Args[i], err = filled, cmp.Or(err, fault)
		}
		return e
	}, func(name string) string {
		filled, fault := v.Fill(name)
		err = cmp.Or(err, fault)
		return filled
	})
	return q, err
}

func (v Values) literal(e query.Expr) (query.Expr, error) {
	value, err := v.Fill(e.Text)
	switch {
	case err != nil:
		return e, err
	case e.Kind.Numeric():
		n, err := number(e.Text, value)
		return query.Number(n), err
	case e.Kind == catalog.KindDate:
		if _, err := time.Parse(time.DateOnly, value); err != nil {
			return e, fmt.Errorf("%s is %q, which is not a date", e.Text, value)
		}
	}
	e.Text = value
	return e, nil
}

func number(name, value string) (float64, error) {
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("%s is %q, which is not a number", name, value)
	}
	return n, nil
}

// SQL gives SQL placeholders.
func (b *Binder) SQL(sql string) string {
	tokens := sqllex.Lenient.Tokens(sql)
	return replaceTokens(sql, tokens, func(i int) string {
		t, before := tokens[i], sqllex.At(tokens, i-1)
		if before.Is("date", "timestamp") {
			before = sqllex.At(tokens, i-2)
		} else if before.Is("(") && sqllex.At(tokens, i-2).Is("cast", "date") {
			before = sqllex.At(tokens, i-3)
		}
		s := atLeast
		if before.Is("<") {
			s = below
		} else if before.Is("<=", ">", "and") {
			s = atMost
		}
		switch {
		case t.Is("current_date") && !sqllex.At(tokens, i+1).Is("("):
			return "DATE '" + b.today() + "'"
		case t.Is("now", "today", "curdate", "current_date", "current_timestamp"):
			b.moves = true
		case isString(t) && b.literal(t.Value(), s) != t.Value():
			return text.QuoteString(b.literal(t.Value(), s))
		case t.Kind == sqllex.Number && before.Is("=", "<", "<=", ">", ">=", "<>", "!=", "between", "and", "limit"):
			return b.literal(t.Text, s)
		}
		return t.Text
	})
}

// isString leaves out the kinds of string in which a backslash or a dollar sign could end the text.
func isString(t sqllex.Token) bool {
	return t.Kind == sqllex.String && t.Text[0] == '\'' && !t.Unclosed
}

// SQL fills in the placeholders of SQL. Within quotes one is text, and elsewhere it must be a number.
func (v Values) SQL(sql string) (_ string, err error) {
	tokens := sqllex.Lenient.Tokens(sql)
	skipTo := 0
	sql = replaceTokens(sql, tokens, func(i int) string {
		t := tokens[i]
		switch {
		case t.Start < skipTo:
			return ""
		case isString(t) && placeholder.MatchString(t.Text):
			value, fault := v.Fill(t.Value())
			err = cmp.Or(err, fault)
			return text.QuoteString(value)
		case !strings.HasPrefix(sql[t.Start:], "{{") || !strings.HasPrefix(sql[t.Start:], placeholder.FindString(sql[t.Start:])):
			return t.Text
		}
		name := placeholder.FindString(sql[t.Start:])
		value, fault := v.Fill(name)
		n, notNumber := number(name, value)
		if err, skipTo = cmp.Or(err, fault), t.Start+len(name); err == nil && notNumber != nil {
			err = fmt.Errorf("%w; for text or a date, put it in quotes: '%s'", notNumber, name)
		}
		if n < 0 {
			return "(" + query.Number(n).Text + ")" // in brackets, since two minus signs in a row would start a comment
		}
		return query.Number(n).Text
	})
	return sql, err
}

func replaceTokens(sql string, tokens []sqllex.Token, replace func(i int) string) string {
	var out strings.Builder
	done := 0
	for i, t := range tokens {
		if text := replace(i); text != "" {
			out.WriteString(sql[done:t.Start] + text)
		}
		done = t.End()
	}
	return out.String() + sql[done:]
}
