package contextfile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query/expression"
)

// definitions stores all metrics and terms before it checks any, since one may name another.
func (a *Applied) definitions() error {
	a.cat.Metrics, a.cat.Terms = nil, nil
	for _, name := range slices.Sorted(maps.Keys(a.file.Metrics)) {
		if a.cat.Metric(name) != nil {
			return a.file.fault(fmt.Errorf("the metric %q is listed twice", name), "metrics", name)
		}
		m := a.file.Metrics[name]
		a.cat.Metrics = append(a.cat.Metrics, catalog.Metric{Name: name, Expression: m.Expression, Description: m.Description, Synonyms: m.Synonyms, Draft: m.Draft, Date: m.Date})
		a.paths[subject{catalog.OfMetric, name}] = []string{"metrics", name, "expression"}
	}
	for _, name := range slices.Sorted(maps.Keys(a.file.Glossary)) {
		t := a.file.Glossary[name]
		a.cat.Terms = append(a.cat.Terms, catalog.Term{Name: name, Definition: t.Definition, Means: t.Means, Filter: t.Filter, Synonyms: t.Synonyms, Draft: t.Draft})
		a.paths[subject{catalog.OfTerm, name}] = []string{"glossary", name, "filter"}
	}
	// An unchanged definition is not checked, since it may have been broken before. The exception
	// is one that names a metric which was just removed.
	intact := !slices.ContainsFunc(slices.Collect(maps.Keys(a.before.Metrics)), func(name string) bool { return a.cat.Metric(name) == nil })
	var err error
	if a.cat.Metrics, err = settle(a, a.cat.Metrics, func(m *catalog.Metric) (catalog.Edit, error) {
		edit := catalog.Edit{Kind: catalog.OfMetric, Name: m.Name}
		if intact && same(a.before.Metrics[m.Name], a.file.Metrics[m.Name]) && m.Expression != "" {
			return edit, nil
		}
		return edit, curate.SettleMetric(a.cat, m, "")
	}); err != nil {
		return err
	}
	a.cat.Terms, err = settle(a, a.cat.Terms, func(t *catalog.Term) (catalog.Edit, error) {
		edit := catalog.Edit{Kind: catalog.OfTerm, Name: t.Name}
		if old, known := a.before.Glossary[t.Name]; intact && known && same(old, a.file.Glossary[t.Name]) {
			return edit, nil
		}
		return edit, curate.SettleTerm(a.cat, t, "")
	})
	return err
}

// settle checks each definition, and returns those that a partial file does not leave out.
func settle[T any](a *Applied, all []T, check func(*T) (catalog.Edit, error)) ([]T, error) {
	var kept []T
	for i := range all {
		switch edit, err := check(&all[i]); {
		case err == nil:
			kept = append(kept, all[i])
		case a.excused(err):
			a.LeftOut = append(a.LeftOut, fmt.Sprintf("%s %s", edit.Kind, edit.Name))
		default:
			if inner, ok := errors.AsType[*expression.MetricError](err); ok { // the fault is in a metric that this one names
				edit = catalog.Edit{Kind: catalog.OfMetric, Name: inner.Name}
			}
			return nil, a.Fault(edit, err)
		}
	}
	return kept, nil
}

// Try binds each definition that the file changed. A partial file loses the
// examples that do not bind, since they may be about other tables; it is then fit to apply again.
func (a *Applied) Try(ctx context.Context, trial curate.Trial) error {
	for _, edit := range a.Edits {
		err := trial.Try(ctx, a.cat, &edit)
		_, unbound := errors.AsType[*engine.QueryError](err)
		switch {
		case unbound && a.file.Partial && edit.Kind == catalog.OfExample:
			a.file.Examples = slices.DeleteFunc(a.file.Examples, func(e example) bool { return strings.TrimSpace(e.Question) == edit.Name })
			a.LeftOut = append(a.LeftOut, fmt.Sprintf("example %q", edit.Name))
		case err != nil:
			return a.Fault(edit, err)
		}
	}
	return nil
}
