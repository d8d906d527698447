package flyquery

import (
	"cmp"
	"context"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
)

// MetricOptions describe a metric. Its expression may name columns without their table.
type MetricOptions struct {
	catalog.Metric
	// Table settles count(*), and a column that several tables have.
	Table string
}

// AddMetric checks a metric against the data and stores it, in place of any of that name.
func (w *Workspace) AddMetric(ctx context.Context, options MetricOptions) (catalog.Edit, error) {
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) {
		return curate.AddMetric(cat, options.Metric, options.Table)
	})
}

// PublishMetric lets questions use a draft.
func (w *Workspace) PublishMetric(ctx context.Context, name string) (catalog.Edit, error) {
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.PublishMetric(cat, name) })
}

// RemoveMetric fails while another definition uses the metric.
func (w *Workspace) RemoveMetric(ctx context.Context, name string) (catalog.Edit, error) {
	return w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.RemoveMetric(cat, name) })
}

// TermOptions describe a glossary term. It may name columns without their table.
type TermOptions struct {
	catalog.Term
	// Table settles a column that several tables have.
	Table string
}

// AddTerm checks a term against the data and stores it, or changes the one of that name.
func (w *Workspace) AddTerm(ctx context.Context, options TermOptions) (catalog.Edit, error) {
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) {
		return curate.AddTerm(cat, options.Term, options.Table)
	})
}

// PublishTerm lets questions use a draft.
func (w *Workspace) PublishTerm(ctx context.Context, name string) (catalog.Edit, error) {
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.PublishTerm(cat, name) })
}

// RemoveTerm forgets a term.
func (w *Workspace) RemoveTerm(ctx context.Context, name string) (catalog.Edit, error) {
	return w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.RemoveTerm(cat, name) })
}

// ExampleOptions describe an example.
type ExampleOptions struct {
	// From is the id of a past answer, which gives the Question and the SQL where they are empty.
	From          int
	Question, SQL string
	Draft         bool
}

// AddExample checks a query through the firewall, and stores it as the answer to its question.
func (w *Workspace) AddExample(ctx context.Context, options ExampleOptions) (catalog.Edit, error) {
	example := catalog.Example{Question: options.Question, SQL: options.SQL, Draft: options.Draft}
	if options.From != 0 {
		answer, err := w.Recall(ctx, options.From)
		if err != nil {
			return catalog.Edit{}, err
		}
		if options.SQL == "" && (!answer.Status.Answered() || answer.SQL == "") {
			return catalog.Edit{}, fmt.Errorf("question %d has no query to keep; `flyquery history` lists the others", options.From)
		}
		if options.Question == "" && answer.FollowUp {
			return catalog.Edit{}, fmt.Errorf("question %d is a follow-up; give one that stands alone: `flyquery examples add --from %[1]d QUESTION`", options.From)
		}
		example.Question, example.SQL = cmp.Or(options.Question, answer.Question), cmp.Or(options.SQL, answer.SQL)
	}
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.AddExample(cat, example) })
}

// ApproveExample lets a draft answer its question.
func (w *Workspace) ApproveExample(ctx context.Context, id int) (catalog.Edit, error) {
	return w.define(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.ApproveExample(cat, id) })
}

// RemoveExample forgets an example.
func (w *Workspace) RemoveExample(ctx context.Context, id int) (catalog.Edit, error) {
	return w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.RemoveExample(cat, id) })
}
