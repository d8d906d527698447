package link

import (
	"cmp"
	"slices"
)

// Reading is one way to cover a whole question with tags.
type Reading struct {
	Cost   float64
	tag    *Tag
	before *Reading
}

// Tags lists the reading's tags in order.
func (r *Reading) Tags() []*Tag {
	var tags []*Tag
	for ; r.tag != nil; r = r.before {
		tags = append(tags, r.tag)
	}
	slices.Reverse(tags)
	return tags
}

// Readings gives the cheapest readings, at most n, in order of cost. There are none when a word has no tag.
func (s *Sentence) Readings(n int) []*Reading {
	upTo := make([][]*Reading, len(s.Tokens)+1)
	upTo[0] = []*Reading{{}}
	trim := func(at int) {
		slices.SortStableFunc(upTo[at], func(a, b *Reading) int { return cmp.Compare(a.Cost, b.Cost) })
		upTo[at] = upTo[at][:min(n, len(upTo[at]))]
	}
	for i := range s.tags {
		t := &s.tags[i]
		if i == 0 || t.Start != s.tags[i-1].Start {
			trim(t.Start)
		}
		extended := make([]Reading, len(upTo[t.Start]))
		for j, r := range upTo[t.Start] {
			extended[j] = Reading{r.Cost + t.Cost, t, r}
			upTo[t.End] = append(upTo[t.End], &extended[j])
		}
	}
	trim(len(s.Tokens))
	return upTo[len(s.Tokens)]
}

// Gap is a run of words that have no place in any reading.
type Gap struct {
	Said       string
	Start, End int // bytes of the question
	// Beside holds the names said just before or after it.
	Beside []*Tag
}

// Gaps finds the fewest words without which the question would have a reading.
func (s *Sentence) Gaps() []Gap {
	type way struct{ skipped, from int }
	best := make([]way, len(s.Tokens)+1)
	skip := make([]bool, len(best))
	for end := 1; end < len(best); end++ {
		best[end], skip[end] = way{best[end-1].skipped + 1, end - 1}, true
		for _, t := range s.tags {
			if t.End == end && t.Kind != Text && best[t.Start].skipped < best[end].skipped {
				best[end], skip[end] = way{best[t.Start].skipped, t.Start}, false
			}
		}
	}
	var gaps []Gap
	for end := len(s.Tokens); end > 0; {
		start := best[end].from
		if skip[end] {
			for skip[start] {
				start--
			}
			gaps = append(gaps, s.gap(start, end))
		}
		end = start
	}
	slices.Reverse(gaps)
	return gaps
}

func (s *Sentence) gap(start, end int) Gap {
	g := Gap{Said: s.said(start, end), Start: s.Tokens[start].Start, End: s.Tokens[end-1].End}
	for i, t := range s.tags {
		if t.Kind == Name && (t.Start == end || t.End == start || t.End == start-1 && (s.word(t.End) == "is" || s.word(t.End) == "=")) {
			g.Beside = append(g.Beside, &s.tags[i])
		}
	}
	slices.SortStableFunc(g.Beside, func(a, b *Tag) int { return cmp.Compare(a.Cost, b.Cost) })
	return g
}

// Named lists the cheapest tag of each span that names something, in order.
func (s *Sentence) Named() []*Tag {
	var named []*Tag
	for i, t := range s.tags {
		if t.Kind == Name && t.Cost < 1 && (i == 0 || s.tags[i-1].Start != t.Start || s.tags[i-1].End != t.End) {
			named = append(named, &s.tags[i])
		}
	}
	return named
}
