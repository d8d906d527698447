package drift_test

import (
	"errors"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/drift"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

// Each case selects from the numbers i of a range. Later has other rows than first.
const (
	first = " FROM range(1, 41) r(i)"
	later = " FROM range(102, 142) r(i)"
	large = " FROM range(1, 5001) r(i)"
	town  = "['Oslo', 'Lima', 'Pune', 'Cork', 'Kobe'][i % 5 + 1]"
	fruit = "['fig', 'yam', 'pea'][i % 3 + 1]"
	money = "(i * 7919 % 1000) / 4"
	small = "i * 7 % 13"
	other = "i * 5 % 11"
)

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct{ old, next, want string }{
		"reordered":  {"i id, 1 a, 2 b" + first, "2 b, i id, 1 a" + first, ""},
		"wider only": {"i id, 1.5::DECIMAL(9,1) a" + first, "i id, 1.25::DECIMAL(9,2) a" + first, ""},
		"retyped":    {"i id, i a" + first, "i id, i || 'x' a" + first, "TYPE_CHANGED a"},
		"same rows, shuffled": {"i id, " + small + " a, " + other + " b" + first, "i id, " + other + " x, " + small + " y" + first + " ORDER BY i DESC",
			"RENAMED a y; RENAMED b x"},
		"a moving window of many rows": {"i id, " + small + " a" + large, "i id, " + small + " x FROM range(4000, 9000) r(i) ORDER BY hash(i)", "RENAMED a x"},
		"a few values corrected":       {"i id, " + money + " a" + first, "i id, if(i < 4, 0, " + money + ") x" + first, "RENAMED a x"},
		"renamed and retyped":          {"i id, " + small + " a" + first, "i id, (" + small + ")::DOUBLE x" + first, "RENAMED a x; TYPE_CHANGED x"},
		"the key is renamed too":       {"i id, " + small + " a" + first, "i ref, " + small + " x" + first, "RENAMED id ref; RENAMED a x"},
		"no key":                       {town + " t, i % 8 k, " + small + " a" + first, town + " t, i % 8 k, " + small + " x" + first + " ORDER BY i DESC", "RENAMED a x"},
		"same range, other values":     {"i id, " + small + " a" + first, "i id, " + other + " x" + first, "REMOVED a; ADDED x"},
		"another unit":                 {"i id, " + money + " price" + first, "i id, 100 * " + money + " price_cents" + first, "RENAMED_CANDIDATE price price_cents"},
		"two copies":                   {"i id, " + money + " a" + first, "i id, " + money + " x, " + money + " y" + first, "RENAMED_CANDIDATE a x; ADDED y"},
		"a name breaks the tie":        {"i id, " + money + " cost" + first, "i id, " + money + " x, " + money + " unit_cost" + first, "RENAMED cost unit_cost; ADDED x"},
		"empty columns":                {"i id, NULL::TEXT a" + first, "i id, NULL::TEXT x" + first, "REMOVED a; ADDED x"},
		"mostly empty columns":         {"i id, if(i < 4, 'a' || i, NULL) a" + first, "i id, if(i > 37, 'b', NULL) x" + first, "REMOVED a; ADDED x"},
		"new rows, abbreviation":       {"i id, " + small + " qty" + first, "i id, " + other + " quantity" + later, "RENAMED qty quantity"},
		"new rows, same categories":    {"i id, " + town + " a" + first, "i id, " + town + " x" + later, "RENAMED a x"},
		"new rows, other categories":   {"i id, " + town + " a" + first, "i id, " + fruit + " x" + later, "REMOVED a; ADDED x"},
		"new rows, opposite names":     {"i id, " + town + " ship_city" + first, "i id, " + town + " bill_city" + later, "RENAMED_CANDIDATE ship_city bill_city"},
		"new rows, alike numbers":      {"i id, " + small + " a" + first, "i id, " + other + " x" + later, "RENAMED_CANDIDATE a x"},
		"new rows, unlike numbers":     {"i id, " + small + " a" + first, "i id, 1900 + i x" + later, "REMOVED a; ADDED x"},
		"new rows under the same row numbers": {"i id, " + money + " m, " + town + " a" + first,
			"i - 101 id, " + money + " m, " + town + " x" + later, "RENAMED a x"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := compare(t, c.old, c.next, nil); got != c.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestStatedRenames(t *testing.T) {
	const old, next = "i id, 1 a, 2 b" + first, "i id, 'x' b, 9 c" + later
	if got, err := compare(t, old, next, map[string]string{"a": "b", "B": "c"}); got != "RENAMED b c; RENAMED a b; TYPE_CHANGED b" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := compare(t, old, next, map[string]string{"z": "c"})
	if _, ok := errors.AsType[*catalog.NotFoundError](err); !ok {
		t.Errorf("an unknown column gave %v", err)
	}
}

func compare(t *testing.T, old, next string, renames map[string]string) (string, error) {
	t.Helper()
	w := workspacetest.New(t, workspacetest.Table{Name: "old", Query: "SELECT " + old}, workspacetest.Table{Name: "next", Query: "SELECT " + next})
	load, err := w.BeginLoad(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer load.Close()
	tables := load.Catalog.Tables
	changes, err := drift.Compare(t.Context(), load, tables[0], tables[1], drift.Options{Renames: renames, Settings: settings.Default().Curating})
	var lines []string
	for _, c := range changes {
		lines = append(lines, strings.TrimSpace(string(c.Change)+" "+c.Column+" "+c.NewColumn))
	}
	return strings.Join(lines, "; "), err
}
