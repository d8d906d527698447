package optimize

import (
	"context"
	"errors"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
)

// review scores the current prompts and the winner on the cases that neither has met.
func (s *search) review(ctx context.Context, current, winner *candidate, report *catalog.Optimization) error {
	report.Changes = Changes(current.set, winner.set)
	if winner == current {
		report.Finding = catalog.FindingUnchanged
		return nil
	}
	var after []rollout
	before, err := s.roll(ctx, "Testing the current prompts", current.set, s.test)
	if err == nil {
		after, err = s.roll(ctx, "Testing the winner", winner.set, s.test)
	}
	if errors.Is(err, errSpent) {
		report.Finding = catalog.FindingUnreviewed
		return nil
	}
	if err != nil {
		return err
	}
	report.Review = eval.Compare(results(before), results(after))
	if report.Review.After.Scored() == 0 {
		return errors.New("the endpoint failed on every case of the test split")
	}
	report.Finding = finding(report.Review, gain(before, after))
	return nil
}

// finding sums up the review. The winner lost if either its number of right answers or its score fell.
func finding(review *catalog.Comparison, gain float64) catalog.Finding {
	switch right := review.After.Right - review.Before.Right; {
	case right < 0 || gain < -noise:
		return catalog.FindingWorse
	case right > 0 || gain > noise:
		return catalog.FindingBetter
	default:
		return catalog.FindingLevel
	}
}
