package ask

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/explain"
	"flyquery/pkg/internal/ask/repair"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

// This file serves a model that calls flyquery, and so brings a query in place of a question.

// SQL mends, checks and runs a query, as it would one of the generation agent's.
func (f *Flow) SQL(ctx context.Context, req Request, sql string) (*catalog.Answer, error) {
	return f.direct(ctx, req, func(t *turn) error { return t.mendAndRun(ctx, sql) })
}

// Metrics compiles and runs a query of published metrics.
func (f *Flow) Metrics(ctx context.Context, req Request, flat agent.MetricQuery) (*catalog.Answer, error) {
	return f.direct(ctx, req, func(t *turn) error {
		if err := t.findMetrics(flat.Metrics); err != nil {
			return err
		}
		typed, err := t.typedQuery(&flat)
		if err != nil {
			return err
		}
		compiled, err := query.Compile(typed, t.catalog, t.engine.Dialect())
		if err != nil {
			return err
		}
		t.answer.Reading, t.compiledJoins = query.Read(typed, t.catalog), joinsOf(compiled.Relations)
		t.answer.Assumptions = append(t.answer.Assumptions, compiled.Assumptions...)
		t.pass(compiled.Warnings...)
		return t.mendAndRun(ctx, compiled.SQL)
	})
}

func (f *Flow) direct(ctx context.Context, req Request, propose func(*turn) error) (*catalog.Answer, error) {
	t := f.begin(req)
	t.answer.AnsweredBy = catalog.ByModel
	label := func(ctx context.Context) error { return t.layOut(ctx, catalog.Presentation{}) }
	return t.finish(ctx, inOrder(ctx, t.recall, func(context.Context) error { return propose(t) }, t.caveats, t.explain, label))
}

// findMetrics fails for a name that no published metric has, and lists those that there are.
func (t *turn) findMetrics(names []string) error {
	if len(names) == 0 {
		return errors.New("no metric was named")
	}
	i := slices.IndexFunc(names, func(name string) bool { return t.metric(name).Name == "" })
	if i < 0 {
		return nil
	}
	missing := &catalog.NotFoundError{Kind: "published metric", Name: names[i]}
	for _, m := range t.catalog.Metrics {
		if !m.Draft {
			missing.Known = append(missing.Known, m.Name)
		}
	}
	return missing
}

func (t *turn) mendAndRun(ctx context.Context, sql string) error {
	a := t.answer
	compiled := a.Reading != ""
	repairer := repair.Repairer{
		Catalog: t.catalog, Index: t.space.Values(t.catalog.Tables), Dialect: t.engine.Dialect(),
		Today: t.settings.Today, HeedCase: true, MaxMends: t.settings.MaxMends,
	}
	var mended repair.Repaired
	err := t.inSession(ctx, func(session engine.Session) (err error) {
		mended, err = repairer.Repair(ctx, t.rationed(session), sql)
		return err
	})
	if a.SQL = mended.SQL; err == nil && !compiled {
		err = t.demandApproval(mended.SQL, mended.Checked.Tables)
	}
	if err != nil {
		return err
	}
	a.Reading, a.Repairs = cmp.Or(a.Reading, explain.Reading(a.SQL, t.catalog)), mended.Repairs
	for _, r := range mended.Repairs {
		t.warn(codeMended, "mended the SQL: %s", r.Reason)
	}
	for _, d := range mended.Doubts {
		t.pass(d.Warning)
	}
	if !compiled {
		t.pass(audit.SQL(ctx, a.SQL, t.catalog)...)
	}
	return t.run(ctx, a.SQL)
}
