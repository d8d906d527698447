package repair

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
)

// joiner writes joins along the usable relations.
type joiner struct {
	graph  *query.Graph
	joined []string          // tables
	names  map[string]string // what the query calls each table
}

func (d *draft) joiner(s *outline.Select) *joiner {
	j := &joiner{graph: query.NewGraph(d.Catalog), names: map[string]string{}}
	for _, source := range s.Sources {
		if source.Table == nil || j.names[source.Table.Name] != "" {
			return nil
		}
		j.joined = append(j.joined, source.Table.Name)
		j.names[source.Table.Name] = query.Identifier(strings.ToLower(source.Name))
	}
	return j
}

// path finds the way to a table from those joined, when just one is the shortest.
func (j *joiner) path(table string) ([]query.Step, bool) {
	const longest = 3
	var best query.Path
	for _, from := range j.joined {
		switch p, ok := j.graph.Path(from, table); {
		case !ok:
		case best.Steps == nil || p.Cost < best.Cost:
			best = p
		case p.Cost == best.Cost:
			best.Rival = p.Steps
		}
	}
	return best.Steps, best.Steps != nil && best.Rival == nil && len(best.Steps) <= longest
}

func (j *joiner) column(e query.Expr) string {
	if j.names[e.Table] == "" {
		j.names[e.Table] = query.Identifier(e.Table)
	}
	return j.names[e.Table] + "." + query.Identifier(e.Column)
}

// write gives the joins for a path, each after a space.
func (j *joiner) write(keyword string, steps []query.Step) string {
	var sql strings.Builder
	for _, step := range steps {
		table, condition := step.End().Table, j.column(step.Start())+" = "+j.column(step.End())
		item := query.Identifier(table)
		if item != j.names[table] {
			item += " AS " + j.names[table]
		}
		sql.WriteString(" " + keyword + " " + item + " ON " + condition)
		j.joined = append(j.joined, table)
	}
	return sql.String()
}

// join brings in the table that has a column. It takes the place of a lone table of which nothing is used.
func (d *draft) join(ref outline.Ref, t *catalog.Table, column string) *mend {
	s := ref.Select
	j := d.joiner(s)
	if j == nil || len(s.Sources) == 0 || d.Find(s.From, ",") < s.From.To {
		return nil
	}
	edits := d.everywhere(ref, query.Identifier(t.Name)+"."+column)
	if len(s.Sources) == 1 && !d.uses(s, s.Sources[0]) {
		return d.mend(append(edits, replace(s.From, query.Identifier(t.Name))...), "read %s, which has %s, in place of %s", t.Name, ref.Name, s.Sources[0].Table.Name)
	}
	steps, ok := j.path(t.Name)
	if !ok {
		return nil
	}
	joins := j.write("JOIN", steps)
	edits = append(edits, outline.Insert(s.From.To, joins[1:]))
	return d.mend(append(edits, d.qualifyAll(s)...), "joined %s, which has %s", t.Name, ref.Name)
}

func (d *draft) uses(s *outline.Select, source *outline.Source) bool {
	star := slices.ContainsFunc(d.Tokens[s.Span.From:s.Span.To], func(t outline.Token) bool { return t.Is("*") })
	return star || slices.ContainsFunc(d.Refs(s.Span), func(ref outline.Ref) bool {
		b, _ := ref.Binding()
		return b.Source == source
	})
}

// qualifyAll puts its table before each bare column name, so that joining another table cannot make it ambiguous.
func (d *draft) qualifyAll(s *outline.Select) []outline.Edit {
	var edits []outline.Edit
	for _, ref := range d.Refs(s.Span) {
		if b, ok := ref.Binding(); ok && ref.Select == s && ref.Qualifier == "" && !s.From.Holds(ref.From) && !d.alias(ref.Name) {
			edits = append(edits, replace(ref.Span, qualified(b))...)
		}
	}
	return edits
}

// brokenJoin is for a join on a column that is not there.
func (d *draft) brokenJoin(ref outline.Ref) *mend {
	if !ref.Select.From.Holds(ref.From) {
		return nil
	}
	return d.rejoin(ref.Select, "there is no "+d.Text(ref.Span))
}

// wrongJoin is for a join of keys that stand for different things, such as an order's id and a customer's.
func (d *draft) wrongJoin(ctx context.Context) *mend {
	for _, e := range d.Equations() {
		if e.Select.From.Holds(e.From) && d.unrelated(ctx, e.Left, e.Right) {
			if m := d.rejoin(e.Select, e.Left.Qualified()+" does not refer to "+e.Right.Qualified()); m != nil {
				return m
			}
		}
	}
	return nil
}

// rejoin writes a FROM clause anew, when it holds nothing but tables and their keys.
func (d *draft) rejoin(s *outline.Select, why string) *mend {
	j := d.joiner(s)
	if j == nil || slices.ContainsFunc(s.Sources[1:], func(source *outline.Source) bool { return !d.onKeys(source) }) {
		return nil
	}
	j.joined = j.joined[:1]
	from := d.Text(s.Sources[0].Span)
	for _, source := range s.Sources[1:] {
		if slices.Contains(j.joined, source.Table.Name) {
			continue
		}
		steps, ok := j.path(source.Table.Name)
		if !ok {
			return nil
		}
		from += j.write(d.Text(source.Join), steps)
	}
	edits := replace(s.From, from)
	if len(j.joined) > len(s.Sources) {
		edits = append(edits, d.qualifyAll(s)...)
	}
	return d.mend(edits, "joined the tables by their known relations, since %s", why)
}

func (d *draft) onKeys(source *outline.Source) bool {
	sides := d.Split(source.On, "=")
	return len(sides) == 2 && d.At(source.Join.From).Is("join", "inner", "left") && !slices.ContainsFunc(sides, func(side outline.Span) bool {
		_, ok := d.RefIn(side)
		return !ok
	})
}

// unrelated reports whether two columns cannot identify the same thing. The lack of
// a known relation does not prove that, since detection misses some real ones.
func (d *draft) unrelated(ctx context.Context, a, b outline.Binding) bool {
	first, second := d.kin(a.Qualified()), d.kin(b.Qualified())
	switch {
	case slices.Contains(first, b.Qualified()) || a.Source.Table == b.Source.Table || len(first) == 1 && len(second) == 1:
		return false
	case d.ownKey(a) && d.ownKey(b) && (a.Column.Name != b.Column.Name || a.Column.Name == "id") && d.related(a.Source.Table, b.Source.Table):
		return true
	default:
		return d.data.apart(ctx, a, b)
	}
}

// ownKey reports whether a column numbers its own table's rows, and refers to no other.
func (d *draft) ownKey(b outline.Binding) bool {
	_, refers := query.NewGraph(d.Catalog).Follow(b.Source.Table.Name, b.Column.Name)
	return b.Column.Profile.Unique && b.Column == &b.Source.Table.Columns[0] && !refers
}

func (d *draft) related(a, b *catalog.Table) bool {
	_, ok := query.NewGraph(d.Catalog).Path(a.Name, b.Name)
	return ok
}

// kin lists a column and all that relations tie to it, however indirectly.
func (d *draft) kin(column string) []string {
	kin := []string{column}
	for i := 0; i < len(kin); i++ {
		for _, r := range d.Catalog.Relations {
			from, to := r.Columns()
			for j := range from {
				ends := []string{r.FromTable + "." + from[j], r.ToTable + "." + to[j]}
				if at := slices.Index(ends, kin[i]); at >= 0 && r.Status != catalog.RelationRejected && !slices.Contains(kin, ends[1-at]) {
					kin = append(kin, ends[1-at])
				}
			}
		}
	}
	return kin
}

// outerKey is for "id IN (SELECT id FROM other)" where other has no id. The
// inner name then means the outer column, and every row passes the test.
func (d *draft) outerKey() *mend {
	for _, s := range d.Selects {
		key, inner, ok := d.selectsOuter(s)
		if !ok {
			continue
		}
		kin := d.kin(key.Qualified())
		var found []outline.Binding
		for _, source := range s.Sources {
			for i, c := range source.Table.Columns {
				if slices.Contains(kin, source.Table.Name+"."+c.Name) {
					found = append(found, outline.Binding{Source: source, Column: &source.Table.Columns[i]})
				}
			}
		}
		if len(found) == 1 {
			return d.mend(replace(inner.Span, qualified(found[0])), "took %s in the subquery for %s", inner.Name, found[0].Qualified())
		}
	}
	return nil
}

// selectsOuter finds a subquery after IN that gives back a column of the query around it.
func (d *draft) selectsOuter(s *outline.Select) (outline.Binding, outline.Ref, bool) {
	ref, isRef := d.RefIn(s.Outputs)
	b, bound := ref.Binding()
	return b, ref, isRef && bound && d.At(s.Span.From-2).Is("in") && s.Plain() && !slices.Contains(s.Sources, b.Source)
}
