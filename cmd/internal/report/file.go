// Package report reads, runs and writes reports. A report is a Markdown file
// with questions in fenced blocks, and at its end a comment that holds their pins.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/export"
	"flyquery/pkg/catalog"
)

// File is a report that has been read.
type File struct {
	Path string
	Head
	body  string // all but the pins
	parts []part
	pins  []pin
	crlf  bool
}

// Head is a report's front matter.
type Head struct {
	// Params hold each parameter's default.
	Params map[string]string `yaml:"params"`
	// Currency is that of money whose own is not known.
	Currency string `yaml:"currency"`
}

// part is a stretch of prose, or a question.
type part struct {
	line     int
	prose    string
	question string // a line for each turn of its conversation, or else SQL
	sql      bool
	layout   catalog.Presentation
	table    *bool // whether the table is shown beside a chart, if the report says
}

// pin adds what the question's own words asked for, such as "as a pivot".
type pin struct {
	Layout catalog.Presentation `json:"layout,omitzero"`
	catalog.Pin
}

const (
	pinsStart = "<!-- flyquery pins: the query of each question. `flyquery report pin` rewrites them."
	pinsEnd   = "-->"
	largest   = 8 << 20
)

// CheckPath says why a path cannot be that of a report.
func CheckPath(path string) error {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".md" && ext != ".markdown" {
		return fmt.Errorf("a report is a Markdown file, and %q does not end with .md", path)
	}
	return export.CheckFolder(path)
}

// Read reads a report. Its errors name the line.
func Read(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), largest+1))
	if err != nil {
		return nil, err
	}
	if len(content) > largest {
		return nil, fmt.Errorf("%s is larger than the %d MB that a report may be", path, largest>>20)
	}
	if slices.Contains(content, 0) {
		return nil, fmt.Errorf("%s is not text; a report is a Markdown file", path)
	}
	f := &File{Path: path, crlf: strings.Contains(string(content), "\r\n")}
	return f, f.parse(strings.ReplaceAll(string(content), "\r\n", "\n"))
}

func (f *File) fault(line int, err error) error {
	return fmt.Errorf("%s, line %d: %w", f.Path, line, err)
}

var fence = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})\\s*([^`]*?)\\s*$")

func (f *File) parse(text string) error {
	lines := strings.Split(text, "\n")
	at, err := f.parseHead(lines)
	kept := slices.Clone(lines[:at])
	var next int
	for ; at < len(lines) && err == nil; at = next {
		opening := fence.FindStringSubmatch(lines[at])
		switch next = at + 1; {
		case strings.HasPrefix(lines[at], "<!-- flyquery pins"):
			next, err = f.parsePins(lines, next)
			continue
		case opening != nil:
			next, err = f.parseFence(lines, at, opening[1], strings.ToLower(opening[2]))
		case opensComment.MatchString(lines[at]):
			next = f.skipComment(lines, at)
		default:
			f.addProse(at, lines[at])
		}
		kept = append(kept, lines[at:next]...)
	}
	f.body = strings.TrimRight(strings.Join(kept, "\n"), "\n")
	return err
}

var (
	opensComment = regexp.MustCompile("^[^`]*<!--")
	comment      = regexp.MustCompile(`(?s)<!--.*?(-->|$)`)
)

// skipComment keeps only the prose around a comment, which may hold a private note or a question that is switched off.
func (f *File) skipComment(lines []string, at int) (next int) {
	for next = at + 1; next < len(lines) && !strings.Contains(lines[next-1], "-->"); {
		next++
	}
	if rest := comment.ReplaceAllString(strings.Join(lines[at:next], "\n"), ""); strings.TrimSpace(rest) != "" {
		f.addProse(at, rest)
	}
	return next
}

// parseHead returns the index of the line after the front matter. Keys that other tools use are left alone.
func (f *File) parseHead(lines []string) (int, error) {
	end := slices.Index(lines[1:], "---") + 1
	if lines[0] != "---" || end == 0 {
		return 0, nil
	}
	if err := yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")), &f.Head); err != nil {
		return 0, fmt.Errorf("%s: %w", f.Path, err)
	}
	return end + 1, nil
}

func (f *File) parsePins(lines []string, at int) (int, error) {
	for ; at < len(lines) && strings.TrimSpace(lines[at]) != pinsEnd; at++ {
		var p pin
		if strings.TrimSpace(lines[at]) == "" {
			continue
		}
		if err := json.Unmarshal([]byte(lines[at]), &p); err != nil {
			return at, f.fault(at+1, fmt.Errorf("this pin is damaged; delete the line, and run `flyquery report pin`: %w", err))
		}
		f.setPin(p)
	}
	return at + 1, nil
}

func (f *File) addProse(at int, text string) {
	if n := len(f.parts); n == 0 || f.parts[n-1].question != "" {
		f.parts = append(f.parts, part{line: at + 1})
	}
	f.parts[len(f.parts)-1].prose += text + "\n"
}

// parseFence reads a fenced block, which is prose unless it is marked "ask" or "sql run".
func (f *File) parseFence(lines []string, at int, marks, info string) (next int, err error) {
	length := slices.IndexFunc(lines[at+1:], func(line string) bool {
		closing := fence.FindStringSubmatch(line)
		return closing != nil && closing[2] == "" && strings.HasPrefix(closing[1], marks)
	})
	if length < 0 {
		return len(lines), f.fault(at+1, errors.New("this block has no closing "+marks))
	}
	next = at + length + 2
	p := part{line: at + 1, sql: slices.Equal(strings.Fields(info), []string{"sql", "run"})}
	if info != "ask" && !p.sql {
		f.addProse(at, strings.Join(lines[at:next], "\n"))
		return next, nil
	}
	var question []string
	for i, line := range lines[at+1 : next-1] {
		isOption, err := p.readOption(line)
		switch {
		case err != nil:
			return next, f.fault(at+i+2, err)
		case !isOption && p.sql:
			question = append(question, line)
		case !isOption && strings.TrimSpace(line) != "":
			question = append(question, strings.TrimSpace(line))
		}
	}
	if p.question = strings.TrimSpace(strings.Join(question, "\n")); p.question == "" {
		return next, f.fault(at+1, errors.New("this block has no question"))
	}
	f.parts = append(f.parts, p)
	return next, nil
}

var option = regexp.MustCompile(`^\s*(--\s*)?(title|chart|pivot|total|top|table):\s*(.*?)\s*$`)

// readOption reads a line such as "chart: pie", which in SQL is a comment.
func (p *part) readOption(line string) (isOption bool, err error) {
	found := option.FindStringSubmatch(line)
	if found == nil || p.sql && found[1] == "" {
		return false, nil
	}
	switch name, value := found[2], found[3]; name {
	case "title":
		p.layout.Title = value
	case "chart":
		if p.layout.Chart = catalog.ChartHint(value); !slices.Contains(chart.Kinds, value) && value != "none" {
			err = fmt.Errorf("chart is %q; choose %s or none", value, strings.Join(chart.Kinds, ", "))
		}
	case "top":
		if p.layout.Top, _ = strconv.Atoi(value); p.layout.Top < 1 {
			err = fmt.Errorf("top is %q; give a number above 0", value)
		}
	case "pivot":
		p.layout.Pivot, err = yesOrNo(name, value)
	case "total":
		p.layout.Total, err = yesOrNo(name, value)
	case "table":
		p.table = new(bool)
		*p.table, err = yesOrNo(name, value)
	}
	return true, err
}

func yesOrNo(name, value string) (bool, error) {
	i := slices.Index([]string{"no", "yes", "false", "true"}, strings.ToLower(value))
	if i < 0 {
		return false, fmt.Errorf("%s is %q; write yes or no", name, value)
	}
	return i%2 == 1, nil
}

// block writes a question as parseFence reads it.
func (p part) block() string {
	info, prefix, marks := "ask", "", fenceFor(p.question)
	if p.sql {
		info, prefix = "sql run", "-- "
	}
	lines := []string{marks + info, p.question}
	add := func(wanted bool, name, value string) {
		if wanted {
			lines = append(lines, prefix+name+": "+strings.Join(strings.Fields(value), " "))
		}
	}
	add(p.layout.Title != "", "title", p.layout.Title)
	add(p.layout.Chart != "" && p.layout.Chart != catalog.ChartAuto, "chart", string(p.layout.Chart))
	add(p.layout.Top > 0, "top", strconv.Itoa(p.layout.Top))
	add(p.layout.Pivot, "pivot", "yes")
	add(p.layout.Total, "total", "yes")
	return strings.Join(append(lines, marks), "\n")
}

// fenceFor gives a fence that the text cannot close.
func fenceFor(text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks
}

// pinOf returns the pin of a question, or nil. A question that has been edited has none.
func (f *File) pinOf(question string) *pin {
	if i := slices.IndexFunc(f.pins, func(p pin) bool { return p.Question == question }); i >= 0 {
		return &f.pins[i]
	}
	return nil
}

func (f *File) setPin(p pin) {
	if old := f.pinOf(p.Question); old != nil {
		*old = p
	} else {
		f.pins = append(f.pins, p)
	}
}

// Tables gives the columns that each table had when the questions were pinned.
func (f *File) Tables() map[string][]string {
	tables := map[string][]string{}
	for _, p := range f.usedPins() {
		for name, columns := range p.Tables {
			tables[name] = columns
		}
	}
	return tables
}

// usedPins lists the pins of the report's questions, in their order.
func (f *File) usedPins() (used []*pin) {
	for _, part := range f.parts {
		if p := f.pinOf(part.question); p != nil && part.question != "" && !slices.Contains(used, p) {
			used = append(used, p)
		}
	}
	return used
}

// write replaces the file. A pin is one line, so that a change to it is one line in version control; its JSON has no ">" to end the comment.
func (f *File) write() error {
	lines := []string{f.body, ""}
	if used := f.usedPins(); len(used) > 0 {
		lines = append(lines, pinsStart)
		for _, p := range used {
			line, err := json.Marshal(p)
			if err != nil {
				return err
			}
			lines = append(lines, string(line))
		}
		lines = append(lines, pinsEnd, "")
	}
	text := strings.Join(lines, "\n")
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return export.WriteFile(f.Path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
