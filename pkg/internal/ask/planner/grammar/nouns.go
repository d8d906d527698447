package grammar

import (
	"cmp"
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

func merge(_ *lexicon.Lexicon, a, b *Phrase) *report {
	if parts(a, b) {
		return nil
	}
	return algebra.Merge(a.Report, b.Report)
}

// parts reports whether two phrases meet between "most" and the things that it counts.
func parts(a, b *Phrase) bool {
	for a.Tag == nil {
		a = cmp.Or(a.Right, a.Left)
	}
	things := b.Class == Test && b.Where[0].Kind() == "mention" || b.Class == Noun && b.Show[0].Kind() == "things"
	return (a.Tag.Role == english.Most || a.Tag.Role == english.Fewest) && b.Lead.Has(bare) && things
}

func attach(lex *lexicon.Lexicon, noun, added *Phrase) *report {
	if len(added.Where) > 0 && isMention(added.Where[0]) && added.Lead.Has(english.Of) && others(lex, noun.Show[0], added.Where[0].Term.Thing) {
		return nil
	}
	if parts(noun, added) {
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
	if groups(noun) || added.Class == Test && parts(added, noun) {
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
