package relate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/privacy"
)

// Proposer asks a model for the joins that names do not reveal.
type Proposer struct {
	Job    *agent.Job
	Policy *privacy.Policy
	// Tokens bounds one request. More tables than fit are shown in parts.
	Tokens int
	// Changed names the tables that a part must hold one of; nil means all.
	Changed []string
}

// Proposals are a model's suggestions, not yet measured.
type Proposals struct {
	Items []agent.ProposedRelation
	// Split says that some tables were never seen together.
	Split bool
}

// Ask returns what was proposed before any failure.
func (p Proposer) Ask(ctx context.Context, cat *catalog.Catalog) (Proposals, error) {
	var proposals Proposals
	err := p.ask(ctx, cat.Tables, cat.Relations, &proposals)
	return proposals, err
}

func (p Proposer) ask(ctx context.Context, tables []catalog.Table, known []catalog.Relation, into *Proposals) error {
	part := catalog.Catalog{Tables: tables}
	if len(tables) < 2 || (p.Changed != nil && !slices.ContainsFunc(p.Changed, func(name string) bool { return part.Table(name) != nil })) {
		return nil
	}
	known = slices.DeleteFunc(slices.Clone(known), func(r catalog.Relation) bool { return part.Table(r.FromTable) == nil || part.Table(r.ToTable) == nil })
	input := agent.NewRelationsInput(p.Policy, tables, known)
	if len(tables) == 2 || llm.EstimateTokens(fmt.Sprint(input)) <= p.Tokens {
		reply, err := agent.Relations.Call(ctx, p.Job, input)
		if into.Items = append(into.Items, reply.Items...); len(tables) == 2 || !errors.Is(err, llm.ErrPromptTooLong) {
			return err
		}
	}
	into.Split = true
	half := len(tables) / 2
	if err := p.ask(ctx, tables[:half+len(tables)%2], known, into); err != nil {
		return err
	}
	return p.ask(ctx, tables[half:], known, into)
}

// Verify measures the proposals, and keeps at most perPair between two tables.
// None of them is usable until a user approves it.
func (p Proposals) Verify(ctx context.Context, runner engine.Runner, cat *catalog.Catalog, options Options, perPair int) (Findings, error) {
	var f Findings
	var dropped []string
	kept := map[[2]string]int{}
	for _, item := range slices.SortedStableFunc(slices.Values(p.Items), likeliestFirst) {
		from, to := find(cat, item.FromTable, item.FromColumn), find(cat, item.ToTable, item.ToColumn)
		if from == nil || to == nil || from.Column == to.Column || !compatible(from, to) {
			dropped = append(dropped, fmt.Sprintf("%s.%s = %s.%s", item.FromTable, item.FromColumn, item.ToTable, item.ToColumn))
			continue
		}
		if !to.Profile.Unique {
			from, to = to, from
		}
		j := join{candidate: candidate{from, to, clue{item.Confidence, "a model says: " + cmp.Or(item.Reason, "they match")}}}
		pair := [2]string{min(from.table.Name, to.table.Name), max(from.table.Name, to.table.Name)}
		sameEnds := func(r catalog.Relation) bool { return r.Ends() == j.relation().Ends() }
		if kept[pair] == perPair || slices.ContainsFunc(cat.Relations, sameEnds) || slices.ContainsFunc(f.found, sameEnds) {
			continue
		}
		var err error
		if j.fit, err = (measurer{runner, options}).measure(ctx, from, to); err != nil {
			return Findings{}, err
		}
		r := j.relation()
		if r.Kind, r.Confidence = catalog.RelationAgentProposed, max(r.Confidence, 0); j.holds() {
			f.found, kept[pair] = append(f.found, r), kept[pair]+1
		} else {
			dropped = append(dropped, r.String())
		}
	}
	f.report(dropped, p.Split)
	return f, nil
}

func likeliestFirst(a, b agent.ProposedRelation) int { return cmp.Compare(b.Confidence, a.Confidence) }

func (f *Findings) report(dropped []string, split bool) {
	if len(f.found) > 0 {
		f.warn("joins_proposed", fmt.Sprintf("joins that a model proposed await approval (%d); see `flyquery relations list`", len(f.found)))
	}
	if len(dropped) > 0 {
		f.warn("proposal_dropped", "the model proposed joins that the data does not bear out: "+strings.Join(dropped, ", "))
	}
	if split {
		f.warn("schema_split", "the tables did not fit in one request, so the model saw them in parts; FLYQUERY_SCHEMA_TOKENS raises the size")
	}
}
