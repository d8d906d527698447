package compose

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// weigh prices a query's joins. One that spreads an amount over several groups is seldom what is meant.
func (p *parser) weigh(q query.Query) {
	tables := tablesOf(q, true)
	for _, t := range p.frame.mentions {
		if !slices.Contains(tables, t.Table) {
			tables = append(tables, t.Table)
		}
	}
	var crossed []string
	for _, table := range tables[min(1, len(tables)):] {
		path, joined := p.lex.Graph.Path(tables[0], table)
		if !joined {
			p.cost += veryOdd
		}
		for _, step := range path.Steps {
			if !slices.Contains(crossed, step.Key()) {
				crossed = append(crossed, step.Key())
			}
		}
	}
	for _, c := range p.frame.conditions {
		if m := p.frame.measures; len(m) > 0 && m[0].counted != nil && len(c.values) == 1 &&
			(c.field.Profile.Unique || !m[0].counted.Rows) && p.labels(m[0].counted, c.field) {
			p.cost += odd // the count could only be one
		}
	}
	for _, c := range p.frame.conditions {
		if c.negated && c.field != nil && p.frame.topic() != nil && p.frame.topic().Key == c.field {
			p.cost -= MostGain // what is left out is most likely some of what is shown
		} else if c.negated && c.field != nil && p.marked(english.Them) && p.Previous != nil && !p.holds(p.Previous.topic(), c.field) {
			p.cost += slightlyOdd
		}
	}
	p.joins = len(crossed)
	p.weighOutputs(q)
	for _, e := range everyExpr(q) {
		for node := range e.Walk() {
			if node.Op == query.Sum {
				p.weighSum(node, tablesOf(q, false))
			}
		}
	}
}

func (p *parser) weighSum(sum query.Expr, tables []string) {
	const spreading = 2 // as dear as this many joins
	homes := tablesOf(query.Query{Select: query.Outputs(sum.Args[0])}, false)
	for _, table := range tables {
		if len(homes) > 0 && !slices.ContainsFunc(homes, func(home string) bool { return p.lex.Single(home, table) }) &&
			p.lex.Table(table).Size > 0 {
			if p.joins += spreading; p.lex.Table(homes[0]).Revenue != nil {
				p.joins += spreading // the parts of a sale may have a revenue of their own
			}
			p.assume(nil, "A row of %s counts in full, and once, wherever it is related to %s.", homes[0], table)
			return
		}
	}
}

// remark is an assumption or a warning. It is dropped when a follow-up stops using the field that it is about.
type remark struct {
	text    string
	about   *lexicon.Field
	warning bool
}

func (p *parser) assume(about *lexicon.Field, format string, args ...any) {
	p.frame.remarks = append(p.frame.remarks, remark{text: fmt.Sprintf(format, args...), about: about})
}

func (p *parser) warn(about *lexicon.Field, format string, args ...any) {
	p.frame.remarks = append(p.frame.remarks, remark{text: fmt.Sprintf(format, args...), about: about, warning: true})
}

// PartialPeriod is the code of the warning that a period is only partly in the data.
const PartialPeriod = "partial_period"

func (p *parser) remarks(q query.Query) (assumptions []string, warnings []catalog.Warning) {
	used := func(f *lexicon.Field) bool {
		bare := f.Expr
		return slices.ContainsFunc(everyExpr(q), func(e query.Expr) bool { return uses(e, bare) })
	}
	remarks := slices.Concat(p.frame.remarks, p.partialEnds())
	for _, r := range remarks {
		text := strings.ToUpper(r.text[:1]) + r.text[1:]
		if strings.ContainsAny(strings.Fields(text)[0], "_.") || r.about != nil && strings.HasPrefix(r.text, r.about.Expr.Column+" ") ||
			r.text[0] > 'z' {
			text = r.text
		}
		switch warning := (catalog.Warning{Code: PartialPeriod, Message: text}); {
		case r.about != nil && !used(r.about):
		case r.warning && !slices.Contains(warnings, warning):
			warnings = append(warnings, warning)
		case !r.warning && !slices.Contains(assumptions, text):
			assumptions = append(assumptions, text)
		}
	}
	return assumptions, warnings
}

// weighOutputs doubts a list that pairs the rows of two tables which only share a third, or that goes down from what is tested or ranked.
func (p *parser) weighOutputs(q query.Query) {
	var keys []query.Expr
	for _, o := range q.Select {
		if !o.Expr.Aggregated() {
			keys = append(keys, o.Expr)
		}
	}
	tables := tablesOf(query.Query{Select: query.Outputs(keys...)}, false)
	for _, table := range tables[min(1, len(tables)):] {
		path, _ := p.lex.Graph.Path(tables[0], table)
		for i := 1; i < len(path.Steps); i++ {
			if path.Steps[i].Down && !path.Steps[i-1].Down && !p.lex.Single(tables[0], table) && !q.Aggregated() {
				p.cost += odd
			}
		}
	}
	for _, m := range p.frame.measures {
		if m.counted != nil && m.op == query.Count && m.outer == "" && len(m.counted.Labels) > 0 &&
			slices.ContainsFunc(keys, func(e query.Expr) bool { return e.Same(p.identity(m.counted)[0]) }) {
			p.cost += veryOdd // each count could only be one
		}
		if slices.ContainsFunc(p.frame.groups, func(g *lexicon.Thing) bool {
			return g.Rows && g.Same(m.counted) && m.op == query.Count || m.op != query.Sum && p.rowWise(m, g) && len(p.frame.groups) == 1
		}) {
			p.cost += veryOdd
		}
	}
}

// noted states what is assumed by using a field, which may be nil.
func (p *parser) noted(f *lexicon.Field) *lexicon.Field {
	if f != nil && f.Note != "" {
		p.assume(f, "%s", f.Note)
	}
	return f
}
