package ask

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

func joinText(r catalog.Relation) string {
	return r.String()
}

func joinsOf(relations []catalog.Relation) []string {
	var joins []string
	for _, r := range relations {
		joins = append(joins, joinText(r))
	}
	return joins
}

func follows(e outline.Equation, r catalog.Relation) bool {
	left, right := e.Left.Qualified(), e.Right.Qualified()
	from, to := r.Columns()
	for i := range from {
		if a, b := r.FromTable+"."+from[i], r.ToTable+"."+to[i]; a == left && b == right || a == right && b == left {
			return true
		}
	}
	return false
}

// relationsIn lists the known relations that the answer's query joins by.
func (t *turn) relationsIn(sql string) []catalog.Relation {
	equations := outline.Of(sql, t.catalog).Equations()
	return slices.DeleteFunc(slices.Clone(t.catalog.Relations), func(r catalog.Relation) bool {
		return !slices.Contains(t.compiledJoins, joinText(r)) && !slices.ContainsFunc(equations, func(e outline.Equation) bool { return follows(e, r) })
	})
}

// demandApproval holds a model's query to the approved joins, where the settings say so.
// A join through a subquery shows no columns, so its tables must at least be connected.
func (t *turn) demandApproval(sql string, tables []string) error {
	if !t.settings.RequireJoinApproval {
		return nil
	}
	unapproved := func(a, b string) error {
		message := fmt.Sprintf("no approved relation joins %s to %s, and require_join_approval is set; `flyquery relations approve` or `relations add` allows it", a, b)
		return &engine.QueryError{Phase: engine.Binding, Message: message, Offset: -1}
	}
	for _, e := range outline.Of(sql, t.catalog).Equations() {
		if !slices.ContainsFunc(t.catalog.Relations, func(r catalog.Relation) bool { return r.Usable && follows(e, r) }) {
			return unapproved(e.Left.Qualified(), e.Right.Qualified())
		}
	}
	graph := query.NewGraph(t.catalog)
	for _, table := range tables {
		if _, connected := graph.Path(tables[0], table); !connected {
			return unapproved(tables[0], table)
		}
	}
	return nil
}
