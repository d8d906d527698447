package vote

import (
	"fmt"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

func TestTally(t *testing.T) {
	a, b := Ballot{Digest: engine.Digest{Rows: 1, Hash: "a"}}, Ballot{Digest: engine.Digest{Rows: 2, Hash: "b"}}
	empty, lacking := Ballot{}, Ballot{Suspect: true}
	flawed := Ballot{Digest: a.Digest, Flaws: 1}
	for name, c := range map[string]struct {
		ballots []Ballot
		want    string
	}{
		"nothing ran":                      {nil, "[] 0"},
		"the largest group":                {[]Ballot{a, b, b}, "[[1 2] [0]] 1"},
		"a tie keeps its order":            {[]Ballot{a, b}, "[[0] [1]] 2"},
		"rows beat none":                   {[]Ballot{empty, a}, "[[1] [0]] 1"},
		"an empty majority stands":         {[]Ballot{a, empty, empty}, "[[1 2] [0]] 1"},
		"unless it is suspect":             {[]Ballot{lacking, lacking, a}, "[[2] [0 1]] 1"},
		"flaws break a tie":                {[]Ballot{flawed, b}, "[[1] [0]] 1"},
		"the least flawed leads its group": {[]Ballot{flawed, a, b}, "[[1 0] [2]] 1"},
	} {
		if groups, tied := Tally(c.ballots); fmt.Sprint(groups, tied) != c.want {
			t.Errorf("%s: got %v %d, want %s", name, groups, tied, c.want)
		}
	}
}

func TestRestates(t *testing.T) {
	result := func(rows ...string) (r catalog.Result) {
		for _, cells := range rows {
			var row catalog.Row
			for cell := range strings.FieldsSeq(cells) {
				row = append(row, catalog.Value{Kind: catalog.KindDecimal, Text: cell})
			}
			r.Rows, r.Columns = append(r.Rows, row), make([]catalog.Field, len(row))
		}
		return r
	}
	for _, c := range []struct {
		other catalog.Result
		want  bool
	}{
		{result("b", "a"), true},
		{result("7 2.33 b", "7 1 a"), true},
		{result("a 2.333", "b 1"), false}, // the same values, paired otherwise
		{result("a 1", "b 2.4"), false},
		{result("a 1"), false},
	} {
		if got := Restates(result("a 1", "b 2.333"), c.other); got != c.want {
			t.Errorf("%v: got %v", c.other.Rows, got)
		}
	}
}
