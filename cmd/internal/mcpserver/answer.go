package mcpserver

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/pkg/catalog"
)

// longestCell is in bytes. A longer cell is prose, and one would crowd out many rows.
const longestCell = 1000

// reply is an answer as the assistant reads it. Its rows come last, so that a client which truncates it still sees the warnings.
type reply struct {
	ID            int               `json:"id,omitempty"`
	Status        catalog.Status    `json:"status"`
	Reading       string            `json:"reading,omitempty"`
	Assumptions   []string          `json:"assumptions,omitempty"`
	Warnings      []catalog.Warning `json:"warnings,omitempty"`
	Clarification []string          `json:"clarification,omitempty"`
	Suggestions   []string          `json:"suggestions,omitempty"`
	Choices       []choice          `json:"choices,omitempty"`
	Summary       string            `json:"summary,omitempty"`
	SQL           string            `json:"sql,omitempty"`
	Truncated     bool              `json:"truncated,omitempty"`
	Columns       []column          `json:"columns,omitempty"`
	Rows          []catalog.Row     `json:"rows,omitzero"` // absent when withheld, and empty when there are none
}

type choice struct {
	Pick    int    `json:"pick"`
	Reading string `json:"reading,omitempty"`
	SQL     string `json:"sql"`
}

type column struct {
	Name string       `json:"name"`
	Type string       `json:"type"`
	Unit catalog.Unit `json:"unit,omitzero"`
}

// describe gives an answer without its result.
func describe(a *catalog.Answer) reply {
	r := reply{
		ID: a.ID, Status: a.Status, Reading: a.Reading, Assumptions: a.Assumptions, Warnings: a.Warnings,
		Clarification: a.Clarification, Suggestions: a.Suggestions, Summary: cut(a.Summary, longestCell), SQL: a.SQL,
	}
	for i, c := range a.Choices {
		r.Choices = append(r.Choices, choice{i + 1, c.Reading, c.SQL})
	}
	return r
}

// answerReply keeps as many rows as fit.
func (s *server) answerReply(a *catalog.Answer) ([]mcp.Content, error) {
	r := describe(a)
	if len(a.Columns) == 0 {
		return s.jsonReply(r)
	}
	for _, c := range a.Columns {
		r.Columns = append(r.Columns, column{c.Name, c.Type, c.Unit})
	}
	return s.fittedReply(min(len(a.Rows), s.MaxRows), func(n int) any { return s.withRows(r, a, n) })
}

// withRows adds an answer's first n rows, and warns of whatever that cuts or changes.
func (s *server) withRows(r reply, a *catalog.Answer, n int) reply {
	warn := func(code, message string) {
		if w := (catalog.Warning{Code: code, Message: message}); !slices.Contains(r.Warnings, w) {
			r.Warnings = append(slices.Clip(r.Warnings), w)
		}
	}
	r.Rows = make([]catalog.Row, n)
	for i := range r.Rows {
		r.Rows[i] = slices.Clone(a.Rows[i])
		for j, cell := range r.Rows[i] {
			if cell.NonFinite() {
				warn("non_finite", "NaN and infinity are written as null")
			}
			if len(cell.Text) > longestCell {
				r.Rows[i][j] = catalog.Value{Kind: catalog.KindText, Text: cut(cell.Text, longestCell)}
				warn("cells_cut", fmt.Sprintf("cells longer than %d bytes are cut, and end in …", longestCell))
			}
		}
	}
	if r.Truncated = a.Truncated || n < len(a.Rows); r.Truncated {
		warn("rows_cut", fmt.Sprintf("these are only the first %d rows, so do not count or add them; a reply holds at most max_rows, up to %d, "+
			"and %d bytes. Group, filter or take fewer columns", n, s.MaxRows, s.MaxBytes))
	}
	return r
}

// recentAnswers are those that a question can follow up or pick from. They count from 1, and stay out of the user's history.
type recentAnswers struct {
	mu   sync.Mutex
	last int
	byID map[int]*catalog.Answer
}

func (r *recentAnswers) keep(a *catalog.Answer) (id int) {
	const kept = 100
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID == nil {
		r.byID = map[int]*catalog.Answer{}
	}
	r.last++
	r.byID[r.last] = new(*a)
	delete(r.byID, r.last-kept)
	return r.last
}

func (r *recentAnswers) find(id int) (*catalog.Answer, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a := r.byID[id]; a != nil {
		return a, nil
	}
	return nil, &catalog.NotFoundError{Kind: "reply of ask", Name: strconv.Itoa(id)}
}
