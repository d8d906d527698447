package ask

import (
	"context"
	"errors"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/llm"
)

// ground settles the tables, columns and metrics that a query may use. On the
// semantic layer's path it leaves a winner, and nothing is generated.
func (q *inquiry) ground(ctx context.Context) error {
	q.start("ground")
	linked, placed := q.shown.Linked()
	if q.groundedByCode = q.codeCanGround(placed); q.groundedByCode {
		if q.lean {
			q.shown = q.shown.Only(linked)
		}
		q.grounded(catalog.Grounding{Path: agent.PathSynthesis, Tables: (&catalog.Catalog{Tables: q.shown.Only(linked).Tables}).TableNames()})
		return nil
	}
	reply, err := q.askGrounding(ctx)
	if q.lean && errors.Is(err, llm.ErrBadReply) { // its reply is the longest, and the first that a small model fails at
		return q.without(ctx, "grounding", err)
	} else if err != nil {
		return err
	}
	g := q.known(reply)
	if reply.Change != nil && q.mayBeWhy() {
		q.toExplain = reply.Change
		q.grounded(g)
		return nil
	}
	unclear := reply.Confidence < q.settings.GroundingMinConfidence
	if g.Path == agent.PathSemanticLayer {
		if err := q.fromMetrics(ctx, reply.Query, &g); err != nil {
			return err
		}
	}
	if unclear && len(reply.MissingInfo) == 0 {
		q.clarify("The model is not sure which data the question is about.")
	} else if unclear || q.lean || q.winner != nil { // otherwise generation may settle it
		q.clarify(reply.MissingInfo...)
	}
	q.grounded(g)
	switch {
	case q.lean: // a small model's choice is a hint at best
		q.shown, q.scope.Metrics = q.shown.Only(append(linked, g.Tables...)), g.Metrics
		return nil
	case !q.shown.Complete && !unclear:
		q.shown = q.shown.Only(g.Tables)
	}
	q.scope = agent.Scope{Tables: g.Tables, Columns: g.Columns, Joins: g.Joins, Metrics: g.Metrics, StartingSQL: reply.StartingPointSQL, Unclear: reply.MissingInfo}
	return nil
}

// codeCanGround reports whether the grounding call can be spared. A capable model needs only to see the whole schema,
// and a small one that code has placed the question's words. A workspace that wrote its own instructions for the call gets it.
func (q *inquiry) codeCanGround(placed bool) bool {
	switch {
	case q.settings.Grounding == "always" || q.mayBeWhy() || slices.ContainsFunc(q.shown.Metrics, q.asksFor):
		return false
	case q.lean:
		return placed
	default:
		return q.shown.Complete && !q.Agents.Prompts().Overridden("grounding")
	}
}

// groundingOf lists what a query reads.
func (q *inquiry) groundingOf(e *entry) catalog.Grounding {
	g := catalog.Grounding{Path: agent.PathSynthesis, Tables: e.Checked.Tables}
	o := outline.Of(e.SQL, q.catalog)
	for _, ref := range o.Refs(o.All()) {
		if b, ok := ref.Binding(); ok && !slices.Contains(g.Columns, b.Qualified()) {
			g.Columns = append(g.Columns, b.Qualified())
		}
	}
	for _, equation := range o.Equations() {
		if join := equation.Left.Qualified() + " = " + equation.Right.Qualified(); !slices.Contains(g.Joins, join) {
			g.Joins = append(g.Joins, join)
		}
	}
	for _, term := range q.shown.Terms {
		if slices.ContainsFunc(append([]string{term.Name}, term.Synonyms...), func(name string) bool { return fit.Mentions(q.typed(), name) }) {
			g.Terms = append(g.Terms, term.Name)
		}
	}
	return g
}

// clarify tells the user what is unclear, each point once.
func (t *turn) clarify(points ...string) {
	for _, point := range points {
		if point = strings.TrimSpace(point); point != "" && !slices.Contains(t.answer.Clarification, point) {
			t.answer.Clarification = append(t.answer.Clarification, point)
		}
	}
}

// asksFor reports whether the question has a metric's name, or another word for it.
func (q *inquiry) asksFor(m catalog.Metric) bool {
	names := append([]string{m.Name}, m.Synonyms...)
	for _, term := range q.shown.Terms {
		if strings.EqualFold(term.Means, m.Name) {
			names = append(append(names, term.Name), term.Synonyms...)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return fit.Mentions(q.typed(), name) })
}

func (q *inquiry) grounded(g catalog.Grounding) {
	q.answer.Grounding = g
	q.Events.Emit(event.Grounded{Grounding: g})
}

// askGrounding asks again with more of the schema, while the model is unsure and there is more to show.
func (q *inquiry) askGrounding(ctx context.Context) (reply agent.Grounded, err error) {
	for widened := 0; ; widened++ {
		err = q.fitting(func() (err error) {
			in := q.question()
			reply, err = briefly(ctx, q.turn, agent.GroundingFor(in), in, 0)
			return err
		})
		if err != nil || reply.Confidence >= q.settings.GroundingMinConfidence || widened >= q.settings.ExpandIters {
			return reply, err
		}
		wider, more, err := q.shown.Widen(ctx, reply.MissingInfo)
		if err != nil || !more {
			return reply, err
		}
		q.start("widen")
		q.shown = wider
	}
}

// known keeps of a reply what the catalog holds, under the catalog's names, and warns of the rest.
func (q *inquiry) known(reply agent.Grounded) catalog.Grounding {
	g := catalog.Grounding{Path: reply.Path, Confidence: reply.Confidence}
	var invented []string
	keep := func(list *[]string, written, name string) {
		if name == "" {
			list, name = &invented, written
		}
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, t := range reply.Tables {
		keep(&g.Tables, t.Name, q.tableName(t.Name))
	}
	for _, c := range reply.Columns {
		name := q.columnName(c.Name)
		keep(&g.Columns, c.Name, name)
		if table, _, ok := strings.Cut(name, "."); ok {
			keep(&g.Tables, table, table)
		}
	}
	for _, j := range reply.Joins {
		from, to := j.FromTable+"."+j.FromColumn, j.ToTable+"."+j.ToColumn
		keep(&g.Joins, from+" = "+to, q.joinName(from, to, j.Relationship))
	}
	for _, m := range reply.Metrics {
		keep(&g.Metrics, m.Name, q.metric(m.Name).Name)
	}
	for _, term := range reply.GlossaryTerms {
		keep(&g.Terms, term, q.term(term).Name)
	}
	if len(invented) > 0 {
		q.warn(codeInventedName, "dropped names that the model made up: %s", strings.Join(invented, ", "))
	}
	if len(g.Metrics) == 0 && (reply.Query == nil || len(q.shown.Metrics) == 0) {
		g.Path = agent.PathSynthesis
	}
	return g
}

// The lookups below return the zero value for a name that the catalog lacks, or holds only as a draft.

func (t *turn) tableName(name string) string {
	if table := t.catalog.Table(name); table != nil {
		return table.Name
	}
	return ""
}

func (t *turn) columnName(qualified string) string {
	if table, column, err := t.catalog.FindColumn(qualified); err == nil {
		return table.Name + "." + column.Name
	}
	return ""
}

func (t *turn) joinName(from, to, relationship string) string {
	from, to = t.columnName(from), t.columnName(to)
	switch {
	case from == "" || to == "":
		return ""
	case relationship == "" || relationship == "inner":
		return from + " = " + to
	default:
		return from + " = " + to + " (" + relationship + ")"
	}
}

func (t *turn) metric(name string) catalog.Metric {
	if m := t.catalog.Metric(name); m != nil && !m.Draft {
		return *m
	}
	return catalog.Metric{}
}

func (t *turn) term(name string) catalog.Term {
	if term := t.catalog.Term(name); term != nil && !term.Draft {
		return *term
	}
	return catalog.Term{}
}
