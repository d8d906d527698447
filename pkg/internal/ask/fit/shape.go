package fit

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/text"
)

// shape compares the question's cues with the query's clauses.
func (p pair) shape() []string {
	if len(p.Selects) == 0 {
		return nil
	}
	asks := func(cues ...Cue) bool { return slices.ContainsFunc(cues, func(c Cue) bool { return c.In(p.question) }) }
	says := func(words string) bool { return Mentions(p.question, words) }
	main := p.main()
	grouped, aggregated := !main.GroupBy.Empty(), p.aggregates(main.Outputs) > 0
	onlyAggregates := p.aggregates(main.Outputs) == len(p.Split(main.Outputs, ","))
	ranked := p.has("max", "min", "rank", "row_number", "dense_rank", "all") || p.has("order") && p.has("limit")
	counted := p.has("count", "sum") || p.usesWord("number", "num", "no", "count")

	var misfits []string
	for misfit, found := range map[string]bool{
		"nothing is negated":            asks(Negation) && !p.has("not", "except", "<>", "!=", "null", "anti") && !asks(Threshold),
		"something is negated":          p.has("except", "<>", "!=") && !asks(Negation),
		"nothing is ranked":             asks(Superlative) && !ranked,
		"rows are cut":                  !main.Limit.Empty() && !asks(Superlative, MostCommon) && !says("first") && !says("last") && len(p.said()) == 0,
		"nothing is sorted":             asks(Sorting) && !p.has("order"),
		"the order is reversed":         says("descending") && !p.has("desc") || says("ascending") && p.has("desc"),
		"nothing is counted":            asks(Counting) && !counted,
		"the count is not shown":        strings.HasPrefix(p.folded, "how many") && !aggregated && !p.usesWord("number", "num", "no", "count"),
		"nothing is averaged":           asks(Averaging) && !p.has("avg"),
		"something is averaged":         p.has("avg") && !asks(Averaging),
		"nothing is totalled":           asks(Totalling) && !p.has("sum", "count"),
		"nothing is distinct":           asks(Distinction) && !p.has("distinct", "group", "union", "intersect", "except"),
		"nothing is grouped":            says("each") && (aggregated || asks(Counting)) && !grouped,
		"the groups are not shown":      grouped && onlyAggregates && main.Limit.Empty(),
		"groups are filtered":           p.has("having") && !asks(Threshold, Superlative, MostCommon, VersusAll, Both, Negation) && len(p.said()) == 0,
		"a column must have two values": p.contradicts(),
	} {
		if found {
			misfits = append(misfits, misfit)
		}
	}
	return misfits
}

// main is the first SELECT that no brackets enclose.
func (p pair) main() *outline.Select {
	if s := p.SelectAt(p.Find(p.All(), "select")); s != nil {
		return s
	}
	return p.Selects[0]
}

// aggregates counts the outputs that hold one.
func (p pair) aggregates(outputs outline.Span) (n int) {
	for _, output := range p.Split(outputs, ",") {
		if slices.ContainsFunc(p.Calls(output), func(c outline.Call) bool { return p.At(c.From).Is("count", "sum", "avg", "min", "max") }) {
			n++
		}
	}
	return n
}

// usesWord reports whether the query reads a column with one of these words in its name.
func (p pair) usesWord(words ...string) bool {
	return slices.ContainsFunc(p.Refs(p.All()), func(ref outline.Ref) bool {
		return len(ref.Bindings()) > 0 && slices.ContainsFunc(text.NameWords(ref.Name), func(w string) bool { return slices.Contains(words, w) })
	})
}

// contradicts finds x = 1 AND x = 2.
func (p pair) contradicts() bool {
	var before outline.Comparison
	for _, c := range p.Comparisons() {
		joined := p.At(c.Column.From-1).Is("and") && before.Other.To == c.Column.From-1
		if joined && c.Operator.Is("=") && before.Operator.Is("=") && strings.EqualFold(p.Text(c.Column.Span), p.Text(before.Column.Span)) {
			return true
		}
		before = c
	}
	return false
}
