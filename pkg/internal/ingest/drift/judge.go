package drift

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// verdict is the evidence that two columns are one.
type verdict struct {
	confidence float64 // 0 when there is none
	rationale  string
	refuted    bool // the data shows that they are two
	names      likeness
	moved      int // how many places apart they stand
}

// score lets the names decide between columns whose values fit equally.
func (v verdict) score() float64 { return v.confidence + 0.04*float64(v.names) }

// suspect is a removed or added column, with all that is needed to judge it.
type suspect struct {
	spread
	words []string
	place int
}

func suspects(table catalog.Table, columns []*catalog.Column, s sample) []suspect {
	all := make([]suspect, len(columns))
	for i, c := range columns {
		all[i] = suspect{newSpread(c, s.first[c]), wordsOf(c.Name, table.Name), slices.Index(table.ColumnNames(), c.Name)}
	}
	return all
}

// judge weighs every removed column against every added one.
func (c *comparison) judge(s sample) []pair {
	var judged []pair
	added := suspects(c.next, c.added, s)
	for _, old := range suspects(c.old, c.removed, s) {
		for _, next := range added {
			names := compareNames(old.words, next.words)
			if slices.Contains(old.FormerNames, next.Name) {
				names = equivalent
			}
			v := s.weigh(old, next, names)
			v.names, v.moved = names, max(old.place-next.place, next.place-old.place)
			judged = append(judged, pair{old.Column, next.Column, v})
		}
	}
	return judged
}

func (s sample) weigh(old, next suspect, names likeness) verdict {
	a, by := agree(s.aligned[old.Column], s.aligned[next.Column]), s.by
	if s.aligned == nil {
		a, by = agree(s.first[old.Column], s.first[next.Column]), "their order"
	}
	counted := fmt.Sprintf("%d of %d rows, matched by %s, hold the same value", a.same, a.rows, by)
	switch kappa := a.beyondChance(); {
	case a.convincing() || (kappa >= 0.5 && names >= extended):
		return verdict{confidence: math.Round(100*max(0.85, 0.99*kappa)) / 100, rationale: counted}
	case kappa >= 0.5:
		return verdict{confidence: 0.7, rationale: "only " + counted}
	case s.aligned != nil && a.rows >= fewestRows && a.same < a.rows:
		return changedValues(old, next, names, counted)
	default:
		return byResemblance(old, next, names)
	}
}

// changedValues judges columns that differ in the same rows. To follow a
// change of unit or currency as a mere rename would make every sum wrong.
func changedValues(old, next suspect, names likeness, counted string) verdict {
	switch {
	case names == equivalent && sameFamily(old.Kind, next.Kind) && alike(old.spread, next.spread):
		return verdict{confidence: 0.8, rationale: "the names mean the same and the values are alike, though " + counted}
	case names >= extended:
		return verdict{confidence: contradicted, rationale: "the names are alike, but " + counted}
	default:
		return verdict{refuted: true}
	}
}

// byResemblance judges columns whose rows cannot be compared. A shared type is no evidence.
func byResemblance(old, next suspect, names likeness) verdict {
	family := sameFamily(old.Kind, next.Kind)
	same, similar := family && sameValues(old.spread, next.spread), family && alike(old.spread, next.spread)
	empty := len(old.values) == 0 || len(next.values) == 0
	var confidence float64
	switch {
	case names == equivalent && (empty || family && !rescaled(old.spread, next.spread)):
		confidence = 0.9
	case same && names != contrasting:
		confidence = 0.85
	case names == extended && similar && old.place == next.place:
		confidence = 0.8
	case same || names == equivalent || (names == extended && family):
		confidence = 0.65
	case similar || (names == contrasting && family && old.place == next.place):
		confidence = 0.45
	default:
		return verdict{refuted: !family}
	}
	return verdict{confidence: confidence, rationale: resemblance(names, same, similar)}
}

func resemblance(names likeness, same, similar bool) string {
	said := []string{[]string{"the names differ", "the names share a word", "one name holds the other", "the names mean the same"}[names]}
	switch {
	case same:
		said = append(said, "the same values occur in both")
	case similar:
		said = append(said, "the values are alike")
	}
	return strings.Join(said, " and ")
}

func sameFamily(a, b catalog.Kind) bool {
	return a == b || (a.Numeric() && b.Numeric()) || (a.Temporal() && b.Temporal())
}
