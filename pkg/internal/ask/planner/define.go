package planner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/lower"
	"flyquery/pkg/internal/ask/planner/resolve"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// brief is a question apart from the definitions that come with it, in its own text or in its hint.
type brief struct {
	question string
	defined  []*lexicon.Field
	filters  []*cond // of the hint
	calendar english.Calendar
	problem  string
}

var (
	clauseEnd   = regexp.MustCompile(`[;\n()]|[.,?:](?:\s+|$)|\s(?i:where|if|given|assuming|with)\s`)
	examples    = regexp.MustCompile(`(?i)\((?:e\.g\.|for example|such as)[^)]*\)|\([^)]*(?:and so on|etc\.?)\)`)
	sentenceEnd = regexp.MustCompile(`[;\n]|\.(?:\s+|$)`)
	// A definition with one of these is a formula or nothing. Any other reading would drop a part of it.
	operator   = regexp.MustCompile(`(?i)[*/×÷]|\s(?:[-+x]|minus|plus|times|divided by|multiplied by)\s|\sless (?:[^t]|t[^h]|the )`)
	quotient   = regexp.MustCompile(`(?i)(?:rate|ratio|margin|per \pL+) (?:is|=|means) .* over \pL`)
	definition = regexp.MustCompile(`(?i)^\s*(?:(?:if|where|given|assuming|assume|define|let|say|treat|an?|the)\s+)*["']?([\pL\pN_ %-]+?)["']?` +
		`(?:\s+(?:refers? to|means?|stands for|is defined as|defined as|is short for|equals|is|are|as|be)\s+|\s*=\s*)(.+)$`)
)

// brief takes the definitions out of a question, and reads its hint. A hint that cannot be accounted for in full is a problem.
func (p *Planner) brief(ctx context.Context, turn Turn) (b brief, err error) {
	b.question, b.calendar = examples.ReplaceAllString(turn.Question, ""), p.calendar(turn)
	b.readFiscalYear(turn.Hint)
	if turn.Question = b.question; b.calendar != p.calendar(turn) {
		turn.Hint = fiscalStart.ReplaceAllString(turn.Hint, "")
	}
	for _, clause := range slices.Concat(sentenceEnd.Split(turn.Question, -1), clauseEnd.Split(turn.Question, -1)) {
		before, after, found := strings.Cut(b.question, clause)
		if rest := strings.TrimSpace(before + " " + after); found && len(clause) > 0 {
			if ok, err := p.define(ctx, turn, &b, clause, rest); err != nil {
				return b, err
			} else if ok {
				b.question = strings.Trim(rest, " .,;:()")
			}
		}
	}
	for _, clause := range sentenceEnd.Split(turn.Hint, -1) {
		if ok, err := p.define(ctx, turn, &b, clause, b.question); err != nil {
			return b, err
		} else if ok || strings.TrimSpace(clause) == "" {
			continue
		}
		filter, err := p.meaning(ctx, turn, clause, b.defined, func(phrase *grammar.Phrase) bool { return phrase.Class == grammar.Test })
		if err != nil || filter == nil {
			b.problem = fmt.Sprintf("The planner cannot account for %q in the hint. It takes filters, and definitions such as \"big means amount over 100\".", clause)
			return b, err
		}
		b.filters = append(b.filters, filter.Where...)
	}
	return b, nil
}

var fiscalStart = regexp.MustCompile(`(?i)[;,(]?\s*\b(?:(?:with |where |which |and )?(?:(?:our|the|my|a) )?(?:(?:fiscal|financial|tax) years?|fy|years?) |which |that )` +
	`(start|begin|run|end)\w* (?:on |in |from )?(?:the )?(?:\d\d?(?:st|th)? (?:of )?)?([a-z]{3})[a-z]*(?: \d\d?(?:st|th)?\b)?(?: (?:to|through) [a-z]+)?\)?[.;,]?|` +
	`\((?i)()([a-z]{3})[a-z]* ?(?:to|-|through) ?[a-z]+\)`)

// readFiscalYear takes a remark such as "our fiscal year starts in April" out of the question.
func (b *brief) readFiscalYear(hint string) {
	parts := fiscalStart.FindStringSubmatch(b.question + ". " + hint)
	if words := english.Words(b.question); parts == nil || !slices.ContainsFunc(words, func(w string) bool { return w == "fiscal" || w == "financial" || strings.HasPrefix(w, "fy") }) {
		return
	}
	if first, err := time.Parse("Jan", parts[2]+parts[4]); err == nil {
		if strings.EqualFold(parts[1], "end") {
			first = first.AddDate(0, 1, 0)
		}
		b.question = strings.Replace(b.question, parts[0], " ", 1)
		b.calendar.Fiscal.FiscalYearStart = catalog.Fact[time.Month]{Value: first.Month(), Basis: catalog.Stated}
	}
}

// define reports whether a clause gives a meaning, a formula or a condition, to words that the rest of the question uses.
func (p *Planner) define(ctx context.Context, turn Turn, b *brief, clause, rest string) (bool, error) {
	parts := definition.FindStringSubmatch(clause)
	if parts == nil {
		return false, nil
	}
	words := english.Words(parts[1])
	if len(words) == 0 || english.General(words[0]) && !operator.MatchString(parts[2]) || !strings.Contains(" "+strings.Join(english.Words(rest), " ")+" ", " "+strings.Join(words, " ")+" ") {
		return false, nil
	}
	hinted := !strings.Contains(turn.Question, clause)
	named := slices.ContainsFunc(p.lexicon.Match(english.Tokenize(parts[1])), func(n lexicon.Name) bool { return n.Marks == 0 && n.End-n.Start == len(words) })
	r, err := p.meaning(ctx, turn, parts[2], b.defined, func(phrase *grammar.Phrase) bool {
		formula := phrase.Only().Is(algebra.Arithmetic, algebra.Elapsed)
		if operator.MatchString(parts[2]) || quotient.MatchString(clause) {
			return formula && algebra.AllOf(phrase.Where, func(c *cond) bool { return c.Op == algebra.OneOf || c.Timely() })
		}
		return formula || (hinted || !named) && (len(phrase.Where) > 0 && !phrase.Measured() || phrase.Only().Numeric() || hinted && phrase.Only().Is(algebra.Column))
	})
	if r == nil {
		return false, err
	}
	f := &lexicon.Field{Name: strings.ToLower(strings.TrimSpace(parts[1])), Words: words, Use: lexicon.Amount, Kind: catalog.KindFloat}
	f.Note = fmt.Sprintf("%q is %s.", f.Name, r.Read(p.lexicon))
	if t := r.Show[0]; t.Is(algebra.Column) && !t.Numeric() && len(r.Where) == 0 {
		f = algebra.Edit(t.Field, func(f *lexicon.Field) { f.Words = words })
		b.defined = append(b.defined, f)
		return true, nil
	} else if t.Numeric() {
		if t.Bare() && (len(r.Where) > 0 || t.Is(algebra.Arithmetic)) {
			f.Summand = p.lexicon.Define(&lexicon.Field{Name: f.Name, Note: f.Note, Use: lexicon.Amount, Expr: lower.Expr(p.lexicon, p.calendar(turn), t)})
			t = algebra.Summed(t)
		}
		f.Expr = lower.Expr(p.lexicon, p.calendar(turn), algebra.Edit(t, func(t *term) { t.Where = slices.Concat(t.Where, r.Where) }))
	} else {
		f.Use, f.Yes = lexicon.Flag, lower.Test(p.lexicon, p.calendar(turn), r.Where)
		f.Expr, f.No = f.Yes, query.Call(query.Not, f.Yes)
	}
	b.defined = append(b.defined, p.lexicon.Define(f))
	return true, nil
}

// meaning resolves the best phrase of a wanted kind that takes in every word of a text. It gives nil if there is none.
func (p *Planner) meaning(ctx context.Context, turn Turn, text string, defined []*lexicon.Field, wanted func(*grammar.Phrase) bool) (*report, error) {
	sentences, err := p.link(ctx, brief{question: text, defined: defined, calendar: p.calendar(turn)}, nil)
	if err != nil {
		return nil, err
	}
	for _, phrase := range p.parser.Parse(sentences[len(sentences)-1]) {
		if !wanted(phrase) || phrase.Guesses() {
			continue
		}
		c := resolve.Context{Lexicon: p.lexicon, Weights: p.options.Weights, Calendar: p.calendar(turn), Opening: english.List, Literal: true}
		if result := resolve.Resolve(c, phrase.Report, nil); result.Report != nil {
			return result.Report, nil
		}
	}
	return nil, nil
}
