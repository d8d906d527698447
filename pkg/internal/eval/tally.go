package eval

import (
	"maps"
	"math"
	"slices"

	"flyquery/pkg/catalog"
)

// Tally sums up cases.
func Tally(cases []catalog.CaseResult) catalog.Tally {
	counts, visible := map[catalog.Verdict]int{}, 0.0
	for _, c := range cases {
		counts[c.Verdict]++
		visible += c.Visible
	}
	t := catalog.Tally{
		Right: counts[catalog.VerdictRight], Wrong: counts[catalog.VerdictWrong], Declined: counts[catalog.VerdictDeclined],
		Failed: counts[catalog.VerdictFailed], Unscored: counts[catalog.VerdictUnscored], Interval: [2]float64{0, 1},
	}
	for _, c := range cases {
		countDoubt(&t, c)
	}
	if n := float64(t.Scored()); n > 0 {
		t.Score, t.Reached, t.Visible = float64(t.Right)/n, float64(t.Right+t.Offered)/n, visible/n
		t.Interval = wilson(t.Score, n)
	}
	return t
}

// countDoubt adds a case to the counts of questions asked back, and of confident answers.
func countDoubt(t *catalog.Tally, c catalog.CaseResult) {
	const confident = 0.9
	switch {
	case c.Verdict == catalog.VerdictDeclined && askedBack(c.Answer):
		t.AskedBack++
		if c.RightChoice > 0 {
			t.Offered++
		}
	case c.Answer == nil || c.Answer.Confidence < confident:
	case c.Verdict == catalog.VerdictRight:
		t.Confident++
		t.ConfidentRight++
	case c.Verdict == catalog.VerdictWrong:
		t.Confident++
	}
}

// wilson is the 95% interval of a share. Unlike the normal one, it holds for few cases and near 0 or 1.
func wilson(share, n float64) [2]float64 {
	const z = 1.959964
	centre, spread := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return [2]float64{max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)}
}

// ByKind sums up the cases of each kind, in the order of the alphabet. It is empty when no case has a kind.
func ByKind(cases []catalog.CaseResult) []catalog.KindTally {
	groups := map[string][]catalog.CaseResult{}
	for _, c := range cases {
		groups[c.Kind] = append(groups[c.Kind], c)
	}
	tallies := []catalog.KindTally{}
	if len(groups[""]) == len(cases) {
		return tallies
	}
	for _, kind := range slices.Sorted(maps.Keys(groups)) {
		tallies = append(tallies, catalog.KindTally{Kind: kind, Tally: Tally(groups[kind])})
	}
	return tallies
}

// Spend sums up calls to models.
func Spend(usage []catalog.Usage) catalog.Spend {
	spend := catalog.Spend{Calls: len(usage), Cost: new(0.0)}
	for _, u := range usage {
		spend.InputTokens += u.InputTokens
		spend.OutputTokens += u.OutputTokens
		if u.Cost == nil {
			spend.Cost = nil
		} else if spend.Cost != nil {
			*spend.Cost += *u.Cost
		}
	}
	return spend
}

// Paired returns the cases that both runs scored, in the order of the second.
func Paired(before, after []catalog.CaseResult) (earlier, later []catalog.CaseResult) {
	scored := map[string]catalog.CaseResult{}
	for _, c := range before {
		if c.Verdict != catalog.VerdictUnscored {
			scored[c.ID] = c
		}
	}
	for _, c := range after {
		if was, ok := scored[c.ID]; ok && c.Verdict != catalog.VerdictUnscored {
			earlier, later = append(earlier, was), append(later, c)
		}
	}
	return earlier, later
}

// Compare lists what changed between two runs.
func Compare(before, after []catalog.CaseResult) *catalog.Comparison {
	before, after = Paired(before, after)
	none := []catalog.CaseChange{}
	c := &catalog.Comparison{Before: Tally(before), After: Tally(after), Gained: none, Lost: none, Worsened: none}
	for i, now := range after {
		change := catalog.CaseChange{ID: now.ID, Question: now.Question, Before: before[i].Verdict, After: now.Verdict}
		switch {
		case change.Before == change.After:
		case change.After == catalog.VerdictRight:
			c.Gained = append(c.Gained, change)
		case change.Before == catalog.VerdictRight:
			c.Lost = append(c.Lost, change)
		case change.After == catalog.VerdictWrong:
			c.Worsened = append(c.Worsened, change)
		}
	}
	c.Chance = signTest(len(c.Gained), len(c.Lost))
	return c
}

// signTest is the chance that a fair coin splits its tosses at least this unevenly.
func signTest(heads, tails int) float64 {
	n := float64(heads + tails)
	tail, logChance := 0.0, -n*math.Ln2
	for k := range min(heads, tails) + 1 {
		tail += math.Exp(logChance)
		logChance += math.Log((n - float64(k)) / float64(k+1))
	}
	return min(2*tail, 1)
}
