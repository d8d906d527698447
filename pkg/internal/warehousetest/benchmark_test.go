package warehousetest

import (
	"database/sql"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

func BenchmarkQuestion(b *testing.B) {
	c := server(b)
	w := connect(b, c.plain+"/tpch/sf1", patient())
	direct, err := sql.Open("trino", strings.Replace(c.plain, "//", "//admin@", 1)+"/tpch/sf1")
	must(b, err)
	defer direct.Close()
	for _, question := range []string{
		"number of customers by nation", "total totalprice by month in 1997", "top 5 customers by total totalprice", "total quantity by shipmode",
	} {
		b.Run(question, func(b *testing.B) { race(b, w, question, func(sql string) { drain(b, direct, sql) }) })
	}
}

// race takes turns between a question and its SQL sent straight to the server, so that both meet the same load and the same warm server.
func race(b *testing.B, w *flyquery.Workspace, question string, send func(sql string)) {
	ask := func() string {
		answer, err := w.Ask(b.Context(), flyquery.AskOptions{Question: question, MaxRows: 1000})
		if err != nil || answer.Status != catalog.StatusOK {
			b.Fatal(answer.Status, err, answer.Clarification)
		}
		return answer.SQL
	}
	query := ask()
	var asked, straight time.Duration
	for b.Loop() {
		asked += timed(func() { ask() })
		straight += timed(func() { send(query) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(asked.Seconds()/float64(b.N), "s/question")
	b.ReportMetric(straight.Seconds()/float64(b.N), "s/sql")
	b.ReportMetric(asked.Seconds()/straight.Seconds(), "ratio")
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func drain(b *testing.B, db *sql.DB, query string) {
	rows, err := db.QueryContext(b.Context(), query)
	must(b, err)
	defer rows.Close()
	n := 0
	for rows.Next() {
		n++
	}
	if err := rows.Err(); err != nil || n == 0 {
		b.Fatalf("got %d rows, %v", n, err)
	}
}

// BenchmarkConnect sets a schema of a terabyte beside one of ten megabytes.
func BenchmarkConnect(b *testing.B) {
	for _, schema := range []string{"tiny", "sf1000"} {
		b.Run(schema, func(b *testing.B) {
			address, joins := server(b).plain+"/tpch/"+schema, 0
			for b.Loop() {
				joins = len(catalogOf(b, connect(b, address, settings.Default())).Relations)
			}
			b.ReportMetric(float64(joins), "joins")
		})
	}
}
