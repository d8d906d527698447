package planner

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/grammar"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

type (
	report = algebra.Report
	term   = algebra.Term
	cond   = algebra.Cond
)

// edit is what a phrase makes of the conversation: a fresh report, or the last one changed.
type edit struct {
	report   *report
	turns    []Turn // those that it builds on
	features feature.List
}

// editor changes the last report by what a follow-up says, or gives nil where it does not apply.
type editor func(lex *lexicon.Lexicon, last, said *report) *report

var editors = []struct {
	name  string
	apply editor
}{
	{"narrow", narrow},       // only 2024; top 3; by month
	{"regroup", regroup},     // by channel instead
	{"replace", replaceShow}, // profit instead; how many of those; show them
	{"rerank", rerank},       // by profit instead
	{"renumber", renumber},   // sorry, 5000
	{"add", addShow},         // and their emails
	{"compare", compareWith}, // vs Oregon
	{"redate", redate},       // no, use close date
	{"list", listRows},       // show them
	{"unfilter", unfilter},   // remove the filters
}

// edits lists what a phrase may mean after the last reading, which may be nil.
func (p *Planner) edits(phrase *grammar.Phrase, last *Reading) []edit {
	if last == nil {
		if len(phrase.Show)+len(phrase.By)+len(phrase.Where) == 0 && phrase.Top == nil || phrase.Class == grammar.Test && phrase.Where[0].Op == algebra.Mention && phrase.Where[0].Term.Plural {
			return nil
		}
		fresh := edit{report: phrase.Report}
		fresh.features.Add("alone", string(phrase.Class))
		return []edit{fresh}
	}
	all := []edit{{report: phrase.Report, features: editFeatures("fresh", phrase)}}
	if whole(phrase) && (len(phrase.By)+len(phrase.Where) > 0 || phrase.Top != nil) && !phrase.Guesses() {
		return all
	}
	for _, e := range editors {
		if edited := e.apply(p.lexicon, last.report, phrase.Report); edited != nil && edited.Hash() != last.report.Hash() &&
			phrase.Lead.Has(english.Vs) == (e.name == "compare") {
			all = append(all, edit{edited, last.turns, editFeatures(e.name, phrase)})
		}
	}
	return all
}

// whole reports whether a phrase names something to show, and has no word that ties it to the question before.
func whole(phrase *grammar.Phrase) bool {
	const ties = english.Them | english.Its | english.Instead | english.Only | english.Also | english.Correction
	return phrase.Class == grammar.Noun && phrase.Table() != "" && !phrase.Cues.Has(ties) && !phrase.Opening().Has(english.And|english.As|english.By|english.In)
}

func editFeatures(name string, phrase *grammar.Phrase) (f feature.List) {
	f.Add("edit", name)
	f.Add("edit", name, string(phrase.Class))
	f.Add("edit", name, phrase.Kind())
	for _, cue := range []english.Leads{english.Them, english.Its, english.Instead, english.Only, english.Also, english.Correction} {
		f.AddIf(phrase.Cues.Has(cue), "edit cue", name, cue.String())
	}
	f.AddIf(phrase.Opening().Has(english.And), "edit cue", name, "and")
	f.AddIf(whole(phrase), "edit cue", name, "whole")
	return f
}

// corrected turns "profit, not sales" into "profit instead".
func corrected(tokens []english.Token) []english.Token {
	for i, t := range tokens {
		next := english.Phrase(tokens[i:min(i+2, len(tokens))])
		if i > 0 && i+1 < len(tokens) && (next == "instead of" || next == "rather than" ||
			t.Word == "not" && (tokens[i-1].Word == "," || len(tokens) < 6 && !english.General(tokens[i-1].Word))) {
			t.Word = "instead"
			return append(slices.Clone(tokens[:i]), t)
		}
	}
	return tokens
}

// topic is what "them" means after a report.
func topic(lex *lexicon.Lexicon, r *report) *lexicon.Thing {
	if len(r.By) > 0 && !slices.ContainsFunc(r.Show, func(t *term) bool { return t.Is(algebra.Things) }) {
		return algebra.ThingOf(lex, r.By[len(r.By)-1])
	}
	return algebra.Subject(lex, r)
}

// narrow adds what a follow-up says besides its terms. A condition takes the place of one on the same field, and a ranking that of a ranking.
func narrow(lex *lexicon.Lexicon, last, said *report) *report {
	if len(said.Show) > 0 {
		return nil
	}
	return amended(lex, last, said)
}

func amended(lex *lexicon.Lexicon, last, said *report) *report {
	kept, added := *last, *said
	kept.Where = algebra.Keep(last.Where, func(old *cond) bool {
		return !slices.ContainsFunc(said.Where, func(c *cond) bool { return supersedes(c, old) })
	})
	added.Where = algebra.Map(said.Where, func(c *cond) *cond { return inherited(lex, c, last) })
	if len(said.Sort) > 0 || said.Top != nil {
		kept.Sort, kept.Limit = nil, 0
	}
	switch top := last.Top; {
	case said.Top != nil && top != nil:
		kept.Top, added.Top = nil, algebra.Edit(said.Top, func(r *algebra.Rank) {
			if r.Of = top.Of; r.By == nil && r.Scale == nil {
				r.By = top.By
			}
		})
	case said.Top != nil && !last.Measured():
		added.Top = algebra.Edit(said.Top, func(r *algebra.Rank) { r.Of = topic(lex, last) })
	case top != nil && said.Limit > 0:
		kept.Top, added.Limit = algebra.Edit(top, func(r *algebra.Rank) { r.N = said.Limit }), 0
	case top != nil && len(said.Sort) > 0 && said.Sort[0].Direction == algebra.Best: // "rank by cost instead"
		kept.Top, added.Sort = algebra.Edit(top, func(r *algebra.Rank) { r.By = said.Sort[0].By }), nil
	}
	if len(said.By) > 0 && !last.Measured() {
		kept.Show = algebra.Map(last.Show, func(t *term) *term { return algebra.Edit(t, func(t *term) { t.Settled = false }) })
	}
	return algebra.Merge(&kept, &added)
}

func supersedes(c, old *cond) bool {
	a, b := c.Leaf(), old.Leaf()
	return (c.Op != algebra.Not || a.Hash() == old.Hash()) && a.Op == b.Op && (a.Op == algebra.During || a.Term != nil && a.Term.Hash() == b.Term.Hash() && a.Fn == b.Fn)
}

// inherited gives a follow-up's condition the date and the year of the last report, and the thing that it was about.
func inherited(lex *lexicon.Lexicon, c *cond, last *report) *cond {
	return algebra.Edit(c, func(c *cond) {
		if c.Of == nil && (c.Leaf().Term.Measure() || !last.Measured()) {
			c.Of = topic(lex, last)
		}
		i := slices.IndexFunc(last.Where, func(old *cond) bool { return old.Op == algebra.During })
		if c.Op != algebra.During || i < 0 {
			return
		}
		old := last.Where[i]
		if c.Term == nil {
			c.Term = old.Term
		}
		if c.Period.Back != "" {
			c.Period = old.Period.Shifted(c.Period.Back, -1)
		} else if c.Period.Yearless && !old.Period.Yearless && !old.Period.From.IsZero() {
			c.Period = c.Period.InYear(old.Period.From.Year())
		}
	})
}

// regroup puts other groups in place of the last ones, or another period in place of the last period.
func regroup(lex *lexicon.Lexicon, last, said *report) *report {
	by := slices.Concat(said.By, said.Show)
	if len(by) == 0 || len(last.By) == 0 || slices.ContainsFunc(said.Show, (*term).Numeric) {
		return nil
	}
	kept := algebra.Edit(last, func(r *report) { r.By = nil })
	if i := slices.IndexFunc(last.By, func(t *term) bool { return t.Is(algebra.Period) }); i >= 0 && by[0].Is(algebra.Period) && by[0].Arg() == nil {
		kept.By = slices.Delete(slices.Clone(last.By), i, i+1)
		by[0] = algebra.Edit(by[0], func(t *term) { t.Args = last.By[i].Args })
	}
	return amended(lex, kept, algebra.Edit(said, func(r *report) { r.Show, r.By = nil, by }))
}

// borrowing fills each open measure of a follow-up from the last report: "median instead", "as a percent", "how many".
func borrowing(lex *lexicon.Lexicon, last *report, show []*term) []*term {
	figures := algebra.Keep(last.Show, (*term).Numeric)
	if len(figures) == 0 && last.Top != nil {
		figures = []*term{last.Top.By}
	}
	return algebra.Map(show, func(t *term) *term {
		var arg *term
		switch about := algebra.Subject(lex, last); {
		case t.Bare() && len(figures) > 0 && figures[0].Is(algebra.Summary) && t.Kind() == figures[0].Arg().Kind():
			return algebra.Edit(figures[0], func(s *term) { s.Args, s.Where = []*term{t}, nil })
		case t.Arg() != nil:
		case t.Is(algebra.Count) && about != nil:
			arg = algebra.SetOf(about)
		case len(figures) == 0:
		case t.Is(algebra.Summary) && figures[0].Is(algebra.Summary):
			arg = figures[0].Arg()
		case t.Is(algebra.Summary, algebra.Share, algebra.Change, algebra.Running):
			arg = figures[0]
		}
		if arg == nil {
			return t
		}
		return algebra.Edit(t, func(t *term) { t.Args = []*term{arg} })
	})
}

// namesGroups reports whether a follow-up names the last report's groups only to narrow them: "only countries with over 5 orders".
func namesGroups(last, said *report) bool {
	return len(said.Where) > 0 && slices.ContainsFunc(last.By, func(t *term) bool { return t.Hash() == said.Show[0].Hash() })
}

// replaceShow asks something else of the same rows. What was listed becomes a condition on them.
func replaceShow(lex *lexicon.Lexicon, last, said *report) *report {
	if len(said.Show) == 0 || namesGroups(last, said) {
		return nil
	}
	kept := algebra.Edit(last, func(r *report) { r.Show, r.Distinct, r.YesNo, r.Everything = nil, false, false, false })
	if about := algebra.Subject(lex, last); about != nil && !last.Measured() && last.Top != nil {
		kept = algebra.Filter(&cond{Op: algebra.Among, Set: last, Of: about})
	} else if about != nil && about.Rows {
		kept.Where = append(slices.Clip(kept.Where), &cond{Op: algebra.Mention, Term: algebra.SetOf(about)})
	}
	show := borrowing(lex, last, said.Show)
	if kept.Top != nil && show[0].Numeric() {
		kept.Top = algebra.Edit(kept.Top, func(r *algebra.Rank) { r.By = nil })
	}
	kept.Sort = nil
	return amended(lex, kept, algebra.Edit(said, func(r *report) { r.Show = show }))
}

// rerank ranks the same things by another figure.
func rerank(lex *lexicon.Lexicon, last, said *report) *report {
	if last.Top == nil || last.Measured() || !said.Only().Numeric() {
		return nil
	}
	kept := algebra.Edit(last, func(r *report) {
		r.Top = algebra.Edit(r.Top, func(top *algebra.Rank) { top.By = said.Only() })
	})
	return amended(lex, kept, algebra.Filter(said.Where...))
}

// renumber puts a number that stands alone in place of the last one that was compared with, or else of the size of the ranking.
func renumber(lex *lexicon.Lexicon, last, said *report) *report {
	if len(said.Show)+len(said.By) > 0 || len(said.Where) != 1 || said.Where[0].Term != nil || said.Where[0].Fn != query.Equal || !said.Where[0].Other.Is(algebra.Constant) {
		return nil
	}
	number := said.Where[0].Other
	for i, c := range slices.Backward(last.Where) {
		if c.Op == algebra.Compare && c.Other.Is(algebra.Constant) {
			return algebra.Edit(last, func(r *report) {
				r.Where = slices.Clone(r.Where)
				r.Where[i] = algebra.Edit(c, func(c *cond) { c.Other, c.Settled = number, false })
			})
		}
	}
	if last.Top == nil || !number.Number.Whole() || number.Number.Value < 1 {
		return nil
	}
	return amended(lex, last, &report{Limit: int(number.Number.Value)})
}

func addShow(lex *lexicon.Lexicon, last, said *report) *report {
	if len(said.Show) == 0 || namesGroups(last, said) {
		return nil
	}
	return amended(lex, last, algebra.Edit(said, func(r *report) { r.Show = borrowing(lex, last, said.Show) }))
}

func compareWith(lex *lexicon.Lexicon, last, said *report) *report {
	if len(said.Show) > 0 || len(said.Where) != 1 {
		return nil
	}
	i := slices.IndexFunc(last.Where, func(old *cond) bool { return supersedes(said.Where[0], old) })
	if i < 0 {
		return nil
	}
	return algebra.Edit(last, func(r *report) {
		r.Where = slices.Clone(r.Where)
		r.Where[i] = &cond{Op: algebra.Versus, Conds: []*cond{r.Where[i], inherited(lex, said.Where[0], last)}}
	})
}

// listRows lists what was counted, when a follow-up only points at it.
func listRows(lex *lexicon.Lexicon, last, said *report) *report {
	about := algebra.Subject(lex, last)
	if about == nil || said.Hash() != new(report).Hash() {
		return nil
	}
	return &report{Show: []*term{{Op: algebra.Things, Thing: about, Settled: true}}, Where: last.Where}
}

func unfilter(_ *lexicon.Lexicon, last, said *report) *report {
	if !said.Unfiltered {
		return nil
	}
	return algebra.Edit(last, func(r *report) { r.Where = nil })
}

// redate moves every period of the last report to another date.
func redate(_ *lexicon.Lexicon, last, said *report) *report {
	named := slices.Concat(said.Show, said.By)
	if len(named) != 1 || !named[0].Is(algebra.Column) || !named[0].Dated() || len(said.Where) > 0 {
		return nil
	}
	var moved func(*cond) *cond
	moved = func(c *cond) *cond {
		return algebra.Edit(c, func(c *cond) {
			if c.Conds = algebra.Map(c.Conds, moved); c.Op == algebra.During {
				c.Term = named[0]
			}
		})
	}
	return algebra.Edit(last, func(r *report) {
		r.Where = algebra.Map(r.Where, moved)
		r.By = algebra.Map(r.By, func(t *term) *term {
			if !t.Is(algebra.Period) {
				return t
			}
			return algebra.Edit(t, func(t *term) { t.Args = named })
		})
	})
}
