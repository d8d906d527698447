package flyquery

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flyquery/pkg/catalog"
)

// CostsOptions choose the calls to sum up.
type CostsOptions struct {
	// Since leaves out earlier calls.
	Since time.Time
}

// Costs sums up the calls to models by local day, agent and model, oldest day first.
// Calls of unknown cost are never summed with the others.
func (w *Workspace) Costs(ctx context.Context, options CostsOptions) ([]catalog.Spending, error) {
	calls, err := w.space.Store().Calls(ctx, options.Since)
	if err != nil {
		return nil, err
	}
	type group struct {
		day, agent, model string
		priced            bool
	}
	rows, rowOf := []catalog.Spending{}, map[group]int{}
	for _, call := range calls {
		u := call.Usage
		g := group{call.At.Local().Format(time.DateOnly), u.Agent, u.Model, u.Cost != nil}
		if _, ok := rowOf[g]; !ok {
			rowOf[g], rows = len(rows), append(rows, catalog.Spending{Day: g.day, Usage: catalog.Usage{Agent: g.agent, Model: g.model}})
		}
		rows[rowOf[g]].Add(u)
	}
	slices.SortStableFunc(rows, func(a, b catalog.Spending) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Model, b.Model))
	})
	return rows, nil
}
