package english

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/query"
)

var fiscalPeriod = regexp.MustCompile(`^(?:(?:fiscal )?([qh][1-4]) (?:of )?)?` +
	`(?:(?:fy|fiscal|fiscal year|financial year) ?(\d\d|\d{4})|(this|current|last|previous) (?:fy|fiscal year|financial year))(?: ([qh][1-4]))? `)

// fiscal reads "FY2025", "Q1 FY25" and "last fiscal year".
func (c Calendar) fiscal(words []string) Match {
	parts := fiscalPeriod.FindStringSubmatch(strings.Join(words, " ") + " ")
	if parts == nil {
		return Match{}
	}
	name, _ := strconv.Atoi(parts[2])
	switch {
	case parts[3] == "this" || parts[3] == "current":
		name = c.Fiscal.FiscalYearOf(c.Today)
	case parts[3] != "":
		name = c.Fiscal.FiscalYearOf(c.Today) - 1
	case name < 100:
		name += 2000
	}
	from, months := c.Fiscal.FiscalYear(name), 12
	if part := parts[1] + parts[4]; part != "" {
		months = map[byte]int{'q': 3, 'h': 6}[part[0]]
		from = shift(from, query.Month, int(part[1]-'1')*months)
	}
	p := Period{From: from, To: shift(from, query.Month, months)}
	if !c.Fiscal.FiscalYearStart.Known() {
		p.Assumed = "The fiscal year is taken to start in January; `flyquery calendar --fiscal-year-start MONTH` sets it."
	}
	return Match{p, len(strings.Fields(parts[0]))}
}

// toDate reads "year to date" and "YTD", and "prior YTD".
func (c Calendar) toDate(words []string) Match {
	at := 0
	if slices.Contains([]string{"prior", "last", "previous"}, words[0]) {
		at = 1
	}
	unit, length := map[string]query.Unit{"ytd": query.Year, "qtd": query.Quarter, "mtd": query.Month}[words[at]], 1
	if words[at+1] == "to" && words[at+2] == "date" {
		unit, length = unitWords[words[at]], 3
	}
	if unit == "" {
		return Match{}
	}
	return Match{Period{From: c.Holding(unit, c.Today).From, To: c.Holding(query.Day, c.Today).To}.Shifted(unit, -at), at + length}
}

// AsOf takes the day out of a question such as "YTD sales as of 30 June 2024", and gives the calendar in which it is today.
func (c Calendar) AsOf(tokens []Token) (Calendar, []Token) {
	if phrase := " " + Phrase(tokens) + " "; !strings.Contains(phrase, "td ") && !strings.Contains(phrase, " to date ") {
		return c, tokens
	}
	for i := range tokens {
		for _, m := range slices.Backward(c.Read(tokens[i:])) {
			start := i
			for start > 0 && slices.Contains([]string{"as", "of", "at", "through", "to", "up", "until", "on"}, tokens[start-1].Word) {
				start--
			}
			if start < i && !m.Yearless && (m.Unit == query.Day || m.Unit == query.Month) && m.Back == "" {
				c.Today = m.To.AddDate(0, 0, -1)
				return c, slices.Delete(slices.Clone(tokens), start, i+m.Length)
			}
		}
	}
	return c, tokens
}

var earlierPeriod = regexp.MustCompile(`^(?:same (?:period|span|time|stretch|dates|days|months?|quarter|week) (?:of |in )?(?:the )?` +
	`(?:(?:last|previous|prior) (year|month)|a (year) (?:ago|earlier)|(year) before|\d{4})|(?:previous|prior) (year|quarter|month|week)|(year|quarter|month|week) before) `)

// earlier reads "same period last year" and "the month before". By themselves they count from today.
func (c Calendar) earlier(words []string) Match {
	parts := earlierPeriod.FindStringSubmatch(strings.Join(words, " ") + " ")
	if parts == nil {
		return Match{}
	}
	unit, named := unitWords[strings.Join(parts[1:], "")]
	if !named {
		unit = query.Year
	}
	p := c.Holding(unit, c.Today).Shifted(unit, -1)
	p.Back = unit
	return Match{p, len(strings.Fields(parts[0]))}
}
