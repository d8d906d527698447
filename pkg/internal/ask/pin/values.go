// Package pin saves a query so that it can run again in another month. Each literal that came from a
// relative period, or from a parameter of a report, becomes a placeholder, which a later run fills in:
//
//	{{region}}                         a parameter's value; for a period, its name in words
//	{{start of last month}}            the first day of a period, or of a parameter that is one
//	{{end of month - 1 year}}          the first day after it, moved
//	{{last day of …}} {{year of …}}    and {{month of …}}, which is written 2024-07
package pin

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/english"
)

// Values is what placeholders stand for in one run.
type Values struct {
	Calendar english.Calendar
	Params   map[string]string
}

var (
	placeholder = regexp.MustCompile(`\{\{\s*([^{}]+?)\s*\}\}`)
	edgeOf      = regexp.MustCompile(`^(start|end|last day|year|month) of (.+?)(?: ([+-]) (\d{1,5}) (day|week|month|quarter|year)s?)?$`)
)

// Fill replaces the placeholders of a text.
func (v Values) Fill(text string) (filled string, err error) {
	filled = placeholder.ReplaceAllStringFunc(text, func(found string) string {
		value, fault := v.value(placeholder.FindStringSubmatch(found)[1])
		err = cmp.Or(err, fault)
		return value
	})
	return filled, err
}

func (v Values) value(name string) (string, error) {
	if p, err := v.period(name); err == nil {
		if _, notNumber := strconv.Atoi(v.Params[name]); notNumber != nil {
			return layout.PeriodName(p.From, p.To), nil
		}
	}
	if value, ok := v.Params[name]; ok {
		return value, nil
	}
	parts := edgeOf.FindStringSubmatch(name)
	if parts == nil {
		return "", fmt.Errorf("{{%s}} has no value; give one with --param %[1]s=VALUE", name)
	}
	p, err := v.period(parts[2])
	if err != nil {
		return "", err
	}
	n, _ := strconv.Atoi(parts[3] + parts[4])
	return edge(parts[1]).of(p, shift{n, parts[5]})
}

// period reads a phrase, or the parameter of that name.
func (v Values) period(phrase string) (english.Period, error) {
	value, isParam := v.Params[phrase]
	tokens := english.Tokenize(cmp.Or(value, phrase))
	if len(tokens) > 0 {
		if m := longest(v.Calendar, tokens); m.Length == len(tokens) && !m.Yearless && !m.From.IsZero() && !m.To.IsZero() {
			return m.Period, nil
		}
	}
	if isParam {
		return english.Period{}, fmt.Errorf("%s is %q, which is not a period such as 2024-07, \"July 2024\", \"Q3 2024\" or \"last month\"", phrase, value)
	}
	return english.Period{}, fmt.Errorf("%q is neither a period nor a parameter; give it a value with --param", phrase)
}

func longest(calendar english.Calendar, tokens []english.Token) (best english.Match) {
	for _, m := range calendar.Read(tokens) {
		if m.Length > best.Length {
			best = m
		}
	}
	return best
}

// edge is a value that a period gives.
type edge string

const (
	start   edge = "start"
	end     edge = "end"
	lastDay edge = "last day"
	year    edge = "year"
	month   edge = "month"
)

func (e edge) of(p english.Period, by shift) (string, error) {
	from, to := by.move(p.From), by.move(p.To)
	switch {
	case e == start:
		return from.Format(time.DateOnly), nil
	case e == end:
		return to.Format(time.DateOnly), nil
	case e == lastDay:
		return to.AddDate(0, 0, -1).Format(time.DateOnly), nil
	case e == year && from.YearDay() == 1 && to.Equal(from.AddDate(1, 0, 0)):
		return from.Format("2006"), nil
	case e == month && from.Day() == 1 && to.Equal(from.AddDate(0, 1, 0)):
		return from.Format("2006-01"), nil
	}
	return "", fmt.Errorf("the query needs one %s, which %s is not", e, layout.PeriodName(from, to))
}

// shift is a number of units of the calendar. The zero shift moves nothing.
type shift struct {
	n    int
	unit string
}

// move keeps a day within its month: a month before 31 March is the last of February.
func (s shift) move(t time.Time) time.Time {
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[s.unit]
	if months == 0 {
		return t.AddDate(0, 0, s.n*map[string]int{"day": 1, "week": 7}[s.unit])
	}
	first := time.Date(t.Year(), t.Month()+time.Month(s.n*months), 1, 0, 0, 0, 0, time.UTC)
	return first.AddDate(0, 0, min(t.Day(), first.AddDate(0, 1, -1).Day())-1)
}

func (s shift) String() string {
	if s.n == 0 {
		return ""
	}
	text := fmt.Sprintf(" %+d %s", s.n, s.unit)
	if s.n > 1 || s.n < -1 {
		text += "s"
	}
	return strings.NewReplacer("+", "+ ", "-", "- ").Replace(text)
}
