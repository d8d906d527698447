package expression

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// maxNodes bounds the tree, which BETWEEN, CASE and metrics can make far larger than its text.
const maxNodes = 4 * maxTokens

const shownChoices = 5

// resolver gives the names in an expression their meaning.
type resolver struct {
	cat       *catalog.Catalog
	preferred *catalog.Table
	expanding []string // the metrics whose definitions are being read
	tokens    int
}

// read also returns the edits that would qualify the source.
func (r *resolver) read(source string) (query.Expr, []edit, error) {
	p := &parser{source: source, tokens: lex(source)}
	if r.tokens += len(p.tokens); r.tokens > maxTokens {
		return query.Expr{}, nil, errorAt(source, sqllex.Token{}, "the expression has more than %d words and symbols", maxTokens)
	}
	tree := p.whole()
	if p.err != nil {
		return query.Expr{}, nil, p.err
	}
	meanings, edits, err := r.resolve(source, p.references)
	if err == nil {
		err = checkSize(source, tree, meanings)
	}
	if err != nil {
		return query.Expr{}, nil, err
	}
	tree = tree.Rewrite(func(e query.Expr) query.Expr { return r.settle(e, meanings) })
	if err := checkShape(source, tree); err != nil {
		return query.Expr{}, nil, err
	}
	return tree, edits, nil
}

func meaningOf(e query.Expr, meanings []query.Expr) query.Expr {
	i, _ := strconv.Atoi(e.Text) // the parser wrote it
	return meanings[i]
}

func checkSize(source string, tree query.Expr, meanings []query.Expr) error {
	nodes := 0
	for e := range tree.Walk() {
		if e.Op == unresolved {
			e = meaningOf(e, meanings)
			nodes += len(slices.Collect(e.Walk()))
		}
		if nodes++; nodes > maxNodes {
			return errorAt(source, sqllex.Token{}, "the expression has more than %d parts when written out", maxNodes)
		}
	}
	return nil
}

func checkShape(source string, tree query.Expr) error {
	for e := range tree.Walk() {
		switch {
		case e.Op == interval:
			return errorAt(source, sqllex.Token{}, "an INTERVAL can only follow a date and a + or -")
		case e.Op.Aggregate() && (slices.ContainsFunc(e.Args, query.Expr.Aggregated) || (e.Filter != nil && e.Filter.Aggregated())):
			return errorAt(source, sqllex.Token{}, "an aggregate cannot hold another aggregate, or a metric")
		}
	}
	return nil
}

// settle gives a node its final form, once those below it have theirs.
func (r *resolver) settle(e query.Expr, meanings []query.Expr) query.Expr {
	switch {
	case e.Op == unresolved:
		return meaningOf(e, meanings)
	case e.Op == query.Count && len(e.Args) == 1 && e.Args[0].Op == query.Column && e.Args[0].Column == "":
		e.Table, e.Args = e.Args[0].Table, nil
	case e.Op == query.Subtract && r.isDate(e.Args[0]) && r.isDate(e.Args[1]):
		return query.Dated(query.Between, query.Day, e.Args[1], e.Args[0])
	case (e.Op == query.Add || e.Op == query.Subtract) && r.isDate(e.Args[0]) && e.Args[1].Op == query.Literal && e.Args[1].Kind == catalog.KindInteger:
		return add(e.Op, e.Args[0], query.Dated(interval, query.Day, e.Args[1]))
	}
	if e.Op == query.Count && len(e.Args) == 0 && e.Table == "" {
		e.Table = firstTable(*e.Filter)
	}
	// A definition means what its SQL says. One that goes against a fact draws a warning.
	e.Plain = e.Op == query.Not && e.Args[0].Op != query.IsNull || e.Op == query.NotEqual || e.Op.Aggregate() && e.Op != query.Count
	return e
}

func firstTable(e query.Expr) string {
	for node := range e.Walk() {
		if node.Table != "" {
			return node.Table
		}
	}
	return ""
}

func (r *resolver) isDate(e query.Expr) bool {
	return query.KindOf(e, r.cat) == catalog.KindDate
}

// resolve gives each reference a meaning. That of a star is a column with no name.
func (r *resolver) resolve(source string, references []reference) ([]query.Expr, []edit, error) {
	meanings := make([]query.Expr, len(references))
	var edits []edit
	homes := r.homes(references)
	for i, ref := range references {
		var err error
		if metric := r.metric(ref); metric != nil {
			meanings[i], err = r.expand(source, ref.name, metric)
		} else {
			meanings[i], err = r.column(source, ref, homes)
			edits = append(edits, ref.edit(meanings[i]))
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return meanings, edits, nil
}

func (ref reference) edit(meaning query.Expr) edit {
	e := edit{start: ref.name.Start, end: ref.name.End(), text: query.Identifier(meaning.Table) + ".*"}
	if ref.table != nil {
		e.start = ref.table.Start
	}
	if meaning.Column != "" {
		e.text = query.Identifier(meaning.Table) + "." + query.Identifier(meaning.Column)
	}
	return e
}

// metric gives the metric that a name stands for. Inside an aggregate, where
// no metric can be, sum(revenue) means the column.
func (r *resolver) metric(ref reference) *catalog.Metric {
	if ref.table != nil || ref.name.Is("*") || (ref.aggregated && len(r.holders(ref)) > 0) {
		return nil
	}
	return r.cat.Metric(ref.name.Value())
}

func (r *resolver) expand(source string, name sqllex.Token, metric *catalog.Metric) (query.Expr, error) {
	if slices.Contains(r.expanding, metric.Name) {
		return query.Expr{}, errorAt(source, name, "the metric %q is defined by itself", metric.Name)
	}
	r.expanding = append(r.expanding, metric.Name)
	defer func() { r.expanding = r.expanding[:len(r.expanding)-1] }()
	e, _, err := r.read(metric.Expression)
	if err != nil {
		return e, errorAt(source, name, "%w", &MetricError{metric.Name, err})
	}
	e.Label = metric.Name
	return e, nil
}

// holders lists the tables that a reference could be to.
func (r *resolver) holders(ref reference) []*catalog.Table {
	var tables []*catalog.Table
	for i := range r.cat.Tables {
		t := &r.cat.Tables[i]
		if (ref.table == nil || strings.EqualFold(t.Name, ref.table.Value())) && (ref.name.Is("*") || t.ColumnCalled(ref.name.Value()) != nil) {
			tables = append(tables, t)
		}
	}
	return tables
}

// homes lists the tables that some reference can only be to: in
// sum(unit_price * quantity), the table of quantity settles whose price it is.
func (r *resolver) homes(references []reference) []*catalog.Table {
	if r.preferred != nil {
		return []*catalog.Table{r.preferred}
	}
	var homes []*catalog.Table
	for _, ref := range references {
		if tables := r.holders(ref); len(tables) == 1 && r.metric(ref) == nil {
			homes = append(homes, tables[0])
		}
	}
	return homes
}

func (r *resolver) column(source string, ref reference, homes []*catalog.Table) (query.Expr, error) {
	tables := r.holders(ref)
	if near := slices.DeleteFunc(slices.Clone(tables), func(t *catalog.Table) bool { return !slices.Contains(homes, t) }); len(near) > 0 {
		tables = near
	}
	switch {
	case len(tables) == 0:
		return query.Expr{}, r.unknown(source, ref, homes)
	case len(tables) > 1:
		var choices []string
		for _, t := range tables[:min(len(tables), shownChoices)] {
			choices = append(choices, t.Name+"."+ref.name.Value())
		}
		return query.Expr{}, errorAt(source, ref.name, "%d tables could be meant by %q; write %s", len(tables), ref.name.Value(), strings.Join(choices, " or "))
	case ref.name.Is("*"):
		return query.Col(tables[0].Name, ""), nil
	default:
		return query.Col(tables[0].Name, tables[0].ColumnCalled(ref.name.Value()).Name), nil
	}
}

func (r *resolver) unknown(source string, ref reference, homes []*catalog.Table) error {
	if ref.table != nil {
		_, _, err := r.cat.FindColumn(ref.table.Value() + "." + ref.name.Value())
		return errorAt(source, *ref.table, "%w", err)
	}
	missing := &catalog.NotFoundError{Kind: "column", Name: ref.name.Value()}
	for i, t := range r.cat.Tables {
		if len(homes) == 0 || slices.Contains(homes, &r.cat.Tables[i]) {
			missing.Known = append(missing.Known, t.ColumnNames()...)
		}
	}
	missing.Known = nearest(ref.name.Lower(), missing.Known)
	if ref.name.Kind == sqllex.Quoted {
		return errorAt(source, ref.name, "%w (text goes in single quotes)", missing)
	}
	return errorAt(source, ref.name, "%w", missing)
}

func nearest(typed string, names []string) []string {
	const compared = 64 // bytes, so that a huge name costs no more than a long one
	distances := map[string]int{}
	for _, name := range names {
		distances[name] = levenshtein.ComputeDistance(name, typed[:min(len(typed), compared)])
	}
	names = slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b)) })
	return names[:min(len(names), shownChoices)]
}
