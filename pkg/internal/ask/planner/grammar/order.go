package grammar

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

func sized(_ *lexicon.Lexicon, extreme, number *Phrase) *report {
	n := number.Show[0].Number
	if extreme.Top.N > 0 || howMany(number) == 0 && !n.Ordinal {
		return nil
	}
	return &report{Top: algebra.Edit(extreme.Top, func(top *algebra.Rank) { top.N, top.Nth = int(n.Value), n.Ordinal && n.Value > 1 })}
}

func mostAdjective(_ *lexicon.Lexicon, extreme, adjective *Phrase) *report {
	if extreme.Top.Scale != nil || extreme.Top.Common {
		return nil
	}
	return &report{Top: algebra.Edit(extreme.Top, func(top *algebra.Rank) { top.Scale = adjective.Tag.Scale })}
}

// key makes what to sort or rank by of a phrase, or gives nil.
func key(r *report) *term {
	if t := r.Alone(); t.Dated() {
		return t
	}
	return figure(r)
}

func rankBy(_ *lexicon.Lexicon, extreme, noun *Phrase) *report {
	by := key(noun.Report)
	if by == nil || by.Is(algebra.Gauged) || extreme.Top.Common && !by.Is(algebra.Count) || by.Dated() && extreme.role() == english.Most ||
		(extreme.Top.Scale != nil || extreme.Top.Direction >= algebra.Best && noun.Lead.Has(bare)) && noun.Only().Is(algebra.Things) { // the top people are not the most
		return nil
	}
	return &report{Top: algebra.Edit(extreme.Top, func(top *algebra.Rank) { top.By = by })}
}

func onAverage(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if top := noun.Top; top == nil || top.Mean || top.By.Measure() || top.Common {
		return nil
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Top = algebra.Edit(r.Top, func(top *algebra.Rank) { top.Mean = true }) })
}

func sortBy(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	keys := noun.Show
	if by := key(noun.Report); by != nil && (noun.Show[0].Op == algebra.Things && noun.Show[0].Plural || len(noun.Where) > 0) {
		keys = []*term{by}
	} else if len(noun.Where)+len(noun.By)+len(noun.Sort) > 0 || noun.Top != nil {
		return nil
	}
	var way algebra.Sort
	if word.Class == Direction {
		way = word.Sort[0]
	} else if word.role() == english.Rank {
		way.Direction = algebra.Best
	}
	return &report{Sort: algebra.Map(keys, func(t *term) algebra.Sort { return algebra.Sort{By: t, Direction: way.Direction, Scale: way.Scale} })}
}

// orderBy reads "by revenue" as what to rank by, largest first.
func orderBy(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if by := key(noun.Report); by != nil && !noun.Show[0].Is(algebra.Period) {
		return &report{Sort: []algebra.Sort{{By: by, Direction: algebra.Best}}}
	}
	return nil
}

func directed(_ *lexicon.Lexicon, m, direction *Phrase) *report {
	last := len(m.Sort) - 1
	if last < 0 || m.Sort[last].Direction != algebra.Unsaid && m.Sort[last].Direction != algebra.Best {
		return nil
	}
	return algebra.Edit(m.Report, func(r *report) {
		r.Sort = slices.Clone(r.Sort)
		r.Sort[last].Direction, r.Sort[last].Scale = direction.Sort[0].Direction, direction.Sort[0].Scale
	})
}

func sorted(_ *lexicon.Lexicon, _, m *Phrase) *report {
	if len(m.Sort) == 0 {
		return nil
	}
	return m.Report
}

func sortThese(_ *lexicon.Lexicon, word, noun *Phrase) *report {
	if len(noun.Sort) > 0 {
		return noun.Report
	}
	way := algebra.Unsaid
	if word.role() == english.Rank {
		way = algebra.Best
	}
	return algebra.Merge(noun.Report, &report{Sort: []algebra.Sort{{Direction: way}}})
}

// extremeFirst reads "cheapest first" and "most to least".
func extremeFirst(_ *lexicon.Lexicon, a, b *Phrase) *report {
	if a.Top.N+b.Top.N > 0 || !b.Lead.Has(english.To) && (b.Tag == nil || b.Tag.Said != "first") {
		return nil
	}
	return &report{Sort: []algebra.Sort{a.Top.Sort}}
}
