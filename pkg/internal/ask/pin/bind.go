package pin

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// Binder finds, for the literals of a query, the words of its question that they came from.
type Binder struct {
	values  Values
	anchors []anchor
	// spans are the lengths of time that the question names, as in "older than 30 days".
	spans []shift
	// params are those of the question that are no periods.
	params []string

	used  map[string]bool // by phrase or parameter
	moves bool            // some literal counts from today
	stray []string        // dates and years that nothing in the question accounts for
}

// anchor is a period that a question names.
type anchor struct {
	english.Period
	phrase string // or the name of its parameter
	param  bool
	fixed  bool
}

var span = regexp.MustCompile(`(?i)\b(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)[ -](?:full |whole |complete |calendar )?(day|week|month|quarter|year)s?\b`)

// NewBinder reads a question, in which parameters still stand as placeholders. The calendar's today is the day that it was asked.
func NewBinder(question string, values Values) *Binder {
	b := &Binder{values: values, used: map[string]bool{}}
	for _, found := range placeholder.FindAllStringSubmatch(question, -1) {
		name := found[1]
		if parts := edgeOf.FindStringSubmatch(name); parts != nil {
			name = parts[2]
		}
		if p, err := values.period(name); err == nil {
			b.anchors = append(b.anchors, anchor{Period: p, phrase: name, param: true})
		} else {
			b.params = append(b.params, name)
		}
	}
	// A later turn may have replaced an earlier one's period, so its own are tried first.
	turns := strings.Split(placeholder.ReplaceAllString(question, ";"), "\n")
	slices.Reverse(turns)
	question = strings.Join(turns, " ; ")
	later := values.Calendar
	later.Today = later.Today.AddDate(2, 0, 0)
	for tokens := english.Tokenize(question); len(tokens) > 0; {
		m := longest(values.Calendar, tokens)
		if m.Length > 0 {
			phrase := strings.ToLower(strings.Join(strings.Fields(question[tokens[0].Start:tokens[m.Length-1].End]), " "))
			b.anchors = append(b.anchors, anchor{Period: m.Period, phrase: phrase, fixed: longest(later, tokens).From.Equal(m.From)})
		}
		tokens = tokens[max(m.Length, 1):]
	}
	for _, found := range span.FindAllStringSubmatch(question, -1) {
		n, _ := strconv.Atoi(found[1])
		n = max(n, 1, slices.Index(strings.Fields("zero one two three four five six seven eight nine ten eleven twelve"), strings.ToLower(found[1])))
		b.spans = append(b.spans, shift{n, strings.ToLower(found[2])})
	}
	return b
}

// side is the comparison that a literal stands in. It tells whether 1 July is the start of July or the end of June.
type side int

const (
	atLeast side = iota
	below
	atMost
)

func (s side) edges() []edge {
	return [][]edge{{start, end, lastDay, year, month}, {end, start, lastDay, year, month}, {lastDay, start, end, year, month}}[s]
}

var dated = regexp.MustCompile(`^(\d{4}(?:-\d\d){0,2})([T ]\d\d:.*)?$`)

// literal gives the text that a literal has in the pin.
func (b *Binder) literal(value string, s side) string {
	for _, name := range b.params {
		given := b.values.Params[name]
		if given == value || text.Fold(given) == text.Fold(value) && strings.ContainsFunc(given, func(r rune) bool { return r > '9' }) {
			b.used[name] = true
			return "{{" + name + "}}"
		}
	}
	parts := dated.FindStringSubmatch(value)
	if parts == nil {
		return b.words(value)
	}
	a, name, found := b.find(parts[1], s)
	switch {
	case !found && (parts[1][:2] == "19" || parts[1][:2] == "20") && !slices.Contains(b.stray, parts[1]):
		b.stray = append(b.stray, parts[1])
	case found && !a.fixed:
		b.used[a.phrase], b.moves = true, b.moves || !a.param
		return "{{" + name + "}}" + parts[2]
	}
	return value
}

// find tries the question's own periods, then the periods before them, and then days that count from today.
func (b *Binder) find(value string, s side) (_ anchor, name string, found bool) {
	unmoved := func(anchor) []shift { return []shift{{}} }
	for _, try := range []struct {
		anchors []anchor
		shifts  func(anchor) []shift
	}{{b.anchors, unmoved}, {b.anchors, b.comparisons}, {b.present(), b.distances}} {
		for _, e := range s.edges() {
			for _, a := range try.anchors {
				for _, by := range try.shifts(a) {
					if a.gives(e, by, value) {
						return a, string(e) + " of " + a.phrase + by.String(), true
					}
				}
			}
		}
	}
	return anchor{}, "", false
}

func (a anchor) gives(e edge, by shift, value string) bool {
	got, err := e.of(a.Period, by)
	if a.Yearless && len(got) == len(value) {
		return len(got) > len("2006") && got[len("2006"):] == value[len("2006"):]
	}
	return err == nil && got == value
}

// comparisons are the moves that lead from a period to the one before it, to the same a year before, or as far as the question says.
func (b *Binder) comparisons(a anchor) []shift {
	before := shift{-int(a.To.Sub(a.From).Hours() / 24), "day"}
	if a.From.Day() == 1 && a.To.Day() == 1 && a.Unit != "" {
		before = shift{-1, string(a.Unit)}
	} else if a.From.Day() == 1 && a.To.Day() == 1 && len(b.spans) == 0 {
		before = shift{(a.From.Year()-a.To.Year())*12 + int(a.From.Month()-a.To.Month()), "month"}
	}
	shifts := []shift{{-1, "year"}}
	for _, s := range b.spans {
		shifts = append(shifts, shift{-s.n, s.unit})
	}
	return append(shifts, before)
}

// present lists today and, for each length of time in the question, the current period of its unit: "this month" for "3 months".
func (b *Binder) present() (anchors []anchor) {
	phrases := []string{"today"}
	for _, s := range b.spans {
		phrases = append(phrases, "this "+s.unit)
	}
	for _, phrase := range phrases {
		if p, err := b.values.period(phrase); err == nil {
			anchors = append(anchors, anchor{Period: p, phrase: phrase})
		}
	}
	return anchors
}

func (b *Binder) distances(anchor) []shift {
	shifts := []shift{{}}
	for _, s := range b.spans {
		shifts = append(shifts, shift{-s.n, s.unit}, s, shift{-2 * s.n, s.unit})
	}
	return shifts
}

// words keeps a label, such as "revenue in July 2024", true when its period moves.
func (b *Binder) words(label string) string {
	for _, a := range b.anchors {
		if name := layout.PeriodName(a.From, a.To); !a.fixed && strings.ContainsAny(label, "0123456789") {
			pattern := regexp.MustCompile(`(?i)(^|[ _])` + strings.ReplaceAll(name, " ", "[ _]") + `($|[ _])`)
			label = pattern.ReplaceAllString(label, "${1}{{"+a.phrase+"}}${2}")
		}
	}
	return label
}

// Check fails if the query would not move as its question does. It warns of dates that the question does not account for.
func (b *Binder) Check() (warnings []catalog.Warning, err error) {
	for _, a := range b.anchors {
		if !a.fixed && !b.used[a.phrase] && (a.param || !b.moves && len(b.stray) > 0) {
			return nil, fmt.Errorf("its query has no date that follows %q, so a later run would repeat %s", a.phrase, layout.PeriodName(a.From, a.To))
		}
	}
	for _, name := range b.params {
		if !b.used[name] {
			return nil, fmt.Errorf("its query does not compare anything with {{%s}}, which is %q; a parameter stands for a period with its year, a stored value, or a number in a condition", name, b.values.Params[name])
		}
	}
	// Four digits alone are as likely to be an amount.
	if dates := slices.DeleteFunc(slices.Clone(b.stray), func(s string) bool { return len(s) == len("2006") }); len(dates) > 0 {
		message := "the saved query keeps these dates, which will not move: " + strings.Join(dates, ", ")
		warnings = append(warnings, catalog.Warning{Code: "fixed_date", Message: message})
	}
	return warnings, nil
}

// today is the placeholder that stands in for the engine's clock, so that --today holds.
func (b *Binder) today() string {
	b.moves = true
	return "{{start of today}}"
}
