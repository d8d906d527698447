package eval

import (
	"errors"
	"math"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval/score"
	"flyquery/pkg/internal/eval/suite"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

func newSubject(t *testing.T) *Subject {
	t.Helper()
	space := workspacetest.New(t,
		workspacetest.Table{Name: "books", Query: "FROM (VALUES ('a', 9), ('b', 5), ('c', 5), (NULL, 5), ('e', 1)) t(title, sold)"},
		workspacetest.Table{Name: "seats", Query: "SELECT 'seat' || range AS name FROM range(1500)"})
	known, err := space.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	engine, err := space.Engine(known, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &Subject{Settings: settings.Default(), Catalog: known, Engine: engine}
}

// judged scores the answer that a query and a summary make.
func judged(t *testing.T, s *Subject, c suite.Case, sql, summary string) catalog.CaseResult {
	t.Helper()
	tasks, err := s.Prepare(t.Context(), []suite.Case{c})
	if err != nil {
		t.Fatal(err)
	}
	session, err := s.Engine.Open(t.Context(), s.Catalog.Tables)
	if err != nil {
		t.Fatal(err)
	}
	result, err := session.Run(t.Context(), sql, s.Settings.EvalMaxRows)
	if err := errors.Join(err, session.Close()); err != nil {
		t.Fatal(err)
	}
	return tasks[0].judge(&catalog.Answer{Status: catalog.StatusOK, Result: result, Summary: summary})
}

func checks(values ...string) (all []score.Check) {
	for _, v := range values {
		all = append(all, score.Check{{Kind: catalog.KindText, Text: v}})
	}
	return all
}

func TestGoldSQLAcceptsEveryWayOfBreakingATie(t *testing.T) {
	s := newSubject(t)
	const topTwo = "SELECT title FROM books ORDER BY sold DESC LIMIT 2"
	for _, c := range []struct {
		gold    string
		ordered bool
		titles  string
		right   bool
	}{
		{topTwo, true, "['a', 'b']", true},
		{topTwo, true, "['a', 'c']", true},
		{topTwo, true, "['a', NULL]", true},
		{topTwo, true, "['a', 'c', NULL, 'b']", true},
		{topTwo, true, "['c', 'a']", false},
		{topTwo, false, "['c', 'a']", true},
		{topTwo, false, "['a', 'e']", false},
		{topTwo, false, "['b', 'c']", false},
		{"select title from books order by sold desc -- best first\nlimit 2; -- two\n", true, "['a', 'c']", true},
		{"SELECT title FROM books ORDER BY sold DESC, title LIMIT 2", true, "['a', 'c']", false},
		{"SELECT title FROM books ORDER BY sold", true, "['e', 'c', NULL, 'b', 'a']", true},
		{"SELECT title FROM books ORDER BY sold", true, "['c', 'e', NULL, 'b', 'a']", false},
		{"SELECT title FROM books WHERE sold = 5 LIMIT 1", false, "['a']", false},
		{"SELECT title FROM books ORDER BY ALL LIMIT 2", true, "['a', 'b']", true},
		{"SELECT title FROM books ORDER BY ALL LIMIT 2", true, "['a', 'c']", false},
		{"SELECT title FROM books ORDER BY title LIMIT 1 OFFSET 1", true, "['a']", false},
		{"FROM (SELECT title FROM books ORDER BY title LIMIT 2)", true, "['b', 'a']", false},
		{"(SELECT title FROM books ORDER BY title) LIMIT 1", false, "['e']", false},
	} {
		got := judged(t, s, suite.Case{Queries: []string{c.gold}, Ordered: c.ordered}, "SELECT unnest("+c.titles+")", "")
		if right := got.Verdict == catalog.VerdictRight; right != c.right || right && got.Visible != 1 {
			t.Errorf("%s, ordered %v: %s is %s (%s), visible %v", c.gold, c.ordered, c.titles, got.Verdict, got.Reason, got.Visible)
		}
	}
}

func TestRowsThatTheUserSawCountThoughTheModelDidNotSeeThem(t *testing.T) {
	s := newSubject(t)
	c := suite.Case{Checks: checks("seat3", "seat700", "seat1400", "first seats")}
	const sql, summary = "SELECT name FROM seats ORDER BY name[5:]::INT", "The first seats are seat0 and seat1."
	if got := judged(t, s, c, sql, summary); got.Visible != 0.75 || got.Missed[0] != "seat1400" || got.RowsMatch != nil {
		t.Errorf("with the rows shown: visible %v, missed %v", got.Visible, got.Missed)
	}
	s.Settings.Display = "model"
	if got := judged(t, s, c, sql, summary); got.Visible != 0.25 {
		t.Errorf("with the summary alone: visible %v, missed %v", got.Visible, got.Missed)
	}
}

func TestTheTwoScoresAreSeparate(t *testing.T) {
	s := newSubject(t)
	none := "SELECT title FROM books WHERE sold > 100"
	if got := judged(t, s, suite.Case{Checks: checks("0")}, none, "No books sold that well."); got.Verdict != catalog.VerdictRight {
		t.Errorf("a zero in words is %s", got.Verdict)
	}
	if got := judged(t, s, suite.Case{Queries: []string{none}}, none, ""); got.Verdict != catalog.VerdictRight || got.Visible != 1 {
		t.Errorf("no rows are %s, visible %v", got.Verdict, got.Visible)
	}
	rounded := judged(t, s, suite.Case{Queries: []string{"SELECT 22 / 7"}}, "SELECT 3.14", "")
	if rounded.Verdict != catalog.VerdictWrong || rounded.Visible != 1 {
		t.Errorf("a rounded result is %s, visible %v", rounded.Verdict, rounded.Visible)
	}
	unsaid := judged(t, s, suite.Case{Queries: []string{"SELECT 1"}, Checks: checks("copy")}, "SELECT 1", "")
	if unsaid.Verdict != catalog.VerdictWrong || !*unsaid.RowsMatch {
		t.Errorf("right rows without their check are %s", unsaid.Verdict)
	}
}

func TestFaultyGoldNamesItsLine(t *testing.T) {
	s := newSubject(t)
	s.Settings.EvalMaxRows = 100
	for sql, want := range map[string]string{
		"SELECT nope FROM books": "nope",
		"DELETE FROM books":      "firewall",
		"FROM seats":             "FLYQUERY_EVAL_MAX_ROWS",
	} {
		_, err := s.Prepare(t.Context(), []suite.Case{{Queries: []string{sql}, Place: suite.Place{File: "s.yaml", Line: 7}}})
		if err == nil || !strings.HasPrefix(err.Error(), "s.yaml:7: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestStatistics(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want float64
	}{
		{"low end of 8 in 10", wilson(0.8, 10)[0], 0.4902},
		{"high end of 8 in 10", wilson(0.8, 10)[1], 0.9433},
		{"high end of 0 in 20", wilson(0, 20)[1], 0.1611},
		{"6 to 0", signTest(6, 0), 2.0 / 64},
		{"2 to 8", signTest(2, 8), 2.0 * 56 / 1024},
		{"no change", signTest(0, 0), 1},
		{"more than a float can halve", signTest(1000, 1000), 1},
	} {
		if math.Abs(c.got-c.want) > 1e-4 {
			t.Errorf("%s: %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestCompareLeavesOutWhatEitherRunDidNotScore(t *testing.T) {
	run := func(verdicts string) (cases []catalog.CaseResult) {
		for i, v := range strings.Fields(verdicts) {
			cases = append(cases, catalog.CaseResult{ID: string(rune('a' + i)), Verdict: catalog.Verdict(v)})
		}
		return cases
	}
	c := Compare(run("wrong right declined right unscored right"), run("right declined wrong unscored right right right"))
	if len(c.Gained) != 1 || c.Gained[0].ID != "a" || len(c.Lost) != 1 || c.Lost[0].ID != "b" || len(c.Worsened) != 1 || c.After.Scored() != 4 {
		t.Errorf("got %+v", c)
	}
}

func TestAQuestionAskedBackIsReachedByARightChoice(t *testing.T) {
	s := newSubject(t)
	tasks, err := s.Prepare(t.Context(), []suite.Case{{Queries: []string{"SELECT 25"}}})
	if err != nil {
		t.Fatal(err)
	}
	asked := func(choices ...string) catalog.CaseResult {
		answer := &catalog.Answer{Status: catalog.StatusDeclined}
		for _, sql := range choices {
			answer.Choices = append(answer.Choices, catalog.Choice{SQL: sql})
		}
		result := tasks[0].judge(answer)
		if result.RightChoice, err = tasks[0].rightChoice(t.Context(), answer); err != nil {
			t.Fatal(err)
		}
		result.Answer = answer
		return result
	}
	answered := func(verdict catalog.Verdict, confidence float64) catalog.CaseResult {
		return catalog.CaseResult{Verdict: verdict, Answer: &catalog.Answer{Confidence: confidence}}
	}
	cases := []catalog.CaseResult{
		asked("SELECT count(*) FROM books", "SELECT sum(sold) FROM books"), asked("SELECT max(sold) FROM books"), asked(),
		answered(catalog.VerdictRight, 0.9), answered(catalog.VerdictRight, 0.6), answered(catalog.VerdictWrong, 0.95),
	}
	got := Tally(cases)
	if cases[0].RightChoice != 2 || got.Declined != 3 || got.AskedBack != 2 || got.Offered != 1 || got.Reached != 0.5 || got.Confident != 2 || got.ConfidentRight != 1 {
		t.Errorf("choice %d, and %+v", cases[0].RightChoice, got)
	}
}
