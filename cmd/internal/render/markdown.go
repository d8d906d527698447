package render

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

var (
	markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "*", `\*`, "`", "\\`", "[", `\[`, "~", `\~`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>")
	entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&(#?\w+;)`) })
	// blockStart finds what would begin a heading, a list, a quotation or a rule.
	blockStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\d+[.)](\s|$)|[-+=>#])`) })
)

// cellText escapes only what Markdown would act on, so that names such as unit_price and R&D stay as they are.
func cellText(text string) string {
	if strings.Contains(text, "&") {
		text = entity().ReplaceAllString(text, "&amp;$1")
	}
	text = markup.Replace(text)
	if strings.Count(text, "$") > 1 { // some viewers take a pair for mathematics
		text = strings.ReplaceAll(text, "$", `\$`)
	}
	parts := strings.Split(text, "_")
	var escaped strings.Builder
	for i, part := range parts[:len(parts)-1] {
		before, _ := utf8.DecodeLastRuneInString(part)
		after, _ := utf8.DecodeRuneInString(parts[i+1])
		if escaped.WriteString(part); !inWord(before) || !inWord(after) {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte('_')
	}
	return escaped.String() + parts[len(parts)-1]
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// MarkdownText makes one line of text safe to stand anywhere in a Markdown document.
func MarkdownText(text string) string {
	return blockStart().ReplaceAllStringFunc(strings.ReplaceAll(cellText(strings.TrimSpace(text)), " #", ` \#`), func(start string) string {
		at := strings.IndexFunc(start, func(r rune) bool { return !unicode.IsDigit(r) })
		return start[:at] + `\` + start[at:]
	})
}

func markdownLine(w io.Writer, cells []string) error {
	_, err := io.WriteString(w, "| "+strings.Join(cells, " | ")+" |\n")
	return err
}

func escaped(cells []string) []string {
	for i := range cells {
		cells[i] = cellText(cells[i])
	}
	return cells
}

func writeMarkdown(w io.Writer, columns []catalog.Field, rows Source) error {
	for _, line := range [][]string{escaped(names(columns)), slices.Repeat([]string{"---"}, len(columns))} {
		if err := markdownLine(w, line); err != nil {
			return err
		}
	}
	return rows(func(row catalog.Row) error { return markdownLine(w, escaped(texts(row))) })
}

// FormattedMarkdown writes the rows of an answer as a table for reading. The rows that the answer holds decide how numbers are rounded.
func FormattedMarkdown(w io.Writer, answer *catalog.Answer, rows Source) error {
	var labels, rule []string
	var formats []func(catalog.Value) string
	for i, field := range answer.Columns {
		labels, rule, formats = append(labels, style.Label(field)), append(rule, "---"), append(formats, style.DocumentCells(answer.Result, i))
		if field.Kind.Numeric() {
			rule[i] = "---:"
		}
	}
	for _, line := range [][]string{escaped(labels), rule} {
		if err := markdownLine(w, line); err != nil {
			return err
		}
	}
	n := 0
	return rows(func(row catalog.Row) error {
		total := IsTotal(answer, n)
		cells := make([]string, len(row))
		for i, v := range row {
			if !total {
				cells[i] = cellText(formats[i](v))
			} else if !v.IsNull() {
				cells[i] = "**" + cellText(formats[i](v)) + "**"
			}
		}
		n++
		return markdownLine(w, cells)
	})
}

// IsTotal reports whether a row of an answer, counted from 0, is one of its totals.
func IsTotal(answer *catalog.Answer, row int) bool {
	return answer.TotalRows > 0 && row >= len(answer.Rows)-answer.TotalRows
}
