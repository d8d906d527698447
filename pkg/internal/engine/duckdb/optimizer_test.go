package duckdb

import "testing"

// With window_self_join on, DuckDB 2.0 reads the average as about 1e-101, and so keeps every row.
func TestAFilterOnAWindowsAverageKeepsTheRightRows(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	w, err := OpenWriter(t.Context(), e.Path, t.TempDir(), e.Limits)
	must(t, err)
	must(t, w.Exec(t.Context(), "CREATE OR REPLACE TABLE stored_orders AS SELECT range AS id, 'r' || range % 4 AS region, (range + 1)::DECIMAL(18,2) AS amount FROM range(40)"))
	must(t, w.Close())
	result, err := open(t, e).Run(t.Context(), `
		SELECT count(*) FROM (
			SELECT amount, sum(amount) OVER w / count(*) OVER w AS average FROM orders WHERE amount IS NOT NULL WINDOW w AS (PARTITION BY region)
		) WHERE amount > average`, 0)
	if got := flat(result.Rows); err != nil || got != "20" {
		t.Errorf("%s of 40 rows are above their average, want 20 (%v)", got, err)
	}
}
