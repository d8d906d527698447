// Package resolve fills in what a question leaves unsaid: which date "in March" means, whether a bare
// number is summed, what "top customers" are ranked by.
//
// Each such point is a choice among options that have features. One run takes a path of choices and the
// best option at any point beyond it, and reports the paths that it passed by, so that the caller can
// try the likeliest readings first.
package resolve

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

type (
	report = algebra.Report
	term   = algebra.Term
	cond   = algebra.Cond
	thing  = lexicon.Thing
)

// Context is what bears on the choices, besides the report itself.
type Context struct {
	Lexicon  *lexicon.Lexicon
	Weights  feature.Weights
	Calendar english.Calendar
	Opening  english.Leads // the small words that start the question
	Cues     english.Leads // all its small words
	Literal  bool          // a bare number stays as it stands, as in a definition
}

// Result is a report with nothing left open.
type Result struct {
	Report      *report // nil when this path makes no sense
	Features    feature.List
	Assumptions []string
	Warnings    []string
	Lessons     []catalog.Lesson
	// Refusal says why the data cannot answer the report, though it is understood.
	Refusal string
	// Unsure says that it rests on a date or a unit that may not be what the question means.
	Unsure bool
	Others []Path
}

// Path is a row of choices.
type Path struct {
	Choices []int
	Loss    float64 // how much worse its last choice scores than the best there
}

type resolver struct {
	Context
	Result
	lex  *lexicon.Lexicon
	path []int
	made int
}

// Resolve completes a report, along a path of choices.
func Resolve(c Context, open *report, path []int) (result Result) {
	r := &resolver{Context: c, lex: c.Lexicon, path: slices.Clip(path)}
	defer func() {
		if cause := recover(); cause != nil && cause != (senseless{}) {
			panic(cause)
		}
		result = r.Result
	}()
	r.Report = r.report(open, nil)
	return result
}

// senseless unwinds a run whose path makes no sense, from however deep in the report. Resolve recovers it.
type senseless struct{}

// fail ends the run. It has a result only so that it can end a function too.
func (r *resolver) fail() *term { panic(senseless{}) }

func (r *resolver) assume(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Assumptions, note) {
		r.Assumptions = append(r.Assumptions, note)
	}
}

// option is one way to settle a point.
type option[T any] struct {
	value    T
	features feature.List
}

// choose takes one of the options. With none, the path fails.
func choose[T any](r *resolver, options []option[T]) T {
	if len(options) == 0 {
		r.fail()
	}
	if r.made++; r.made > len(r.path) {
		scores := algebra.Map(options, func(o option[T]) float64 { return r.Weights.Sum(o.features) })
		best := slices.Index(scores, slices.Max(scores))
		for i, score := range scores {
			if i != best {
				r.Others = append(r.Others, Path{append(slices.Clip(r.path), i), scores[best] - score})
			}
		}
		r.path = append(slices.Clip(r.path), best)
	}
	chosen := options[r.path[r.made-1]]
	r.Features = append(r.Features, chosen.features...)
	return chosen.value
}

// decide chooses among named ways. Each has a feature for itself, and one for each of the circumstances that is not empty.
func (r *resolver) decide(point string, ways []string, circumstances ...string) string {
	options := algebra.Map(ways, func(way string) option[string] {
		o := option[string]{way, feature.List{feature.New(point, way)}}
		for _, c := range circumstances {
			o.features.AddIf(c != "", point, way, c)
		}
		return o
	})
	return choose(r, options)
}

// when gives a circumstance if it holds.
func when(holds bool, circumstance string) string {
	if holds {
		return circumstance
	}
	return ""
}

// opening names the way in which the question starts.
func (r *resolver) opening() string {
	for _, lead := range []english.Leads{english.Much, english.List, english.Which, english.Ask, english.Whether} {
		if r.Opening.Has(lead) {
			return "opens with " + lead.String()
		}
	}
	return "opens bare"
}

// scope is the report within which a term or a condition is resolved.
type scope struct {
	*report        // as the grammar left it
	subject *thing // what its conditions describe; it may be nil
	outer   *scope
	places  []place
	testing bool  // a condition on the subject is being resolved
	date    *term // to which its periods apply, once that is chosen
}

// place is a table that a report reads, with the part that the table plays in it.
type place struct{ table, part string }

func (r *resolver) scope(open *report, outer *scope) *scope {
	s := &scope{report: open, subject: algebra.Subject(r.lex, open), outer: outer}
	for _, t := range s.figures() {
		s.add(t.Table(), "figure")
	}
	s.addConds(open.Where, algebra.Mention)
	for _, t := range open.Show {
		s.add(t.Table(), "shown")
		s.addConds(t.Part, "")
	}
	s.addConds(open.Where, "")
	for _, t := range open.By {
		s.add(t.Table(), "split")
	}
	if len(s.places) == 0 && outer != nil {
		s.places = outer.places
	}
	for _, t := range r.lex.Central() {
		if len(s.places) == 0 || s.places[0].part == "central" {
			s.add(t.Name, "central")
		}
	}
	return s
}

// figures lists the numbers that the report shows, ranks by or sorts by.
func (s *scope) figures() []*term {
	all := slices.Clone(s.Show)
	if s.Top != nil {
		all = append(all, s.Top.By)
	}
	for _, key := range s.Sort {
		all = append(all, key.By)
	}
	return algebra.Keep(all, (*term).Numeric)
}

func (s *scope) add(table, part string) {
	if table != "" && !slices.ContainsFunc(s.places, func(p place) bool { return p.table == table }) {
		s.places = append(s.places, place{table, part})
	}
}

// addConds adds the tables of the conditions that are of one kind, or of any.
func (s *scope) addConds(conds []*cond, only algebra.Test) {
	for _, c := range conds {
		for inner := range c.Walk {
			if only == "" || inner.Op == only || inner.Term.Measure() {
				s.add(inner.Table(), inner.Kind())
			}
		}
	}
}

// inside gives the scope of conditions that belong to one term, or that are denied together.
func (r *resolver) inside(s *scope, t *term, conds []*cond) *scope {
	inner := &report{Where: conds}
	if t != nil {
		inner.Show = []*term{t}
	}
	nested := r.scope(inner, s)
	if nested.subject == nil {
		nested.subject = s.subject
	}
	if len(nested.places) > 0 && nested.places[0] == s.places[0] {
		nested.date = s.date
	}
	for _, p := range s.places {
		nested.add(p.table, p.part)
	}
	return nested
}
