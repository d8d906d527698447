package warehousetest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"flyquery/cmd"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/eval/suite"
)

var sqlBlock = regexp.MustCompile("(?s)```sql.*?```")

func TestBookstoreCommandsPrintTheSameOnDatabases(t *testing.T) {
	onBookstore(t, func(t *testing.T, local, remote *flyquery.Workspace, _ *database) {
		for _, args := range [][]string{
			{"report", "run", bookstore + "report.md", "--format", "markdown", "--today", "2026-01-15"},
			{"metrics", "add", "takings", "sum(quantity * unit_price) FILTER (WHERE discount = 0)"},
			{"ask", "takings by channel"},
			{"ask", "why did revenue change from November 2025 to December 2025"},
			{"inspect", "orders", "--format", "csv"},
		} {
			run := func(w *flyquery.Workspace) string {
				var out, notes strings.Builder
				if code := cmd.Run(t.Context(), append(args, "--workspace", w.Dir()), strings.NewReader(""), &out, &notes); code != 0 {
					t.Errorf("%q ended with %d: %s", args, code, &notes)
				}
				return sqlBlock.ReplaceAllString(out.String(), "")
			}
			wantEqual(t, run(remote), run(local))
		}
	})
}

func TestEvalOnDatabases(t *testing.T) {
	onBookstore(t, func(t *testing.T, local, remote *flyquery.Workspace, _ *database) {
		options := flyquery.EvalOptions{Suite: bookstore + "questions.yaml"}
		want, err := local.Evaluate(t.Context(), options)
		must(t, err)
		got, err := remote.Evaluate(t.Context(), options)
		must(t, err)
		for i, c := range got.Cases {
			if unrun := c.Verdict == catalog.VerdictUnscored && strings.Contains(c.Reason, "the gold SQL"); !unrun && c.Verdict != want.Cases[i].Verdict {
				t.Errorf("%s is %s (%s), and on files %s", c.Question, c.Verdict, c.Reason, want.Cases[i].Verdict)
			}
		}
		if got.Unscored == 0 || got.Unscored > len(got.Cases)/3 || len(got.Warnings) != got.Unscored {
			t.Errorf("%d of %d cases are unscored, with the warnings %v", got.Unscored, len(got.Cases), got.Warnings)
		}

		options.Suite = filepath.Join(t.TempDir(), "suite.yaml")
		must(t, os.WriteFile(options.Suite, []byte("- {question: median price, sql: SELECT median(price) FROM books}"), 0o600))
		_, err = remote.Evaluate(t.Context(), options)
		wantError[*suite.Error](t, err, "suite.yaml:1: the gold SQL")
	})
}

func TestModelPathOnDatabases(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		schema := d.schema(t, "CREATE TABLE orders (id INT, placed DATE)", "INSERT INTO orders VALUES (1, '2024-01-02'), (2, '2025-05-15')")
		repaired := "SELECT " + choose(d, "to_char(max(placed), 'YYYY-MM')", "date_format(max(placed), '%Y-%m')") + " FROM orders"
		testModelPath(t, connect(t, d.url(schema), patient()).Dir(), d.dialect, repaired, "the function strftime is unknown", func() {})
		wantEqual(t, d.exec(t, schema, "SELECT count(*) FROM orders"), "2")
	})
}
