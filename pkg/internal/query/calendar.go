package query

import (
	"cmp"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

// yearNumber is the period of a year that is held as a number.
const yearNumber Unit = "year number"

var (
	monthsIn  = map[Unit]int{Year: 12, FiscalYear: 12, yearNumber: 12, Quarter: 3, FiscalQuarter: 3, Month: 1}
	secondsIn = map[Unit]int{Week: 7 * 24 * 3600, Day: 24 * 3600, Hour: 3600, Minute: 60, Second: 1}
)

func (u Unit) fiscal() bool { return u == FiscalYear || u == FiscalQuarter }

// period is the step between two values of an expression that lie side by side in time, if it has one.
func (e Expr) period() Unit {
	switch e = e.root(); {
	case e.Op == Part && (e.Unit == Year || e.Unit == FiscalYear):
		return yearNumber
	case e.Op == Truncate:
		return e.Unit
	default:
		return ""
	}
}

// fiscal writes a Truncate or a Part in the calendar's own units, by moving the fiscal year's start to January.
func (c *compilation) fiscal(e Expr) Expr {
	calendar := c.cat.Calendar
	if start := calendar.FiscalYearStart; !start.Known() || start.Guess() {
		c.assume("the fiscal year starts in " + max(start.Value, time.January).String() + "; `flyquery calendar --fiscal-year-start MONTH` sets that")
	}
	e.Unit = Unit(strings.TrimPrefix(string(e.Unit), "fiscal_"))
	late := float64(calendar.FiscalYearStart.Value - time.January)
	if late <= 0 {
		return e
	}
	moved := Dated(e.Op, e.Unit, Dated(Shift, Month, e.Args[0], Number(-late)))
	switch {
	case e.Op == Truncate:
		return cast(Dated(Shift, Month, moved, Number(late)), catalog.KindDate)
	case e.Unit == Year && !calendar.FiscalYearNamedByStart.Value:
		return Call(Add, moved, Number(1))
	default:
		return moved
	}
}

// onCalendar makes a node follow the workspace's week and time zone.
func (c *compilation) onCalendar(e Expr) Expr {
	calendar := c.cat.Calendar
	week := func(date Expr) Expr {
		return Dated(Truncate, Week, date, Number(float64((calendar.WeekStart.Value+6)%7)))
	}
	ownWeek := e.Unit == Week && calendar.WeekStart.Known() && calendar.WeekStart.Value != time.Monday
	switch {
	case ownWeek && e.Op == Truncate && len(e.Args) == 1:
		return week(e.Args[0])
	case ownWeek && e.Op == Between:
		e.Args = mapped(e.Args, week)
	case e.Op == Between && secondsIn[e.Unit] < secondsIn[Day] && e.Args[0].Op == inZone && e.Args[1].Op == inZone && secondsIn[e.Unit] > 0:
		e.Args = mapped(e.Args, func(local Expr) Expr { return local.Args[0] }) // the clocks may have changed in between
	case e.Op == Today && calendar.TimeZone.Value != "":
		return cast(local(Call(now), calendar.TimeZone.Value), catalog.KindDate)
	}
	return e
}

// localTime reads a column of instants on the workspace's clocks, or else on those that its source used.
func (c *compilation) localTime(e Expr) Expr {
	column := e.column
	zone := cmp.Or(c.cat.Calendar.TimeZone.Value, column.Notation.Offset)
	zoned := column.Notation.Zoned || strings.HasSuffix(column.Type, "WITH TIME ZONE") || column.Type == "TIMESTAMPTZ"
	if column.Kind != catalog.KindTimestamp || !zoned || zone == "" || column.Notation.Zoned && (zone == "UTC" || zone == "+00:00") {
		return e
	}
	assumption := e.Column + " is in the time zone " + zone
	if c.cat.Calendar.TimeZone.Basis != catalog.Stated {
		assumption += "; `flyquery calendar --time-zone ZONE` sets another"
	}
	c.assume(assumption)
	return local(e, zone)
}

func local(instant Expr, zone string) Expr {
	t, err := time.Parse("-07:00", zone)
	if err != nil {
		return Call(inZone, instant, String(zone))
	}
	if instant.column == nil || !instant.column.Notation.Zoned { // which is stored in UTC, with no zone
		instant = Call(inZone, instant, String("UTC"))
	}
	_, seconds := t.Zone()
	return Dated(Shift, Minute, instant, Number(float64(seconds/60)))
}
