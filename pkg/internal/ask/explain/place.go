package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// label names a row by one of its cells, with the preposition that the name takes: "for North", "in March 2025".
func label(r catalog.Result, row, column int) (preposition, name string) {
	v, c := r.Rows[row][column], r.Columns[column]
	switch {
	case v.IsNull():
		return "for", "rows with no " + title(c)
	case c.Kind.Temporal():
		return dateLabel(r, row, column)
	case isTime(r, column) && (c.Kind == catalog.KindText || endsWith(c, "year")):
		return "in", v.Text
	case c.Kind == catalog.KindText:
		return "for", cell(r, row, column)
	default:
		return "for", title(c) + " " + cell(r, row, column)
	}
}

// dateLabel names the period that a date starts, as far as the column's name and its other dates show one.
func dateLabel(r catalog.Result, row, column int) (preposition, name string) {
	day, isDay := midnight(r.Rows[row][column])
	if !isDay {
		return "at", r.Rows[row][column].String()
	}
	words := text.NameWords(r.Columns[column].Name)
	named := func(word string) bool { return slices.Contains(words, word) }
	monthly := !slices.ContainsFunc(r.Rows, func(other catalog.Row) bool {
		d, ok := midnight(other[column])
		return !other[column].IsNull() && (!ok || d.Day() != 1)
	})
	month := day.Format("January 2006")
	switch {
	case named("week"):
		return "in", "the week of " + day.Format("2 January 2006")
	case !monthly:
	case named("month"):
		return "in", month
	case named("quarter") && !named("fiscal") && day.Month()%3 == 1:
		return "in", fmt.Sprintf("Q%d %d", (day.Month()+2)/3, day.Year())
	case named("quarter"):
		return "in", "the quarter from " + month
	case named("year") && day.Month() == time.January:
		return "in", day.Format("2006")
	case named("year"):
		return "in", "the year from " + month
	}
	return "on", day.Format("2 January 2006")
}

// midnight reads a date, or a timestamp at the start of its day.
func midnight(v catalog.Value) (time.Time, bool) {
	date, clock, _ := strings.Cut(v.Text, "T")
	day, err := time.Parse(time.DateOnly, date)
	return day, err == nil && (clock == "" || strings.HasPrefix(clock, "00:00:00") && !strings.Contains(clock, "."))
}

// place says where some rows are, by their labels: "for North in 2024", "for North and South", "for North and 3 others".
func place(r catalog.Result, labels, rows []int) string {
	var parts []string
	last := ""
	for _, column := range labels {
		preposition, name := label(r, rows[0], column)
		if preposition == last {
			parts[len(parts)-1] += ", " + name
		} else {
			parts = append(parts, preposition+" "+name)
		}
		last = preposition
	}
	first := strings.Join(parts, " ")
	switch others := len(rows) - 1; {
	case others == 0:
		return first
	case others == 1 && len(labels) == 1:
		_, second := label(r, rows[1], labels[0])
		return first + " and " + second
	case others == 1:
		return first + " and 1 other"
	default:
		return first + " and " + whole(others) + " others"
	}
}
