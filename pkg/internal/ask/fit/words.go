package fit

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

var (
	numeral     = regexp.MustCompile(`\d+(,\d{3})*(\.\d+)?`)
	numberWords = map[string]float64{"two": 2, "twice": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
)

func numerals(s string) []float64 {
	var found []float64
	for _, digits := range numeral.FindAllString(s, -1) {
		n, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		found = append(found, n)
	}
	return found
}

// said lists the numbers in the question.
func (p pair) said() []float64 {
	found := numerals(p.question)
	for word := range strings.FieldsSeq(p.folded) {
		if n, ok := numberWords[word]; ok {
			found = append(found, n)
		}
	}
	return found
}

// numbers allows for a difference of 1, since "at least 2" is also "more than 1".
func (p pair) numbers() (misfits []string) {
	near := func(among []float64, n float64) bool {
		return slices.ContainsFunc(among, func(m float64) bool { return math.Abs(m-n) <= 1 })
	}
	said, written := p.said(), numerals(p.SQL)
	for _, n := range said {
		if !near(written, n) {
			misfits = append(misfits, "lacks the number "+strconv.FormatFloat(n, 'f', -1, 64))
		}
	}
	for i, t := range p.Tokens {
		if t.Kind != outline.Number || !p.At(i-1).Is("=", "<>", "!=", "<", "<=", ">", ">=", "limit", "between", "and") {
			continue
		}
		n, _ := strconv.ParseFloat(t.Text, 64)
		_, ofColumn := p.RefAt(i - 2)
		if !near(said, n) && (n > 1 || ofColumn && !Negation.In(p.question) && !Mentions(p.question, "one")) {
			misfits = append(misfits, "invents the number "+t.Text)
		}
	}
	return misfits
}

// texts finds filters on text that the question lacks, and values that it names but the query lacks.
func (p pair) texts() (misfits []string) {
	for _, c := range p.Comparisons() {
		literal := p.At(c.Other.From)
		b, _ := c.Column.Binding()
		looked := slices.ContainsFunc(p.spellings, func(m values.Match) bool { return m.Value == literal.Value() })
		if literal.Kind == outline.String && !looked && !Mentions(p.question, literal.Value()) && (b.Column == nil || !b.Column.Kind.Temporal()) {
			misfits = append(misfits, "invents the value "+literal.Text)
		}
	}
	for _, m := range p.spellings {
		marked := m.Value != strings.ToLower(m.Value) && strings.Index(p.question, m.Value) > 0 || strings.Contains(p.question, `"`+m.Value+`"`)
		if marked && !Mentions(p.SQL, m.Value) {
			misfits = append(misfits, "lacks the value "+m.Value)
		}
	}
	return misfits
}

// vague words fit so many names that a query which lacks them is not at fault.
var vague = text.Stems("id number no of the in is to by for a and all total count order average list show first last detail information")

// names finds words of the question that name a table or column, and nothing that the query reads.
func (p pair) names() (misfits []string) {
	var known, used []string
	for _, t := range p.catalog.Tables {
		known = append(known, text.Stems(t.Name+" "+strings.Join(t.ColumnNames(), " "))...)
	}
	for i, t := range p.Tokens {
		if t.Kind == outline.String || t.Name() && !p.At(i-1).Is("as") {
			used = append(used, text.Stems(t.Value())...)
		}
	}
	everyColumn := slices.ContainsFunc(p.Selects, func(s *outline.Select) bool { return s == p.main() && p.At(s.Outputs.To-1).Is("*") })
	for _, word := range text.Stems(p.question) {
		covers := func(u string) bool {
			return u == word || len(u) > 2 && len(word) > 2 && (strings.HasPrefix(word, u) || strings.Contains(u, word))
		}
		if slices.Contains(known, word) && !slices.Contains(vague, word) && !slices.ContainsFunc(used, covers) && !everyColumn {
			misfits = append(misfits, "lacks "+word)
		}
	}
	return misfits
}

// idleJoins finds a table that is joined but neither read nor asked about. It can only repeat or drop rows.
func (p pair) idleJoins() (misfits []string) {
	asked := text.Stems(p.question)
	for _, s := range p.Selects {
		for _, source := range s.Sources {
			uses := 0
			for _, ref := range p.Refs(s.Span) {
				if b, _ := ref.Binding(); b.Source == source && s.From.Holds(ref.From) {
					uses++
				} else if b.Source == source {
					uses += 2
				}
			}
			if len(s.Sources) > 1 && source.Table != nil && uses < 2 && !slices.ContainsFunc(text.Stems(source.Table.Name), func(w string) bool { return slices.Contains(asked, w) }) {
				misfits = append(misfits, "joins "+source.Table.Name+" for nothing")
			}
		}
	}
	return misfits
}
