package english

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Period is a run of whole days. A zero From or To leaves that end open.
type Period struct {
	From, To time.Time  // To is the first day after it
	Unit     query.Unit // set when it is exactly one such unit
	// Yearless says that no year was given, and that From lies in a leap year that stands for any.
	Yearless bool
	// Assumed says what was taken for granted, if anything.
	Assumed string
	// Back, if set, says that it is whichever other period the question names, one such unit earlier.
	Back query.Unit
}

// Shifted moves the period by some units.
func (p Period) Shifted(unit query.Unit, n int) Period {
	p.From, p.To = shift(p.From, unit, n), shift(p.To, unit, n)
	return p
}

// Finest is the largest unit on whose starts both of the period's ends lie.
func (p Period) Finest() query.Unit {
	switch {
	case p.From.Day() != 1 || p.To.Day() != 1:
		return query.Day
	case p.From.Month() != time.January || p.To.Month() != time.January:
		return query.Month
	}
	return query.Year
}

// String says the period, with the word that leads to it: "in March 2024".
func (p Period) String() string {
	const layout = "2 Jan 2006"
	last := p.To.AddDate(0, 0, -1)
	switch {
	case p.Yearless && p.Unit == query.Month:
		return p.From.Format("in January of any year")
	case p.Yearless:
		return p.From.Format("from January to ") + last.Format("January of any year")
	case p.Unit == query.Year:
		return p.From.Format("in 2006")
	case p.Unit == query.Quarter:
		return "in Q" + strconv.Itoa(int(last.Month())/3) + p.From.Format(" 2006")
	case p.Unit == query.Month:
		return p.From.Format("in January 2006")
	case p.Unit == query.Day:
		return p.From.Format("on " + layout)
	case p.From.IsZero():
		return p.To.Format("before " + layout)
	case p.To.IsZero():
		return p.From.Format("since " + layout)
	}
	return p.From.Format("from "+layout) + last.Format(" to "+layout)
}

// Align gives each end of a range the other's year where it has none: "June to August 2024".
func Align(from, to Period) (Period, Period) {
	switch {
	case from.Yearless && !to.Yearless:
		if from = from.InYear(to.From.Year()); from.From.After(to.From) {
			from = from.Shifted(query.Year, -1)
		}
	case to.Yearless && !from.Yearless:
		if to = to.InYear(from.From.Year()); from.From.After(to.From) {
			to = to.Shifted(query.Year, 1)
		}
	}
	return from, to
}

const anyYear = 2000

// InYear places a Yearless period.
func (p Period) InYear(year int) Period {
	p = p.Shifted(query.Year, year-anyYear)
	p.Yearless = false
	return p
}

// Calendar reads periods.
type Calendar struct {
	Today     time.Time
	WeekStart time.Weekday
	Fiscal    catalog.Calendar
}

// Match is a period, and how many tokens gave it.
type Match struct {
	Period
	Length int
}

// Read lists the periods that start at the first token.
func (c Calendar) Read(tokens []Token) []Match {
	words := make([]string, 12)
	for i, t := range tokens[:min(len(tokens), len(words))] {
		if words[i] = t.Word; t.Quoted {
			words[i] = t.Text
		}
	}
	if earlier := c.earlier(words); earlier.Length > 0 {
		return []Match{earlier}
	}
	var found []Match
	for _, m := range []Match{written(words[0]), c.relative(words), c.partOfYear(words), yearFirst(words), c.runOfDays(words),
		c.fiscal(words), c.toDate(words)} {
		if m.Length > 0 {
			found = append(found, m)
		}
	}
	return found
}

func day(year, month, d int) time.Time {
	return time.Date(year, time.Month(month), d, 0, 0, 0, 0, time.UTC)
}

func shift(t time.Time, unit query.Unit, n int) time.Time {
	if t.IsZero() {
		return t
	}
	months := map[query.Unit]int{query.Year: 12, query.Quarter: 3, query.Month: 1}[unit]
	if months == 0 {
		return t.AddDate(0, 0, n*map[query.Unit]int{query.Week: 7, query.Day: 1}[unit])
	}
	first := day(t.Year(), int(t.Month())+n*months, 1)
	return first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1)
}

func one(unit query.Unit, from time.Time) Period {
	return Period{From: from, To: shift(from, unit, 1), Unit: unit}
}

// Holding gives the unit of the calendar that holds a day.
func (c Calendar) Holding(unit query.Unit, t time.Time) Period {
	year, month, d := t.Year(), int(t.Month()), t.Day()
	switch unit {
	case query.Year:
		month, d = 1, 1
	case query.Quarter:
		month, d = month-(month-1)%3, 1
	case query.Month:
		d = 1
	case query.Week:
		d -= (int(t.Weekday()-c.WeekStart) + 7) % 7
	default:
	}
	return one(unit, day(year, month, d))
}

var (
	yearWord   = regexp.MustCompile(`^(1[1-9]|2[01])\d\d$`)
	decadeWord = regexp.MustCompile(`^(1\d|20|)\d0s$`)
	dayWord    = regexp.MustCompile(`^(\d\d?)(st|nd|rd|th)?$`)
)

func year(word string) (int, bool) {
	n, _ := strconv.Atoi(word)
	return n, yearWord.MatchString(word)
}

// written reads a period that is one token.
func written(word string) Match {
	if y, ok := year(word); ok {
		return Match{one(query.Year, day(y, 1, 1)), 1}
	}
	if decadeWord.MatchString(word) && (len(word) > 3 || word >= "50s") {
		y, _ := strconv.Atoi(strings.TrimSuffix(word, "s"))
		if y < 100 {
			y += 1900
		}
		return Match{Period{From: day(y, 1, 1), To: day(y+10, 1, 1)}, 1}
	}
	if t, err := time.Parse("2006-01", word); err == nil {
		return Match{one(query.Month, t), 1}
	}
	for _, layout := range []string{time.DateOnly, "2006/1/2", "1/2/2006", "2/1/2006"} {
		if t, err := time.Parse(layout, word); err == nil {
			p := one(query.Day, t)
			if layout == "1/2/2006" && t.Day() <= 12 && t.Day() != int(t.Month()) {
				p.Assumed = word + " is read with the month first, as " + t.Format(time.DateOnly) + "."
			}
			return Match{p, 1}
		}
	}
	return Match{}
}

var unitWords = map[string]query.Unit{"year": query.Year, "quarter": query.Quarter, "month": query.Month, "week": query.Week, "day": query.Day}

func (c Calendar) relative(words []string) Match {
	today := c.Holding(query.Day, c.Today)
	step, stepped := map[string]int{"this": 0, "current": 0, "last": -1, "previous": -1, "prior": -1, "past": -1, "trailing": -1, "next": 1}[words[0]]
	unit, count := unitWords[Singular(words[1])], wholeNumber(words[1])
	switch {
	case words[0] == "today":
		return Match{today, 1}
	case words[0] == "yesterday":
		return Match{one(query.Day, shift(today.From, query.Day, -1)), 1}
	case words[0] == "past" && unit != "":
		return Match{Period{From: shift(today.To, unit, -1), To: today.To}, 2}
	case stepped && unit != "" && Singular(words[1]) == words[1]:
		return Match{one(unit, shift(c.Holding(unit, c.Today).From, unit, step)), 2}
	case step < 0 && count > 0 && unitWords[Singular(words[2])] != "":
		return Match{Period{From: shift(today.To, unitWords[Singular(words[2])], -count), To: today.To}, 3}
	case wholeNumber(words[0]) > 0 && unit != "" && words[2] == "ago":
		return Match{c.Holding(unit, shift(today.From, unit, -wholeNumber(words[0]))), 3}
	}
	return Match{}
}

func wholeNumber(word string) int {
	if n, ok := oneNumber(Token{Word: word}); ok && n.Whole() && n.Value < 1e4 {
		return int(n.Value)
	}
	return 0
}

// partOfYear reads a day, month, quarter or half, with its year if one follows.
func (c Calendar) partOfYear(words []string) Match {
	m := yearless(words)
	if m.Length == 0 {
		return m
	}
	at := m.Length
	if slices.Contains([]string{"of", ",", "in", "-"}, words[at]) {
		at++
	}
	if y, ok := year(words[at]); ok {
		return Match{m.InYear(y), at + 1}
	}
	if near := c.relative(words[at:]); near.Unit == query.Year {
		return Match{m.InYear(near.From.Year()), at + near.Length}
	}
	if words[0] == "last" && m.Length == 2 {
		return Match{} // "last quarter" alone counts from today
	}
	return m
}

// runOfDays reads two days that share a month's name, as in "March 1 to 10" and "1-10 March".
func (c Calendar) runOfDays(words []string) Match {
	first, join, last, name := words[0], words[1], words[2], words[3]
	if month(first) > 0 {
		name, first, join, last = words[0], words[1], words[2], words[3]
	}
	from, to := c.partOfYear(append([]string{name, first}, words[4:]...)), c.partOfYear(append([]string{name, last}, words[4:]...))
	if !slices.Contains([]string{"to", "-", "and", "through"}, join) || from.Unit != query.Day || to.Unit != query.Day || !from.From.Before(to.From) {
		return Match{}
	}
	return Match{Period{From: from.From, To: to.To, Yearless: from.Yearless}, from.Length + 2}
}

// yearFirst reads "2024 Q3".
func yearFirst(words []string) Match {
	if y, ok := year(words[0]); ok {
		if m := yearless(words[1:]); m.Length == 1 {
			return Match{m.InYear(y), 2}
		}
	}
	return Match{}
}

func yearless(words []string) Match {
	months := func(first, n int, unit query.Unit, length int) Match {
		return Match{Period{From: day(anyYear, first, 1), To: day(anyYear, first+n, 1), Unit: unit, Yearless: true}, length}
	}
	nth := max(slices.Index(ordinals, words[0]), slices.Index([]string{"0th", "1st", "2nd", "3rd", "4th"}, words[0]))
	last := words[0] == "last" || words[0] == "final"
	size := map[string]int{"month": 1, "quarter": 3, "half": 6}[words[1]]
	units := map[int]query.Unit{1: query.Month, 3: query.Quarter}
	if m := month(words[3]); words[1] == "week" && words[2] == "of" && m > 0 && (last || nth > 0 && nth < 5) {
		from := day(anyYear, m, 7*nth-6)
		if last {
			from = day(anyYear, m+1, -6)
		}
		return Match{Period{From: from, To: from.AddDate(0, 0, 7), Yearless: true, Assumed: "A week of a month is seven days, counted from its nearer end."}, 4}
	}
	switch code := slices.Index([]string{"q1", "q2", "q3", "q4", "h1", "h2"}, words[0]); {
	case code >= 4:
		return months(1+(code-4)*6, 6, "", 1)
	case code >= 0:
		return months(1+code*3, 3, query.Quarter, 1)
	case size > 0 && last:
		return months(13-size, size, units[size], 2)
	case size > 0 && nth > 0 && nth*size <= 12:
		return months(1+(nth-1)*size, size, units[size], 2)
	}
	if m := dayOfMonth(words); m.Length > 0 || month(words[0]) == 0 {
		return m
	}
	return months(month(words[0]), 1, query.Month, 1)
}

func dayOfMonth(words []string) Match {
	name, number, length := words[0], words[1], 2
	if month(name) == 0 {
		name, number = words[1], words[0]
	}
	if name == "of" {
		name, length = words[2], 3
	}
	parts := dayWord.FindStringSubmatch(number)
	if parts == nil || month(name) == 0 {
		return Match{}
	}
	d, _ := strconv.Atoi(parts[1])
	p := one(query.Day, day(anyYear, month(name), d))
	if p.Yearless = true; p.From.Day() != d {
		return Match{}
	}
	return Match{p, length}
}

func month(word string) int {
	for m := time.January; m <= time.December; m++ {
		if name := strings.ToLower(m.String()); word == name || word == name[:3] || word == "sept" && m == time.September {
			return int(m)
		}
	}
	return 0
}

// Weekdays gives the days, from 1 for Monday, that a word such as "fridays" or "weekend" names.
func Weekdays(word string) []int {
	for d := 1; d <= 7; d++ {
		if Singular(word) == strings.ToLower(time.Weekday(d%7).String()) {
			return []int{d}
		}
	}
	return map[string][]int{"weekend": {6, 7}, "weekday": {1, 2, 3, 4, 5}}[Singular(word)]
}

// Ago gives the day that lies some units before today.
func (c Calendar) Ago(n int, unit query.Unit) time.Time {
	return shift(c.Holding(query.Day, c.Today).From, unit, -n)
}
