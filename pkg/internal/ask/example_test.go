package ask

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
)

func TestWhichQuestionsAreTheSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"What are the top 5 customers?", "please show me top 5 CUSTOMERS", true},
		{"orders that aren’t paid", "Orders that aren't paid.", true},
		{"top 5 customers", "top 6 customers", false},
		{"top customer", "top customers", false},
		{"orders of Ada", "orders of Ben", false},
		{"orders that are paid", "orders that are not paid", false},
		{"balance under 5", "balance under -5", false},
		{"price over 1.5", "price over 15", false},
		{"price over .5", "price over 5", false},
		{"amount > 5", "amount < 5", false},
		{"amount = 5", "amount != 5", false},
		{"books on C", "books on C++", false},
		{"flights from Oslo to Cork", "flights from Cork to Oslo", false},
	} {
		if same := gist(c.a) == gist(c.b); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func withExample(t *testing.T, example catalog.Example) *shop {
	s := newShop(t)
	s.curate(func(c *catalog.Catalog) { c.Examples = []catalog.Example{example} })
	return s
}

var zorp = catalog.Example{Question: "What is our zorp?", SQL: "SELECT sum(amount) AS zorp FROM orders"}

func TestAnApprovedExampleAnswers(t *testing.T) {
	s := withExample(t, zorp)
	a := s.answers(question("our zorp"), "135")
	if a.AnsweredBy != catalog.ByExample || a.Summary != "The zorp is 135." || a.ID != 1 || a.Snapshots["orders"] != 1 {
		t.Errorf("got %+v", a)
	}
	if encoded, _ := json.Marshal(a); strings.Contains(string(encoded), "null") {
		t.Errorf("a list is null: %s", encoded)
	}
	if dry := s.answers(Request{Question: "our zorp", DryRun: true}, ""); dry.SQL != zorp.SQL || dry.ID != 0 || len(dry.Columns) != 1 {
		t.Errorf("a dry run gave %+v", dry)
	}
	if a := s.answers(Request{Question: "our zorp", Unrecorded: true}, "135"); a.ID != 0 {
		t.Errorf("recorded as %d", a.ID)
	}
}

func TestExamplesThatDoNotAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		example catalog.Example
		request Request
		warned  bool
	}{
		"a draft":     {example: catalog.Example{Question: zorp.Question, SQL: zorp.SQL, Draft: true}},
		"hidden":      {example: zorp, request: Request{Hide: func(catalog.Example) bool { return true }}},
		"with a hint": {example: zorp, request: Request{Hint: "zorp leaves out open orders"}},
		"outdated":    {example: catalog.Example{Question: zorp.Question, SQL: "SELECT gone FROM orders"}, warned: true},
		"fixed dates": {example: catalog.Example{Question: "zorp last month", SQL: zorp.SQL + " WHERE order_date < '2024-02-01'"}, warned: true},
	} {
		c.request.Question = c.example.Question
		a, err := withExample(t, c.example).try(c.request)
		if err != nil || a.Status != catalog.StatusDeclined || warns(a, codeExampleSkipped) != c.warned {
			t.Errorf("%s: %+v, %v", name, a, err)
		}
		if !strings.Contains(strings.Join(a.Clarification, " "), "--model") {
			t.Errorf("%s: the decline does not say how to name a model: %q", name, a.Clarification)
		}
	}
}

func TestAChangedSourceDrawsAWarning(t *testing.T) {
	s, path := withExample(t, zorp), filepath.Join(t.TempDir(), "orders.csv")
	write := func(content string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("abc")
	s.curate(func(c *catalog.Catalog) { c.Table("orders").Sources = []catalog.Source{{Path: path, Size: 3}} })
	if a := s.answers(question("our zorp"), "135"); len(a.Warnings) > 0 {
		t.Errorf("an unchanged file drew %v", a.Warnings)
	}
	write("abcd")
	s.answers(question("our zorp"), "135", codeSourceChanged)
}

func TestQuestionsThatCannotBeAsked(t *testing.T) {
	s := newShop(t)
	a, err := s.try(question(strings.Repeat("é", 100_000)))
	if _, ok := errors.AsType[*planner.TooLongError](err); !ok || a.Status != catalog.StatusFailed || len(a.Question) > 3000 {
		t.Errorf("too long: %v, %s", err, a.Status)
	}
	if _, err := s.try(question(" ")); err == nil {
		t.Error("an empty question was taken")
	}
	if _, err := s.try(Request{Question: "by month", Continue: true}); !errors.Is(err, errNothingToContinue) {
		t.Errorf("with no history: %v", err)
	}
	s.settings.Answerer = "model"
	if _, err := s.try(question("how many orders")); !errors.Is(err, ErrNoModel) {
		t.Errorf("with no model: %v", err)
	}
}
