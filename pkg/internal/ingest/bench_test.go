package ingest_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"flyquery/pkg/internal/text"
)

// orders is SQL for a table of nine columns of the usual kinds.
const orders = `SELECT i AS id, DATE '2020-01-01' + (hash(i) %% 1500)::INT AS ordered_on, 'C' || hash(i + 1) %% 200000 AS customer,
	['North', 'South', 'East', 'West'][1 + (hash(i + 2) %% 4)::INT] AS region, 'Product ' || hash(i + 3) %% 2000 AS product,
	1 + hash(i + 4) %% 20 AS units, (hash(i + 5) %% 100000 / 100)::DECIMAL(10, 2) AS price,
	TIMESTAMP '2020-01-01' + to_seconds((hash(i + 6) %% 100000000)::BIGINT) AS seen_at, hash(i + 7) %% 2 = 0 AS paid
	FROM range(%d) AS numbers(i)`

func (b bench) exec(statement string) {
	load, err := b.space.BeginLoad(b.Context(), nil)
	b.must(err)
	defer load.Close()
	b.must(load.Exec(b.Context(), statement))
	b.must(load.Flush(b.Context()))
}

// BenchmarkIngest sets a whole ingest beside the engine's own unchecked load, at sizes ten times apart.
func BenchmarkIngest(b *testing.B) {
	for _, size := range []struct{ rows, repeats, tables int }{
		{100_000, 1, 1}, {1_000_000, 1, 1}, {1000, 10, 1}, {1000, 100, 1}, {1000, 1, 10}, {1000, 1, 100},
	} {
		b.Run(fmt.Sprintf("%d rows,%d columns,%d tables", size.rows, 9*size.repeats, size.tables), func(b *testing.B) {
			files := newBench(b)
			all := "*"
			for range size.repeats - 1 {
				all += ", *"
			}
			var paths []string
			var baseline string
			for i := range size.tables {
				paths = append(paths, filepath.Join(files.dir, fmt.Sprintf("t%d.csv", i)))
				files.exec(fmt.Sprintf("COPY (SELECT %s FROM (%s)) TO %s", all, fmt.Sprintf(orders, size.rows), text.QuoteString(paths[i])))
				baseline += fmt.Sprintf("CREATE TABLE t%d AS FROM %s;", i, text.QuoteString(paths[i]))
			}
			b.Run("engine", func(b *testing.B) {
				for b.Loop() {
					newBench(b).exec(baseline)
				}
			})
			b.Run("ingest", func(b *testing.B) {
				for b.Loop() {
					_, err := newBench(b).try(request{Paths: paths})
					files.must(err)
				}
			})
		})
	}
}
