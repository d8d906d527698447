package llm

import (
	"fmt"
	"sync"
)

// Budget is money that calls share. A call starts only if its prompt fits in what
// is left, so the limit is passed by no more than the replies then under way.
type Budget struct {
	limit    float64
	raisedBy string

	mu        sync.Mutex
	spent     float64
	exhausted bool
}

// NewBudget allows so many US cents. Its error names raisedBy, a flag or a variable.
func NewBudget(cents float64, raisedBy string) *Budget {
	return &Budget{limit: cents, raisedBy: raisedBy}
}

// Left returns the cents that are not yet spent.
func (b *Budget) Left() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(b.limit-b.spent, 0)
}

// Exhausted reports whether the budget has refused a call.
func (b *Budget) Exhausted() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.exhausted
}

type charge struct {
	cents         float64
	tokensPerCent int // set when the price is unknown, and cents stand for tokens
}

func (b *Budget) take(c charge) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.spent+c.cents <= b.limit {
		b.spent += c.cents
		return nil
	}
	b.exhausted = true
	limit := fmt.Sprintf("%g cents", b.limit)
	if c.tokensPerCent > 0 {
		limit += fmt.Sprintf(" (%.0f tokens, as the model has no known price)", b.limit*float64(c.tokensPerCent))
	}
	return fail(ErrBudget, "the next call would pass the budget of %s; %s raises it", limit, b.raisedBy)
}

// reserve takes from all of the budgets or from none.
func reserve(budgets []*Budget, c charge) error {
	for i, b := range budgets {
		if err := b.take(c); err != nil {
			spend(budgets[:i], -c.cents)
			return err
		}
	}
	return nil
}

func spend(budgets []*Budget, cents float64) {
	for _, b := range budgets {
		b.mu.Lock()
		b.spent += cents
		b.mu.Unlock()
	}
}
