package privacy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

const (
	longestValue = 80 // characters; a longer cell is prose, and its start shows what kind
	fewValues    = 3
	mostCodes    = 10
)

// Quote delimits a cell as data. It stays on one line and inside its quotes, whatever it holds.
func Quote(value string) string {
	if runes := []rune(value); len(runes) > longestValue {
		value = string(runes[:longestValue]) + "…"
	}
	var escaped strings.Builder
	for _, r := range value {
		if unicode.IsGraphic(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	// Chat templates mark a turn with <|...|>, and local servers read that mark in any text.
	return text.QuoteString(strings.ReplaceAll(escaped.String(), "<|", `<\|`))
}

// Values describes what a column holds: all of its values, a few, or their range.
// It is empty when a model may not see them.
func (p *Policy) Values(c catalog.Column) string {
	profile := p.Column(c).Profile
	listable := profile.Complete && len(profile.Values) <= p.shownValues &&
		!slices.ContainsFunc(profile.Values, func(value string) bool { return utf8.RuneCountInString(value) > longestValue })
	// A few whole numbers that repeat are likely codes, of which a range says too little.
	codes := c.Kind == catalog.KindInteger && listable && !profile.Unique && len(profile.Values) <= mostCodes
	ranged := c.Kind.Numeric() && !codes || c.Kind.Temporal()
	switch {
	case c.Kind == catalog.KindBoolean || p.shownValues == 0:
		return ""
	case ranged && profile.Min != "":
		return show(c.Kind, profile.Min) + " to " + show(c.Kind, profile.Max)
	case len(profile.Values) == 0:
		return ""
	case listable:
		return "one of " + showAll(c.Kind, profile.Values)
	default:
		return "such as " + showAll(c.Kind, profile.Values[:min(fewValues, p.shownValues, len(profile.Values))])
	}
}

func showAll(kind catalog.Kind, values []string) string {
	shown := slices.Clone(values)
	for i, value := range values {
		shown[i] = show(kind, value)
	}
	return strings.Join(shown, ", ")
}

func show(kind catalog.Kind, value string) string {
	switch {
	case kind == catalog.KindNull:
		return "NULL"
	case kind.Numeric() || kind == catalog.KindBoolean:
		return value
	default:
		return Quote(value)
	}
}

// Rows writes a header and at most limit rows as data. Ask ShowsResult first.
func Rows(result catalog.Result, limit int) string {
	cells := make([]string, len(result.Columns))
	for i, column := range result.Columns {
		cells[i] = fmt.Sprintf("%.*q", longestValue, column.Name)
	}
	return strings.Join(append([]string{strings.Join(cells, ", ")}, Lines(result.Rows[:min(limit, len(result.Rows))])...), "\n")
}

// Lines writes each row as data. Ask ShowsResult first.
func Lines(rows []catalog.Row) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, value := range row {
			cells[j] = show(value.Kind, value.Text)
		}
		lines[i] = strings.Join(cells, ", ")
	}
	return lines
}
