package lexicon

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

func newField(table string, c catalog.Column, words splitter) *Field {
	f := &Field{Expr: query.Col(table, c.Name), Table: table, Kind: c.Kind, Profile: c.Profile}
	f.Name, f.Words = words.split(spelling(c.Name, c.Header))
	for _, word := range f.Words {
		if unit, ok := english.UnitOf(word); ok {
			f.Unit = unit
		}
	}
	switch layout := f.layout(); {
	case c.Kind.Temporal():
		f.Use, f.Date = Time, f.Expr
	case layout != "":
		f.Use, f.Date = Time, query.Call(query.ParseDate, f.Expr, query.String(layout))
	case f.identifies():
		f.Use = Key
	case f.setFlag():
		f.Use = Flag
	case c.Kind.Numeric():
		f.Use = f.numericUse()
	}
	return f
}

func (f *Field) last() string {
	if len(f.Words) == 0 {
		return ""
	}
	return f.Words[len(f.Words)-1]
}

func (f *Field) identifies() bool {
	return slices.Contains([]string{"id", "key", "uid", "uuid", "guid", "pk"}, f.last())
}

// Range gives the least and greatest number of a field, if they are known.
func (f *Field) Range() (least, greatest float64, ok bool) {
	least, lowErr := strconv.ParseFloat(f.Profile.Min, 64)
	greatest, highErr := strconv.ParseFloat(f.Profile.Max, 64)
	return least, greatest, lowErr == nil && highErr == nil
}

func (f *Field) numericUse() Use {
	least, greatest, known := f.Range()
	yearly := slices.Contains(f.Words, "year") || slices.ContainsFunc(f.Words, english.Participle) || english.Birth.In(f.Words) || english.Start.In(f.Words)
	switch {
	case yearly && known && least >= 1000 && greatest <= 2200 && (slices.Contains(f.Words, "year") || least >= 1800 && !english.Additive.In(f.Words)),
		!known && f.last() == "year":
		return Year
	case english.Is(f.last(), english.Identifier), english.Is(f.last(), english.Nominal) && len(f.Words) == 1, slices.Contains(f.Words, "zip"):
		return Category
	case english.Level.In(f.Words) && !slices.Contains(f.Words, "total"):
		return Level
	case english.Additive.In(f.Words):
		return Amount
	default:
		return Number
	}
}

// setFlag reports whether the field only says yes or no, and sets Yes if so.
func (f *Field) setFlag() bool {
	if f.Kind == catalog.KindBoolean {
		f.Yes = query.Call(query.Equal, f.Expr, query.Lit(catalog.KindBoolean, "true"))
		return true
	}
	values := f.Profile.Values
	if !f.Profile.Complete || len(values) != 2 || f.Kind.Numeric() && english.Additive.In(f.Words) {
		return false
	}
	says := func(c english.Concept) int {
		return slices.IndexFunc(values, func(v string) bool { return english.Is(text.Fold(strings.TrimSuffix(v, ".0")), c) && v != "-1" })
	}
	if says(english.True) < 0 || says(english.False) < 0 {
		return false
	}
	f.Yes = query.Call(query.Equal, f.Expr, query.Lit(f.Kind, values[says(english.True)]))
	return true
}

// layouts holds the forms of date that a load leaves as text, as SQL and as Go write them.
var layouts = [][2]string{
	{"%b-%Y", "Jan-2006"}, {"%b %Y", "Jan 2006"}, {"%B %Y", "January 2006"}, {"%Y-%m", "2006-01"}, {"%Y/%m", "2006/01"}, {"%m/%Y", "01/2006"},
	{"%d %B %Y", "2 January 2006"}, {"%B %d, %Y", "January 2, 2006"}, {"%Y-%m-%d", time.DateOnly},
}

// layout gives the form in which every value of a text field is a date, if there is one.
func (f *Field) layout() string {
	values := f.Profile.Values
	if f.Kind != catalog.KindText || !f.Profile.Complete || len(values) == 0 || !strings.ContainsAny(values[0], "12") {
		return ""
	}
	for _, layout := range layouts {
		if !slices.ContainsFunc(values, func(v string) bool { _, err := time.Parse(layout[1], v); return err != nil }) {
			return layout[0]
		}
	}
	return ""
}

// Span gives the first and last day of a dated field, if they are known.
func (f *Field) Span() (first, last time.Time, ok bool) {
	if f.Use == Year {
		least, greatest, ok := f.Range()
		return time.Date(int(least), 1, 1, 0, 0, 0, 0, time.UTC), time.Date(int(greatest), 12, 31, 0, 0, 0, 0, time.UTC), ok
	}
	if f.Date.Op == query.ParseDate {
		return f.textSpan()
	}
	day := func(s string) (time.Time, error) {
		return time.Parse(time.DateOnly, s[:min(len(s), len(time.DateOnly))])
	}
	first, firstErr := day(f.Profile.Min)
	last, lastErr := day(f.Profile.Max)
	return first, last, firstErr == nil && lastErr == nil
}

func (f *Field) textSpan() (first, last time.Time, ok bool) {
	layout := layouts[slices.IndexFunc(layouts, func(l [2]string) bool { return l[0] == f.Date.Args[1].Text })]
	var days []time.Time
	for _, value := range f.Profile.Values {
		day, _ := time.Parse(layout[1], value) // layout has tried them all
		days = append(days, day)
	}
	first, last = slices.MinFunc(days, time.Time.Compare), slices.MaxFunc(days, time.Time.Compare)
	if f.Monthly() {
		last = last.AddDate(0, 1, -1)
	}
	return first, last, true
}

// Monthly reports whether a dated field tells no more than the month.
func (f *Field) Monthly() bool {
	return f.Date.Op == query.ParseDate && !strings.Contains(f.Date.Args[1].Text, "%d")
}

// Fraction reports whether the field holds a share of one, so that 80% is 0.8 in it.
func (f *Field) Fraction() bool {
	least, greatest, ok := f.Range()
	return ok && least >= -1 && greatest <= 1
}

// Monetary reports whether the field's name speaks of money.
func (f *Field) Monetary() bool {
	return english.Revenue.In(f.Words) || english.Price.In(f.Words) || english.Profit.In(f.Words)
}
