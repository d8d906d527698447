package grammar

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// transform applies a share, a change or the like to each figure that a phrase shows.
func transform(r *report, by *term) *report {
	return wrap(r, func(t *term) *term {
		if t.Is(algebra.Period) && !t.Plural {
			return nil
		}
		if t = figure(algebra.Showing(t)); t == nil || t.Is(algebra.Share, algebra.Change, algebra.Running, algebra.Rolling) && (t.Part == nil || t.Op == by.Op) {
			return nil
		}
		return algebra.Edit(by, func(by *term) { by.Args = []*term{t} })
	})
}

func share(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if algebra.AllOf(noun.Show, func(t *term) bool { return t.Is(algebra.Change) }) {
		return wrap(noun.Report, func(t *term) *term { return algebra.Edit(t, func(t *term) { t.Percent = true }) })
	}
	if t := noun.Alone(); t.Is(algebra.Column) && t.Field.Use == lexicon.Flag {
		return algebra.Showing(&term{Op: algebra.Share, Part: []*cond{{Op: algebra.Flagged, Term: t}}})
	}
	if t := noun.Only(); t.Is(algebra.Column) && !t.Numeric() && !t.Plural { // "gender mix"
		return &report{Show: []*term{{Op: algebra.Share}}, By: noun.Show, Where: noun.Where}
	}
	return transform(noun.Report, &term{Op: algebra.Share})
}

// shareNarrowed takes a phrase's own conditions for the part, but for its periods.
func shareNarrowed(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	picks := func(c *cond) bool { return !c.Timely() && c.Op != algebra.Versus }
	picked := algebra.Keep(noun.Where, picks)
	if len(picked) == 0 {
		return nil
	}
	whole := algebra.Edit(noun.Report, func(r *report) { r.Where = algebra.Keep(r.Where, func(c *cond) bool { return !picks(c) }) })
	return transform(whole, &term{Op: algebra.Share, Part: picked})
}

func part(lex *lexicon.Lexicon, noun, test *Phrase) *report {
	if test.Where[0].Op == algebra.Versus {
		return nil
	}
	return wrap(noun.Report, func(t *term) *term {
		if !t.Is(algebra.Share) || t.Part != nil {
			return nil
		}
		return algebra.Edit(t, func(t *term) { t.Part = describing(algebra.Subject(lex, noun.Report), test.Where) })
	})
}

func rate(_ *lexicon.Lexicon, test, _ *Phrase) *report {
	if len(test.Where) > 1 || test.Where[0].Timely() {
		return nil
	}
	var said string
	for p := range test.Walk {
		if p.Tag != nil {
			said += text.Fold(p.Tag.Said) + " "
		}
	}
	return algebra.Showing(&term{Op: algebra.Share, Part: test.Where, Label: said + "percent"})
}

func percentOf(_ *lexicon.Lexicon, a, b *Phrase) *report {
	whole := b.Alone()
	if !whole.Is(algebra.Share) || whole.Part != nil {
		return nil
	}
	r := calculated(query.Divide, figure(a.Report), whole.Arg())
	if r != nil {
		r.Show[0].Percent = true
	}
	return r
}

// changeOf gives the open change that a word stands for.
func changeOf(word *Phrase) *term {
	said := english.Words(word.Tag.Said)
	t := &term{Op: algebra.Change, Percent: slices.Contains(said, "percent"), Falling: english.Falling.In(said) && len(said) == 1}
	if slices.Contains(said, "many") {
		t.Args = []*term{{Op: algebra.Count}}
	}
	return t
}

func change(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	if len(noun.Show) == 2 && english.Difference.In(english.Words(word.Tag.Said)) && !slices.ContainsFunc(noun.Where, (*cond).Timely) {
		return ofPair(noun.Report, algebra.Arithmetic, query.Subtract)
	}
	if t := noun.Only(); t.Is(algebra.Share) && t.Part == nil { // "by what percent did revenue | change"
		return algebra.Edit(noun.Report, func(r *report) { r.Show = []*term{{Op: algebra.Change, Args: t.Args, Percent: true}} })
	}
	return transform(noun.Report, changeOf(word))
}

func running(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	return transform(noun.Report, &term{Op: algebra.Running})
}

func window(_ *lexicon.Lexicon, number, word *Phrase) *report {
	t := number.Show[0]
	if !t.Number.Whole() || t.Number.Value < 2 || t.Unit.Name != "" && !t.Unit.Timely() {
		return nil
	}
	rolling := &term{Op: algebra.Rolling, Fn: query.Sum, Number: t.Number, Grain: english.Grain{Unit: query.Unit(t.Unit.Name)}}
	if words := english.Lemmas(text.Fold(word.Tag.Said)); slices.Contains(words, "average") || slices.Contains(words, "mean") {
		rolling.Fn = query.Average
	}
	return algebra.Showing(rolling)
}

// rolling takes an "average" after it for its own function.
func rolling(_ *lexicon.Lexicon, window, noun *Phrase) *report {
	by, r := window.Show[0], noun.Report
	if t := r.Show[0]; t.Is(algebra.Summary) && t.Fn == query.Average && t.Arg() != nil {
		r = algebra.Edit(r, func(r *report) { r.Show = slices.Concat(t.Args, r.Show[1:]) })
		by = algebra.Edit(by, func(t *term) { t.Fn = query.Average })
	}
	return transform(r, by)
}

func retention(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if t := noun.Alone(); t.Is(algebra.Things) || t.Is(algebra.Column) && !t.Numeric() {
		return algebra.Showing(over(algebra.Retention, t))
	}
	return nil
}
