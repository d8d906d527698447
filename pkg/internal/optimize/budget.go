package optimize

import (
	"fmt"
	"math"
	"sync"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm"
)

// Budget is the most that a run may spend, its review included, however often it is resumed.
type Budget struct {
	Level   string  // light, medium or heavy: a number of calls that suits the suite's size
	Calls   int     // in place of Level, when it is not 0
	Dollars float64 // a further limit, when it is not 0
}

// levels says how many rewrites each budget can afford to keep, which is what costs most.
var levels = map[string]int{"light": 6, "medium": 12, "heavy": 18}

// amount is what some calls take from a budget.
type amount struct{ calls, cents float64 }

func (a amount) plus(b amount) amount     { return amount{a.calls + b.calls, a.cents + b.cents} }
func (a amount) times(n float64) amount   { return amount{a.calls * n, a.cents * n} }
func (a amount) within(limit amount) bool { return a.calls <= limit.calls && a.cents <= limit.cents }

func (b Budget) limit(s splits, batch int) (amount, error) {
	const callsPerCase, triesPerKept = 3, 2
	kept, ok := levels[b.Level]
	if !ok {
		return amount{}, fmt.Errorf("unknown budget %q; choose from light, medium, heavy", b.Level)
	}
	cases := (1+kept)*len(s.selection) + 2*kept*triesPerKept*batch + 2*len(s.test)
	limit := amount{float64(cases * callsPerCase), math.Inf(1)}
	if b.Calls != 0 {
		limit.calls = float64(b.Calls)
	}
	if b.Dollars != 0 {
		limit.cents = b.Dollars * 100
	}
	return limit, nil
}

// errSpent is the run's own budget, as against that of one question.
var errSpent = fmt.Errorf("%w for this run", llm.ErrBudget)

// meter lets a call start only if it fits, taking it to be as dear as the dearest so far.
type meter struct {
	tokensPerCent int // what a cent stands for when a model has no known price

	mu       sync.Mutex
	limit    amount
	spent    amount
	dearest  float64
	underWay float64
}

func (m *meter) cost(usage []catalog.Usage) amount {
	total := amount{calls: float64(len(usage))}
	for _, u := range usage {
		if u.Cost != nil {
			total.cents += *u.Cost * 100
		} else {
			total.cents += float64(u.InputTokens+u.OutputTokens) / float64(max(m.tokensPerCent, 1))
		}
	}
	return total
}

func (m *meter) book(usage []catalog.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range usage {
		cost := m.cost(usage[i : i+1])
		m.spent, m.dearest = m.spent.plus(cost), max(m.dearest, cost.cents)
	}
}

func (m *meter) setLimit(limit amount) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limit = limit
}

// hold makes room for a call until release, if what must follow the call fits too.
func (m *meter) hold(reserve amount) (release func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.spent.plus(amount{1, m.dearest}.times(m.underWay + 1)).plus(reserve).within(m.limit) {
		return nil, errSpent
	}
	m.underWay++
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.underWay--
	}, nil
}
