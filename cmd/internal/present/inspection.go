package present

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Inspections draws a screen for each table.
func Inspections(reports []catalog.Inspection, width int) string {
	screens := make([]string, len(reports))
	for i, r := range reports {
		wrong := style.Good.Render("Nothing looks wrong.")
		if len(r.Findings)+len(r.Warnings) > 0 {
			wrong = findings(style.Caution.Render("Looks wrong"), r.Findings, width)
		}
		screens[i] = Paragraphs(overview(r, width), columnLines(r, width), findings(style.Strong.Render("Worth confirming"), r.Guesses, width), wrong)
	}
	return Paragraphs(screens...)
}

func overview(r catalog.Inspection, width int) string {
	sentences := []string{style.Count(r.Rows, "row") + ", one for each " + r.Row}
	if len(r.Key) > 0 {
		sentences[0] += ", told apart by " + strings.Join(r.Key, " and ")
	}
	sentences[0] += "."
	if r.From != "" {
		sentences = append(sentences, fmt.Sprintf("It covers %s, by %s.", span(r.From, r.To, false), r.Date))
	}
	return Lines(style.Strong.Render(style.Escape(r.Table)), Prose(strings.Join(append(sentences, r.Notes...), " "), width))
}

// columnLines sets the columns in a grid. What a column means goes on a second line where it does not fit beside its values.
func columnLines(r catalog.Inspection, width int) string {
	const longestName, longestRole, longestValues = 28, 8, 46
	var names, values []string
	for _, c := range r.Columns {
		names, values = append(names, style.Escape(c.Name)), append(values, style.Cut(glance(c, r.Rows), longestValues))
	}
	nameWidth, valueWidth := min(style.Widest(names), longestName), style.Widest(values)
	lines := make([]string, len(r.Columns))
	for i, c := range r.Columns {
		lead := style.Left(names[i], nameWidth) + "  " + style.Muted.Render(style.Left(string(c.Role), longestRole)) + "  "
		remark := style.Escape(c.Meaning)
		if c.Missing > 0 {
			remark = joined([]string{remark, style.Integer(c.Missing) + " missing"}, "; ")
		}
		switch beside := lead + style.Left(values[i], valueWidth) + "  " + style.Muted.Render(remark); {
		case remark != "" && (width == 0 || style.Width(beside) <= width):
			lines[i] = beside
		case remark != "" && style.Width(lead+values[i]+"  "+remark) <= width:
			lines[i] = lead + values[i] + "  " + style.Muted.Render(remark)
		case remark != "":
			lines[i] = style.Cut(lead+values[i], width) + "\n" + style.Paint(style.Muted, style.Hang(style.Spaces(style.Width(lead)), remark, width))
		case width > 0:
			lines[i] = style.Cut(lead+values[i], width)
		default:
			lines[i] = lead + values[i]
		}
	}
	return strings.Join(lines, "\n")
}

// glance gives a column's histogram and range, or its commonest values.
func glance(c catalog.ColumnSummary, rows int64) string {
	const longestValue, histogramWidth = 14, 10
	if c.Min != "" {
		return style.Accent.Render(style.Left(sparkline(c.Histogram), histogramWidth)) + " " + style.Escape(span(c.Min, c.Max, c.Role == catalog.RoleMeasure))
	}
	var shown []string
	for _, v := range c.Top {
		value := style.Cut(style.Escape(v.Value), longestValue)
		if percent := 100 * float64(v.Rows) / float64(rows); v.Rows > 1 && percent >= 1 {
			value += style.Muted.Render(fmt.Sprintf(" %.0f%%", percent))
		}
		shown = append(shown, value)
	}
	if c.Distinct > int64(len(shown))+1 || len(shown) == 0 {
		return joined([]string{style.Muted.Render(style.Count(c.Distinct, "value")), strings.Join(shown, ", ")}, ": ")
	}
	return strings.Join(shown, ", ")
}

func span(least, greatest string, numbers bool) string {
	short := func(value string) string {
		n, err := strconv.ParseFloat(value, 64)
		if !numbers || err != nil {
			day, _, _ := strings.Cut(value, " ")
			return day
		}
		v := catalog.Value{Kind: catalog.KindFloat, Text: strconv.FormatFloat(n, 'f', -1, 64)}
		return style.NumbersOf(catalog.Result{Columns: []catalog.Field{{Kind: v.Kind}}, Rows: []catalog.Row{{v}}}, 0).Format(v)
	}
	if short(least) == short(greatest) {
		return short(least)
	}
	return short(least) + " to " + short(greatest)
}

// sparkline leaves an empty bin blank, and gives any other at least the lowest bar.
func sparkline(counts []int64) string {
	bars := []rune(" ▁▂▃▄▅▆▇█")
	var line []rune
	for _, n := range counts {
		tallest := max(slices.Max(counts), 1)
		line = append(line, bars[(n*int64(len(bars)-1)+tallest-1)/tallest])
	}
	return string(line)
}

func findings(heading string, all []catalog.DataFinding, width int) string {
	if len(all) == 0 {
		return ""
	}
	lines := []string{heading}
	for _, f := range all {
		lines = append(lines, style.Hang("• ", style.Escape(joined([]string{f.Column, FindingText(f)}, ": ")), width))
		for _, remedy := range f.Remedies { // unwrapped, so that it can be copied
			lines = append(lines, "    "+style.Escape(Command(remedy))+style.Muted.Render("  # "+style.Escape(remedy.Effect)))
		}
	}
	return Lines(lines...)
}

// FindingText is a finding's message with its examples.
func FindingText(f catalog.DataFinding) string {
	return joined([]string{f.Message, strings.Join(f.Examples, "; ")}, ": ")
}

// Command writes a remedy as it is typed in a shell.
func Command(remedy catalog.Remedy) string {
	arguments := slices.Clone(remedy.Arguments)
	here, _ := os.Getwd() // without it, a path stays whole
	for i, argument := range arguments {
		if path, err := filepath.Rel(here, argument); arguments[0] == "ingest" && err == nil && filepath.IsLocal(path) {
			arguments[i] = path
		}
	}
	return "flyquery " + CommandLine(arguments...)
}
