package flyquery_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

func (q *quiz) evaluate(options flyquery.EvalOptions) *catalog.Evaluation {
	q.Helper()
	report, err := q.open().Evaluate(q.Context(), options)
	if err != nil {
		q.Fatal(err)
	}
	return report
}

// approveAll makes each question of the quiz an approved example.
func (q *quiz) approveAll() {
	q.Helper()
	space, err := workspace.Open(q.Context(), q.open().Dir(), workspace.Options{Settings: q.settings})
	if err != nil {
		q.Fatal(err)
	}
	_, err = space.Update(q.Context(), func(c *catalog.Catalog) error {
		for n := 1; n <= quizSize; n++ {
			c.Examples = append(c.Examples, catalog.Example{Question: fmt.Sprintf("what is the prize of ticket %d", n), SQL: prizeSQL("net", n)})
		}
		return nil
	})
	if err := errors.Join(err, space.Close()); err != nil {
		q.Fatal(err)
	}
}

func TestEvaluateCountsAnOutageApartAndRecordsNoHistory(t *testing.T) {
	q := newQuiz(t)
	q.settings.Answerer, q.settings.Prices = "auto", "scripted=1/2"
	q.script(func(_ string, ticket int) string {
		if ticket == 9 {
			return outage
		}
		return netIf(ticket > 4)
	})
	report := q.evaluate(flyquery.EvalOptions{Suite: q.suite})
	if report.Right != 13 || report.Wrong != 4 || report.Unscored != 1 || report.Score != 13.0/17 {
		t.Errorf("tally %+v", report.Tally)
	}
	if served := len(q.model.Requests()) - 1; report.Spend.Calls != served || *report.Spend.Cost <= 0 {
		t.Errorf("spend %+v, for %d requests served", report.Spend, served)
	}
	if first := report.Cases[0]; first.Gold.Rows[0][0].Text != "77001" || first.Answer.Rows[0][0].Text != "88001" ||
		!strings.Contains(fmt.Sprint(first.Calls), prizeSQL("gross", 1)) {
		t.Errorf("transcript %+v", first)
	}
	if history, err := q.open().History(t.Context(), 0); err != nil || len(history) > 0 {
		t.Errorf("history has %d questions, %v", len(history), err)
	}

	q.script(func(_ string, ticket int) string { return netIf(ticket != 18) })
	change := q.evaluate(flyquery.EvalOptions{Suite: q.suite, Baseline: "last"}).Baseline
	if len(change.Gained) != 4 || len(change.Lost) != 1 || change.Lost[0].ID != "18" || change.After.Scored() != 17 {
		t.Errorf("against the baseline: %+v", change)
	}
}

func TestEvaluateGivesUpOnADeadEndpoint(t *testing.T) {
	q := newQuiz(t)
	q.settings.EvalParallel = 1
	q.script(func(_ string, ticket int) string {
		if ticket > 2 {
			return outage
		}
		return "net"
	})
	report, err := q.open().Evaluate(t.Context(), flyquery.EvalOptions{Suite: q.suite})
	if !errors.Is(err, llm.ErrDown) || report.Right != 2 || report.Unscored != quizSize-2 || len(q.model.Requests("generation")) != 2+q.settings.EvalMaxOutages {
		t.Errorf("got %+v, %v", report.Tally, err)
	}
	q.model.Close()
	if report, err := q.open().Evaluate(t.Context(), flyquery.EvalOptions{Suite: q.suite}); !errors.Is(err, llm.ErrDown) || report != nil {
		t.Errorf("with no case scored: %+v, %v", report, err)
	}
}

func TestAFaultySuiteCostsNothing(t *testing.T) {
	q := newQuiz(t)
	good, err := os.ReadFile(q.suite)
	if err != nil {
		t.Fatal(err)
	}
	faulty := q.write("faulty.yaml", string(good)+"- {question: last, sql: SELECT prize FROM tickets}\n")
	_, evalErr := q.open().Evaluate(t.Context(), flyquery.EvalOptions{Suite: faulty})
	_, optimizeErr := q.open().Optimize(t.Context(), flyquery.OptimizeOptions{Suite: faulty})
	for _, err := range []error{evalErr, optimizeErr} {
		if fault, ok := errors.AsType[*suite.Error](err); !ok || fault.Place.Line != quizSize+1 {
			t.Errorf("got %v", err)
		}
	}
	if _, err := q.open().Evaluate(t.Context(), flyquery.EvalOptions{Suite: q.suite, Baseline: "7"}); err == nil {
		t.Error("an unknown baseline was accepted")
	}
	if n := len(q.model.Requests()); n > 0 {
		t.Errorf("the model was asked %d times", n)
	}
}

func TestABrokenOverrideIsAnErrorAndNotALowScore(t *testing.T) {
	q := newQuiz(t)
	q.script(needsNetRule)
	q.write("space/prompts/explainer.md", "Be brief.\n{{.Nothing}}\n")
	if _, err := q.open().Evaluate(t.Context(), flyquery.EvalOptions{Suite: q.suite}); !strings.Contains(fmt.Sprint(err), "explainer.md:2") {
		t.Errorf("got %v", err)
	}
}

func TestAnExampleNeverRetrievesItself(t *testing.T) {
	q := newQuiz(t)
	q.settings.Answerer = "auto"
	q.approveAll()
	q.script(func(string, int) string { return "gross" })
	report := q.evaluate(flyquery.EvalOptions{})
	if report.Wrong != quizSize {
		t.Errorf("tally %+v", report.Tally)
	}
	for i, c := range report.Cases {
		shown := fmt.Sprint(c.Calls)
		if !strings.Contains(shown, "SELECT net") || strings.Contains(shown, prizeSQL("net", i+1)+"\n") {
			t.Fatalf("case %d should see other examples, and not its own:\n%s", i+1, shown)
		}
	}
}

// The baseline runs each gold query alone, which scoring must do too.
func BenchmarkEvaluatePlanner(b *testing.B) {
	const folder = "../../examples/bookstore"
	s := settings.Default()
	w, err := flyquery.Open(b.Context(), flyquery.Options{Temporary: true, Settings: &s})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = w.Close() })
	_, err = w.Ingest(b.Context(), flyquery.IngestOptions{Paths: []string{folder + "/data"}})
	cases, readErr := suite.Read(folder)
	if err := errors.Join(err, readErr); err != nil {
		b.Fatal(err)
	}
	measure := func(name string, run func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*len(cases))/b.Elapsed().Seconds(), "cases/s")
		})
	}
	measure("eval", func() error {
		_, err := w.Evaluate(b.Context(), flyquery.EvalOptions{Suite: folder + "/questions.yaml"})
		return err
	})
	measure("gold_sql_alone", func() error {
		for _, c := range cases {
			if _, err := w.SQL(b.Context(), flyquery.SQLOptions{SQL: c.Queries[0]}); err != nil {
				return err
			}
		}
		return nil
	})
}
