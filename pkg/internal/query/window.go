package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

func (s *scope) window(e Expr) string {
	value, series := e.Args[0], e.Args[1:]
	switch e.Op {
	case Total:
		return "sum(" + s.sql(value) + ")" + s.over(series, nil, "")
	case Rank, RankUp:
		return "rank()" + s.over(series, []Order{{Expr: value, Descending: e.Op == Rank}}, "")
	case Tile: // rows with no value are set aside, so that they take no places
		tile := Expr{Op: verbatim, Text: "ntile(" + strconv.Itoa(e.N) + ")" + s.over(append(slices.Clip(series), Call(IsNull, value)), []Order{{Expr: value}}, "")}
		return s.sql(Call(Case, known(value), tile))
	case Running:
		return "sum(" + s.sql(value) + ")" + s.over(series[1:], []Order{{Expr: series[0]}}, "")
	default:
		return s.framed(e)
	}
}

// framed writes a function of the rows that lie some way back in time.
func (s *scope) framed(e Expr) string {
	value, time, series := e.Args[0], e.Args[1], e.Args[2:]
	position, distance, frame := time, cmp.Or(e.N, 1), "ROWS"
	if e.Unit != "" || time.period() != "" {
		var stride int
		position, stride = s.position(time, cmp.Or(e.Unit, time.period()))
		distance, frame = distance*stride, "RANGE"
	}
	over := func(from, to string) string {
		return s.over(series, []Order{{Expr: position}}, frame+" BETWEEN "+from+" AND "+to)
	}
	if e.Op != Previous {
		function := Call(Sum, value)
		if e.Op == MovingAverage {
			function.Op = Average
		}
		return s.aggregate(function) + over(back(distance-1), back(0))
	}
	previous := Expr{Op: verbatim, Text: s.aggregate(Call(Max, value)) + over(back(distance), back(distance))}
	if frame == "RANGE" { // in which a row with no time would find itself
		previous = Call(Case, known(time), previous)
	}
	return s.sql(previous)
}

func back(distance int) string {
	switch {
	case distance > 0:
		return fmt.Sprint(distance, " PRECEDING")
	case distance < 0:
		return fmt.Sprint(-distance, " FOLLOWING")
	default:
		return "CURRENT ROW"
	}
}

// position numbers the values of a time, and says how far apart two numbers are that lie one unit apart.
func (s *scope) position(time Expr, unit Unit) (position Expr, stride int) {
	period, kind := time.period(), KindOf(time, s.cat)
	if period == "" && kind.Numeric() {
		period = yearNumber
	}
	period = cmp.Or(period, Day)
	since := func(unit Unit) Expr { return Dated(Between, unit, Lit(catalog.KindDate, "2000-01-01"), time) }
	switch months := monthsIn[unit]; {
	case period == yearNumber && months == 12:
		return time, 1
	case monthsIn[period] > 0 && period != yearNumber && months >= monthsIn[period]:
		return since(Month), months
	case period == Week && months > 0: // the same weekday: 52, 13 or 4 weeks before
		return since(Week), months * 52 / 12
	case period == Day && months > 0: // the same day of the month, as if each had 31
		return Call(Add, Call(Multiply, since(Month), Number(31)), Dated(Part, Day, time)), months * 31
	case secondsIn[period] > 0 && secondsIn[unit] >= secondsIn[period]:
		return since(period), secondsIn[unit] / secondsIn[period]
	}
	s.invalid("a series by %s cannot be counted in %ss", period, unit)
	return time, 1
}

func (s *scope) over(partition []Expr, order []Order, frame string) string {
	keys := mapped(order, func(o Order) string { return s.sortKey(s.sql(o.Expr), s.sql(o.Expr), o) })
	if strings.HasPrefix(frame, "RANGE") { // which takes one key, and in which NULL is a frame of its own wherever it sorts
		keys = []string{s.sql(order[0].Expr)}
	}
	parts := []string{clause("PARTITION BY", mapped(partition, s.sql), ", "), clause("ORDER BY", keys, ", "), frame}
	parts = slices.DeleteFunc(mapped(parts, strings.TrimSpace), func(part string) bool { return part == "" })
	return " OVER (" + strings.Join(parts, " ") + ")"
}

func windowed(e Expr) bool { return e.holds(Op.window) }

// filtersWindows reports whether the query keeps rows by what its window functions give, which SQL can do only one level up.
func (q Query) filtersWindows() bool {
	return len(q.Qualify) > 0 || q.ranked() && (slices.ContainsFunc(q.Within, windowed) || slices.ContainsFunc(q.OrderBy, func(o Order) bool { return windowed(o.Expr) }))
}

// layered splits a query in two: one that computes all, and one over it that filters, sorts and limits.
func (q Query) layered() Query {
	inner := q
	inner.Qualify, inner.OrderBy, inner.Within, inner.Limit = nil, nil, nil, 0
	computed := func(e Expr) Expr {
		if inner.position(e) < 0 {
			inner.Select = append(slices.Clip(inner.Select), Output{Expr: e, Name: "_" + valueName(len(inner.Select))})
		}
		return output(Names(inner)[inner.position(e)]).giving(e)
	}
	outer := Query{Select: q.Select, Where: q.Qualify, OrderBy: q.OrderBy, Within: q.Within, Limit: q.Limit, Ties: q.Ties}.each(computed)
	for i, name := range Names(q) {
		outer.Select[i].Name = name
	}
	outer.Over = &inner
	return outer
}
