package compose

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// order sorts and cuts the rows. Unless the question says otherwise, time runs forward and the largest figure comes first.
func (l *lowering) order(ranked bool) {
	if l.failure != nil {
		return
	}
	if l.q.Limit = l.limit; ranked {
		l.q.OrderBy = []query.Order{{Expr: l.rankExpr(), Descending: l.rank.descending}}
		l.q.Limit, l.q.Ties = l.rank.size, true
		for _, g := range l.within {
			for _, f := range l.captions(g) {
				l.q.Within = append(l.q.Within, f.Expr)
			}
		}
		if l.nth && len(l.within) == 0 {
			l.resort(l.rankExpr(), !l.rank.descending)
			l.q.Limit, l.q.Ties = 1, true
		} else if len(l.sorts) > 0 && l.sorts[0].by.sortable() && !l.sortExpr(l.sorts[0]).Same(l.rank.by) {
			e := l.sortExpr(l.sorts[0])
			l.resort(e, l.sortsDown(l.sorts[0], e))
		}
	}
	if l.nth && l.q.Over == nil {
		l.fail("The planner finds a second or third place only by itself.")
	}
	if ranked {
		return
	}
	if len(l.sorts) > 0 && len(l.measures) > 0 && len(l.groups)+len(l.shown) == 0 && !l.listed {
		l.fail("There is only one figure, and so nothing to sort.")
	}
	for _, key := range l.sorts {
		e := l.sortExpr(key)
		l.q.OrderBy = append(l.q.OrderBy, query.Order{Expr: e, Descending: l.sortsDown(key, e)})
	}
	if len(l.sorts) > 0 {
		return
	}
	timed := slices.IndexFunc(l.groups, calendrical)
	for _, g := range l.groups[:timed+1] {
		l.q.OrderBy = append(l.q.OrderBy, query.Order{Expr: inOrder(l.captions(g)[0])})
	}
	figure := slices.IndexFunc(l.q.Select, func(o query.Output) bool {
		return o.Expr.Aggregated() && query.KindOf(o.Expr, l.lex.Catalog).Numeric()
	})
	if timed < 0 && figure >= 0 && len(l.groups) < 2 && !slices.ContainsFunc(l.groups, ordinal) && !l.q.Scalar() {
		l.q.OrderBy = []query.Order{{Expr: l.q.Select[figure].Expr, Descending: true}}
	}
}

// rankExpr is what a ranking sorts by: the change in its measure, when the question is about that.
func (l *lowering) rankExpr() query.Expr {
	if l.growth.Op != "" {
		return l.growth
	}
	return l.rank.by
}

// resort puts the rows that a ranking kept in another order.
func (l *lowering) resort(e query.Expr, descending bool) {
	l.show(e)
	l.q.Prefer = l.preferred()
	outer := query.Query{Over: new(l.q)}
	for i, name := range query.Names(l.q) {
		outer.Select = append(outer.Select, query.Output{Expr: query.Col("", name)})
		if l.q.Select[i].Expr.Same(e) {
			outer.OrderBy = []query.Order{{Expr: query.Col("", name), Descending: descending}}
		}
	}
	l.q = outer
}

func (l *lowering) sortsDown(key sortKey, e query.Expr) bool {
	if key.direction.kind == nothing {
		return e.Op == query.Sum || e.Op == query.Count && len(l.measures) > 0 && len(l.shown) == 0
	}
	f := key.by.Field
	if key.by.kind == nothing {
		f = l.unsaidKey(key).Field
	}
	return l.descending(key.direction, f)
}

// sortExpr gives what to sort by, with one value for each row of the answer.
func (l *lowering) sortExpr(key sortKey) query.Expr {
	by := key.by
	if by.kind == nothing {
		by = l.unsaidKey(key)
	}
	things, _ := l.displayed(nil)
	things = append(things, l.subject)
	switch {
	case by.kind == nothing:
		l.fail("It is not clear what to sort by.")
	case by.kind == measured && by.measure.bare():
		if len(l.measures) > 0 && l.measures[0].op == by.measure.op {
			return l.measures[0].expr
		}
		if by.measure.op != query.Count {
			l.stray(by)
		}
		return l.countFor(l.sortedThing()).expr
	case by.kind == measured:
		return l.flat(by.measure).expr
	case by.kind == thing && by.Plural && l.finer(by.Thing, l.sortedThing()):
		return l.countOf(by.Thing).expr
	case by.kind == thing:
		return l.captions(by.Thing)[0].Expr
	}
	if by.kind != field {
		return query.Expr{}
	}
	if i := slices.IndexFunc(l.measures, func(m measure) bool { return m.field == by.Field && m.counted == nil }); i >= 0 {
		return l.measures[i].expr
	}
	held := slices.ContainsFunc(things[:len(things)-min(1, len(l.measures))], func(t *lexicon.Thing) bool {
		return l.holds(t, by.Field)
	}) || slices.Contains(l.shown, by.Field)
	switch {
	case held:
	case by.numeric() && (len(l.measures) > 0 || by.Field.Use == lexicon.Amount):
		return l.usual(by.Field, query.Average).expr
	case len(l.measures) > 0:
		l.fail("The groups cannot be sorted by %s, of which each has several.", by.Field.Name)
	case !l.subject.Rows && !l.distinct:
		l.subject = l.lex.Table(l.subject.Table).Rows
	}
	return inOrder(by.Field)
}

func (l *lowering) sortedThing() *lexicon.Thing {
	switch {
	case len(l.groups) > 0:
		return l.groups[0]
	case !l.listed && len(l.shown) > 0:
		return l.thingOf(l.shown[0])
	default:
		return l.subject
	}
}

// unsaidKey finds what to sort by when only a direction is given.
func (l *lowering) unsaidKey(key sortKey) *item {
	textual := slices.IndexFunc(l.shown, func(f *lexicon.Field) bool { return f.Kind == catalog.KindText })
	numeric := slices.IndexFunc(l.shown, func(f *lexicon.Field) bool { return f.Measurable() || f.Dated() })
	alphabetical := key.direction.is(english.Alphabetical) ||
		key.direction.kind == word && slices.ContainsFunc(english.Tokenize(key.direction.said), func(t english.Token) bool {
			return slices.ContainsFunc(english.Senses(t.Word), func(s english.Sense) bool { return s.Role == english.Alphabetical })
		})
	timed := slices.IndexFunc(l.groups, calendrical)
	switch scale := key.direction.Scale; {
	case alphabetical && textual >= 0:
		return fieldItem(l.shown[textual])
	case alphabetical:
		return fieldItem(l.captions(l.sortedThing())[0])
	case scale != nil && timed >= 0 && slices.ContainsFunc(scale, func(g english.Gauge) bool { return g.Concept == english.Time }):
		return fieldItem(l.groups[timed].Key)
	case len(l.measures) > 0:
		return measureItem(l.measures[0])
	case scale != nil && l.gauge(l.subject, scale) != nil:
		return fieldItem(l.gauge(l.subject, scale))
	case key.direction.Scale != nil:
		return &item{}
	case numeric >= 0:
		return fieldItem(l.shown[numeric])
	case len(l.shown) > 0:
		return fieldItem(l.shown[0])
	case key.direction.afterthought && l.worth(l.subject) != nil:
		return fieldItem(l.worth(l.subject))
	default:
		return fieldItem(l.captions(l.subject)[0])
	}
}
