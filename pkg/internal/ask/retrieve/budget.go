package retrieve

import (
	"math"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/values"
)

func tokensIn(text string) int { return llm.EstimateTokens(text) }

// whole returns all of the schema, if it fits.
func (s *search) whole(tokens int) (*Context, bool) {
	chosen, left := map[string]catalog.Table{}, tokens
	for _, t := range s.Catalog.Tables {
		chosen[t.Name] = s.Policy.Table(t)
		if left -= tokensIn(s.renderTable(chosen[t.Name])); left < 0 {
			return nil, false
		}
	}
	c := s.context(chosen, tokens)
	return c, tokensIn(c.Schema()) <= tokens
}

// within takes tables in the order of their rank, each with those that join it
// to the ones already taken, for as long as they fit.
func (s *search) within(tokens int) *Context {
	const mostPassed = 10 // after so many that did not fit, a table would be chosen only for being small
	left := tokens - min(tokensIn(renderOthers(s.ranked, math.MaxInt)), tokens/namesShare)
	widest := left
	if len(s.ranked) > 1 {
		widest = left / 2
	}
	chosen := map[string]catalog.Table{}
	var taken []string
	picked, passed := 0, 0
	for _, name := range s.ranked {
		if picked > 0 && picked >= s.Settings.RetrievedTables || passed > mostPassed {
			break
		}
		if slices.Contains(taken, name) {
			continue
		}
		group := s.joins.link(name, taken)
		tables, cost := s.price(group, taken, widest)
		if cost > left && picked > 0 {
			passed++
			continue
		}
		for _, t := range tables {
			chosen[t.Name] = t
		}
		taken, left, picked = append(taken, group...), left-cost, picked+1
	}
	c := s.context(chosen, tokens)
	c.Others = slices.DeleteFunc(slices.Clone(s.ranked), func(name string) bool { return slices.Contains(taken, name) })
	return c
}

// price returns a group of tables as they would be shown, and the tokens that they and their joins add.
func (s *search) price(group, taken []string, widest int) (tables []catalog.Table, cost int) {
	for _, name := range group {
		t := s.fitted(name, widest)
		tables, cost = append(tables, t), cost+tokensIn(s.renderTable(t))
		taken = append(slices.Clip(taken), name)
		for _, r := range s.joins[name] {
			if slices.Contains(taken, across(r, name)) {
				cost += tokensIn(renderJoin(r))
			}
		}
	}
	return tables, cost
}

// fitted returns a table as a model may see it, with only the likeliest columns if all would not fit.
func (s *search) fitted(name string, tokens int) catalog.Table {
	t := s.Policy.Table(*s.Catalog.Table(name))
	if tokensIn(s.renderTable(t)) <= tokens {
		return t
	}
	all := t.Columns
	t.Columns = nil
	tokens -= tokensIn(s.renderTable(t))
	var kept []int
	for _, i := range s.rankColumns(name) {
		if cost := tokensIn(s.renderColumn(t, all[i])); cost <= tokens || len(kept) == 0 {
			kept, tokens = append(kept, i), tokens-cost
		}
	}
	slices.Sort(kept)
	for _, i := range kept {
		t.Columns = append(t.Columns, all[i])
	}
	return t
}

// rankColumns puts first the columns that joins, metrics and the question's values need.
func (s *search) rankColumns(table string) []int {
	const needed = 100
	columns := s.Catalog.Table(table).Columns
	docs := make([][]string, len(columns))
	for i, c := range columns {
		docs[i] = columnTerms(c)
	}
	scores := bm25(docs, s.words)
	for i, c := range columns {
		holdsValue := slices.ContainsFunc(s.matches, func(m values.Match) bool { return m.Table == table && m.Column == c.Name })
		if holdsValue || s.joins.uses(table, c.Name) || s.knowledge.mentions(c.Name) {
			scores[i] += needed
		}
	}
	return bestFirst(scores)
}
