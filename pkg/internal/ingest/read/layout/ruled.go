package layout

import (
	"slices"
	"strings"
)

// Ruling is the way that a list is drawn for the eye: with bars and dashes, or in columns under a line of dashes.
type Ruling struct {
	framed bool  // each row starts with a bar
	starts []int // where each column starts, in characters, if there are no bars
}

const ruleMarks = "-=+|: \t\r\n─━═│┃║┌┐└┘├┤┬┴┼╭╮╰╯╔╗╚╝╠╣╦╩╬╞╡╪┏┓┡┩┳╇"

var plainBars = strings.NewReplacer("│", "|", "┃", "|", "║", "|", "\t", " ")

func isRuleLine(line string) bool {
	return strings.Trim(line, ruleMarks) == "" && (strings.Contains(line, "--") || strings.Contains(line, "==") || strings.ContainsAny(line, "─━═")) &&
		(!strings.Contains(line, "| -- ") || strings.Contains(line, "---"))
}

// FindRuling studies the start of a file, and reports whether it is such a list.
func FindRuling(head string) (Ruling, bool) {
	lines := strings.SplitN(head, "\n", 30)
	for i := 1; i < len(lines)-1; i++ {
		if !isRuleLine(lines[i]) {
			continue
		}
		header, rule := strings.TrimSpace(plainBars.Replace(lines[i-1])), strings.TrimRight(lines[i], " \r")
		switch {
		case len(header) > 1 && header[0] == '|' && header[len(header)-1] == '|':
			return Ruling{framed: true}, true
		case strings.Contains(header, " | ") && strings.Contains(rule, "-+-"):
			return Ruling{}, true
		case strings.Trim(rule, "- ") == "" && strings.Contains(strings.TrimSpace(rule), " ") && !strings.Contains(rule, " - ") && !strings.ContainsAny(lines[i-1], ",;|\t") && len(strings.Fields(header)) >= len(strings.Fields(rule)):
			return Ruling{starts: columnStarts(rule)}, true
		}
	}
	return Ruling{}, false
}

func columnStarts(rule string) (starts []int) {
	for i := range rule {
		if rule[i] == '-' && (i == 0 || rule[i-1] == ' ') {
			starts = append(starts, i)
		}
	}
	starts[0] = 0
	return starts
}

// Cells divides a line. It gives none for a rule, and reports false for other text, such as the title of a page.
func (r Ruling) Cells(line string) (cells []string, drawn bool) {
	if strings.TrimSpace(line) == "" || isRuleLine(line) {
		return nil, true
	}
	line = plainBars.Replace(line)
	switch inner, framed := strings.CutPrefix(strings.TrimSpace(line), "|"); {
	case r.starts != nil:
		return r.cut([]rune(line))
	case r.framed && framed:
		cells = strings.Split(strings.TrimSuffix(strings.ReplaceAll(inner, `\|`, "\t"), "|"), "|")
	case !r.framed && strings.Contains(line, "|"):
		cells = strings.Split(line, "|")
	}
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\t", "|") // Markdown's escaped bar
	}
	return cells, cells != nil
}

// cut reports false for a line that runs across the start of a column.
func (r Ruling) cut(line []rune) ([]string, bool) {
	cells, end := make([]string, len(r.starts)), len(line)
	for i, start := range slices.Backward(r.starts) {
		if start = min(start, end); start > 0 && start < end && line[start-1] != ' ' && line[start] != ' ' {
			return nil, false
		}
		cells[i], end = strings.TrimSpace(string(line[start:end])), start
	}
	return cells, true
}
