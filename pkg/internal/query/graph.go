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

func (s Step) tables() (from, to string) {
	if s.Down {
		return s.Relation.ToTable, s.Relation.FromTable
	}
	return s.Relation.FromTable, s.Relation.ToTable
}

// Key names the step's foreign key, as Relation.From does.
func (s Step) Key() string { return s.Relation.From() }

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
	steps    map[string][]Step
	views    map[string]bool // the long views, at which a path may start or end, but which it never crosses
	prefer   []string
	searches map[string]*search
}

// NewGraph indexes a catalog's relations.
func NewGraph(cat *catalog.Catalog) *Graph {
	g := &Graph{steps: map[string][]Step{}, views: map[string]bool{}}
	relations := slices.Clip(cat.Relations)
	for i := range cat.Tables {
		if view := &cat.Tables[i]; view.LongViewOf != "" {
			g.views[view.Name] = true
			for _, r := range cat.Relations {
				if r.FromTable == view.LongViewOf && view.Column(r.FromColumn) != nil {
					r.FromTable = view.Name
					relations = append(relations, r)
				}
			}
		}
	}
	for _, r := range relations {
		up := Step{Relation: r}
		mirrored := func(s Step) bool {
			_, to := s.tables()
			return to == r.ToTable && s.Start().Same(up.Start()) && s.End().Same(up.End()) && (s.Relation.AlsoFrom == r.AlsoFrom || s.Relation.AlsoTo == r.AlsoFrom)
		}
		if r.Usable && !slices.ContainsFunc(g.steps[r.FromTable], mirrored) {
			g.steps[r.FromTable] = append(g.steps[r.FromTable], up)
			g.steps[r.ToTable] = append(g.steps[r.ToTable], Step{Relation: r, Down: true})
		}
	}
	return g.Preferring(nil)
}

// Preferring returns a graph in which these foreign keys win a tie.
func (g *Graph) Preferring(keys []string) *Graph {
	return &Graph{steps: g.steps, views: g.views, prefer: keys, searches: map[string]*search{}}
}

// Steps lists the ways out of a table.
func (g *Graph) Steps(table string) []Step { return g.steps[table] }

// Follow returns the step up a foreign key of one column.
func (g *Graph) Follow(table, column string) (Step, bool) {
	for _, s := range g.steps[table] {
		if !s.Down && s.Relation.FromColumn == column && s.Relation.AlsoFrom == "" {
			return s, true
		}
	}
	return Step{}, false
}

// Path finds the way between two tables.
func (g *Graph) Path(from, to string) (Path, bool) {
	s := g.searches[from]
	if s == nil {
		s = &search{best: map[string]Path{from: {}}, queue: map[int][]Path{}}
		g.searches[from] = s
		g.extend(s, from, Path{})
	}
	for {
		if path, ok := s.best[to]; ok || len(s.queue) == 0 {
			return path, ok
		}
		g.advance(s)
	}
}

// search is Dijkstra's from one table, with a queue of paths for each cost. It goes only as far as it has been asked to.
type search struct {
	best  map[string]Path
	queue map[int][]Path
	cost  int
}

// advance settles the tables at the next cost.
func (g *Graph) advance(s *search) {
	s.cost++
	for _, p := range s.queue[s.cost] {
		last := p.Steps[len(p.Steps)-1]
		from, table := last.tables()
		if known, settled := s.best[table]; !settled {
			if rival := s.best[from].Rival; rival != nil {
				p.Rival = append(slices.Clip(rival), last)
			}
			s.best[table] = p
			g.extend(s, table, p)
		} else if known.Cost == s.cost {
			known.Rival = p.Steps
			s.best[table] = known
		}
	}
	delete(s.queue, s.cost)
}

func (g *Graph) extend(s *search, table string, p Path) {
	if g.views[table] && len(p.Steps) > 0 {
		return
	}
	for _, step := range g.steps[table] {
		_, to := step.tables()
		if _, settled := s.best[to]; !settled {
			next := Path{Steps: slices.Concat(p.Steps, []Step{step}), Cost: p.Cost + g.cost(p.Steps, step)}
			s.queue[next.Cost] = append(s.queue[next.Cost], next)
		}
	}
}

func (g *Graph) cost(before []Step, s Step) int {
	cost := stepCost
	if len(g.prefer) > 0 && slices.Contains(g.prefer, s.Key()) {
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
