package query

import "slices"

// filter prepares conditions for a scope that holds all that it must show.
// It joins the tables that add no rows, and turns a condition on any other
// into an Exists, so that filtering never repeats a row.
func (s *scope) filter(conditions []Expr) []Expr {
	trial := &scope{compilation: s.compilation, nodes: slices.Clone(s.nodes)}
	if s.fail(trial.join(sourcesOf(conditions))); s.err != nil {
		return nil
	}
	branch := map[*node]*node{} // the first table on the many side, for each one at or beyond it
	for _, n := range trial.nodes[len(s.nodes):] {
		switch {
		case branch[n.parent] != nil:
			branch[n] = branch[n.parent]
		case n.step.Down:
			branch[n] = n
		default:
			s.nodes = append(s.nodes, n)
		}
	}
	return splitter(func(src source) *node { return branch[trial.find(src)] }).all(conditions)
}

// splitter gives the branch that holds a table, or nil for a table of the scope itself.
type splitter func(source) *node

func (branchOf splitter) branches(e Expr) []*node {
	var found []*node
	for _, src := range e.sources() {
		if b := branchOf(src); !slices.Contains(found, b) {
			found = append(found, b)
		}
	}
	return found
}

// all keeps the conditions on one branch together, since one row there must meet them all.
func (branchOf splitter) all(conditions []Expr) []Expr {
	var split []Expr
	at := map[*node]int{}
	for _, c := range conjuncts(conditions) {
		branches := branchOf.branches(c)
		i := slices.IndexFunc(branches, func(b *node) bool { return b != nil })
		switch {
		case i < 0:
			split = append(split, c)
		case c.Op == Or && len(branches) > 1:
			split = append(split, Call(Or, mapped(c.Args, func(e Expr) Expr { return All(branchOf.all([]Expr{e})...) })...))
		default:
			if _, seen := at[branches[i]]; !seen {
				at[branches[i]] = len(split)
				split = append(split, Some(branches[i].table))
			}
			split[at[branches[i]]].Args = append(split[at[branches[i]]].Args, c)
		}
	}
	return split
}

func conjuncts(conditions []Expr) []Expr {
	var flat []Expr
	for _, c := range conditions {
		if c.Op == And {
			flat = append(flat, conjuncts(c.Args)...)
		} else {
			flat = append(flat, c)
		}
	}
	return flat
}

func (s *scope) exists(e Expr) string {
	inner := &scope{compilation: s.compilation, outer: s, plain: s.plain}
	s.fail(inner.joinNearest([]string{e.Table}, ""))
	if s.err == nil {
		s.fail(inner.join(sourcesOf(e.Args)))
	}
	if s.err != nil {
		return ""
	}
	conditions := mapped(inner.withoutTotals(Query{Where: e.Args}).Where, inner.condition)
	tables, ties := inner.from()
	return "EXISTS " + nested(statement{columns: []string{"1"}, from: tables, where: append(ties, conditions...), scope: inner}.String())
}
