package optimize

import (
	"context"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/prompts"
)

// rollout is one set of instructions, tried on one case.
type rollout struct {
	catalog.CaseResult
	Feedback string `json:"feedback"`
}

// worth is the one number that the search climbs: the mean of a case's two scores.
// Wrong rows are worth nothing, or showing a whole table would earn half.
func worth(c catalog.CaseResult) float64 {
	switch {
	case c.RowsMatch == nil:
		return c.Visible
	case *c.RowsMatch:
		return (1 + c.Visible) / 2
	default:
		return 0
	}
}

// gain is how much more the second rollouts are worth than the first, on the cases that both scored.
func gain(before, after []rollout) float64 {
	earlier, later := eval.Paired(results(before), results(after))
	sum := 0.0
	for i := range later {
		sum += worth(later[i]) - worth(earlier[i])
	}
	return sum
}

func results(rollouts []rollout) []catalog.CaseResult {
	cases := make([]catalog.CaseResult, len(rollouts))
	for i, r := range rollouts {
		cases[i] = r.CaseResult
	}
	return cases
}

func rolloutKey(set prompts.Set, task eval.Task) string {
	var instructions []string
	for _, p := range components {
		instructions = append(instructions, set.Instructions(p.name))
	}
	return digest(instructions, task.ID)
}

// roll tries instructions on tasks, paying only for those that the journal lacks.
func (s *search) roll(ctx context.Context, label string, set prompts.Set, tasks []eval.Task) ([]rollout, error) {
	unpaid := slices.DeleteFunc(slices.Clone(tasks), func(t eval.Task) bool {
		_, known := s.journal.rollout(rolloutKey(set, t))
		return known
	})
	if len(unpaid) > 0 {
		if _, err := s.pool.Run(ctx, label, unpaid, func(t eval.Task) (eval.Attempt, error) { return s.try(ctx, set, t) }); err != nil {
			return nil, err
		}
	}
	rollouts := make([]rollout, len(tasks))
	for i, t := range tasks {
		rollouts[i], _ = s.journal.rollout(rolloutKey(set, t))
	}
	return rollouts, ctx.Err()
}

// try hides the test split's approved examples, which would otherwise reach the reflection model in an agent's input.
func (s *search) try(ctx context.Context, set prompts.Set, task eval.Task) (eval.Attempt, error) {
	g := s.gate(task.ID)
	attempt, err := task.Ask(ctx, s.Team.WithPrompts(set).Gated(g.pass), s.test)
	switch key := rolloutKey(set, task); {
	case err != nil:
		return attempt, err
	case g.stop != nil:
		return attempt, g.stop
	case attempt.Outage != nil:
		s.outages.Add(1)
		s.journal.remember(key, rollout{CaseResult: attempt.CaseResult})
		return attempt, nil
	default:
		return attempt, s.journal.add(entry{Key: key, Rollout: &rollout{attempt.CaseResult, feedbackOn(task, attempt)}})
	}
}

func (s *search) gate(scope string) *gate {
	return &gate{journal: s.journal, meter: s.meter, scope: scope, seen: map[string]int{}}
}
