package infer

import (
	"regexp"
	"strings"

	"flyquery/pkg/catalog"
)

const (
	timeOfDay  = `(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?`
	twelveHour = `(?:0?[1-9]|1[0-2]):[0-5]\d(?::[0-5]\d)?[ \x{a0}\x{202f}]?[AaPp][Mm]`
	elapsed    = `-?\d{1,6}:[0-5]\d:[0-5]\d(?:\.\d{1,6})?`
)

// 12:30 alone is not among these, as it may be hours and minutes, minutes and seconds, or a score.
var (
	clockValue    = regexp.MustCompile(`^(?:` + timeOfDay + `|` + twelveHour + `)$`)
	durationValue = regexp.MustCompile(`^` + elapsed + `$`)
)

func clockReading() Reading {
	return Reading{Type: "TIME", convert: func(cell string) string {
		squeezed := "regexp_replace(" + cell + `, '[^\d:AaPpMm]', '')`
		return "coalesce(" + strings.Join([]string{
			guarded(cell, timeOfDay, "TRY_CAST("+cell+" AS TIME)"),
			guarded(cell, twelveHour, "try_strptime("+squeezed+", ['%I:%M%p', '%I:%M:%S%p'])::TIME"),
		}, ", ") + ")"
	}}
}

func durationReading() Reading {
	return Reading{Type: "INTERVAL", Notation: catalog.Notation{Duration: true}, convert: func(cell string) string {
		return guarded(cell, elapsed, "TRY_CAST("+cell+" AS INTERVAL)")
	}}
}
