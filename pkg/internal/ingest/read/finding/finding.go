// Package finding holds what the reader has to say about a file.
package finding

import (
	"fmt"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// Finding is a warning about a load.
type Finding struct {
	catalog.Warning
	// Doubt says that the data may have been misread, which fails a strict load.
	Doubt bool
}

// Note reports something that was done to the data with good evidence.
func Note(code, format string, args ...any) Finding {
	return Finding{Warning: catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)}}
}

// Doubt reports a choice between readings. It should name the flag that settles it.
func Doubt(code, format string, args ...any) Finding {
	f := Note(code, format, args...)
	f.Doubt = true
	return f
}

// At puts the place, such as a file, before each message.
func At(place string, findings ...Finding) []Finding {
	placed := make([]Finding, len(findings))
	for i, f := range findings {
		f.Message = place + ": " + f.Message
		placed[i] = f
	}
	return placed
}

// Quote shows the start of a value, with its control characters escaped.
func Quote(value string) string {
	const shown = 70
	if start := fmt.Sprintf("%.*s", shown, value); start != value {
		value = start + "…"
	}
	return strconv.Quote(value)
}

// List shows the first few of some values.
func List(values []string) string {
	const shown = 5
	var quoted []string
	for _, value := range values[:min(shown, len(values))] {
		quoted = append(quoted, Quote(value))
	}
	if len(values) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(values)-shown)
	}
	return strings.Join(quoted, ", ")
}

// Count writes a number with its noun: "1 row", "2 rows".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
