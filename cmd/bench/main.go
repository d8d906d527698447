//go:build linux

// Command bench runs flyquery beside the DuckDB CLI, and prints how they compare.
//
//	go build && go run ./cmd/bench [question] [ingest] [scale] [memory] [json] [files] [append] [lookup]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func main() {
	b := &bench{}
	flag.StringVar(&b.flyquery, "flyquery", "./flyquery", "the binary to measure")
	flag.StringVar(&b.duckdb, "duckdb", "duckdb", "the DuckDB CLI")
	flag.IntVar(&b.rows, "rows", 3_000_000, "rows in the large file")
	flag.IntVar(&b.runs, "runs", 3, "runs of each load, and a tenth of the runs of each question; the median counts")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct {
	flyquery, duckdb string
	rows, runs       int
	dir              string
}

func (b *bench) run(chosen []string) (err error) {
	for _, program := range []*string{&b.flyquery, &b.duckdb} {
		if *program, err = exec.LookPath(*program); err != nil {
			return err
		}
		if *program, err = filepath.Abs(*program); err != nil {
			return err
		}
	}
	if b.dir, err = os.MkdirTemp("", "flyquery-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	for _, part := range []struct {
		name string
		run  func() error
	}{
		{"question", b.question}, {"ingest", b.ingest}, {"scale", b.scale}, {"memory", b.memory},
		{"json", b.json}, {"files", b.files}, {"append", b.appends}, {"lookup", b.lookup},
	} {
		if len(chosen) > 0 && !slices.Contains(chosen, part.name) {
			continue
		}
		if err := part.run(); err != nil {
			return err
		}
	}
	return nil
}
