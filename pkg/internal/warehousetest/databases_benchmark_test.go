//go:build linux

package warehousetest

import (
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

var salesSchemas sync.Map // of a *database to the name of its schema

// largeSales gives a schema with five million sales, of which a view has the first million.
func (d *database) largeSales(b *testing.B) string {
	if schema, ok := salesSchemas.Load(d); ok {
		return schema.(string)
	}
	schema := d.started(b).schema(b, "CREATE TABLE sales (id INT, region VARCHAR(12), sold DATE, amount DECIMAL(8,2))",
		"INSERT INTO sales SELECT n, concat('area ', n % 12), DATE '2022-01-01' + "+choose(d, "n % 1000", "INTERVAL n % 1000 DAY")+", n % 9973 / 100.0 FROM "+
			choose(d, "generate_series(0, 4999999) AS n", "(SELECT n * 5 + d AS n FROM "+counting(6)+", ("+contractTables[1].Query+") AS fifths WHERE d < 5) AS ids"),
		"CREATE VIEW first_million AS SELECT * FROM sales LIMIT 1000000", choose(d, "ANALYZE sales", "ANALYZE TABLE sales"))
	salesSchemas.Store(d, schema)
	return schema
}

// BenchmarkDatabaseCopy reports the most memory that the process has held so far, so each server's figures need a run of their own.
func BenchmarkDatabaseCopy(b *testing.B) {
	for _, d := range databases {
		for _, table := range []string{"first_million", "sales"} {
			b.Run(fmt.Sprint(d.dialect, "/", table), func(b *testing.B) {
				options := flyquery.IngestOptions{Paths: []string{d.url(d.largeSales(b))}, Tables: []string{table}}
				for b.Loop() {
					_, err := open(b, b.TempDir(), patient()).Ingest(b.Context(), options)
					must(b, err)
				}
				var usage syscall.Rusage
				must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
				b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
			})
		}
	}
}

func BenchmarkDatabaseQuestion(b *testing.B) {
	for _, d := range databases {
		b.Run(string(d.dialect), func(b *testing.B) {
			schema := d.largeSales(b)
			w := connect(b, d.url(schema), patient())
			for _, question := range []string{"total amount of sales by region", "total amount of sales by month in 2023"} {
				b.Run(question, func(b *testing.B) { race(b, w, question, func(sql string) { d.exec(b, schema, sql) }) })
			}
		})
	}
}

// BenchmarkDatabaseConnect reads 500 tables of 1,000 rows. Each refers to the one before it, and every second one declares that.
func BenchmarkDatabaseConnect(b *testing.B) {
	for _, d := range databases {
		b.Run(string(d.dialect), func(b *testing.B) {
			statements := []string{"CREATE TABLE t0 AS SELECT n FROM " + counting(3)}
			for i := 1; i < 500; i++ {
				var key string
				if i%2 == 0 {
					key = fmt.Sprintf(", FOREIGN KEY (t%d_id) REFERENCES t%[1]d (id)", i-1)
				}
				statements = append(statements, fmt.Sprintf("CREATE TABLE t%d (id INT PRIMARY KEY, t%d_id INT, status VARCHAR(9), created DATE, amount DECIMAL(8,2)%s)", i, i-1, key),
					fmt.Sprintf("INSERT INTO t%d SELECT n, n %% 700, concat('s', n %% 5), DATE '2024-01-01', n %% 97 FROM t0", i))
			}
			schema := d.started(b).schema(b)
			for batch := range slices.Chunk(statements, 100) {
				d.exec(b, schema, batch...)
			}
			joins := 0
			for b.Loop() {
				joins = len(catalogOf(b, connect(b, d.url(schema), settings.Default())).Relations)
			}
			b.ReportMetric(float64(joins), "joins")
		})
	}
}
