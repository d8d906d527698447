package lower

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// widestList is the most columns with which a thing that has a name is listed in full.
const widestList = 14

func (l *lowering) show(exprs ...query.Expr) {
	for _, e := range exprs {
		if !slices.ContainsFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Same(e) }) {
			l.q.Select = append(l.q.Select, query.Output{Expr: e})
		}
	}
}

func exprsOf(fields []*lexicon.Field) (exprs []query.Expr) {
	for _, f := range fields {
		if len(f.Parts) > 0 {
			exprs = append(exprs, exprsOf(f.Parts)...)
		} else {
			exprs = append(exprs, f.Expr)
		}
	}
	return exprs
}

// outputs says what is shown, and what the rows are grouped by: groups, things and fields, figures, and then what was tested or sorted by.
func (l *lowering) outputs(tested []query.Expr) {
	keys := l.Sort
	if l.Top != nil {
		keys = append(slices.Clip(keys), l.Top.Sort)
	}
	for _, key := range keys {
		if key.By.Numeric() || key.By.Measure() || l.Top != nil {
			tested = append(tested, l.expr(key.By))
		}
	}
	grouped := l.Measured() || slices.ContainsFunc(tested, query.Expr.Aggregated)
	subject := algebra.Subject(l.lex, l.Report)
	if i := slices.IndexFunc(l.Show, func(t *term) bool { return t.Is(algebra.Retention) }); i >= 0 {
		l.show(l.retention(l.Show[i])...)
		return
	}
	for _, t := range l.By {
		l.showDimension(t, grouped)
	}
	if !grouped && !l.Distinct && subject != nil && subject.Rows && algebra.AllOf(l.Show, (*term).Numeric) {
		known := l.lex.Table(subject.Table).Known()
		if known == nil && subject.Key != nil && l.Top != nil && l.Top.N > 1 {
			known = []*lexicon.Field{subject.Key}
		}
		l.show(exprsOf(known)...)
	}
	for _, t := range algebra.Keep(l.Show, func(t *term) bool { return !t.Measure() }) {
		if t.Is(algebra.Things) && !grouped && (t.Thing.Rows && len(l.Show) == 1 || l.Everything) {
			l.showRow(l.lex.Table(t.Thing.Table))
		} else {
			l.showDimension(t, grouped)
		}
	}
	for _, t := range algebra.Keep(l.Show, (*term).Measure) {
		l.show(l.figures(t)...)
	}
	if grouped || l.each != nil || !l.Distinct && subject != nil && subject.Rows {
		l.show(tested...)
	}
	l.rowsOfAnswer(subject, grouped)
}

// rowsOfAnswer says what there is one row for, beyond what the outputs imply.
func (l *lowering) rowsOfAnswer(subject *thing, grouped bool) {
	switch {
	case grouped && l.each != nil && len(l.dimensions()) > 0:
		l.groupBy(l.each)
	case grouped:
		for _, t := range l.dimensions() {
			if of := algebra.ThingOf(l.lex, t); of != nil && of.Rows && t.Field != nil && t.Field.Refers == nil {
				l.groupBy(of)
			}
		}
	case l.each != nil && l.each.Rows:
		l.q.From, l.q.Distinct = l.each.Table, l.Distinct && l.Top != nil && l.Top.N > 1
	default:
		picked := subject != nil && !subject.Rows && !l.Everything && (l.Show[0].Is(algebra.Things) ||
			slices.ContainsFunc(l.Where, func(c *cond) bool { return !c.Plain() && subject.Same(c.Of) }))
		l.q.Distinct = l.Distinct || picked || l.Show[0].Is(algebra.Period)
	}
}

// captions gives the expressions by which a term is shown beside others.
func (l *lowering) captions(t *term) []query.Expr {
	switch {
	case t.Is(algebra.Things):
		return exprsOf(algebra.Map(t.Thing.Captions(), func(f *lexicon.Field) *lexicon.Field { return l.lex.Through(t.Thing.Role, f) }))
	case t.Is(algebra.Column) && len(t.Field.Parts) > 0:
		return exprsOf(t.Field.Parts)
	}
	return []query.Expr{l.expr(t)}
}

// showDimension shows a thing by its name, with its key where names repeat, and a foreign key with the name that it leads to.
func (l *lowering) showDimension(t *term, grouped bool) {
	of := t.Thing
	if !t.Is(algebra.Things) {
		l.show(l.captions(t)...)
		if t.Is(algebra.Column) && t.Field.Refers != nil && len(t.Field.Refers.Labels) > 0 && len(l.Show) < 3 && (!l.Distinct || len(l.Where) > 0) {
			l.show(l.captions(algebra.SetOf(t.Field.Refers))...)
		}
		return
	}
	if of.Rows && of.Key != nil && len(of.Labels) == 1 && grouped && (!of.Labels[0].Profile.Unique || slices.Contains(of.Labels[0].Words, "description")) {
		l.show(l.identity(of)...)
	}
	if l.show(l.captions(t)...); grouped {
		l.groupBy(of)
	}
	if i := slices.IndexFunc(l.Show, (*term).Measure); i >= 0 && of.Rows && !of.Same(l.each) && l.lex.MayLack(l.Show[i].Table(), of.Table) &&
		l.lex.Up(l.Show[i].Table(), of.Table) && !l.lex.KnownByKey(of) {
		l.q.Where = append(l.q.Where, l.known(of, l.Show[i])...)
		l.assume("Rows of %s that have no %s are left out.", l.Show[i].Table(), of.Name)
	}
	if !of.Rows && !of.Person() && len(of.Labels) == 1 && of.Labels[0].Profile.Distinct < of.Key.Profile.Distinct {
		l.assume("%s that share a name are taken as one.", english.Plural(of.Name))
	}
}

// identity gives the expressions that tell one of a thing from another.
func (l *lowering) identity(t *thing) []query.Expr {
	if t.Key != nil && (t.Rows || len(t.Labels) == 0 || t.Person()) {
		return []query.Expr{l.lex.Through(t.Role, t.Key).Expr}
	}
	return l.captions(algebra.SetOf(t))
}

func (l *lowering) groupBy(t *thing) {
	for _, key := range l.identity(t) {
		if !slices.ContainsFunc(l.q.Select, func(o query.Output) bool { return o.Expr.Same(key) }) && !slices.ContainsFunc(l.q.GroupBy, key.Same) {
			l.q.GroupBy = append(l.q.GroupBy, key)
		}
	}
}

// showRow shows every column of a table, or of a wide one those that name a row and that the question is about.
func (l *lowering) showRow(t *lexicon.Table) {
	if len(t.Fields) <= widestList || len(t.Rows.Labels) == 0 || l.Everything {
		l.show(exprsOf(t.Fields)...)
		return
	}
	if t.Rows.Key != nil {
		l.show(t.Rows.Key.Expr)
	}
	l.show(exprsOf(t.Rows.Labels)...)
	for _, c := range l.Where {
		if tested := c.Leaf().Term; c.Plain() && tested.Is(algebra.Column) && tested.Table() == t.Name {
			l.show(tested.Field.Expr)
		}
	}
}

// figures gives the columns of a measure: a share, a change and their like come with the figures that they are made from.
func (l *lowering) figures(t *term) []query.Expr {
	e := l.expr(t)
	if len(t.Where) > 0 {
		return []query.Expr{labelled(spokenName(e)+" "+algebra.ReadConds(l.lex, t.Where), e)}
	}
	var columns []query.Expr
	switch {
	case t.Is(algebra.Change) && t.Fn == query.Divide:
		from, to := l.sides(t)
		columns = []query.Expr{to, from, e}
	case t.Is(algebra.Change):
		from, to := l.sides(t)
		if columns = []query.Expr{from, to}; t.Part == nil {
			columns = []query.Expr{to}
		}
		columns = append(columns, change(from, to, false), change(from, to, true))
	case t.Is(algebra.Share) && t.Part == nil, t.Is(algebra.Running, algebra.Rolling):
		columns = []query.Expr{l.expr(t.Arg()), e}
	default:
		return []query.Expr{l.noneIsZero(t, e)}
	}
	if len(algebra.Keep(l.Show, func(other *term) bool { return other.Op == t.Op })) > 1 {
		for i, column := range columns {
			if column.Label != "" && !column.Op.Aggregate() && !strings.HasPrefix(column.Label, spokenName(l.expr(t.Arg()))) {
				columns[i].Label = spokenName(l.expr(t.Arg())) + " " + column.Label
			}
		}
	}
	return columns
}

// noneIsZero makes "how many units" 0 rather than NULL when no row is picked.
func (l *lowering) noneIsZero(t *term, e query.Expr) query.Expr {
	if f := t.Source(); t.Fn == query.Sum && f != nil && f == l.lex.Table(f.Table).Quantity && len(l.Where) > 0 && len(l.dimensions()) == 0 {
		return query.Call(query.Coalesce, e, query.Number(0))
	}
	return e
}

func spokenName(e query.Expr) string {
	return strings.ReplaceAll(query.Names(query.Query{Select: query.Outputs(e)})[0], "_", " ")
}

// retention gives each cohort, the periods since it began, and how many of it are there in each.
func (l *lowering) retention(t *term) []query.Expr {
	began := t.Args[1]
	unit := query.Month
	if i := slices.IndexFunc(l.By, func(by *term) bool { return by.Is(algebra.Period) }); i >= 0 {
		unit = l.By[i].Grain.Unit
	}
	first := l.expr(began)
	cohort := labelled("cohort", query.Dated(query.Truncate, unit, first))
	age := labelled(string(unit)+"s since", query.Dated(query.Between, unit, first, began.Source().Expr))
	active := query.Expr{Op: query.Count, Distinct: true, Args: l.keyFrom(began.Source().Table, t.Arg().Thing), Label: "number of " + english.Plural(t.Arg().Thing.Name)}
	l.Report = algebra.Edit(l.Report, func(r *algebra.Report) { r.By, r.Sort = []*term{{}, {}}, nil })
	return []query.Expr{cohort, age, active, labelled("percent", percent(active, query.PerKey(active, []query.Expr{cohort})))}
}
