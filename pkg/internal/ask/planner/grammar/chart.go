// Package grammar parses a tagged question into the algebra.
//
// The grammar is the table in productions.go. A chart parser applies it to each span of the
// question, shortest first, and keeps a beam of the best phrases of each class, so that rival
// attachments compete to the end. A small word, such as "of" or "by", is no phrase of its own:
// it is a lead of the phrase that follows it.
package grammar

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

// Class is the type of a phrase. That of an operating word is the name of its english.Role.
type Class string

// The classes that productions make.
const (
	Noun        Class = "Noun"     // shows something: "average price", "customers in Peru"
	Test        Class = "Test"     // only has conditions: "in 2024", "over $30"
	Modifier    Class = "Modifier" // splits, ranks, sorts or rounds: "by month", "with the most orders"
	Number      Class = "Number"
	Text        Class = "Text"
	Unit        Class = "Unit"
	Extreme     Class = "Extreme"     // "top 5", "cheapest"
	Direction   Class = "Direction"   // "descending", "oldest first"
	Operand     Class = "Operand"     // "divided by clicks"
	Comparative Class = "Comparative" // "more orders", before its "than"
	Span        Class = "Span"        // "from signup to first order"
	Window      Class = "Window"      // "3 month rolling"
)

// Phrase is one meaning of a span, with how it was derived.
type Phrase struct {
	Class Class
	*algebra.Report
	Score float64
	Lead  english.Leads // the small words before it
	Cues  english.Leads // all its small words

	Production  string
	Left, Right *Phrase
	Tag         *link.Tag // of a word
	Gap         *link.Gap // the words passed over before a word, or after a whole question
	rule        *Production
	features    feature.List // of a word, or of a whole question
	parts       []partScore

	kind, table string
	lead        string // the last of the small words before it
	hash        uint64
}

// Walk yields the phrase and all that it is made from, in the order of the question.
func (p *Phrase) Walk(yield func(*Phrase) bool) { p.walk(yield) }

func (p *Phrase) walk(yield func(*Phrase) bool) bool {
	return p == nil || p.Left.walk(yield) && p.Right.walk(yield) && yield(p)
}

// Opening gives the small words that start the phrase.
func (p *Phrase) Opening() english.Leads {
	for p.Left != nil {
		p = p.Left
	}
	return p.Lead &^ bare
}

// Features lists those of a whole derivation.
func (g *Parser) Features(whole *Phrase) (all feature.List) {
	for p := range whole.Walk {
		if all = append(all, p.features...); p.rule != nil {
			all = observeLeft(all, p.rule, p.Left)
		}
		if p.Right != nil {
			all = g.observePair(observeRight(all, p.rule, p.Right), p.rule, p.Left, p.Right)
		}
	}
	return all
}

// The beam: how many phrases of a class a span keeps, how far behind the best they may be, and how many pairs of them are tried.
const (
	beamSize  = 12
	rootBeam  = 40
	beamWidth = 8
	cellWidth = 10
	mostPairs = 28
	usualGain = 2 // that a production adds to its parts' scores at most, but for a few
)

// MostParts is how many words that carry meaning a question may have. The chart's work grows as their cube.
const MostParts = 32

// cell holds the phrases of one span, best first within each class.
type cell struct {
	classes []Class
	beams   [][]*Phrase
	size    int
}

func (c *cell) beam(class Class) *[]*Phrase {
	i := slices.Index(c.classes, class)
	if i < 0 {
		i, c.classes, c.beams = len(c.classes), append(c.classes, class), append(c.beams, nil)
	}
	return &c.beams[i]
}

func (c *cell) admits(class Class, score float64) bool {
	beam := *c.beam(class)
	return len(beam) == 0 || score > beam[0].Score-beamWidth && (len(beam) < c.size || score > beam[len(beam)-1].Score)
}

// prune drops the phrases that are far behind the span's best of any class.
func (c *cell) prune() {
	best := math.Inf(-1)
	for _, beam := range c.beams {
		if len(beam) > 0 {
			best = max(best, beam[0].Score)
		}
	}
	for i, beam := range c.beams {
		c.beams[i] = slices.DeleteFunc(beam, func(p *Phrase) bool { return p.Score < best-cellWidth })
	}
}

func (c *cell) add(p *Phrase) {
	beam := c.beam(p.Class)
	if i := slices.IndexFunc(*beam, func(o *Phrase) bool { return o.hash == p.hash && o.Lead == p.Lead }); i >= 0 {
		if (*beam)[i].Score >= p.Score {
			return
		}
		*beam = slices.Delete(*beam, i, i+1)
	}
	at := len(*beam)
	for at > 0 && (*beam)[at-1].Score < p.Score {
		at--
	}
	*beam = slices.Insert(*beam, at, p)
	*beam = (*beam)[:min(len(*beam), c.size)]
}

// Parser parses questions about one catalog.
type Parser struct {
	Lexicon *lexicon.Lexicon
	Weights feature.Weights

	scratch feature.List
}

// Parse gives the meanings of a whole question, best first.
func (g *Parser) Parse(s *link.Sentence) []*Phrase {
	edges := s.Edges()
	n := len(edges)
	if n > MostParts+1 {
		return nil
	}
	chart := make([]cell, n*n)
	at := func(from, to int) *cell { return &chart[from*n+to] }
	var whole []*Phrase
	if gap := s.Gap(0, len(s.Tokens)); gap != nil && gap.Leads.Has(english.Them) { // "show them"
		whole = []*Phrase{{Class: Modifier, Report: &algebra.Report{}, Lead: gap.Leads, Cues: gap.Leads, Score: gap.Score, Gap: gap, features: gap.Features}}
	}
	for width := 1; width < n; width++ {
		for from := 0; from+width < n; from++ {
			to := from + width
			c, ending := at(from, to), s.Gap(edges[to], len(s.Tokens))
			if c.size = beamSize; from == 0 && ending != nil {
				c.size = rootBeam
			}
			g.words(c, s, edges[from], edges[to])
			for middle := from + 1; middle < to; middle++ {
				g.combine(c, at(from, middle), at(middle, to))
			}
			g.promote(c)
			c.prune()
			if from == 0 && ending != nil {
				whole = append(whole, g.finish(c, ending)...)
			}
		}
	}
	slices.SortStableFunc(whole, func(a, b *Phrase) int { return cmp.Compare(b.Score, a.Score) })
	return whole
}

// words adds the phrases that are one tag, with the small words before it.
func (g *Parser) words(c *cell, s *link.Sentence, start, end int) {
	for _, tag := range s.Ending(end) {
		gap := s.Gap(start, tag.Start)
		if gap == nil {
			continue
		}
		p := &Phrase{Tag: tag, Gap: gap, lead: gap.Last, Lead: gap.Leads, Cues: gap.Leads, Score: gap.Score + tag.Score,
			features: slices.Concat(gap.Features, tag.Features)}
		if p.Class, p.Report = word(tag); !p.Lead.Has(structural) {
			p.Lead |= bare
		}
		if c.admits(p.Class, p.Score) {
			p.hash, p.kind, p.table = p.Hash(), string(p.Class), tag.Table()
			if p.Report != nil && p.Class != Extreme {
				p.kind = p.Kind()
			}
			if p.Class == Noun && p.Show[0].Numeric() && english.Doer(strings.ToLower(tag.Said)) && !tag.Marks.Plain() {
				p.kind = "doer" // "earner" names the amount, and asks for the person
			}
			c.add(p)
		}
	}
}

func (g *Parser) combine(c, left, right *cell) {
	for i, leftClass := range left.classes {
		for j, rightClass := range right.classes {
			for _, rule := range index()[[2]Class{leftClass, rightClass}] {
				g.pairs(c, rule, left.beams[i], right.beams[j])
			}
		}
	}
}

func (g *Parser) pairs(c *cell, rule *Production, lefts, rights []*Phrase) {
	for j, b := range rights {
		if !rule.follows(b.Lead) || len(lefts) == 0 || !c.admits(rule.Makes, lefts[0].Score+b.Score+usualGain) {
			continue
		}
		for _, a := range lefts[:min(len(lefts), mostPairs/(j+1))] {
			if c.admits(rule.Makes, a.Score+b.Score+usualGain) {
				g.apply(c, rule, a, b)
			}
		}
	}
}

// promote applies the productions of one part. Their order in the table lets one feed the next.
func (g *Parser) promote(c *cell) {
	for _, rule := range index()[[2]Class{}] {
		for class := range strings.FieldsSeq(rule.Left) {
			if i := slices.Index(c.classes, Class(class)); i >= 0 {
				for _, p := range slices.Clone(c.beams[i]) {
					if rule.After == 0 || p.Lead.Has(rule.After) {
						g.apply(c, rule, p, nil)
					}
				}
			}
		}
	}
}

func (g *Parser) apply(c *cell, rule *Production, a, b *Phrase) {
	report := rule.Build(g.Lexicon, a, b)
	if report == nil {
		return
	}
	score := a.Score + g.weigh(rule, a, false)
	if b != nil {
		g.scratch = g.observePair(g.scratch[:0], rule, a, b)
		score += b.Score + g.Weights.Sum(g.scratch) + g.weigh(rule, b, true)
	}
	if !c.admits(rule.Makes, score) {
		return
	}
	p := &Phrase{Class: rule.Makes, Report: report, Score: score, Lead: a.Lead, Cues: a.Cues, Production: rule.Name, Left: a, Right: b, lead: a.lead,
		rule: rule, kind: report.Kind(), table: report.Table(), hash: report.Hash()}
	if b != nil {
		p.Cues |= b.Cues
	} else if rule.After != 0 {
		if p.Lead, p.lead = p.Lead&^rule.After|spent, ""; a.Lead&rule.After&english.By != 0 {
			p.Lead &^= english.Vs // "over" is both, and has been taken as "by"
		}
	}
	c.add(p)
}

// finish makes whole questions of the phrases that only small words follow.
func (g *Parser) finish(c *cell, ending *link.Gap) (whole []*Phrase) {
	for _, class := range []Class{Noun, Test, Modifier} {
		for _, p := range *c.beam(class) {
			root := &Phrase{Class: class, Report: p.Report, Lead: p.Lead, Cues: p.Cues | ending.Leads, Production: "question", Left: p, Gap: ending}
			root.features.Add("question", leadName(p.Lead), p.kind)
			root.features.Add("question ends", leadName(ending.Leads))
			root.Score = p.Score + g.Weights.Sum(root.features) + ending.Score
			root.features = append(root.features, ending.Features...)
			whole = append(whole, root)
		}
	}
	return whole
}

// index lists the productions by the classes of their two parts. Those of one part are under the zero key.
var index = sync.OnceValue(func() map[[2]Class][]*Production {
	all := map[[2]Class][]*Production{}
	for i := range Productions {
		rule := &Productions[i]
		if rule.Right == "" {
			all[[2]Class{}] = append(all[[2]Class{}], rule)
		}
		for left := range strings.FieldsSeq(rule.Left) {
			for right := range strings.FieldsSeq(rule.Right) {
				key := [2]Class{Class(left), Class(right)}
				all[key] = append(all[key], rule)
			}
		}
	}
	return all
})

// Guesses reports whether the phrase skips a word, or takes one for something that it does not name.
func (p *Phrase) Guesses() bool {
	return !p.walk(func(part *Phrase) bool {
		return (part.Tag == nil || !part.Tag.Guess) && (part.Gap == nil || len(part.Gap.Skipped) == 0)
	})
}
