package main

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	fresh := t.TempDir()
	files := newShop(committedSeed).files()
	if err := write(fresh, files); err != nil {
		t.Fatal(err)
	}
	for _, f := range files {
		if !bytes.Equal(read(t, fresh, f.name), read(t, "data", f.name)) {
			t.Errorf("data/%s is stale; run go generate ./examples/bookstore", f.name)
		}
	}
}

func TestAnotherSeedGivesOtherOrders(t *testing.T) {
	if reflect.DeepEqual(newShop(1).orders, newShop(2).orders) {
		t.Error("seeds 1 and 2 gave the same orders")
	}
}

func TestShopHasTheAwkwardCases(t *testing.T) {
	s := newShop(committedSeed)
	buyers, sold, statuses := map[int]bool{}, map[int]bool{}, map[string]bool{}
	for _, o := range s.orders {
		buyers[o.customer], statuses[o.status] = true, true
		if o.placed.Before(s.customers[o.customer-1].joined) {
			t.Errorf("customer %d ordered before signing up", o.customer)
		}
		for _, line := range o.items {
			sold[line.book] = true
		}
	}
	if len(buyers) == len(s.customers) {
		t.Error("every customer has ordered")
	}
	if len(sold) == len(books) {
		t.Error("every book has sold")
	}
	if len(statuses) != 5 {
		t.Errorf("statuses: %v, want all five", statuses)
	}
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}
