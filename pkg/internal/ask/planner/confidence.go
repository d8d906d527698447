package planner

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/feature"
)

// MostJudgedRows is how many rows of a result a Judge need fetch.
const MostJudgedRows = 2000

// Judge runs a reading, and gives the outline of its result. It gives nil for one that it will not run.
type Judge func(context.Context, *Reading) (*Outline, error)

// Outline stands for a result, whatever the order of its rows and columns.
type Outline struct {
	Rows    int
	Columns []uint64 // a hash of each column's values
	Blank   bool     // it has no rows, or one of nothing but zeros and missing values
}

// OutlineOf outlines a result, or gives nil for one that is cut short.
func OutlineOf(result catalog.Result) *Outline {
	if result.Truncated {
		return nil
	}
	o := &Outline{Rows: len(result.Rows), Columns: make([]uint64, len(result.Columns)), Blank: len(result.Rows) < 2}
	for _, row := range result.Rows {
		for i, v := range row {
			if n, err := strconv.ParseFloat(v.Text, 64); err == nil && v.Kind.Numeric() {
				v.Text = strconv.FormatFloat(n, 'g', 10, 64)
			}
			h := fnv.New64()
			h.Write([]byte(v.Text + "."))
			o.Columns[i] += h.Sum64() * (h.Sum64()>>32 | 1)
			o.Blank = o.Blank && (v.Text == "" || v.Text == "0")
		}
	}
	return o
}

// holds reports whether the result has all of another's, perhaps with more columns.
func (o *Outline) holds(other *Outline) bool {
	return o != nil && other != nil && o.Rows == other.Rows &&
		(o.Rows == 0 || !slices.ContainsFunc(other.Columns, func(c uint64) bool { return !slices.Contains(o.Columns, c) }))
}

// Pooled is a reading that stands for all those with its result.
type Pooled struct {
	*Reading
	Share float64 // of the probability of all readings
	// Evidence holds the features by which Confidence is worked out. Logit is one more, with the weight of LogitFeature.
	Evidence   feature.List
	Logit      float64
	Confidence float64

	outline *Outline
}

// LogitFeature weighs the log-odds of a reading's share.
var LogitFeature = feature.New("sure", "log odds")

// A reading is run only if it might matter, and only so many are.
const (
	mostRun    = 7
	leastShare = 0.004
)

// Pool turns scores into probabilities, and adds up those of readings that agree. It gives the likeliest first.
func Pool(ctx context.Context, readings []*Reading, judge Judge, weights feature.Weights) ([]Pooled, error) {
	pools := bySQL(readings)
	var kept []Pooled
	for i, next := range pools {
		if judge != nil && i < mostRun && next.Share > leastShare && next.Refusal == "" && (i > 0 || next.Share < 1-leastShare) {
			var err error
			if next.outline, err = judge(ctx, next.Reading); isFault(err) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if at := slices.IndexFunc(kept, func(p Pooled) bool { return p.outline.holds(next.outline) }); at >= 0 {
			kept[at].Share += next.Share
		} else if at := slices.IndexFunc(kept, func(p Pooled) bool { return next.outline.holds(p.outline) }); at >= 0 && next.Share > kept[at].Share/wider {
			next.Share += kept[at].Share
			kept[at] = next
		} else {
			kept = append(kept, next)
		}
	}
	slices.SortStableFunc(kept, func(a, b Pooled) int { return cmp.Compare(b.Share, a.Share) })
	for i := range kept {
		kept[i].weigh(weights)
	}
	return kept, nil
}

// wider is how much less likely a reading may be than one whose columns it has, and still be shown in its place.
const wider = 3

func bySQL(readings []*Reading) (pools []Pooled) {
	total := 0.0
	for _, r := range readings {
		share := math.Exp(r.Score - readings[0].Score)
		total += share
		if at := slices.IndexFunc(pools, func(p Pooled) bool { return p.SQL == r.SQL && p.Refusal == r.Refusal }); at >= 0 {
			pools[at].Share += share
		} else {
			pools = append(pools, Pooled{Reading: r, Share: share})
		}
	}
	for i := range pools {
		pools[i].Share /= total
	}
	slices.SortStableFunc(pools, func(a, b Pooled) int { return cmp.Compare(b.Share, a.Share) })
	return pools
}

// telling lists the kinds of feature that say how far a reading can be trusted, with how many of their parts count.
var telling = map[string]int{"skip": 2, "skip place": 2, "skip form": 3, "guess": 2, "likeness over": 2, "match": 2, "value match": 2, "rule": 2, "unusual": 2,
	"verb": 2, "shadowed": 2, "verify": 2, "joins": 2, "asks for": 3, "edit": 2, "paraphrased": 1, "usual": 2, "counted": 2, "fit": 1, "compared": 2,
	"tag": 2, "certain": 1, "asks": 2, "join by": 1, "warned": 1, "narrowed across": 3, "split across": 3, "question": 2,
	"skip class": 2, "skip part": 3, "skipped": 2, "guess form": 3, "guess class": 3, "guess place": 3, "guess alike": 1, "kinship over": 2, "split": 2, "share of": 3,
	"things": 2, "number": 2, "adds": 2, "count": 2, "not": 2, "tested": 2, "ranked": 2, "year": 2, "yes or no": 2, "values": 2, "said twice": 1, "alone": 2, "name": 2, "over": 2, "name class": 3, "unused": 3}

// unsure is the most confidence in a reading that the verifier doubts. At the default setting it is offered, and not answered.
const unsure = 0.7

// plainly is the share from which a reading has no rival that matters, so that an empty result does not count against it.
const plainly = 0.85

// weigh works out the probability that the reading is right. Its share is not that, since the right reading may not be among those found.
func (p *Pooled) weigh(weights feature.Weights) {
	const surest = 0.9995
	share := min(max(p.Share, 1-surest), surest)
	p.Logit = math.Log(share / (1 - share))
	p.Evidence.Add("sure")
	p.Evidence.AddIf(p.outline != nil && p.outline.Blank && p.Share < plainly, "sure", "blank")
	for _, f := range p.Features {
		if n := telling[f[0]]; n > 0 && f[1] != "defined" && (n == 3 || f[2] == "" || f[0] == "skip place" || f[0] == "shadowed" || f[0] == "question" || f[0] == "split") {
			p.Evidence.Add(append([]string{"sure"}, f[:n]...)...)
		}
		p.Evidence.AddIf(weights[f] < -1 && (f[0] == "lead" || f[0] == "kinds" || f[0] == "left lead"), "sure", "strained")
	}
	for level := range 7 {
		p.Evidence.AddIf(p.Logit > float64(level), "sure", "log odds over", strconv.Itoa(level))
	}
	worst, parts := 0.0, 0
	for _, t := range p.tags {
		worst, parts = min(worst, weights.Sum(t.Features)), parts+1
	}
	for level := 3; level < 9; level++ {
		p.Evidence.AddIf(worst < -float64(level), "sure", "a word scores under", strconv.Itoa(-level))
		p.Evidence.AddIf(p.Score < -float64(level*parts)/2, "sure", "the words average under", strconv.Itoa(-level))
	}
	p.Evidence.AddIf(p.unsure, "sure", "doubtful")
	p.Confidence = 1 / (1 + math.Exp(-weights.Sum(p.Evidence)-weights[LogitFeature]*p.Logit))
	if p.unsure {
		p.Confidence = min(p.Confidence, unsure)
	}
}

// Doubt is a confidence on the scale of the setting planner_max_doubt: ten times the odds of being wrong.
func Doubt(confidence float64) float64 { return 10 * (1 - confidence) / confidence }

// A reading is offered as a choice when it is this likely, and the first only when all together are this likely.
const (
	mostChoices  = 3
	leastChoice  = 0.03
	leastOffered = 0.15
)

// Decide gives the reading to answer with, or else those to offer, or neither.
func Decide(pools []Pooled, maxDoubt float64) (answer *Pooled, choices []Pooled) {
	const mostRefused = 0.8
	if len(pools) == 0 || pools[0].Refusal != "" && pools[0].Share > mostRefused {
		return nil, nil
	}
	if pools[0].Refusal == "" && Doubt(pools[0].Confidence) < maxDoubt {
		return &pools[0], nil
	}
	total := 0.0
	for _, p := range pools {
		if p.Refusal == "" && p.Confidence >= leastChoice && len(choices) < mostChoices {
			choices, total = append(choices, p), total+p.Confidence
		}
	}
	if total < leastOffered {
		return nil, nil
	}
	return nil, choices
}
