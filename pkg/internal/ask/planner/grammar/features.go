package grammar

import (
	"slices"
	"strconv"

	"flyquery/pkg/internal/ask/planner/feature"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

// Two leads that are no words.
const (
	bare  english.Leads = 1 << 62 // no word says how the phrase hangs on
	spent english.Leads = 1 << 63 // a production of one part has used the word that did
)

// telling lists the leads that say how a phrase hangs on, the most telling first.
var telling = []english.Leads{english.Vs, english.Or, english.Than, english.Per, english.Each, english.By, english.Own, english.And, english.Stop,
	english.Comma, english.With, english.That, english.Verb, english.Be, english.Of, english.From, english.To, english.In, english.As}

const (
	structural = english.Vs | english.Or | english.Than | english.Per | english.Each | english.By | english.Own | english.And | english.Stop |
		english.Comma | english.With | english.That | english.Verb | english.Be | english.Of | english.From | english.To | english.In | english.As
	// binding leads change what a question means, so only a production that asks for them may take them.
	binding = english.Vs | english.Or | english.Than
)

func (p *Production) follows(lead english.Leads) bool {
	return lead&binding&^p.After == 0 && (p.After == 0 || lead.Has(p.After)) || lead.Has(p.After&binding)
}

func leadName(lead english.Leads) string {
	if lead.Has(spent) && !lead.Has(binding) {
		return "spent"
	}
	if lead.Has(english.Verb) && lead.Has(english.By) && !lead.Has(binding|english.Per|english.Each) {
		return "done by"
	}
	for _, l := range telling {
		if lead.Has(l) {
			return l.String()
		}
	}
	return "bare"
}

// partScore is what a phrase scores as one part of a production, whatever the other is.
type partScore struct {
	rule  *Production
	right bool
	score float64
}

func (g *Parser) weigh(rule *Production, p *Phrase, right bool) float64 {
	if i := slices.IndexFunc(p.parts, func(s partScore) bool { return s.rule == rule && s.right == right }); i >= 0 {
		return p.parts[i].score
	}
	observe := observeLeft
	if right {
		observe = observeRight
	}
	g.scratch = observe(g.scratch[:0], rule, p)
	p.parts = append(p.parts, partScore{rule, right, g.Weights.Sum(g.scratch)})
	return p.parts[len(p.parts)-1].score
}

// observeLeft adds the features of a production's first part: its kind, and the small words before it.
func observeLeft(f feature.List, production *Production, a *Phrase) feature.List {
	rule, before := production.Name, leadName(a.Lead)
	f.Add("rule", rule)
	f.Add("left", rule, a.kind)
	f.Add("left lead", rule, before)
	if t := a.Tag; t != nil && t.Kind == link.Word {
		f.Add("operator", rule, string(t.Role), strconv.FormatBool(t.Scale != nil))
	}
	if production.Right == "" {
		f.AddIf(a.lead != "", "lead word", rule, a.lead)
		f.Add("left lead", rule, before, a.kind)
		f.AddIf(a.Report != nil && len(a.Where) > 0, "left narrowed", rule, before)
	}
	return f
}

func observeRight(f feature.List, production *Production, b *Phrase) feature.List {
	rule, lead := production.Name, leadName(b.Lead)
	f.Add("right", rule, b.kind)
	f.Add("lead", rule, lead)
	f.Add("lead", rule, lead, b.kind)
	f.AddIf(b.lead != "", "lead word", rule, b.lead)
	f.AddIf(b.Lead.Has(english.The), "article", rule)
	f.AddIf(b.Lead.Has(english.Its), "its", rule)
	if b.Class == Noun {
		f.Add("right shape", rule, shape(b))
	}
	return f
}

// observePair adds the features of two parts together, such as how their tables join.
func (g *Parser) observePair(f feature.List, production *Production, a, b *Phrase) feature.List {
	rule, lead := production.Name, leadName(b.Lead)
	f.Add("kinds", rule, a.kind, b.kind)
	f.AddIf((a.Lead | b.Lead).Has(english.Pair), "both", rule)
	if a.table != "" && b.table != "" {
		relation := g.Lexicon.Relation(a.table, b.table)
		f.Add("tables", rule, relation)
		f.AddIf(b.kind == "mention", "tables of", relation, lead, a.kind)
	}
	if a.Class == Noun {
		f.Add("left shape", rule, shape(a), lead)
	}
	return f
}

func shape(p *Phrase) string {
	switch {
	case p.Top != nil:
		return "ranked"
	case len(p.By) > 0:
		return "split"
	case len(p.Show) > 1:
		return "several"
	case len(p.Where) > 0:
		return "narrowed"
	}
	return "plain"
}
