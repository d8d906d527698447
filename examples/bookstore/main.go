// Command bookstore writes the CSV files of a small, fictional shop.
//
//	go run ./examples/bookstore -out examples/bookstore/data
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
)

//go:generate go run . -out data

// committedSeed gives the files in data/, which the docs quote.
const committedSeed = 1

func main() {
	out := flag.String("out", "data", "the folder to write to")
	seed := flag.Uint64("seed", committedSeed, "another seed gives other customers and orders")
	flag.Parse()
	if err := write(*out, newShop(*seed).files()); err != nil {
		log.Fatal(err)
	}
}

func write(dir string, files []file) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	for _, f := range files {
		content, err := f.csv()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, f.name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
