package flyquery_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/llm/llmtest"
)

// These tests show that the mechanism works. A script proves no gain on a real model.

func (q *quiz) optimize(options flyquery.OptimizeOptions) *catalog.Optimization {
	q.Helper()
	options.Suite = q.suite
	report, err := q.open().Optimize(q.Context(), options)
	if err != nil {
		q.Fatal(err)
	}
	return report
}

// advise makes the reflection model write that advice, in other words each time.
func (q *quiz) advise(advice func(lesson string) string) {
	var version atomic.Int64
	q.model.Handle("reflection", func(r llmtest.Request) llmtest.Response {
		return llmtest.JSON(map[string]string{"instructions": fmt.Sprintf("Version %d. %s", version.Add(1), advice(r.User))})
	})
}

// teachable finds the rule only if the feedback shows a right query.
func teachable(lesson string) string {
	if strings.Contains(lesson, "A right query: SELECT net") {
		return netRule
	}
	return "Try harder."
}

func (q *quiz) lessons() (all string) {
	for _, r := range q.model.Requests("reflection") {
		all += r.Prompt()
	}
	return all
}

func TestOptimizeFindsAGainThatOnlyAdoptingPutsToUse(t *testing.T) {
	q := newQuiz(t)
	q.settings.ReflectionModel = "wiser"
	q.script(needsNetRule)
	q.advise(teachable)
	run := q.optimize(flyquery.OptimizeOptions{})
	if run.Finding != catalog.FindingBetter || run.Stopped != catalog.StoppedPerfect || len(run.Review.Gained) != 6 ||
		len(run.Changes) != 1 || !strings.Contains(run.Changes[0].Diff, "+Version 1. "+netRule) || run.Warnings[0].Code != "small_suite" {
		t.Fatalf("got %+v", run)
	}
	for _, r := range q.model.Requests() {
		if (r.Model == "wiser") != (r.Agent == "reflection") {
			t.Errorf("%s was sent to %s", r.Agent, r.Model)
		}
	}
	right := func() int { return q.evaluate(flyquery.EvalOptions{Suite: q.suite}).Right }
	w := q.open()
	before := right()
	_, adoptErr := w.AdoptPrompts(flyquery.AdoptOptions{Run: strconv.Itoa(run.Run)})
	adopted := right()
	_, resetErr := w.ResetPrompts()
	if err, reset := errors.Join(adoptErr, resetErr), right(); err != nil || before != 0 || adopted != quizSize || reset != 0 {
		t.Errorf("right: %d before, %d adopted, %d reset; %v", before, adopted, reset, err)
	}
}

func TestOptimizeKeepsTheCurrentPromptsAndStopsAtItsBudget(t *testing.T) {
	for name, options := range map[string]flyquery.OptimizeOptions{"calls": {MaxCalls: 130}, "cost": {MaxCost: 0.08}} {
		t.Run(name, func(t *testing.T) {
			q := newQuiz(t)
			q.settings.Prices = "scripted=1/2"
			q.script(func(_ string, ticket int) string { return netIf(ticket%3 == 0) })
			q.advise(teachable)
			run := q.optimize(options)
			if run.Finding != catalog.FindingUnchanged || run.Stopped != catalog.StoppedAtBudget || run.Rewrites < 2 || len(run.Changes) > 0 {
				t.Errorf("got %+v", run)
			}
			sent := len(q.model.Requests())
			if sent != run.Spend.Calls || name == "calls" && sent > options.MaxCalls || name == "cost" && *run.Spend.Cost > options.MaxCost {
				t.Errorf("%d requests were sent; the report has %d, for $%v", sent, run.Spend.Calls, *run.Spend.Cost)
			}
		})
	}
}

func TestABudgetTooSmallToStartIsStillKept(t *testing.T) {
	q := newQuiz(t)
	q.script(needsNetRule)
	_, err := q.open().Optimize(t.Context(), flyquery.OptimizeOptions{Suite: q.suite, MaxCalls: 5})
	if sent := len(q.model.Requests()); !errors.Is(err, llm.ErrBudget) || sent != 5 {
		t.Errorf("%d requests, %v", sent, err)
	}
}

func TestAWinnerThatLosesOnTestIsAdoptedOnlyByForce(t *testing.T) {
	q := newQuiz(t)
	q.script(func(string, int) string { return "net" })
	test := q.optimize(flyquery.OptimizeOptions{}).Splits.Test
	q.settings.Model = "another" // and so another run, with the same splits
	q.script(func(instructions string, ticket int) string {
		return netIf(strings.Contains(instructions, netRule) != slices.Contains(test, strconv.Itoa(ticket)))
	})
	q.advise(teachable)
	run := q.optimize(flyquery.OptimizeOptions{})
	if run.Finding != catalog.FindingWorse || run.Candidates[run.Winner].Score != 1 || len(run.Review.Lost) != len(test) {
		t.Fatalf("got %+v", run)
	}
	w := q.open()
	_, err := w.AdoptPrompts(flyquery.AdoptOptions{Run: "last"})
	if changes, _ := w.PromptChanges(""); err == nil || !strings.Contains(err.Error(), "--force") || len(changes) > 0 {
		t.Errorf("unforced: %v, with %d changes", err, len(changes))
	}
	if changes, err := w.AdoptPrompts(flyquery.AdoptOptions{Run: "last", Force: true}); err != nil || len(changes) != 1 {
		t.Errorf("forced: %v, with %d changes", err, len(changes))
	}
}

func TestReflectionSeesNoTestCaseAndNoOutage(t *testing.T) {
	q := newQuiz(t)
	q.approveAll() // so that test cases could be retrieved for the others
	q.settings.RetrievedExamples = quizSize
	q.script(func(_ string, ticket int) string {
		if ticket == 3 || ticket == 7 {
			return outage
		}
		return "gross"
	})
	q.advise(teachable)
	run := q.optimize(flyquery.OptimizeOptions{MaxCalls: 120})
	lessons := q.lessons()
	if run.Rewrites < 3 || !strings.Contains(lessons, "The right answer") {
		t.Errorf("%d rewrites, from:\n%s", run.Rewrites, lessons)
	}
	for _, asked := range ticketAsked.FindAllStringSubmatch(lessons, -1) {
		if slices.Contains(run.Splits.Test, asked[1]) {
			t.Fatalf("the reflection model saw test case %s", asked[1])
		}
	}
	if !slices.Contains(run.Splits.Feedback, "3") || !slices.Contains(run.Splits.Selection, "7") || strings.Contains(lessons, "\n77003") {
		t.Errorf("case 3, on which the endpoint fails, must be in the feedback split %v and teach nothing", run.Splits.Feedback)
	}
}

func TestReflectionObeysThePrivacyPolicy(t *testing.T) {
	for name, c := range map[string]struct{ share, gold, answer, secret string }{
		"rows under share schema":     {"schema", "sql: SELECT net FROM tickets WHERE net > 77000", "gross", "770|880"},
		"checks under share schema":   {"schema", "checks: [77001]", "gross", "770|880"},
		"an error under share schema": {"schema", "sql: SELECT 1", "net::TINYINT", "770"},
		"a personal gold":             {"values", "sql: SELECT email FROM tickets", "gross", "holder"},
		"a personal gold, outright":   {"values", "rows: [[holder1@example.com]]", "gross", "holder"},
		"a personal literal":          {"values", "sql: SELECT net FROM tickets WHERE email = 'holder1@example.com'", "gross", "holder1"},
		"a personal answer":           {"values", "sql: SELECT 1", "email", "holder"},
		"a personal error":            {"values", "sql: SELECT 1", "email::INT", "holder"},
	} {
		t.Run(name, func(t *testing.T) {
			q := newQuiz(t)
			q.settings.Share = c.share
			var cases string
			for n := 1; n <= 3; n++ {
				cases += fmt.Sprintf("- question: what is the prize of ticket %d\n  %s\n", n, c.gold)
			}
			q.suite = q.write("private.yaml", cases)
			q.script(func(string, int) string { return c.answer })
			q.advise(teachable)
			q.optimize(flyquery.OptimizeOptions{MaxCalls: 30})
			if len(q.model.Requests("reflection")) == 0 {
				t.Fatal("nothing was reflected on")
			}
			for _, r := range q.model.Requests() {
				if leak := regexp.MustCompile(`\b(` + c.secret + `)[\d@]`).FindString(r.Prompt()); leak != "" {
					t.Fatalf("%s was sent %s:\n%s", r.Agent, leak, r.User)
				}
			}
		})
	}
}

func TestAnInterruptedRunResumesWithoutPayingTwice(t *testing.T) {
	whole := newQuiz(t)
	whole.script(needsNetRule)
	whole.advise(teachable)
	want := whole.optimize(flyquery.OptimizeOptions{})

	q := newQuiz(t)
	q.settings.EvalParallel = 1 // so that an interrupt loses just the reply that it falls on
	q.advise(teachable)
	interrupts := 0
	for {
		ctx, interrupt := context.WithCancel(t.Context())
		var generated atomic.Int64
		q.script(func(instructions string, ticket int) string {
			if generated.Add(1) == 6 {
				interrupt()
			}
			return needsNetRule(instructions, ticket)
		})
		got, err := q.open().Optimize(ctx, flyquery.OptimizeOptions{Suite: q.suite})
		interrupt()
		if errors.Is(err, context.Canceled) && interrupts < want.Spend.Calls {
			interrupts++
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		if sent := len(q.model.Requests()); got.Run != 1 || got.Finding != want.Finding || interrupts < 4 ||
			got.Spend.Calls != want.Spend.Calls || sent > want.Spend.Calls+interrupts {
			t.Errorf("after %d interrupts and %d requests: %+v\nwant %+v", interrupts, sent, got, want)
		}
		return
	}
}

func TestOptimizeStopsWhenNoFeedbackCaseIsWrong(t *testing.T) {
	q := newQuiz(t)
	q.script(func(_ string, ticket int) string { return netIf(ticket != 7) }) // which is in the selection split
	if run := q.optimize(flyquery.OptimizeOptions{}); run.Stopped != catalog.StoppedExhausted || run.Rewrites > 0 {
		t.Errorf("got %+v", run)
	}
}

func TestOptimizeReachesTheExplainer(t *testing.T) {
	q := newQuiz(t)
	q.settings.Display = "model"
	q.script(func(string, int) string { return "net" })
	q.model.Handle("explainer", func(r llmtest.Request) llmtest.Response {
		summary := "It is a fine prize."
		if strings.Contains(r.System, "Give the figure.") {
			summary = "It is " + regexp.MustCompile(`77\d{3}`).FindString(r.User) + "."
		}
		return llmtest.JSON(map[string]string{"summary": summary, "chart_hint": "none"})
	})
	q.advise(func(lesson string) string {
		if strings.Contains(lesson, "The explainer agent") && strings.Contains(lesson, "should have seen, and did not: '77") {
			return "Give the figure."
		}
		return "Try harder."
	})
	run := q.optimize(flyquery.OptimizeOptions{})
	if run.Finding != catalog.FindingBetter || len(run.Changes) != 1 || run.Changes[0].Agent != "explainer" || run.Rewrites != 2 {
		t.Errorf("got %+v", run)
	}
}

func TestAnOutageStopsARunThatThenResumes(t *testing.T) {
	q := newQuiz(t)
	q.script(needsNetRule)
	q.model.Reply("reflection", llmtest.Response{Status: 503})
	if _, err := q.open().Optimize(t.Context(), flyquery.OptimizeOptions{Suite: q.suite}); !errors.Is(err, llm.ErrDown) {
		t.Fatalf("got %v", err)
	}
	q.model.Reply("reflection", llmtest.Response{Content: "{", FinishReason: "length"}, "no JSON", "none again", `{"instructions": "`+netRule+`"}`)
	run := q.optimize(flyquery.OptimizeOptions{})
	if run.Run != 1 || run.Finding != catalog.FindingBetter || run.Spend.Calls != len(q.model.Requests())-1 {
		t.Errorf("got %+v, after %d requests", run, len(q.model.Requests()))
	}
	if again := q.optimize(flyquery.OptimizeOptions{}); again.Spend.Calls != run.Spend.Calls || again.Rewrites != run.Rewrites {
		t.Errorf("repeated: %+v\nat first: %+v", again, run)
	}
}
