package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// notes puts the table's facts, other than its row, key and date, into sentences.
func (i *inspection) notes() []string {
	m, notes := i.table.Meaning, []string{}
	for _, e := range m.Entities.Value {
		if c := i.table.Column(e.Key); !c.Profile.Unique && e.Name != m.Row.Value && english.IsWord(e.Name) {
			notes = append(notes, fmt.Sprintf("It has %s, told apart by %s.", count(c.Profile.Distinct, e.Name), e.Key))
		}
	}
	if totals := m.Totals.Value; len(totals) > 0 {
		notes = append(notes, fmt.Sprintf("Answers leave out the rows that %s marks as totals.", totals[0].Column))
	}
	if view, ok := i.table.LongView(); ok {
		p := m.Periods.Value
		notes = append(notes, fmt.Sprintf("The columns %s to %s are periods. Questions can also read them as %s, with a row for each %s; `ingest --unpivot %[1]s..%[2]s` stores them so.",
			p.Columns[0], p.Columns[len(p.Columns)-1], view.Name, p.Period))
	}
	return notes
}

// describe puts a column's facts, other than its role, into a phrase.
func describe(m catalog.ColumnMeaning) string {
	parts := []string{strings.ReplaceAll(string(m.Concept.Value), "_", " "), unitPhrase(m.Unit.Value), addsPhrase(m.Adds.Value)}
	if m.Concept.Value == catalog.ConceptSize {
		parts[0] = ""
	}
	if form := m.Holds.Value.Form; form != "" {
		parts = append(parts, "holds "+english.Plural(strings.Replace(string(form), "clock", "clock time", 1)))
	}
	if way := m.Positive.Value; way != "" {
		parts = append(parts, "positive is money "+string(way))
	}
	if code := m.Code.Value; code != "" {
		parts = append(parts, strings.Replace(string(code), "us_", "US ", 1)+" codes")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func unitPhrase(u catalog.Unit) string {
	switch {
	case u.Column != "":
		return "money in " + u.Column
	case u.Kind == catalog.UnitDuration && u.Name != "":
		return english.Plural(u.Name)
	default:
		return string(u.Kind)
	}
}

func addsPhrase(a catalog.Additivity) string {
	per := ""
	if len(a.Per) > 0 {
		per = " per " + strings.Join(a.Per, " and ")
	}
	switch a.Rule {
	case catalog.AddsSum:
		return "adds up"
	case catalog.AddsAverage:
		return "averaged"
	case catalog.AddsLast:
		return "last value" + per
	case catalog.AddsOnce:
		return "once" + per
	case catalog.AddsRatio:
		return a.Numerator + " / " + a.Denominator
	case catalog.AddsNever:
		return "never added"
	default:
		return ""
	}
}

// guesses lists the guessed facts that would change a number if they were wrong.
func (i *inspection) guesses() []catalog.DataFinding {
	guesses := []catalog.DataFinding{}
	guess := func(code, column, message string, remedies ...catalog.Remedy) {
		guesses = append(guesses, catalog.DataFinding{Code: code, Column: column, Message: message, Remedies: remedies})
	}
	date := i.table.Meaning.Date
	if others := i.otherDates(); date.Guess() && len(others) > 0 {
		remedies := []catalog.Remedy{i.annotate(nil, "it is", "--date", date.Value)}
		for _, other := range others[:min(len(others), mostExamples)] {
			remedies = append(remedies, i.annotate(nil, "it is "+other, "--date", other))
		}
		guess("date", date.Value, "is taken for the date of each "+i.table.Meaning.Row.Value, remedies...)
	}
	for _, c := range i.columns(func(c *catalog.Column) bool { return c.Meaning.Role.Value == catalog.RoleMeasure }) {
		m := c.Meaning
		if rule := m.Adds.Value.Rule; m.Adds.Guess() && (rule == catalog.AddsLast || rule == catalog.AddsOnce) {
			guess("adds", c.Name, "is taken not to add up, so a total takes it as: "+addsPhrase(m.Adds.Value),
				i.annotate(c, "that is right", "--adds", string(rule)), i.annotate(c, "it adds up", "--adds", "sum"))
		}
		if column := m.Unit.Value.Column; m.Unit.Guess() && column != "" {
			guess("currency", c.Name, "is taken to be in the currency that "+column+" names",
				i.annotate(c, "it is", "--currency-column", column), i.annotate(c, "it is all in one", "--currency-column", ""))
		}
		if m.Concept.Guess() && m.Concept.Value == catalog.ConceptRevenue && !strings.Contains(c.Name, "revenue") && i.Catalog.Metric("revenue") == nil {
			guess("revenue", c.Name, `is taken for "revenue"`, i.annotate(c, "it is", "--concept", "revenue"), i.annotate(c, "it is not", "--concept", ""))
		}
	}
	if start, c := i.Catalog.Calendar.FiscalYearStart, i.table.ByConcept(catalog.ConceptFiscalYear); start.Guess() && c != nil {
		guess("fiscal_year", c.Name, "suggests a fiscal year that starts in "+start.Value.String()+", though other months fit too",
			catalog.Remedy{Effect: "it does", Arguments: []string{"calendar", "--fiscal-year-start", strings.ToLower(start.Value.String())}})
	}
	zoned := i.columns(func(c *catalog.Column) bool { return c.Notation.Zoned && c.Notation.Offset != "+00:00" })
	if len(zoned) > 0 && !i.Catalog.Calendar.TimeZone.Known() {
		guess("time_zone", zoned[0].Name, "was written with several offsets, so its days are counted in UTC",
			catalog.Remedy{Effect: "count them elsewhere", Arguments: []string{"calendar", "--time-zone", "ZONE"}})
	}
	return guesses
}

// otherDates lists the dates that the table's own could be, its close rivals first.
func (i *inspection) otherDates() []string {
	m := i.table.Meaning
	others := slices.Clone(m.RivalDates)
	for _, c := range i.table.Columns {
		if c.Meaning.Role.Value == catalog.RoleDate && c.Name != m.Date.Value && !slices.Contains(others, c.Name) &&
			cmp.Or(c.Meaning.Concept.Value, catalog.ConceptDone) == catalog.ConceptDone {
			others = append(others, c.Name)
		}
	}
	return others
}
