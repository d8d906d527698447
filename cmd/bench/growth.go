//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

func (b *bench) json() error {
	for _, form := range []struct{ name, file, options string }{{"JSON Lines", ".jsonl", ""}, {"a JSON array", ".json", " (ARRAY true)"}} {
		large, small := "large"+form.file, "tenth"+form.file
		write := func(file string, rows int) job {
			j := b.write(file, sales(rows))
			j.args[len(j.args)-1] += form.options
			return j
		}
		if err := b.do(write(large, 4*b.rows), write(small, 4*b.rows/10)); err != nil {
			return err
		}
		title := fmt.Sprintf("under a limit of 1000 MB, %s of %d MB / %d MB", form.name, b.megabytes(large), b.megabytes(small))
		if err := b.compare(title, 1, limited(b.load(large)), limited(b.load(small))); err != nil {
			return err
		}
		if err := os.Remove(filepath.Join(b.dir, large)); err != nil {
			return err
		}
	}
	return nil
}

// series fills a folder with files that continue one another: part=0/data_0.csv and so on.
func (b *bench) series(folder string, files, rows int) job {
	j := b.write(folder, fmt.Sprintf("SELECT *, (order_id - 1) // %d AS part FROM (%s)", rows, sales(files*rows)))
	j.args[len(j.args)-1] = "SET threads = 1; " + j.args[len(j.args)-1] + " (FORMAT csv, PARTITION_BY part)"
	return j
}

func (b *bench) files() error {
	if err := b.do(b.series("thousand", 1000, 100), b.series("hundred", 100, 100)); err != nil {
		return err
	}
	if err := b.compare("ingest of 1,000 files as one table / 100", b.runs, b.load("thousand"), b.load("hundred")); err != nil {
		return err
	}
	stopped := b.load("thousand")
	stopped.interrupt, stopped.exit = 1500*time.Millisecond, 130
	return b.compare("Ctrl-C during those 1,000 / the ingest of 100", b.runs, stopped, b.load("hundred"))
}

func (b *bench) appends() error {
	const hundredth = 99
	if err := b.do(b.series("batches", hundredth+1, 20_000)); err != nil {
		return err
	}
	add := func(part int, space string) job {
		return job{args: []string{b.flyquery, "ingest", fmt.Sprintf("batches/part=%d/data_0.csv", part), "--table", "sales", "--append", "--workspace", space}}
	}
	for part := range hundredth {
		if err := b.do(add(part, "grown.space")); err != nil {
			return err
		}
	}
	first := add(0, "new.space")
	first.fresh = "new.space"
	return b.compare("the hundredth append of 20,000 rows / the first", 1, add(hundredth, "grown.space"), first)
}

func (b *bench) lookup() error {
	var asks []job
	for _, columns := range []int{20, 2} {
		cells := make([]string, columns)
		for i := range cells {
			cells[i] = fmt.Sprintf("'Name ' || translate((hash(i, %d) %% 999999)::VARCHAR, '0123456789', 'abdeiklmou') AS text_%c", i, 'a'+i)
		}
		file := fmt.Sprintf("texts%d.csv", columns)
		if err := b.do(b.write(file, "SELECT i % 90 AS amount, "+strings.Join(cells, ", ")+" FROM range(45000) t(i)"), b.load(file)); err != nil {
			return err
		}
		asks = append(asks, job{args: []string{b.flyquery, "ask", "total amount for quizzical zebras", "--workspace", file + ".space"}, exit: 3})
	}
	return b.compare("an unknown word among 20 columns of 45,000 texts / 2", b.runs, asks[0], asks[1])
}
