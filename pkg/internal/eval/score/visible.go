package score

import (
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// Check is a value that a user should see, in any one of these forms.
type Check []catalog.Value

func (c Check) String() string {
	forms := make([]string, len(c))
	for i, v := range c {
		forms[i] = v.Text
	}
	return strings.Join(forms, " or ")
}

// Checks stands in for a case that lists none: each value in the gold's first rows.
// Of a tie at the cut it asks for any one row's.
func (g Gold) Checks(rows int) []Check {
	var checks []Check
	add := func(choices []catalog.Row) {
		for column := range choices[0] {
			var check Check
			for _, row := range choices {
				check = append(check, row[column])
			}
			if !slices.ContainsFunc(check, func(v catalog.Value) bool { return newCell(v) == cell{} }) {
				checks = append(checks, check)
			}
		}
	}
	certain := g.certain()
	for i := range min(rows, certain) {
		add(g.rows[i : i+1])
	}
	if certain < min(rows, g.keep) {
		add(g.rows[certain:])
	}
	return checks
}

// View is what a user sees of an answer.
type View struct {
	passages []string // the summary and each cell, so that a phrase cannot span two
	numbers  []mention
}

// NewView reads a summary and the rows shown with it.
func NewView(summary string, rows []catalog.Row) View {
	var v View
	v.read(summary, true)
	for _, row := range rows {
		for _, value := range row {
			if c := newCell(value); c.numeric {
				v.numbers = append(v.numbers, mention{value: c.number, step: fractionStep(value.Text)})
				v.passages = append(v.passages, " "+value.Text+" ")
			} else {
				v.read(c.text, false)
			}
		}
	}
	return v
}

// read takes numbers in words from prose alone: in a cell, "Nine Winters" is a name.
func (v *View) read(s string, prose bool) {
	v.passages = append(v.passages, phrase(s))
	v.numbers = append(v.numbers, figures(s)...)
	if prose {
		v.numbers = append(v.numbers, spelled(s)...)
	}
}

// Missed returns the checks that do not appear.
func (v View) Missed(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return slices.ContainsFunc(c, v.shows) })
}

func (v View) shows(value catalog.Value) bool {
	c := newCell(value)
	if c.numeric && c.text == "" {
		return v.showsNumber(mention{value: c.number, step: fractionStep(value.Text)})
	}
	if m, ok := soleFigure(c.text); ok {
		return v.showsNumber(m)
	}
	return slices.ContainsFunc(spellings(c.text), func(spelling string) bool {
		wanted := phrase(spelling)
		return slices.ContainsFunc(v.passages, func(p string) bool { return strings.Contains(p, wanted) })
	})
}

func (v View) showsNumber(want mention) bool {
	return slices.ContainsFunc(v.numbers, func(m mention) bool { return m.states(want) })
}

// phrase pads folded text, so that a search for it finds only whole words.
// Text with no letter or digit, such as "+", stays as it is.
func phrase(s string) string {
	if folded := text.Fold(s); folded != "" {
		s = folded
	}
	return " " + s + " "
}

// spellings lists the ways to write a value. Only a date has several.
func spellings(s string) []string {
	day, err := time.Parse(time.DateOnly, s)
	if err != nil {
		return []string{s}
	}
	layouts := []string{time.DateOnly, "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006"}
	if day.Day() == 1 { // as a month is stored
		layouts = append(layouts, "January 2006", "Jan 2006")
	}
	for i, layout := range layouts {
		layouts[i] = day.Format(layout)
	}
	return layouts
}
