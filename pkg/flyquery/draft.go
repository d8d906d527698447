package flyquery

import (
	"context"
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/privacy"
)

// DraftOptions hold one definition that a model proposes.
type DraftOptions struct {
	Metric  *catalog.Metric
	Term    *catalog.Term
	Example *catalog.Example
	// Table settles count(*), and a column that several tables have.
	Table string
}

// AddDraft stores a model's definition as a draft, which no question uses until a user publishes it.
// It replaces nothing, and checks the definition without running it. What it returns has passed the privacy policy.
func (w *Workspace) AddDraft(ctx context.Context, options DraftOptions) (catalog.Edit, error) {
	c, err := w.Catalog(ctx)
	if err != nil {
		return catalog.Edit{}, ErrorOf(err)
	}
	var edit catalog.Edit
	err = w.View().filtered.rehearse(ctx, nil, func(draft *catalog.Catalog, trial curate.Trial) (err error) {
		if edit, err = options.addTo(draft); err != nil {
			return asInvalid(err)
		}
		return trial.Try(ctx, draft, &edit)
	})
	if err == nil {
		edit, err = w.edit(ctx, options.addTo)
	}
	if err != nil {
		return catalog.Edit{}, shownError(ctx, privacy.New(w.settings, c), err)
	}
	return edit, nil
}

func (o DraftOptions) addTo(c *catalog.Catalog) (catalog.Edit, error) {
	switch {
	case o.Metric != nil:
		m := *o.Metric
		if err := checkDraft(catalog.OfMetric, m.Name, m.Expression, c.Metric(strings.TrimSpace(m.Name)) != nil); err != nil {
			return catalog.Edit{}, err
		}
		m.Draft = true
		return curate.AddMetric(c, m, o.Table)
	case o.Term != nil:
		t := *o.Term
		if err := checkDraft(catalog.OfTerm, t.Name, t.Filter, c.Term(strings.TrimSpace(t.Name)) != nil); err != nil {
			return catalog.Edit{}, err
		}
		t.Draft = true
		return curate.AddTerm(c, t, o.Table)
	case o.Example != nil:
		e := catalog.Example{Question: o.Example.Question, SQL: o.Example.SQL, Draft: true}
		if err := checkDraft(catalog.OfExample, e.Question, e.SQL, curate.ExampleFor(c, e.Question) != nil); err != nil {
			return catalog.Edit{}, err
		}
		return curate.AddExample(c, e)
	default:
		return catalog.Edit{}, &Error{Kind: ErrorInvalid, Message: "a draft is a metric, a term or an example"}
	}
}

func checkDraft(kind catalog.Subject, name, sql string, exists bool) error {
	switch {
	case exists:
		return &Error{Kind: ErrorRefused, Message: fmt.Sprintf("the %s %q exists, and a draft replaces nothing", kind, name), Remedy: "choose another name, or let the user change it"}
	case strings.Contains(sql, "<hidden"):
		return &Error{Kind: ErrorInvalid, Message: "the definition holds a placeholder for a private value", Remedy: "let the user add it"}
	default:
		return nil
	}
}

// asInvalid gives a kind to a complaint about a definition that has none.
func asInvalid(err error) error {
	e := ErrorOf(err)
	if e.Kind == ErrorOther {
		e.Kind = ErrorInvalid
	}
	return e
}
