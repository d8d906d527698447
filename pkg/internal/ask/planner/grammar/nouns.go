package grammar

import (
	"math"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

func first(_ *lexicon.Lexicon, a, _ *Phrase) *report  { return a.Report }
func second(_ *lexicon.Lexicon, _, b *Phrase) *report { return b.Report }
func merge(_ *lexicon.Lexicon, a, b *Phrase) *report  { return algebra.Merge(a.Report, b.Report) }

func attach(lex *lexicon.Lexicon, noun, added *Phrase) *report {
	if len(added.Where) > 0 && isMention(added.Where[0]) && added.Lead.Has(english.Of) && others(lex, noun.Show[0], added.Where[0].Term.Thing) {
		return nil
	}
	if added.Production == "open rank" && noun.Lead.Has(english.And|english.Comma) && noun.Measured() {
		return nil // "lowest, highest and average"
	}
	if added.Top == nil && !slices.ContainsFunc(added.Where, unbound) {
		return algebra.Merge(noun.Report, added.Report)
	}
	about, more := algebra.Subject(lex, noun.Report), *added.Report
	more.Where = describing(about, more.Where)
	if more.Top != nil {
		more.Top = algebra.Edit(more.Top, func(top *algebra.Rank) {
			if !algebra.AllOf(noun.Show, (*term).Numeric) || len(noun.By) == 0 && !noun.Measured() {
				top.Of = about
			}
			top.Several = slices.ContainsFunc(noun.Show, func(t *term) bool { return t.Plural && !t.Numeric() })
		})
	}
	return algebra.Merge(noun.Report, &more)
}

// others reports whether a number is of other people than those named: the staff's age is not "the age of customers".
func others(lex *lexicon.Lexicon, t *term, of *lexicon.Thing) bool {
	f := t.Source()
	return t.Numeric() && f != nil && of != nil && of.Person() && f.Table != of.Table && lex.Table(f.Table).Rows.Person() && f.Use == lexicon.Level
}

// unbound reports whether a condition has yet to be told which thing it describes.
func unbound(c *cond) bool {
	return c.Of == nil && c.Has(func(inner *cond) bool {
		return inner.Op == algebra.Not || inner.Op == algebra.Both || inner.Op == algebra.Every ||
			inner.Op == algebra.Compare && (inner.Term == nil || inner.Term.Numeric())
	})
}

// describing tells conditions which thing they describe.
func describing(thing *lexicon.Thing, conds []*cond) []*cond {
	return algebra.Map(conds, func(c *cond) *cond {
		if thing == nil || !unbound(c) {
			return c
		}
		return algebra.Edit(c, func(c *cond) { c.Of = thing })
	})
}

func list(_ *lexicon.Lexicon, a, b *Phrase) *report {
	last := a.Show[len(a.Show)-1]
	if slices.ContainsFunc(a.Show, isVerb) || slices.ContainsFunc(b.Show, isVerb) || groups(b) || acts(b) ||
		last.Is(algebra.Summary) && last.Arg() == nil && b.Show[0].Numeric() && b.Lead.Has(ofIt) {
		return nil
	}
	return algebra.Merge(a.Report, b.Report)
}

// groups reports whether a phrase is led by a word such as "by", and so is no mere item of a list.
func groups(p *Phrase) bool {
	return p.Lead.Has(grouping) && !p.Lead.Has(listed|english.Verb|english.Vs)
}

// acts reports whether a phrase is a verb that only stands for an amount, as "make" does in "what profit did we make".
func acts(p *Phrase) bool {
	return p.Tag != nil && !p.Lead.Has(listed) && !p.Tag.Marks.Plain() && english.IsVerb(strings.ToLower(p.Tag.Said))
}

func attachBefore(lex *lexicon.Lexicon, added, noun *Phrase) *report {
	if groups(noun) {
		return nil
	}
	return attach(lex, noun, added)
}

func isVerb(t *term) bool { return t.Verb && t.Op == algebra.Things }

// listApart lists figures that each keep their own conditions.
func listApart(_ *lexicon.Lexicon, a, b *Phrase) *report {
	left, right := figure(a.Report), figure(b.Report)
	if left == nil || right == nil || algebra.AllOf(slices.Concat(a.Where, b.Where), isMention) {
		return nil
	}
	return algebra.Showing(left, right)
}

func isMention(c *cond) bool { return c.Op == algebra.Mention }

// figure makes one term of a phrase that can be a number, with the phrase's conditions inside it. It gives nil for any other.
func figure(r *report) *term {
	t := r.Only()
	switch {
	case t == nil:
		return nil
	case t.Op == algebra.Things || t.Op == algebra.Period || t.Op == algebra.Column && !t.Numeric() && (t.Plural || r.Distinct) && !t.Dated():
		t = &term{Op: algebra.Count, Args: []*term{t}}
	case !t.Numeric():
		return nil
	}
	if len(r.Where) == 0 {
		return t
	}
	return algebra.Edit(t, func(t *term) { t.Where = slices.Concat(t.Where, r.Where) })
}

// through reaches a field by the foreign key that is named before it.
func through(lex *lexicon.Lexicon, key, field *Phrase) *report {
	k := key.Only()
	role := algebra.ThingOf(lex, k)
	if role == nil || role.Role == "" || len(field.Where) > 0 ||
		!algebra.AllOf(field.Show, func(t *term) bool { return t.Op == algebra.Column && t.Field.Table == role.Table }) {
		return nil
	}
	return algebra.Edit(field.Report, func(r *report) {
		r.Where, r.Prefer = key.Where, []string{role.Role}
		r.Show = algebra.Map(r.Show, func(t *term) *term { return algebra.Of(lex.Through(role.Role, t.Field)) })
	})
}

func distinct(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if noun.Measured() {
		return nil
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Distinct = true })
}

func everything(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if !noun.Show[0].Is(algebra.Things) {
		return nil
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Everything = true })
}

func openEverything(*lexicon.Lexicon, *Phrase, *Phrase) *report {
	return &report{Show: []*term{{Op: algebra.Count}}, Everything: true}
}

// howMany gives the value of a number that can count rows, or 0.
func howMany(number *Phrase) int {
	const most = 1000
	if t := number.Show[0]; t.Number.Whole() && t.Unit.Name == "" && t.Number.Value <= most {
		return int(t.Number.Value)
	}
	return 0
}

func limit(_ *lexicon.Lexicon, number, noun *Phrase) *report {
	n := howMany(number)
	if n == 0 || noun.Limit > 0 || noun.Top != nil && noun.Top.N > 0 || noun.Show[0].Numeric() && noun.Top == nil {
		return nil
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Limit = n })
}

func limitTo(_ *lexicon.Lexicon, _, number *Phrase) *report {
	if howMany(number) == 0 {
		return nil
	}
	return &report{Limit: howMany(number)}
}

func roundTo(_ *lexicon.Lexicon, _, number *Phrase) *report {
	const mostPlaces = 10
	if n := number.Show[0].Number; n.Whole() && n.Value <= mostPlaces {
		return &report{Rounded: true, Places: int(n.Value)}
	}
	return nil
}

func roundNearest(_ *lexicon.Lexicon, _, number *Phrase) *report {
	if power := math.Log10(number.Show[0].Number.Value); math.Abs(power-math.Round(power)) < 1e-9 {
		return &report{Rounded: true, Places: -int(math.Round(power))}
	}
	return nil
}

func rounded(_ *lexicon.Lexicon, _, m *Phrase) *report {
	if !m.Rounded {
		return nil
	}
	return m.Report
}

func openRound(*lexicon.Lexicon, *Phrase, *Phrase) *report { return &report{Rounded: true} }

// leaveOut lets a question say that an amount is no part of a figure, which it never is unless named.
func leaveOut(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if t := noun.Alone(); t.Is(algebra.Column) && t.Field.Use == lexicon.Amount {
		return &report{}
	}
	return nil
}

func newcomers(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	if t := noun.Alone(); t.Is(algebra.Things) || t.Is(algebra.Column) && !t.Numeric() {
		return algebra.Merge(noun.Report, algebra.Filter(&cond{Op: algebra.New, Term: t}))
	}
	return nil
}

func datesOf(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if t := noun.Alone(); t.Dated() {
		return algebra.Filter(&cond{Op: algebra.New, Term: t})
	}
	return nil
}

// duplicates shows the values, or the whole rows, that occur more than once.
func duplicates(lex *lexicon.Lexicon, word, noun *Phrase) *report {
	if noun.Measured() || noun.Top != nil || noun.Table() == "" || noun.Show[0].Is(algebra.Things) && len(noun.Mentioned()) > 0 {
		return nil
	}
	table := lex.Table(noun.Table())
	if t := noun.Show[0]; t.Is(algebra.Things) && t.Thing.Rows && t.Thing.Key != nil && word.Lead.Has(english.Verb) {
		return nil // "customers who bought twice"
	}
	return algebra.Edit(noun.Report, func(r *report) {
		if t := r.Only(); t.Is(algebra.Things) && t.Thing.Rows {
			r.Show = algebra.Map(table.Fields, algebra.Of)
		}
		repeated := &cond{Op: algebra.Compare, Fn: query.Greater, Term: algebra.CountOf(table.Rows), Other: algebra.Number(1), Said: "of the groups"}
		r.Where = append(slices.Clip(r.Where), repeated)
	})
}

// related makes a condition of a set: the rows have to do with one of its things.
func related(lex *lexicon.Lexicon, noun, _ *Phrase) *report {
	if len(noun.Show) != 1 || noun.Show[0].Numeric() || noun.Everything || noun.Rounded {
		return nil
	}
	t := noun.Show[0]
	thing := algebra.ThingOf(lex, t)
	switch {
	case noun.Top != nil || noun.Limit > 0 && len(noun.Sort) > 0:
		return algebra.Filter(&cond{Op: algebra.Among, Set: noun.Report, Of: thing})
	case noun.Only() == nil, thing == nil, t.Op == algebra.Column && t.Field.Refers == nil && len(noun.Where) == 0 && !t.Plural:
		return nil
	}
	r := &report{Where: slices.Concat([]*cond{{Op: algebra.Mention, Term: t}}, noun.Where), Prefer: noun.Prefer}
	if thing.Role != "" {
		r.Prefer = append(slices.Clip(r.Prefer), thing.Role)
	}
	return r
}

func split(_ *lexicon.Lexicon, noun, _ *Phrase) *report {
	if len(noun.By) > 0 || slices.ContainsFunc(noun.Show, func(t *term) bool {
		return isVerb(t) || t.Measure() && !t.Is(algebra.Count, algebra.Summary)
	}) {
		return nil
	}
	by := algebra.Map(noun.Show, func(t *term) *term {
		return algebra.Edit(t, func(t *term) { t.Outer = noun.Lead.Has(english.In | english.Per) })
	})
	return algebra.Edit(noun.Report, func(r *report) { r.By, r.Show, r.Distinct = by, nil, false })
}

func inBins(lex *lexicon.Lexicon, noun, _ *Phrase) *report {
	if !noun.Alone().Is(algebra.Bin) {
		return nil
	}
	return split(lex, noun, nil)
}

// periodOf tells a word such as "month" which date it is of.
func periodOf(_ *lexicon.Lexicon, period, date *Phrase) *report {
	p, d := period.Alone(), date.Alone()
	if !p.Is(algebra.Period) || p.Arg() != nil || !d.Dated() && !d.Is(algebra.Things) {
		return nil
	}
	return algebra.Showing(algebra.Edit(p, func(t *term) { t.Args = []*term{d} }))
}

func datedGroups(_ *lexicon.Lexicon, date, groups *Phrase) *report {
	d := date.Alone()
	i := slices.IndexFunc(groups.By, func(t *term) bool { return t.Op == algebra.Period && t.Arg() == nil })
	if i < 0 || !d.Dated() {
		return nil
	}
	return algebra.Edit(groups.Report, func(r *report) {
		r.By = slices.Clone(r.By)
		r.By[i] = algebra.Edit(r.By[i], func(t *term) { t.Args = []*term{d} })
		r.Where = append(slices.Clip(r.Where), negated(&cond{Op: algebra.Missing, Term: d}))
	})
}

// distribution counts the rows by a field, or by the bins of a number.
func distribution(_ *lexicon.Lexicon, _, noun *Phrase) *report {
	t := noun.Show[0]
	switch {
	case len(noun.Show) > 1, len(noun.By) == 1 && noun.By[0].Outer && noun.By[0].Is(algebra.Things) && t.Is(algebra.Things, algebra.Count):
		return nil
	case len(noun.By) > 0, t.Is(algebra.Things):
		return noun.Report
	case t.Bare():
		t = &term{Op: algebra.Bin, Args: []*term{t}}
	}
	return algebra.Edit(noun.Report, func(r *report) {
		r.Show, r.By = []*term{{Op: algebra.Count}}, []*term{t}
	})
}

// distributionEach counts things by a figure of each.
func distributionEach(lex *lexicon.Lexicon, _, noun *Phrase) *report {
	if len(noun.Show) != 1 || len(noun.By) != 1 || noun.Top != nil {
		return nil
	}
	t, of := figure(algebra.Showing(noun.Show[0])), algebra.ThingOf(lex, noun.By[0])
	if t == nil || of == nil {
		return nil
	}
	if t.Bare() {
		t = algebra.Summed(t)
	}
	return algebra.Edit(noun.Report, func(r *report) { r.Show, r.By, r.Distinct = []*term{algebra.CountOf(of)}, []*term{t}, false })
}

func bandWidth(_ *lexicon.Lexicon, number, bins *Phrase) *report {
	if t := bins.Alone(); t.Is(algebra.Bin) && t.Number.Value == 0 && number.Show[0].Number.Value > 0 {
		return algebra.Showing(algebra.Edit(t, func(t *term) { t.Number = number.Show[0].Number }))
	}
	return nil
}

func binWidth(_ *lexicon.Lexicon, bins, number *Phrase) *report {
	if bins.Show[0].Number.Value != 0 || number.Show[0].Number.Value <= 0 {
		return nil
	}
	return number.Report
}

func binned(_ *lexicon.Lexicon, noun, bins *Phrase) *report {
	if t := noun.Alone(); t.Bare() || t.Is(algebra.Summary) && t.Fn == query.Sum && t.Arg() != nil {
		return algebra.Showing(&term{Op: algebra.Bin, Args: []*term{t}, Number: bins.Show[0].Number})
	}
	return nil
}

func openBins(_ *lexicon.Lexicon, bins, _ *Phrase) *report {
	return &report{By: []*term{{Op: algebra.Bin, Number: bins.Show[0].Number}}}
}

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
