// Package present puts answers, their stages and reports into words for a
// terminal. The one-shot commands and the REPL share it, so they read alike.
package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flyquery/cmd/internal/sqltext"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

// Follow copies what an event reports into a partial answer.
func Follow(a *catalog.Answer, e event.Event) {
	switch e := e.(type) {
	case event.Grounded:
		a.Grounding = e.Grounding
	case event.Proposed:
		a.Reading, a.Candidates = e.Reading, e.Candidates
	case event.Voted:
		a.Candidates = e.Candidates
	case event.Repaired:
		a.Repairs = append(a.Repairs, e.Repair)
	case event.Ran:
		a.SQL, a.Result = e.SQL, e.Result
	case event.Called:
		a.Usage = append(a.Usage, e.Usage)
	}
}

// Event shows the stage that an event completes, or nothing.
func Event(e event.Event, width int) string {
	switch e := e.(type) {
	case event.Grounded:
		return grounding(e.Grounding, width)
	case event.Proposed:
		return candidates(e.Candidates, width)
	case event.Voted:
		return votes(e.Candidates, width)
	case event.Repaired:
		return repair(e.Repair, width)
	case event.Called:
		return call(e.Usage, width)
	}
	return ""
}

// Stages shows in full how an answer came about.
func Stages(a *catalog.Answer, width int) string {
	parts := []string{grounding(a.Grounding, width), candidates(a.Candidates, width)}
	for _, r := range a.Repairs {
		parts = append(parts, repair(r, width))
	}
	switch i := chosen(a); {
	case i < 0:
		parts = append(parts, entry("sql", sqltext.Highlight(a.SQL), width))
	case len(a.Candidates) > 1:
		parts = append(parts, entry("chosen", fmt.Sprintf("sql %d", i+1), width))
	}
	return Lines(parts...)
}

// chosen finds the candidate that became the answer as it was written, or gives -1.
func chosen(a *catalog.Answer) int {
	return slices.IndexFunc(a.Candidates, func(c catalog.Candidate) bool { return c.SQL == a.SQL })
}

// Calls lists an answer's calls to a model.
func Calls(a *catalog.Answer, width int) string {
	lines := make([]string, len(a.Usage))
	for i, u := range a.Usage {
		lines[i] = call(u, width)
	}
	return Lines(lines...)
}

// Folded shows each stage of an answer in one line.
func Folded(a *catalog.Answer, width int) string {
	var lines []string
	add := func(name, text string) {
		if text != "" {
			lines = append(lines, style.Muted.Render(style.Cut(style.Left("▸ "+name, labelWidth)+oneLine(text), width)))
		}
	}
	g := a.Grounding
	add("context", dotted(strings.Join(g.Tables, ", "), some(len(g.Joins), "join"), strings.Join(g.Metrics, ", "), path(g)))
	if len(a.Candidates) > 1 {
		add("vote", tally(a))
	}
	for _, r := range a.Repairs {
		add(r.By, r.Reason)
	}
	if a.SQL != "" {
		add("sql", a.SQL)
	} else if len(a.Candidates) > 0 {
		add("sql", a.Candidates[0].SQL)
	}
	return Lines(lines...)
}

const labelWidth = 12

// entry sets text beside the name of its stage.
func entry(name, text string, width int) string {
	if text == "" {
		return ""
	}
	return style.Hang(style.Muted.Render(style.Left("  "+style.Escape(name), labelWidth-1)+" "), text, width)
}

func grounding(g catalog.Grounding, width int) string {
	list := func(name string, items []string) string {
		return entry(name, style.Escape(strings.Join(items, ", ")), width)
	}
	return Lines(
		list("tables", g.Tables),
		list("columns", g.Columns),
		entry("joins", style.EscapeLines(strings.Join(g.Joins, "\n")), width),
		list("metrics", g.Metrics),
		list("terms", g.Terms),
		entry("path", style.Escape(path(g)), width),
	)
}

func path(g catalog.Grounding) string {
	name := strings.ToLower(strings.ReplaceAll(g.Path, "_", " "))
	if g.Confidence == 0 {
		return name
	}
	return dotted(name, fmt.Sprintf("confidence %.0f%%", g.Confidence*100))
}

func candidates(all []catalog.Candidate, width int) string {
	parts := make([]string, len(all))
	for i, c := range all {
		if len(all) == 1 && c.Error == "" {
			return entry("sql", sqltext.Highlight(c.SQL), width)
		}
		parts[i] = entry(fmt.Sprintf("sql %d", i+1), Lines(sqltext.Highlight(c.SQL), verdict(c)), width)
	}
	return Lines(parts...)
}

func votes(all []catalog.Candidate, width int) string {
	lines := make([]string, len(all))
	for i, c := range all {
		lines[i] = entry(fmt.Sprintf("vote %d", i+1), verdict(c), width)
	}
	return Lines(lines...)
}

func verdict(c catalog.Candidate) string {
	switch {
	case c.Error != "":
		return failure(c.Error)
	case c.Votes > 0:
		return style.Good.Render("✓ " + dotted(style.Count(c.Votes, "vote"), string(c.By)))
	}
	return ""
}

func tally(a *catalog.Answer) string {
	all := a.Candidates
	failed := len(slices.DeleteFunc(slices.Clone(all), func(c catalog.Candidate) bool { return c.Error == "" }))
	text := style.Count(len(all), "candidate")
	if i := chosen(a); i >= 0 && all[i].Votes > 0 {
		text = dotted(text, "the chosen one has "+style.Count(all[i].Votes, "vote"))
	}
	if failed > 0 {
		text = dotted(text, fmt.Sprintf("%d failed", failed))
	}
	return text
}

func repair(r catalog.Repair, width int) string {
	return entry(r.By, Lines(style.EscapeLines(r.Reason), sqltext.Diff(r.Before, r.After, width-labelWidth), failure(r.Error)), width)
}

func failure(message string) string {
	if message == "" {
		return ""
	}
	return style.Paint(style.Bad, "✗ "+style.EscapeLines(strings.TrimSpace(message)))
}

func call(u catalog.Usage, width int) string {
	tokens := style.Integer(u.InputTokens) + " tokens in, " + style.Integer(u.OutputTokens) + " out"
	return entry("call", style.Escape(dotted(u.Agent, u.Model, tokens, seconds(u.Seconds), cost([]catalog.Usage{u}))), width)
}

// Activity says what a stage that has begun is doing.
func Activity(e event.Started) string {
	doing := map[string]string{
		"example": "running an example", "plan": "planning", "retrieve": "looking through the schema", "widen": "looking further",
		"ground": "finding the tables and columns", "generate": "writing SQL", "check": "checking the SQL", "run": "running",
		"vote": "comparing the results", "rank": "ranking the candidates", "repair": "repairing the SQL", "explain": "explaining",
		"read": "reading", "load": "loading", "profile": "profiling", "publish": "publishing", "relate": "looking for joins",
		"rename": "matching the renamed columns of", "describe": "describing",
		"inspect": "inspecting", "probe": "trying", "optimize": "optimising:", "rewrite": "rewriting",
	}
	return strings.TrimSpace(cmp.Or(doing[e.Stage], e.Stage) + " " + e.Detail)
}
