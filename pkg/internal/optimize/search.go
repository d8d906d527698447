package optimize

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/eval"
	"flyquery/prompts"
)

// search is the state of a run, from when it is started or resumed.
type search struct {
	Options
	splits
	pool    *eval.Pool
	journal *journal
	meter   *meter
	random  *rand.Rand

	candidates []*candidate
	deck       []eval.Task // the feedback cases not yet drawn in this pass over them
	perCase    amount      // what the current prompts spend on a case
	rewrites   int
	unusable   []error
	outages    atomic.Int64
}

type candidate struct {
	catalog.PromptCandidate
	set       prompts.Set
	selection []rollout
	turn      int             // the index of the component to try next
	settled   map[string]bool // the feedback cases from which it has nothing to learn
}

// climb adds candidates until there is a reason to stop.
func (s *search) climb(ctx context.Context) (catalog.StopReason, error) {
	for {
		scores := s.grid()
		parentPool := scores.parentPool()
		if scores.mean(scores.best()) == 1 {
			return catalog.StoppedPerfect, nil
		}
		if !slices.ContainsFunc(parentPool, func(i int) bool { return len(s.candidates[i].settled) < len(s.feedback) }) {
			return catalog.StoppedExhausted, nil
		}
		err := s.mutate(ctx, parentPool[s.random.IntN(len(parentPool))])
		switch unusable, is := errors.AsType[unusableError](err); {
		case is:
			s.unusable = append(s.unusable, unusable.error)
		case errors.Is(err, errSpent):
			return catalog.StoppedAtBudget, nil
		case err != nil:
			return "", err
		}
	}
}

// mutate rewrites one agent of a parent, and keeps the child if it does better on the cases that taught it.
func (s *search) mutate(ctx context.Context, index int) error {
	parent, batch := s.candidates[index], s.draw()
	label := fmt.Sprintf("Rewrite %d", s.rewrites+1)
	before, err := s.roll(ctx, label+": finding mistakes", parent.set, batch)
	if err != nil {
		return err
	}
	component, ok := parent.nextComponent(before)
	if !ok {
		return nil
	}
	s.Events.Emit(event.Started{Stage: "rewrite", Detail: "the " + component.name + " instructions"})
	set, err := s.reflect(ctx, parent.set, component.lesson(parent.set, before))
	if !errors.Is(err, errSpent) {
		s.rewrites++
	}
	if err != nil {
		return err
	}
	child := &candidate{PromptCandidate: catalog.PromptCandidate{Parent: index, Agent: component.name}, set: set, turn: parent.turn}
	if err = s.tryChild(ctx, label, child, batch, before); errors.Is(err, prompts.ErrBroken) {
		return unusableError{errors.New("its template code fails")}
	}
	return err
}

// tryChild admits a new child that does strictly better on a batch than its parent did.
func (s *search) tryChild(ctx context.Context, label string, child *candidate, batch []eval.Task, before []rollout) error {
	if slices.ContainsFunc(s.candidates, func(c *candidate) bool { return len(Changes(c.set, child.set)) == 0 }) {
		return nil
	}
	after, err := s.roll(ctx, label+": trying it", child.set, batch)
	if err != nil || gain(before, after) <= noise {
		return err
	}
	return s.admit(ctx, label+": scoring it", child)
}

// admit scores a candidate on the selection split.
func (s *search) admit(ctx context.Context, label string, c *candidate) (err error) {
	if c.selection, err = s.roll(ctx, label, c.set, s.selection); err != nil {
		return err
	}
	c.settled = map[string]bool{}
	s.candidates = append(s.candidates, c)
	if len(s.grid()[0]) == 0 {
		i := slices.IndexFunc(c.selection, unscored)
		return fmt.Errorf("the endpoint failed on every case of the selection split: %s", c.selection[i].Reason)
	}
	return nil
}

func unscored(r rollout) bool { return r.Verdict == catalog.VerdictUnscored }

// grid leaves out each case on which the endpoint failed for any candidate, so that a failure ranks nobody.
func (s *search) grid() grid {
	g := make(grid, len(s.candidates))
	for i := range s.selection {
		if slices.ContainsFunc(s.candidates, func(c *candidate) bool { return unscored(c.selection[i]) }) {
			continue
		}
		for j, c := range s.candidates {
			g[j] = append(g[j], worth(c.selection[i].CaseResult))
		}
	}
	return g
}

// draw deals a batch of feedback cases. None comes again until all have come.
func (s *search) draw() []eval.Task {
	size := min(max(s.Settings.OptimizeBatch, 1), len(s.feedback))
	var batch []eval.Task
	for len(batch) < size {
		if len(s.deck) == 0 {
			s.deck = slices.Clone(s.feedback)
			s.random.Shuffle(len(s.deck), func(i, j int) { s.deck[i], s.deck[j] = s.deck[j], s.deck[i] })
		}
		if next := s.deck[0]; !slices.ContainsFunc(batch, func(t eval.Task) bool { return t.ID == next.ID }) {
			batch = append(batch, next)
		}
		s.deck = s.deck[1:]
	}
	return batch
}

// nextComponent takes the agents in turn, passing over those that could not have done better on these cases.
func (c *candidate) nextComponent(rollouts []rollout) (component, bool) {
	for range components {
		next := components[c.turn]
		c.turn = (c.turn + 1) % len(components)
		if slices.ContainsFunc(rollouts, next.couldImprove) {
			return next, true
		}
	}
	for _, r := range rollouts {
		c.settled[r.ID] = true
	}
	return component{}, false
}
