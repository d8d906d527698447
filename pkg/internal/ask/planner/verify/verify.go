// Package verify checks a query against the words of its question, knowing nothing of how the grammar got from one to the other.
package verify

import (
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Complete reports whether the query has each value that the question names.
func Complete(q query.Query, tags []*link.Tag) bool {
	nodes := nodesOf(q)
	has := func(wanted func(query.Expr) bool) bool { return slices.ContainsFunc(nodes, wanted) }
	for _, t := range tags {
		if t.Kind == link.Value && t.Field.Separator == "" && !has(func(e query.Expr) bool { return e.Op == query.Literal && e.Text == t.Values[0] }) {
			return false
		}
	}
	return true
}

// Observe names what is odd about a query as an answer to its question. These are features, since English has exceptions to each.
func Observe(q query.Query, s *link.Sentence, tags []*link.Tag, skipped []link.Skip) (odd feature.List) {
	nodes := nodesOf(q)
	for _, t := range tags {
		switch {
		case t.Kind == link.Name && t.Field != nil && t.Field.Expr.Op == query.Column:
			odd.AddIf(!uses(nodes, t.Field.Expr), "verify", "column unused")
		case t.Kind == link.Value:
			odd.AddIf(slices.ContainsFunc(tags, func(o *link.Tag) bool {
				return o.Kind == link.Name && o.Field != nil && o.Field != t.Field && slices.Contains(o.Field.Words, strings.ToLower(t.Said))
			}), "verify", "value is a word of a column")
		case t.Kind == link.Number:
			odd.AddIf(!hasNumber(q, nodes, t.Number), "verify", "number unused")
		}
	}
	for _, named := range s.Named() {
		taken := slices.ContainsFunc(tags, func(t *link.Tag) bool { return t.Start < named.End && named.Start < t.End && !t.Guess })
		if named.Field != nil && named.Field.Expr.Op == query.Column && !uses(nodes, named.Field.Expr) {
			odd.Add("unused", string(named.Kind)+map[bool]string{false: " passed over", true: " read otherwise"}[taken], strconv.FormatBool(named.Marks.Plain()))
		}
	}
	for _, word := range skipped {
		odd.Add("skipped", fate(word, nodes))
	}
	odd.Add("asks for", asked(s.Tokens, tags), shape(q))
	return odd
}

const echo = "like a column that is used"

// fate says whether a skipped word could mean a column that the query has anyway, as "income" could in "fee income", or only others.
func fate(word link.Skip, nodes []query.Expr) string {
	likely := algebra.Keep(word.Senses, func(t *link.Tag) bool { return !t.Guess || t.Likeness >= alike })
	switch {
	case slices.ContainsFunc(likely, func(t *link.Tag) bool { return t.Kind == link.Name && t.Field != nil && uses(nodes, t.Field.Expr) }):
		return echo
	case slices.ContainsFunc(likely, func(t *link.Tag) bool { return t.Field == nil }):
		return "like the rows"
	case slices.ContainsFunc(likely, func(t *link.Tag) bool { return !t.Guess }):
		return "a name of what is not used"
	case len(likely) > 0:
		return "like what is not used"
	}
	return "like nothing"
}

func uses(nodes []query.Expr, column query.Expr) bool {
	return slices.ContainsFunc(nodes, func(e query.Expr) bool { return e.Column != "" && e.Table == column.Table && e.Column == column.Column })
}

func nodesOf(q query.Query) (nodes []query.Expr) {
	if q.Over != nil {
		nodes = nodesOf(*q.Over)
	}
	for _, e := range q.Exprs() {
		for node := range e.Walk() {
			if nodes = append(nodes, node); node.Query != nil {
				nodes = append(nodes, nodesOf(*node.Query)...)
			}
		}
	}
	return nodes
}

func hasNumber(q query.Query, nodes []query.Expr, n english.Number) bool {
	forms := []string{n.Text, n.Scaled(1, 100).Text}
	return float64(q.Limit) == n.Value || q.Over != nil && hasNumber(*q.Over, nil, n) || slices.ContainsFunc(nodes, func(e query.Expr) bool {
		return e.Op == query.Literal && slices.Contains(forms, e.Text) || float64(e.N) == n.Value || e.Query != nil && float64(e.Query.Limit) == n.Value
	})
}

// asked says what the question's words ask for.
func asked(tokens []english.Token, tags []*link.Tag) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(tokens, func(t english.Token) bool { return slices.Contains(words, t.Word) })
	}
	split := ""
	if has("by", "each", "per", "every", "vs", "versus", "compare") || slices.ContainsFunc(tags, func(t *link.Tag) bool { return t.Kind == link.Grain }) {
		split = ", split"
	}
	switch {
	case has("many", "much"):
		return "how many" + split
	case has("which", "who", "list"):
		return "which" + split
	case has("average", "avg", "total", "sum", "median", "percent", "percentage", "count"):
		return "a figure" + split
	}
	return "anything" + split
}

// shape says what the query gives.
func shape(q query.Query) string {
	switch {
	case q.Limit > 0:
		return "a ranking"
	case q.Scalar():
		return "one row"
	case len(q.Having) > 0:
		return "some groups"
	case q.Aggregated():
		return "groups"
	}
	return "rows"
}

// Unsure reports whether a reading drops or guesses a word that may have narrowed the question, as "late" does in "orders shipped late".
func Unsure(q query.Query, tags []*link.Tag, skipped []link.Skip) bool {
	nodes := nodesOf(q)
	return slices.ContainsFunc(skipped, func(s link.Skip) bool { return !s.Harmless && fate(s, nodes) != echo }) || slices.ContainsFunc(tags, func(t *link.Tag) bool {
		dropped := t.Kind == link.Name && t.Field != nil && t.Field.Use == lexicon.Category && t.Marks == 0 && !t.Guess && t.Field.Parts == nil && !uses(nodes, t.Field.Expr)
		return dropped || t.Guess && (t.Likeness < alike || t.Kind == link.Value) && !english.IsVerb(strings.ToLower(t.Said))
	})
}

// alike is the english.Likeness from which a word may be taken for another.
const alike = 3
