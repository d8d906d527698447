package style

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
)

// None stands, in a document, for a label that is NULL.
const None = "(none)"

// Label is what a chart or a document calls a column.
func Label(field catalog.Field) string {
	return Escape(cmp.Or(field.Label, strings.ReplaceAll(field.Name, "_", " ")))
}

// Cells returns a function that writes the cells of a column, other than NULL, for reading.
func Cells(result catalog.Result, column int) func(catalog.Value) string {
	if result.Columns[column].Kind.Numeric() {
		return NumbersOf(result, column).Format
	}
	timed := slices.ContainsFunc(result.Rows, func(row catalog.Row) bool {
		return row[column].Kind == catalog.KindTimestamp && !strings.HasSuffix(row[column].Text, midnight)
	})
	return func(v catalog.Value) string {
		switch {
		case v.Kind != catalog.KindTimestamp:
			return Escape(v.Text)
		case timed:
			return Escape(strings.Replace(v.Text, "T", " ", 1))
		}
		return Escape(strings.TrimSuffix(v.Text, midnight))
	}
}

const midnight = "T00:00:00"

// DocumentCells is Cells for a document: dates are in words, and NULL is a dash among numbers and None elsewhere.
func DocumentCells(result catalog.Result, column int) func(catalog.Value) string {
	plain, grain := Cells(result, column), Grain(result, column)
	return func(v catalog.Value) string {
		switch {
		case v.IsNull() && result.Columns[column].Kind.Numeric():
			return "–"
		case v.IsNull():
			return None
		}
		if day, err := time.Parse(time.DateOnly, plain(v)); err == nil && v.Kind.Temporal() {
			return Period(day, grain)
		}
		return plain(v)
	}
}

// Grain is "month", "quarter" or "year" for a column that is named so and holds their first days. Otherwise it is empty.
func Grain(result catalog.Result, column int) string {
	field := result.Columns[column]
	for _, row := range result.Rows {
		if v := row[column]; v.Kind.Temporal() && !strings.HasSuffix(strings.TrimSuffix(v.Text, midnight), "-01") {
			return ""
		}
	}
	for _, grain := range []string{"month", "quarter", "year"} {
		if named(field, grain) && !named(field, "fiscal") {
			return grain
		}
	}
	return ""
}

// Period names the month, quarter or year that starts on a day. With any other grain it writes the day.
func Period(day time.Time, grain string) string {
	switch {
	case grain == "year" && day.YearDay() == 1:
		return day.Format("2006")
	case grain == "quarter" && day.Month()%3 == 1:
		return fmt.Sprintf("Q%d %d", (day.Month()+2)/3, day.Year())
	case grain == "month":
		return day.Format("Jan 2006")
	}
	return day.Format("2 Jan 2006")
}
