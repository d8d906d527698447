package present

import (
	"errors"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/resulttest"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
)

func TestNothingThatDataOrAModelWroteSteersTheTerminal(t *testing.T) {
	const odd = "a\x1b[2J\a\u009b"
	some := []string{odd}
	a := &catalog.Answer{
		Question: odd, Status: catalog.StatusOK, AnsweredBy: catalog.ByModel, Reading: odd, Assumptions: some, SQL: odd, Summary: odd,
		Result: resulttest.Of(odd+":text|n"+odd+":integer", odd+"|1", "b|2"), ChartHint: catalog.ChartPie, Clarification: some, Suggestions: some,
		Warnings:   []catalog.Warning{{Message: odd}},
		Grounding:  catalog.Grounding{Path: odd, Tables: some, Columns: some, Joins: some, Metrics: some, Terms: some},
		Candidates: []catalog.Candidate{{SQL: odd, Error: odd}, {SQL: "'" + odd, Votes: 1}},
		Repairs:    []catalog.Repair{{Before: odd, After: odd + "x", Reason: odd, Error: odd}},
		Usage:      []catalog.Usage{{Agent: "generation", Model: odd}},
	}
	loaded := []catalog.Ingested{{Table: odd, Changes: []catalog.SchemaChange{{Column: odd}}, Warnings: a.Warnings}}
	for i, text := range []string{
		Reading(a, 80), Stages(a, 80), Folded(a, 80), Calls(a, 80), Clarification(a, 80), Suggestions(a, 80), Footer(a, true, 80),
		NewBody(a, Layout{Fit: table.Fit{Width: 80}}).String(), Error(errors.New(odd), 80), Ingested(loaded, 80),
	} {
		if strings.Contains(text, "\x1b[2") || strings.ContainsAny(text, "\a\u009b") || !strings.Contains(ansi.Strip(text), `a\x1b[2J`) {
			t.Errorf("part %d is %q", i, text)
		}
	}
}

func TestABodyFollowsTheDisplayAndTheRoom(t *testing.T) {
	a := &catalog.Answer{Question: "q", Summary: "B leads.", ChartHint: catalog.ChartBar, Result: resulttest.Of("shop:text|n:integer", "A|1", "B|2", "C|0")}
	for _, c := range []struct {
		layout     Layout
		has, lacks string
	}{
		{Layout{Fit: table.Fit{Width: 80, Rows: 1}, MaxBars: 9}, "B     2   │█", "more rows"},
		{Layout{Fit: table.Fit{Width: 30}, MaxBars: 9}, "n by shop", "2   │"},
		{Layout{Fit: table.Fit{Width: 80, Rows: 1}, MaxBars: 2}, "2 more rows\n\nB leads.\n\nno chart: 3 bars", "█"},
		{Layout{Fit: table.Fit{Width: 80}, Display: "user"}, "shop", "leads"},
		{Layout{Fit: table.Fit{Width: 80}, Display: "model"}, "leads", "shop"},
	} {
		if got := ansi.Strip(NewBody(a, c.layout).String()); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("with %+v, want %q and no %q in\n%s", c.layout, c.has, c.lacks, got)
		}
	}
}

func TestAnUnknownPriceIsNotZero(t *testing.T) {
	priced := catalog.Usage{InputTokens: 1000, OutputTokens: 200, Cost: new(0.0123)}
	if got := cost([]catalog.Usage{priced, priced}); got != "$0.0246" {
		t.Errorf("got %q", got)
	}
	if got := cost([]catalog.Usage{{InputTokens: 5}, priced}); got != "1,205 tokens, cost unknown" {
		t.Errorf("got %q", got)
	}
}

func TestTheStagesNameTheChosenCandidateThoughAnotherHasMoreVotes(t *testing.T) {
	a := &catalog.Answer{SQL: "SELECT 2", Candidates: []catalog.Candidate{{SQL: "SELECT 1", Votes: 2}, {SQL: "SELECT 2", Votes: 1}, {SQL: "x", Error: "no"}}}
	if got := ansi.Strip(Folded(a, 80)); !strings.Contains(got, "3 candidates · the chosen one has 1 vote · 1 failed") {
		t.Errorf("got\n%s", got)
	}
	if got := ansi.Strip(Stages(a, 80)); !strings.HasSuffix(got, "chosen    sql 2") {
		t.Errorf("got\n%s", got)
	}
}
