package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// expect fails a reading whose answer is not of the kind that the question's first word asks for.
func (p *parser) expect(q query.Query) {
	f := &p.frame
	switch {
	case p.question == english.Count && !q.Aggregated() && q.Over == nil && !p.has(func(it *item) bool { return it.summed }):
		p.fail("It is not clear what is to be counted.")
	case f.limit > 0 && q.Scalar():
		p.fail("There is only one figure, and not %d.", f.limit)
	case p.question == english.Who && len(f.measures) == 0 && !f.listed && !slices.ContainsFunc(f.shown, func(field *lexicon.Field) bool {
		return !field.Dated() && !field.Measurable()
	}):
		p.fail("Nothing in the data says who.")
	case p.question == english.Who && q.Scalar() && p.at(0).lead.Only(0) && f.rank == nil,
		p.question == english.Who && f.listed && f.subject.Rows && p.lex.Bridges(f.subject.Table):
		p.fail("Nothing in the data says who.")
	}
}
