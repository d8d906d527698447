package query

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// Step is a relation, crossed one way.
type Step struct {
	Relation catalog.Relation
	// Down says that it leads from the unique side to the side that may repeat.
	Down bool
}

// Start is the column that the step leaves from.
func (s Step) Start() Expr { return Step{s.Relation, !s.Down}.End() }

// End is the column that the step arrives at.
func (s Step) End() Expr {
	if s.Down {
		return Col(s.Relation.FromTable, s.Relation.FromColumn)
	}
	return Col(s.Relation.ToTable, s.Relation.ToColumn)
}

// Key names the step's foreign key, as table.column.
func (s Step) Key() string { return s.Relation.FromTable + "." + s.Relation.FromColumn }

// Path is a cheapest way from one table to another.
type Path struct {
	Steps []Step
	Cost  int
	// Rival is another way of the same cost, if there is one.
	Rival []Step
}

// Up reports whether a row at the start of the path leads to one row at most.
func (p Path) Up() bool { return !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Down }) }

// The costs rank a chain of keys before a bridge table, and that before two
// tables that merely refer to the same third.
const (
	stepCost      = 10
	preferredGain = 1
	bridgeCost    = 3
	siblingCost   = 15
)

// Graph finds join paths along the usable relations. It is not safe for concurrent use.
type Graph struct {
	steps  map[string][]Step
	prefer []string
	paths  map[string]map[string]Path
}

// NewGraph indexes a catalog's relations.
func NewGraph(cat *catalog.Catalog) *Graph {
	g := &Graph{steps: map[string][]Step{}}
	for _, r := range cat.Relations {
		up := Step{Relation: r}
		mirrored := func(s Step) bool { return s.Start().Same(up.Start()) && s.End().Same(up.End()) }
		if r.Usable && !slices.ContainsFunc(g.steps[r.FromTable], mirrored) {
			g.steps[r.FromTable] = append(g.steps[r.FromTable], up)
			g.steps[r.ToTable] = append(g.steps[r.ToTable], Step{Relation: r, Down: true})
		}
	}
	return g.Preferring(nil)
}

// Preferring returns a graph in which these foreign keys win a tie.
func (g *Graph) Preferring(keys []string) *Graph {
	return &Graph{steps: g.steps, prefer: keys, paths: map[string]map[string]Path{}}
}

// Steps lists the ways out of a table.
func (g *Graph) Steps(table string) []Step { return g.steps[table] }

// Follow returns the step up a foreign key.
func (g *Graph) Follow(table, column string) (Step, bool) {
	for _, s := range g.steps[table] {
		if !s.Down && s.Relation.FromColumn == column {
			return s, true
		}
	}
	return Step{}, false
}

// Path finds the way between two tables.
func (g *Graph) Path(from, to string) (Path, bool) {
	if g.paths[from] == nil {
		g.paths[from] = g.explore(from)
	}
	path, ok := g.paths[from][to]
	return path, ok
}

// explore is Dijkstra's search, with a queue of paths for each cost.
func (g *Graph) explore(from string) map[string]Path {
	best := map[string]Path{from: {}}
	queue := map[int][]Path{}
	extend := func(table string, p Path) {
		for _, s := range g.steps[table] {
			if _, settled := best[s.End().Table]; !settled {
				next := Path{Steps: append(slices.Clip(p.Steps), s), Cost: p.Cost + g.cost(p.Steps, s)}
				queue[next.Cost] = append(queue[next.Cost], next)
			}
		}
	}
	extend(from, Path{})
	for cost := 0; len(queue) > 0; cost++ {
		for _, p := range queue[cost] {
			last := len(p.Steps) - 1
			table := p.Steps[last].End().Table
			if known, settled := best[table]; !settled {
				if rival := best[p.Steps[last].Start().Table].Rival; rival != nil {
					p.Rival = append(slices.Clip(rival), p.Steps[last])
				}
				best[table] = p
				extend(table, p)
			} else if known.Cost == cost {
				known.Rival = p.Steps
				best[table] = known
			}
		}
		delete(queue, cost)
	}
	return best
}

func (g *Graph) cost(before []Step, s Step) int {
	cost := stepCost
	if slices.Contains(g.prefer, s.Key()) {
		cost -= preferredGain
	}
	switch {
	case len(before) == 0 || before[len(before)-1].Down == s.Down:
		return cost
	case s.Down:
		return cost + siblingCost
	default:
		return cost + bridgeCost
	}
}

// NoJoinError says that no usable relation connects two tables.
type NoJoinError struct{ From, To string }

func (e *NoJoinError) Error() string {
	return fmt.Sprintf("no usable relation joins %s to %s; `flyquery relations add` makes one", e.From, e.To)
}

// AmbiguousJoinError says that two tables join in two ways. Query.Prefer or Expr.Via settles it.
type AmbiguousJoinError struct {
	From, To string
	Ways     [2][]Step
}

func (e *AmbiguousJoinError) Error() string {
	way := func(i int) string { return strings.Join(mapped(e.Ways[i], Step.Key), " and ") }
	return fmt.Sprintf("%s joins %s in two ways: by %s, or by %s", e.From, e.To, way(0), way(1))
}
