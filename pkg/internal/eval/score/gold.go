package score

import (
	"slices"

	"flyquery/pkg/catalog"
)

// Gold is one right result, with the freedom that its ties leave.
type Gold struct {
	rows []catalog.Row
	// ends holds where each rank of rows ends. The rows of a rank may come in any order.
	ends []int
	// keep is how many rows an answer needs. It is less than len(rows) when a limit cuts through the last rank.
	keep    int
	ordered bool
}

// Exactly is the gold of these rows and no others.
func Exactly(rows []catalog.Row, ordered bool) Gold {
	g := Gold{rows: rows, keep: len(rows), ordered: ordered}
	for i := range rows {
		g.ends = append(g.ends, i+1)
	}
	return g
}

// Tied is the gold of the first keep rows of a sorted result. It takes that result
// twice, with ties broken in opposite ways: a rank ends where both have given the
// same rows so far. It fails when they stop before the last needed rank does.
func Tied(rows, mirrored []catalog.Row, keep int, ordered bool) (Gold, bool) {
	a, b := newTable(rows), newTable(mirrored)
	g := Gold{keep: keep, ordered: ordered}
	for start, end := 0, 1; end <= min(len(a), len(b)); end++ {
		if !mirrors(a[start:end], b[start:end]) {
			continue
		}
		start, g.rows, g.ends = end, rows[:end], append(g.ends, end)
		if end >= keep {
			return g, true
		}
	}
	return Gold{}, false
}

func mirrors(a, b table) bool {
	for i, row := range a {
		if compareRows(row, b[len(b)-1-i]) != 0 {
			return false
		}
	}
	return true
}

// Rows returns the rows of one right answer.
func (g Gold) Rows() []catalog.Row { return g.rows[:g.keep] }

// certain is how many of the rows every right answer has.
func (g Gold) certain() int {
	switch {
	case g.keep == len(g.rows):
		return g.keep
	case len(g.ends) == 1:
		return 0
	default:
		return g.ends[len(g.ends)-2]
	}
}

// Matches reports whether rows are a right answer. They may have their columns
// in any order, and more of them. A tie at the cut may be broken in any way, or kept whole.
func (g Gold) Matches(rows []catalog.Row) bool {
	if len(rows) != g.keep && len(rows) != len(g.rows) {
		return false
	}
	m := matcher{Gold: g, want: newTable(g.rows), got: newTable(rows)}
	return m.complete(nil)
}

// matcher searches for the columns of an answer that stand for the gold's.
type matcher struct {
	Gold
	want, got table
}

// complete reports whether picked, which stand for the first gold columns, can be extended to all.
func (m matcher) complete(picked []int) bool {
	if len(picked) == m.want.width() {
		return true
	}
	var tried []int
	for column := range m.got.width() {
		// Only one of several equal columns is tried, since trying each would take factorial time.
		if slices.Contains(picked, column) || slices.ContainsFunc(tried, func(c int) bool { return m.got.sameColumns(c, column) }) {
			continue
		}
		tried = append(tried, column)
		if next := append(slices.Clip(picked), column); m.fits(next) && m.complete(next) {
			return true
		}
	}
	return false
}

func (m matcher) fits(picked []int) bool {
	got, want := m.got.project(picked), make(table, len(m.want))
	for i, row := range m.want {
		want[i] = row[:len(picked)]
	}
	if !m.ordered {
		return want[:m.certain()].within(got) && got.within(want)
	}
	start := 0
	for _, end := range m.ends {
		if !got[start:min(end, len(got))].within(want[start:end]) {
			return false
		}
		start = end
	}
	return true
}
