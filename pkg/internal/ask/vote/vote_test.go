package vote

import (
	"fmt"
	"testing"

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
