package planner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// Suggest gives at most n questions that have a plan, of different kinds.
func (p *Planner) Suggest(ctx context.Context, n int) []string {
	return p.answerable(ctx, p.examples(nil), n)
}

// answerable keeps the first n questions that have a plan.
func (p *Planner) answerable(ctx context.Context, questions []string, n int) []string {
	var kept []string
	for _, question := range questions {
		if len(kept) >= n {
			break
		}
		if !slices.Contains(kept, question) && p.answers(ctx, question) {
			kept = append(kept, question)
		}
	}
	return kept
}

func (p *Planner) answers(ctx context.Context, question string) bool {
	parsed, err := p.Read(ctx, Request{Question: question})
	if err != nil {
		return false
	}
	pools, _ := Pool(ctx, parsed.Readings, nil, p.options.Weights) // with no judge it cannot fail
	answer, _ := Decide(pools, p.options.MaxDoubt)
	return answer != nil
}

// examples makes up questions about the given tables, and then about those with the most to ask of.
func (p *Planner) examples(tables []string) []string {
	const mostTables = 3
	interesting := slices.Clone(p.lexicon.Tables)
	weight := func(t *lexicon.Table) int64 {
		switch {
		case slices.Contains(tables, t.Name):
			return 1<<62 - int64(slices.Index(tables, t.Name))
		case t.Revenue != nil:
			return 1<<61 + t.Size
		}
		return t.Size
	}
	slices.SortStableFunc(interesting, func(a, b *lexicon.Table) int { return int(max(-1, min(1, weight(b)-weight(a)))) })
	var questions []string
	for _, t := range interesting[:min(len(interesting), mostTables)] {
		questions = append(questions, p.examplesOf(t)...)
	}
	return questions
}

func (p *Planner) examplesOf(t *lexicon.Table) []string {
	rows := english.Plural(t.Rows.Name)
	measure := measureOf(t)
	for _, m := range p.lexicon.Catalog.Metrics {
		if !m.Draft && t.Revenue != nil {
			measure = m.Name
			break
		}
	}
	kinds, things := p.dimensions(t)
	var questions []string
	if len(kinds) > 0 {
		questions = append(questions, measure+" by "+kinds[0].Name)
	}
	if len(things) > 0 {
		questions = append(questions, "top 5 "+english.Plural(things[0])+" by "+measure)
	}
	questions = append(questions, measure+" by month", "how many "+rows+" are there")
	if level := firstOf(t, func(f *lexicon.Field) bool { return f.Use == lexicon.Level }); level != nil && len(kinds) > 0 {
		questions = append(questions, "average "+level.Name+" by "+kinds[len(kinds)-1].Name)
	}
	if len(kinds) > 0 {
		questions = append(questions, "share of "+measure+" by "+kinds[len(kinds)/2].Name)
	}
	return questions
}

// measureOf words the figure that is most often wanted of a table.
func measureOf(t *lexicon.Table) string {
	if f := cmp.Or(t.Revenue, firstOf(t, func(f *lexicon.Field) bool { return f.Use == lexicon.Amount })); f != nil {
		return "total " + strings.TrimPrefix(f.Name, "total ")
	}
	return "number of " + english.Plural(t.Rows.Name)
}

func firstOf(t *lexicon.Table, wanted func(*lexicon.Field) bool) *lexicon.Field {
	if i := slices.IndexFunc(t.Fields, wanted); i >= 0 {
		return t.Fields[i]
	}
	return nil
}

// dimensions finds, in a table and those that it refers to, the fields with a few values and the things with many.
func (p *Planner) dimensions(t *lexicon.Table) (kinds []*lexicon.Field, things []string) {
	const few, many = 12, 8
	tables := []*lexicon.Table{t}
	for _, step := range p.lexicon.Graph.Steps(t.Name) {
		if !step.Down {
			tables = append(tables, p.lexicon.Table(step.End().Table))
		}
	}
	var wide []string
	for _, near := range tables {
		for _, thing := range append([]*lexicon.Thing{near.Rows}, near.Groups...) {
			if thing != t.Rows && len(thing.Labels) > 0 && p.lexicon.Count(thing) >= many {
				things = append(things, thing.Name)
			}
		}
		for _, f := range near.Fields {
			if n := f.Profile.Distinct; f.Use != lexicon.Category || f.Profile.Unique || f.Profile.Personal || n < 2 {
				continue
			} else if n <= few {
				kinds = append(kinds, f)
			} else if n*2 < near.Size {
				wide = append(wide, f.Name)
			}
		}
	}
	return kinds, append(things, wide...)
}
