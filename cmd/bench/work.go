//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// sales is a query for rows of about 73 bytes each, the same on every run.
func sales(rows int) string {
	return fmt.Sprintf(`SELECT i + 1 AS order_id,
		DATE '2022-01-01' + (hash(i, 1) %% 1096)::INT AS order_date,
		'Customer ' || hash(i, 2) %% 200000 AS customer,
		['North', 'South', 'East', 'West'][1 + (hash(i, 3) %% 4)::INT] AS region,
		'Item ' || hash(i, 4) %% 2000 AS product,
		1 + hash(i, 5) %% 9 AS quantity,
		((hash(i, 6) %% 50000) / 100)::DECIMAL(8, 2) AS amount,
		['delivered', 'cancelled', 'returned'][1 + (hash(i, 7) %% 3)::INT] AS status,
		hash(i, 8) %% 2 = 0 AS online
		FROM range(%d) t(i)`, rows)
}

// wide is a query for numbers, dates and text by turns.
func wide(columns int) string {
	kinds := []string{"hash(i, %d) %% 1000", "DATE '2022-01-01' + (hash(i, %d) %% 999)::INT", "'Kind ' || hash(i, %d) %% 30"}
	cells := make([]string, columns)
	for i := range cells {
		cells[i] = fmt.Sprintf(kinds[i%len(kinds)]+" AS field_%[1]d", i)
	}
	return "SELECT " + strings.Join(cells, ", ") + " FROM range(10000) t(i)"
}

func (b *bench) write(file, query string) job {
	return job{args: []string{b.duckdb, "-c", fmt.Sprintf("COPY (%s) TO '%s'", query, file)}}
}

func (b *bench) load(path string) job {
	return job{args: []string{b.flyquery, "ingest", path, "--workspace", path + ".space"}, fresh: path + ".space"}
}

func (b *bench) loadPlainly(file string) job {
	return job{args: []string{b.duckdb, "plain.duckdb", "-c", fmt.Sprintf("CREATE TABLE sales AS FROM '%s'", file)}, fresh: "plain.duckdb"}
}

func (b *bench) question() error {
	var printed bytes.Buffer
	ask := job{args: []string{b.flyquery, "ask", "total amount by region in 2023", "--workspace", "sales.csv.space", "--format", "json"}, out: &printed}
	if err := b.do(b.write("sales.csv", sales(10_000)), b.load("sales.csv"), b.loadPlainly("sales.csv"), ask); err != nil {
		return err
	}
	var answer struct{ SQL string }
	if err := json.Unmarshal(printed.Bytes(), &answer); err != nil {
		return err
	}
	ask.out = nil
	return b.compare("a question / the CLI running its SQL", 10*b.runs, ask, job{args: []string{b.duckdb, "-readonly", "plain.duckdb", "-c", answer.SQL}})
}

func (b *bench) ingest() error {
	if err := b.do(b.write("large.csv", sales(b.rows))); err != nil {
		return err
	}
	return b.compare(fmt.Sprintf("ingest of %d MB / the CLI's CREATE TABLE AS", b.megabytes("large.csv")), b.runs, b.load("large.csv"), b.loadPlainly("large.csv"))
}

func (b *bench) scale() error {
	setup := []job{
		b.write("large.csv", sales(b.rows)), b.write("tenth.csv", sales(b.rows/10)),
		b.write("wide.csv", wide(1000)), b.write("narrow.csv", wide(100)),
	}
	for folder, tables := range map[string]int{"many": 500, "few": 50} {
		if err := os.Mkdir(filepath.Join(b.dir, folder), 0o700); err != nil {
			return err
		}
		for i := range tables {
			name := fmt.Sprintf("%c%c", 'a'+i/26, 'a'+i%26)
			query := fmt.Sprintf("SELECT * RENAME (amount AS amount_%s) FROM (%s)", name, sales(200))
			setup = append(setup, b.write(filepath.Join(folder, "sales_"+name+".csv"), query))
		}
	}
	if err := b.do(setup...); err != nil {
		return err
	}
	ask := func(folder string) job {
		return job{args: []string{b.flyquery, "ask", "total amount_ab in sales_ab", "--workspace", folder + ".space"}}
	}
	for _, pair := range []struct {
		title        string
		large, small job
	}{
		{"ingest of ten times the rows", b.load("large.csv"), b.load("tenth.csv")},
		{"ingest of 1,000 columns / 100", b.load("wide.csv"), b.load("narrow.csv")},
		{"ingest of 500 tables / 50", b.load("many"), b.load("few")},
		{"a question among 500 tables / 50", ask("many"), ask("few")},
	} {
		if err := b.compare(pair.title, b.runs, pair.large, pair.small); err != nil {
			return err
		}
	}
	return nil
}

func limited(j job) job {
	j.env = []string{"FLYQUERY_MEMORY_LIMIT_MB=1000"}
	return j
}

func (b *bench) memory() error {
	query := func(file, sql string) job {
		return limited(job{args: []string{b.flyquery, "sql", sql, "--workspace", file + ".space"}})
	}
	if err := b.do(b.write("large.csv", sales(b.rows)), b.write("huge.csv", sales(6*b.rows))); err != nil {
		return err
	}
	const grouped = "SELECT customer, product, sum(amount) FROM %s GROUP BY ALL ORDER BY 3 DESC LIMIT 5"
	title := fmt.Sprintf("under a limit of 1000 MB, ingest of %d MB / %d MB", b.megabytes("huge.csv"), b.megabytes("large.csv"))
	if err := b.compare(title, 1, limited(b.load("huge.csv")), limited(b.load("large.csv"))); err != nil {
		return err
	}
	if err := b.compare("under that limit, a group for nearly every row of each", 1, query("huge.csv", fmt.Sprintf(grouped, "huge")), query("large.csv", fmt.Sprintf(grouped, "large"))); err != nil {
		return err
	}
	return b.compare(fmt.Sprintf("export of %d rows as CSV / a tenth of them", b.rows), 1,
		query("large.csv", "FROM large"), query("large.csv", fmt.Sprintf("FROM large WHERE order_id <= %d", b.rows/10)))
}

func (b *bench) megabytes(file string) int64 {
	info, err := os.Stat(filepath.Join(b.dir, file))
	if err != nil {
		return 0
	}
	return info.Size() / 1e6
}
