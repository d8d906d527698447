package retrieve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
)

// This file words the catalog's facts for a prompt. It leaves out those that a name already tells.
// Its tables have passed the privacy policy.

// tableFacts says what a row is, when it happened, and which rows to leave out.
func tableFacts(t catalog.Table) []string {
	m := t.Meaning
	facts := []string{fmt.Sprint(t.Rows, " rows")}
	if row := m.Row.Value; row != "" && !slices.Equal(text.Stems(row), text.Stems(t.Name)) {
		facts = append(facts, "a row is one "+oneLine(row))
	}
	if len(m.Key.Value) > 1 {
		facts = append(facts, "key ("+sqlNames(m.Key.Value)+")")
	}
	for _, e := range m.Entities.Value {
		facts = append(facts, fmt.Sprintf("each %s (%s) has several rows%s", oneLine(e.Name), sqlName(e.Key), labelled(" and one ", sqlNames(e.Columns))))
	}
	if columns := m.Periods.Value.Columns; len(columns) > 0 {
		facts = append(facts, fmt.Sprintf("%s to %s hold one %s each", sqlName(columns[0]), sqlName(columns[len(columns)-1]), m.Periods.Value.Period))
	}
	return append(facts, dateFact(t), totalsFact(t))
}

func dateFact(t catalog.Table) string {
	switch date := t.Meaning.Date; {
	case date.Value == "" || !hasSeveralDates(t):
		return ""
	case date.Guess():
		return "likely dated by " + sqlName(date.Value) + labelled(", or else by ", sqlNames(t.Meaning.RivalDates))
	default:
		return "dated by " + sqlName(date.Value)
	}
}

func hasSeveralDates(t catalog.Table) bool {
	dates := 0
	for _, c := range t.Columns {
		if role := c.Meaning.Role.Value; c.Kind.Temporal() || role == catalog.RoleDate || role == catalog.RoleYear {
			dates++
		}
	}
	return dates > 1
}

func totalsFact(t catalog.Table) string {
	var marks []string
	for _, total := range t.Meaning.Totals.Value {
		marks = append(marks, sqlName(total.Column)+" = "+privacy.Quote(total.Label))
	}
	return labelled("leave out the rows that total others: ", strings.Join(marks, ", "))
}

// columnFacts says how a column's values are read and added, and how many are missing.
func columnFacts(t catalog.Table, c catalog.Column) []string {
	m := c.Meaning
	facts := []string{conceptFact(c), addsFact(m.Adds), unitFact(m.Unit.Value), holdsFact(m.Holds.Value),
		labelled("positive is money ", string(m.Positive.Value)), labelled("yes is ", quoted(m.Flag.Value.Yes))}
	if event := m.Event.Value; m.Event.Known() && hasSeveralDates(t) {
		facts = append(facts, labelled("dates ", sqlNames(event.Amounts)), labelled("set when "+sqlName(event.Status)+" is ", quoted(event.Values)))
	}
	if c.Profile.Nulls > 0 {
		facts = append(facts, fmt.Sprint(c.Profile.Nulls, " NULL"))
	}
	return append(facts, labelled("missing is written ", quoted(m.Missing.Value)))
}

func conceptFact(c catalog.Column) string {
	concept := c.Meaning.Concept
	money := []catalog.Concept{catalog.ConceptRevenue, catalog.ConceptCost, catalog.ConceptProfit}
	if concept.Basis != catalog.Stated && !slices.Contains(money, concept.Value) || strings.Contains(c.Name, string(concept.Value)) {
		return ""
	}
	return "the " + strings.ReplaceAll(string(concept.Value), "_", " ")
}

func addsFact(fact catalog.Fact[catalog.Additivity]) string {
	switch adds := fact.Value; adds.Rule {
	case catalog.AddsLast:
		return "a level: never sum over dates, take the last" + labelled(" for each ", sqlNames(adds.Per))
	case catalog.AddsRatio:
		if adds.Numerator == "" {
			return "a ratio: never sum"
		}
		return fmt.Sprintf("over several rows, %g * sum(%s) / sum(%s)", cmp.Or(adds.Scale, 1), sqlName(adds.Numerator), sqlName(adds.Denominator))
	case catalog.AddsOnce:
		return "repeated: count it once" + labelled(" for each ", sqlNames(adds.Per))
	case catalog.AddsNever, catalog.AddsSum, catalog.AddsAverage:
		if fact.Basis == catalog.Stated {
			return "adds by: " + string(adds.Rule)
		}
	}
	return ""
}

func unitFact(unit catalog.Unit) string {
	switch {
	case unit.Column != "":
		return "in the currency of " + sqlName(unit.Column) + ": never add across"
	case unit.Kind == catalog.UnitPercent:
		return "5 is 5%"
	case unit.Kind == catalog.UnitFraction:
		return "0.05 is 5%"
	default:
		return labelled("unit ", oneLine(unit.Name))
	}
}

func holdsFact(holds catalog.Content) string {
	if holds.Form == "" {
		return ""
	}
	fact := "holds a " + string(holds.Form)
	switch {
	case holds.Form == catalog.FormList:
		fact += " split by " + privacy.Quote(holds.Layout)
	case holds.Layout != "":
		fact += " as " + privacy.Quote(holds.Layout)
	}
	if holds.Notes > 0 {
		fact += fmt.Sprintf(", but for %d notes", holds.Notes)
	}
	return fact
}

// renderCalendar is empty for calendar years, weeks from Monday and days in UTC.
func renderCalendar(c catalog.Calendar) string {
	var fiscal, week string
	if c.FiscalYearStart.Value > time.January {
		const example = 2020
		fiscal = fmt.Sprintf("fiscal year %d starts on %s", example, c.FiscalYear(example).Format(time.DateOnly))
	}
	if c.WeekStart.Known() && c.WeekStart.Value != time.Monday {
		week = "weeks start on " + c.WeekStart.Value.String()
	}
	if facts := joinFacts(fiscal, week, labelled("a timestamp with a zone falls on its day in ", oneLine(c.TimeZone.Value))); facts != "" {
		return "-- calendar: " + facts + "\n"
	}
	return ""
}

func sqlNames(names []string) string { return joinEach(names, sqlName) }

func quoted(values []string) string { return joinEach(values, privacy.Quote) }

func joinEach(items []string, write func(string) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, ", ")
}
