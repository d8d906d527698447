package score

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

// rows reads "a,1; b,2". A cell is a number if it looks like one, unless it starts with a quote.
func rows(s string) []catalog.Row {
	var all []catalog.Row
	for line := range strings.SplitSeq(s, "; ") {
		if line == "" {
			continue
		}
		var row catalog.Row
		for field := range strings.SplitSeq(line, ",") {
			row = append(row, value(field))
		}
		all = append(all, row)
	}
	return all
}

func value(s string) catalog.Value {
	switch _, err := strconv.ParseFloat(s, 64); {
	case s == "NULL":
		return catalog.Value{}
	case s == "true" || s == "false":
		return catalog.Value{Kind: catalog.KindBoolean, Text: s}
	case err == nil:
		return catalog.Value{Kind: catalog.KindFloat, Text: s}
	default:
		return catalog.Value{Kind: catalog.KindText, Text: strings.TrimPrefix(s, "'")}
	}
}

func TestExactRows(t *testing.T) {
	for _, c := range []struct {
		name, gold, got string
		ordered, want   bool
	}{
		{"columns in another order", "a,1; b,2", "1,a; 2,b", false, true},
		{"an extra column", "a; b", "7,a; 8,b", false, true},
		{"a missing column", "a,1", "a", false, false},
		{"one column standing for two", "1,1", "1,2", false, false},
		{"rows in another order", "a; b", "b; a", false, true},
		{"the wrong order, where asked", "a; b", "b; a", true, false},
		{"right columns, wrongly paired", "a,1; b,2", "a,2; b,1", false, false},
		{"a decoy column", "1,a; 2,b", "2,1,a; 1,2,b", false, true},
		{"duplicates count", "a; a; b", "a; b; b", false, false},
		{"an extra row", "a", "a; b", false, false},
		{"no rows", "", "", false, true},
		{"a row where none is right", "", "0", false, false},
		{"noise in a sum", "611411.562300001", "611411.5623", false, true},
		{"noise that changes the sort", "0.30000000001,a; 0.3,b", "0.3,a; 0.30000000001,b", false, true},
		{"a rounded fraction", "6.751724", "6.75", false, false},
		{"large counts that differ by one", "17687216", "17687217", false, false},
		{"long ids that differ by one", "9007199254740993", "9007199254740992", false, false},
		{"12 and 120", "12", "120", false, false},
		{"a number as text", "12.5", "'12.50", false, true},
		{"a code is not a number", "7", "'007", false, false},
		{"a date and its midnight", "2024-03-01", "2024-03-01T00:00:00", false, true},
		{"a date and its noon", "2024-03-01", "2024-03-01T12:00:00", false, false},
		{"two notations of a time", "2024-03-01 09:30:00", "2024-03-01T09:30:00", false, true},
		{"empty text and NULL", "NULL,a", "' , a ", false, true},
		{"NULL and zero", "0", "NULL", false, false},
		{"true and one", "1,0", "true,false", false, true},
		{"case counts", "Paris", "paris", false, false},
	} {
		if got := Exactly(rows(c.gold), c.ordered).Matches(rows(c.got)); got != c.want {
			t.Errorf("%s: %q against %q is %v", c.name, c.got, c.gold, got)
		}
	}
}

func TestTieAtTheCut(t *testing.T) {
	sorted, mirrored := rows("a,9; b,5; c,5; d,5; e,1"), rows("a,9; d,5; c,5; b,5; e,1")
	for _, c := range []struct {
		got           string
		ordered, want bool
	}{
		{"a,9; b,5", true, true},
		{"a,9; d,5", true, true},
		{"a,9; c,5; d,5; b,5", true, true},
		{"c,5; a,9", false, true},
		{"c,5; a,9", true, false},
		{"b,5; c,5", false, false},
		{"a,9; e,1", false, false},
		{"a,9; e,5", false, false},
		{"a,9; b,5; c,5", false, false},
		{"a,9; b,5; b,5; c,5", false, false},
		{"a,9", false, false},
	} {
		gold, ok := Tied(sorted, mirrored, 2, c.ordered)
		if got := ok && gold.Matches(rows(c.got)); got != c.want {
			t.Errorf("%q, ordered %v: %v", c.got, c.ordered, got)
		}
	}
}

func TestTieAboveTheCutFreesOnlyItsOwnOrder(t *testing.T) {
	gold, _ := Tied(rows("a; b; c; d"), rows("b; a; c; d"), 3, true)
	if !gold.Matches(rows("b; a; c")) || gold.Matches(rows("a; c; b")) || gold.Matches(rows("a; b; d")) {
		t.Errorf("ranks end at %v, want 2 and 3", gold.ends)
	}
}

func TestTieThatWasNotFetchedWhole(t *testing.T) {
	if _, ok := Tied(rows("a; b"), rows("z; y"), 1, false); ok {
		t.Error("an unfinished rank was accepted")
	}
}

func TestManyEqualColumnsEndQuickly(t *testing.T) {
	nulls := strings.Repeat("NULL,", 40)
	if Exactly(rows(nulls+"a"), false).Matches(rows(nulls + "b")) {
		t.Error("a matched b")
	}
}

func TestShufflingKeepsAMatchAndChangingACellBreaksIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		width := 1 + random.IntN(4)
		order := random.Perm(width)
		var gold, got []catalog.Row
		for range 1 + random.IntN(8) {
			row, moved := make(catalog.Row, width), make(catalog.Row, width)
			for j := range row {
				row[j] = value([]string{"1", "2.5", "a", "NULL"}[random.IntN(4)])
				moved[order[j]] = row[j]
			}
			gold, got = append(gold, row), slices.Insert(got, random.IntN(len(got)+1), moved)
		}
		if !Exactly(gold, false).Matches(got) {
			t.Fatalf("%v does not match %v", got, gold)
		}
		got[random.IntN(len(got))][random.IntN(width)] = value("other")
		if Exactly(gold, false).Matches(got) {
			t.Fatalf("%v matches %v", got, gold)
		}
	}
}
