package why

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"flyquery/internal/unit"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/query"
)

func (d Direction) noun() string { return [...]string{"fall", "move", "rise"}[cmp.Compare(d, 0)+1] }

func (d Direction) past() string {
	return [...]string{"fell", "did not change", "rose"}[cmp.Compare(d, 0)+1]
}

// describe gives the finding its words. They say where the change is, and never what caused it.
func (a *analysis) describe(t table) {
	a.Reading = a.reading()
	a.Title = fmt.Sprintf("%s, %s against %s", cmp.Or(a.Title, a.name), a.after, a.before)
	a.Summary = a.whatMoved(t) + " " + a.whereItMoved(t)
	a.noteDays(t.whole.period[0].top, t.whole.period[1].top)
	a.noteTurnover(t)
	shared := slices.ContainsFunc(a.figure.aggregates(), func(e query.Expr) bool { return e.Distinct })
	if shared && slices.ContainsFunc(t.lines, func(l line) bool {
		return a.figure.bottom != nil || math.Mod(rounded(l.period[0].top), 1)+math.Mod(rounded(l.period[1].top), 1) != 0
	}) {
		a.assume("What is counted once but is in several segments is shared among them, by its rows in each.")
	}
	if len(a.unsearched) > 0 {
		a.assume("Not searched, to keep the search small: %s.", list(a.unsearched))
	}
}

func (a *analysis) reading() string {
	reading := fmt.Sprintf("where the change is in %s, in %s against %s by %s", query.Read(a.Figure, a.Catalog), a.after, a.before, query.ReadExpr(a.date(), a.Catalog))
	if len(a.dimensions) == 0 {
		return reading
	}
	return reading + ", searching " + list(names(a.dimensions))
}

func (a *analysis) amount(n float64) string { return explain.Amount(rounded(n), a.unit) }

// difference writes the size of a change. That of a percentage is in points.
func (a *analysis) difference(n float64) string {
	if unit.Percentage(a.unit) {
		return strings.TrimSuffix(a.amount(n), "%") + " points"
	}
	return a.amount(n)
}

func percent(share float64) string {
	if math.Abs(share) < 0.1 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func (a *analysis) whatMoved(t table) string {
	before, after, way := a.figure.value(t.whole.period[0]), a.figure.value(t.whole.period[1]), t.direction()
	subject := a.name
	if a.Presumed != 0 && way != a.Presumed {
		a.warn(CodeOtherDirection, "the question presumes a %s, but the figure %s between %s and %s", a.Presumed.noun(), way.past(), a.before, a.after)
		subject += " did not " + a.Presumed.noun() + ": it"
	}
	if way == 0 {
		return fmt.Sprintf("%s was %s in both %s and %s.", subject, a.amount(after), a.before, a.after)
	}
	size := a.difference(math.Abs(after - before))
	if before > 0 && after >= 0 && !unit.Percentage(a.unit) {
		size += " (" + percent(math.Abs(after/before-1)) + ")"
	}
	return fmt.Sprintf("%s %s by %s, from %s in %s to %s in %s%s.", subject, way.past(), size, a.amount(before), a.before, a.amount(after), a.after, a.split(t))
}

// split says whether mix or rate, or price or volume, makes the larger part of the change.
func (a *analysis) split(t table) string {
	var part float64
	for _, l := range t.lines {
		part += a.rate(l, t.whole) + l.price()
	}
	most := 0
	if math.Abs(part) < math.Abs(t.whole.contribution-part) {
		most = 1
	}
	switch {
	case a.figure.quantity != nil:
		return ", more through " + [...]string{"price than volume", "volume than price"}[most]
	case a.figure.bottom != nil && t.lines[0].standsOut:
		return ", more " + [...]string{"within segments than through their mix", "through the mix of segments than within them"}[most]
	}
	return ""
}

func (a *analysis) whereItMoved(t table) string {
	var drivers, offsets []string
	var joint line
	for _, l := range t.lines {
		switch {
		case !l.standsOut:
		case l.contribution*t.whole.contribution > 0:
			drivers, joint.contribution = append(drivers, l.label), joint.contribution+l.contribution
			joint.add(&l.tally, 1)
		default:
			offsets = append(offsets, l.label)
		}
	}
	var offset string
	if len(offsets) > 0 {
		offset = "; " + list(offsets) + " moved the other way"
	}
	switch {
	case len(a.dimensions) == 0:
		a.warn(CodeNoDriver, "the figure has no column by which it could be split")
		return "There is no column to split it by."
	case t.direction() == 0 && len(offsets) > 0:
		return "The change in " + list(offsets) + " is offset elsewhere."
	case len(drivers) == 0:
		a.warn(CodeNoDriver, "no segment stands out from noise, so the rows show only how the change is spread")
		if largest := t.lines[0]; len(offsets) == 0 && len(t.lines) > 1 && t.direction() != 0 {
			offset = fmt.Sprintf("; the largest %s, %s, is in %s", t.direction().noun(), a.difference(math.Abs(largest.contribution)), largest.label)
		}
		return "No segment explains it beyond its size by more than noise would" + offset + "."
	}
	return fmt.Sprintf("The %s is concentrated in %s, with %s of the change%s%s.",
		t.direction().noun(), list(drivers), percent(joint.contribution/t.whole.contribution), a.sizeBefore(joint, t.whole), offset)
}

// sizeBefore sets a share of the change beside the share of the whole.
func (a *analysis) sizeBefore(l, whole line) string {
	own, all, of := l.period[0].top, whole.period[0].top, "the total"
	if a.figure.bottom != nil {
		own, all, of = l.period[0].bottom, whole.period[0].bottom, "the weight"
	}
	if own <= 0 || own > all {
		return ""
	}
	return fmt.Sprintf(" against %s of %s in %s", percent(own/all), of, a.before)
}

// noteTurnover counts the segments that are new or gone. It leaves out a dimension whose values have so few rows that they come and go by chance, unless it is shown.
func (a *analysis) noteTurnover(t table) {
	const usualRows = 20 // of a value, over both periods
	var counts []string
	for _, d := range a.dimensions {
		n := a.turnover(d)
		thick := a.cubeOf(d).total().rows() >= float64(usualRows*(n.lasting+n.fresh+n.gone))
		if n.fresh+n.gone > 0 && (thick || slices.Contains(t.dimensions, d)) {
			counts = append(counts, fmt.Sprintf("%s has %d new and %d gone, beside %d in both", d.name, n.fresh, n.gone, n.lasting))
		}
	}
	if len(counts) > 0 {
		a.assume("A segment with rows in only one period is new or gone: %s.", strings.Join(counts, "; "))
	}
}

func list(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
