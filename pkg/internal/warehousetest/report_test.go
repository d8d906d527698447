package warehousetest

import (
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func TestPinsAndLayoutsOnTrino(t *testing.T) { pinsAndLayoutsAgree(t, server(t).plain+"/tpch/tiny") }

func TestPinsAndLayoutsOnDatabases(t *testing.T) {
	onEach(t, func(t *testing.T, d *database) {
		pinsAndLayoutsAgree(t, d.url(d.schema(t,
			"CREATE TABLE orders (orderkey INT PRIMARY KEY, custkey INT, orderstatus VARCHAR(9), orderpriority VARCHAR(9), orderdate DATE, totalprice DECIMAL(8,2))",
			`INSERT INTO orders VALUES (1, 1, 'F', 'it''s', '1996-01-05', 900), (2, 1, 'O', 'b', '1996-02-29', 70), (3, 2, 'O', 'c', '1996-12-31', 5),
				(4, 2, 'F', NULL, '1996-07-01', 2), (5, 3, 'F', 'c', '1997-01-01', 11), (6, 3, 'O', 'it''s', '1996-07-09', 333)`)))
	})
}

// pinsAndLayoutsAgree pins questions on DuckDB, and runs them on a server and on DuckDB.
func pinsAndLayoutsAgree(t *testing.T, address string) {
	s := patient()
	s.Today = "1997-06-15"
	remote := connect(t, address, s)
	local := loadedWith(t, remote, s)
	pins := []catalog.Pin{{SQL: `SELECT orderpriority, orderstatus, count(DISTINCT custkey) AS buyers FROM orders
		WHERE orderdate >= DATE '{{start of last year}}' GROUP BY 1, 2 ORDER BY 3 DESC, 2, 1`}}
	for _, question := range []string{"average totalprice by orderpriority and orderstatus last year", "total totalprice by orderpriority and quarter last year"} {
		answer, err := local.Ask(t.Context(), flyquery.AskOptions{Question: question, Guess: true})
		must(t, err)
		pin, _, err := local.Pin(t.Context(), flyquery.PinOptions{Answer: answer})
		must(t, err)
		pins = append(pins, pin)
	}
	layout := catalog.Presentation{Top: 2, Pivot: true, Total: true}
	for _, pin := range pins {
		run := func(w *flyquery.Workspace) []catalog.Row {
			answer, err := w.Rerun(t.Context(), flyquery.RerunOptions{Pin: pin})
			must(t, err)
			answer, err = w.Present(t.Context(), answer, layout)
			must(t, err)
			if answer.Presentation != layout || len(answer.Rows) != 4 {
				t.Errorf("%s\ngave %s, with %v", answer.SQL, show(answer.Rows), answer.Warnings)
			}
			return answer.Rows
		}
		if got, want := run(remote), run(local); !sameRows(got, want) {
			t.Errorf("%s%s\nthe server: %s\nDuckDB: %s", pin.Question, pin.SQL, show(got), show(want))
		}
	}
}
