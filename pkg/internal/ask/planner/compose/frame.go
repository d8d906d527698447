package compose

import (
	"slices"

	"flyquery/pkg/internal/ask/planner/lexicon"
)

// Frame is what a question asks for, in the terms in which a follow-up changes it.
type Frame struct {
	subject *lexicon.Thing // whose fields are shown
	listed  bool           // the subject itself is asked for
	shown   []*lexicon.Field
	// mentions are the other things that the question names, to which its rows must be related.
	mentions   []*lexicon.Thing
	measures   []measure
	groups     []*lexicon.Thing
	conditions []condition
	rank       *rank
	nth        bool // only the last that the ranking keeps is wanted, as in "second highest"
	limit      int
	sorts      []sortKey

	distinct, everything   bool
	share, change, running bool
	ratio                  bool // the change between two sides is wanted as their ratio

	theme   *lexicon.Thing // what was listed, before a follow-up asked for a figure about them
	clock   *lexicon.Field // the date that periods and grains apply to
	prefer  []string       // foreign keys
	remarks []remark
}

// topic is what "them" would mean after the frame's answer.
func (f *Frame) topic() *lexicon.Thing {
	switch {
	case f.listed:
		return f.subject
	case f.rank != nil && f.rank.of != nil:
		return f.rank.of
	case len(f.groups) > 0:
		return f.groups[len(f.groups)-1]
	case len(f.measures) > 0 && f.measures[0].counted != nil:
		return f.measures[0].counted
	case f.theme != nil:
		return f.theme
	default:
		return f.subject
	}
}

// asks reports whether anything is asked for yet.
func (f *Frame) asks() bool { return f.listed || len(f.shown)+len(f.measures) > 0 }

func (f *Frame) ranks(t *lexicon.Thing) bool { return f.rank != nil && f.rank.of.Same(t) }

// Tables lists the tables that the frame names. A nil frame has none.
func (f *Frame) Tables() []string {
	if f == nil {
		return nil
	}
	var tables []string
	add := func(table string) {
		if table != "" && !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	for _, m := range f.measures {
		add(m.table())
	}
	if f.rank != nil {
		add(homeOf(f.rank.by))
	}
	for _, t := range slices.Concat([]*lexicon.Thing{f.subject}, f.groups, f.mentions) {
		if t != nil {
			add(t.Table)
		}
	}
	for _, field := range f.shown {
		add(field.Table)
	}
	return tables
}

// year is the one that the frame's period lies in, or 0.
func (f *Frame) year() int {
	if f == nil {
		return 0
	}
	for _, c := range f.conditions {
		if len(c.periods) == 1 && !c.periods[0].Yearless && c.periods[0].Unit != "" {
			return c.periods[0].From.Year()
		}
	}
	return 0
}

// Narrows reports whether the frame asks for the same as another, of fewer rows.
func (f *Frame) Narrows(other *Frame) bool {
	sameMeasure := func(a, b measure) bool { return a.expr.Same(b.expr) }
	return len(f.conditions) > len(other.conditions) && f.listed == other.listed && slices.Equal(f.shown, other.shown) &&
		slices.Equal(f.groups, other.groups) && slices.EqualFunc(f.measures, other.measures, sameMeasure)
}
