package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/teatest/v2"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func TestAnOpeningQuestionCanBePicked(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	u.reads("1 table", "books", "36 rows", "id, title")
	u.sees("1 ", "a number picks")
	u.presses(tea.KeyDown)
	u.presses(tea.KeyEnter)
	u.reads("▸ sql", "answered by the planner")
	u.controls('d')
	u.program.WaitFinished(t, teatest.WithFinalTimeout(patience))
}

func TestWithNoDataItSaysHowToLoadSome(t *testing.T) {
	u := sitDown(t, bookstore(t))
	u.reads("no data yet", "/ingest PATH")
	u.enters("how many books")
	u.reads("error: there is no data yet")
	u.types("/ingest " + strings.TrimSuffix(examplePath("books"), "ks.csv"))
	u.presses(tea.KeyTab)
	u.sees("books.csv")
	u.enters("")
	u.enters("how many books") // waits its turn
	u.reads("36 rows", "36", "answered by the planner")
}

func TestQuestionsFollowUpUntilToldToStartAfresh(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	u.enters("number of books by genre")
	u.reads("█", "answered by the planner")
	u.enters("top 2")
	u.reads("answered by the planner · 2 rows")
	u.controls('o')
	u.sees("Stages: top 2", "books.genre", "GROUP BY")
	u.types("q")
	u.enters("/new top 2")
	u.reads("declined:")
}

func TestADeclineOffersChoices(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	u.enters("average zorblat by genre")
	u.reads("declined:", "zorblat")
	u.sees("Reword the question", "name a model")
	u.enters("1")
	u.reads("answered by the planner")
}

func TestErrorsDoNotEndTheSessionAndSQLCanBeMended(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	for entry, message := range map[string]string{
		"/nothing": "no command /nothing", "/export": "write /export FILE", "/export a.csv": "no result yet", "/schema shelves": "choose from books",
		"/sql DROP TABLE books": "firewall", "/ingest nowhere.csv": "nowhere.csv", "/model gpt": "base",
	} {
		u.enters(entry)
		u.reads("error:", message)
	}
	u.enters("SELECT count(*) AS n FROM book")
	u.reads("error:")
	u.enters("/edit")
	u.sees("/sql SELECT count(*) AS n", "FROM book")
	u.enters("s")
	u.reads("36", "1 row")
	u.enters("/approve the size of the shelf")
	u.reads("added example")
	u.enters("the size of the shelf")
	u.reads("36", "answered by an approved example")
}

func TestAPasteOfSeveralLinesIsOneEntry(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	u.program.Send(tea.PasteMsg{Content: "SELECT 'a' || chr(27) || '[2J' AS 東京\r\nFROM books\r\nLIMIT 1\r\n"})
	u.sees("LIMIT 1", "enter sends")
	u.enters("")
	u.reads("東京", `a\x1b[2J`, "1 row")
}

func TestTabCompletesCommandsNamesAndValues(t *testing.T) {
	w := bookstore(t, "books", "customers")
	if _, err := w.AddMetric(t.Context(), flyquery.MetricOptions{Metric: catalog.Metric{Name: "shelf_value", Expression: "sum(books.price)"}}); err != nil {
		t.Fatal(err)
	}
	u := sitDown(t, w)
	for typed, completed := range map[string]string{
		"/exp": "/export", "/schema cu": "/schema customers", "list cust": "list customers", "by published y": "by published_year",
		"total shel": "total shelf_value", "/sql select books.pr": "/sql select books.price", "only paperb": "only Paperback", "/sql format = 'paperb": "/sql format = 'Paperback'",
	} {
		u.types(typed)
		u.presses(tea.KeyTab)
		u.sees("› " + completed)
		u.controls('c')
	}
	u.types("p")
	u.presses(tea.KeyTab)
	u.sees("3 found", "column of books")
	u.presses(tea.KeyTab)
	u.presses(tea.KeyTab)
	u.sees("› pages")
}

func TestHistoryLastsAndCanBeSearched(t *testing.T) {
	w := bookstore(t, "books")
	t.Run("first session", func(t *testing.T) {
		u := sitDown(t, w)
		u.enters("/sql SELECT 41 + 1")
		u.reads("42")
		u.enters("/tables")
		u.reads("loaded")
	})
	u := sitDown(t, w)
	u.presses(tea.KeyUp)
	u.sees("› /tables")
	u.controls('c')
	u.controls('r')
	u.types("sel")
	u.sees("1 found")
	u.enters("")
	u.enters("0")
	u.reads("51")
}

func TestALongResultPagesOnAKeyAndExportsWhole(t *testing.T) {
	u := sitDown(t, bookstore(t, "order_items"))
	u.enters("SELECT * FROM order_items")
	u.reads("992 more rows", "cut at 1,000 rows")
	u.enters("SELECT * FROM order_items") // no pager has taken the keyboard
	u.reads("992 more rows", "ctrl+t")
	u.controls('t')
	u.sees("1–20 of 1,000+")
	u.program.Send(tea.WindowSizeMsg{Width: 200, Height: 50})
	u.types("G")
	u.sees("955–1,000 of")
	u.types("q")

	path := filepath.Join(t.TempDir(), "my items.csv")
	u.enters("/export " + path)
	u.reads("wrote 1,143 rows")
	if written, _ := os.ReadFile(path); strings.Count(string(written), "\n") != 1144 {
		t.Errorf("the file has %d lines", strings.Count(string(written), "\n"))
	}
	u.enters("/export " + path)
	u.sees("Replace it")
	u.enters("2")
	u.reads("kept")
}

func TestAResultCanBeChartedAndCopied(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	u.enters("SELECT * FROM (VALUES ('a', 1), ('b', 3)) t(kind, n)")
	u.enters("/chart pie")
	u.reads("N by kind", "75.0%")
	u.enters("/chart line")
	u.reads("error: no chart")
	path := filepath.Join(t.TempDir(), "chart.svg")
	u.enters("/chart " + path)
	u.reads("wrote the chart")
	if image, _ := os.ReadFile(path); !strings.Contains(string(image), "75.0%") {
		t.Error("the file does not hold the pie")
	}
	u.enters("/copy")
	u.reads("copied 2 rows")
	if got := <-u.clipboard; got != "kind\tn\na\t1\nb\t3\n" {
		t.Errorf("copied %q", got)
	}
}

func TestReviewDecidesOnPendingJoins(t *testing.T) {
	w := bookstore(t, "authors", "books")
	u := sitDown(t, w)
	u.reads("1 join to /review")
	u.enters("/review")
	u.reads("Join books.author_id")
	u.sees("1 Approve")
	u.enters("1")
	u.reads("approved relation", "nothing more")
	if cat, err := w.Catalog(t.Context()); err != nil || len(cat.PendingRelations()) != 0 {
		t.Errorf("the join is still pending (%v)", err)
	}
}

const (
	oddQuestion = "which shelf groans the most"
	grounded    = `{"path":"SYNTHESIS","tables":[{"table_qualified_name":"books"}],"columns":[{"column_qualified_name":"books.pages"}],"confidence":0.9}`
)

func TestAModelsStagesShowAsTheyHappenAndCanBeCancelled(t *testing.T) {
	url := scriptedModel(t, map[string]string{
		"grounding":  grounded,
		"generation": `{"candidates":[{"sql":"SELECT max(heft) FROM books"}]}`,
	})
	u := sitDown(t, bookstore(t, "books"))
	u.enters("/model scripted " + url)
	u.enters(oddQuestion)
	u.sees("books.pages", "confidence 90%", "max(heft)", "✗")
	u.types("typed meanwhile")
	u.sees("› typed meanwhile")
	u.program.Send(tea.WindowSizeMsg{Width: 40, Height: 8})
	if lines := strings.Split(u.view(), "\n"); len(lines) > 8 || style.Widest(lines) > 40 {
		t.Errorf("the view does not fit after a resize:\n%s", u.view())
	}
	u.controls('c')
	u.reads("cancelled")
	u.controls('c')
	u.enters("/sql SELECT 6 * 7")
	u.reads("42")
}

func TestAModelsRepairShowsAsADiff(t *testing.T) {
	url := scriptedModel(t, map[string]string{
		"grounding":  grounded,
		"generation": `{"candidates":[{"sql":"SELECT max(heft) FROM books"}]}`,
		"critic":     `{"sql":"SELECT max(pages) FROM books","reasoning":"heft is pages","confidence":0.9}`,
		"explainer":  `{"summary":"A \u001b[2J heavy one.","chart_hint":"none"}`,
	})
	u := sitDown(t, bookstore(t, "books"))
	u.enters("/model scripted " + url)
	u.enters(oddQuestion)
	u.reads("▸ critic", "answered by the model scripted", "cost unknown")
	u.controls('o')
	u.sees("- SELECT max(heft)", "+ SELECT max(pages)")
}

func TestAnUnclearQuestionCanBeAskedAgainWithAHint(t *testing.T) {
	url := scriptedModel(t, map[string]string{
		"grounding":  `{"path":"SYNTHESIS","tables":[{"table_qualified_name":"books"}],"confidence":0.2,"missing_info":["what groaning is"]}`,
		"generation": `{"candidates":[{"sql":"SELECT max(pages) FROM books"}]}`,
		"explainer":  `{"summary":"A heavy one."}`,
	})
	u := sitDown(t, bookstore(t, "books"))
	u.enters("/model scripted " + url)
	u.enters(oddQuestion)
	u.reads("unclear: what groaning is", "answered by the model")
	u.sees("1 Say what you mean")
	u.enters("1")
	u.enters("it means pages")
	u.reads("› /hint it means pages", "answered by the model")
}
