package flyquery

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/retrieve"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// Catalog returns the catalog without private values. In a definition or a fact, each is a placeholder such as '<hidden1>'.
func (v *View) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	whole, err := v.whole.Catalog(ctx)
	if err != nil {
		return nil, ErrorOf(err)
	}
	policy := privacy.New(v.whole.settings, whole)
	c := policy.Catalog()
	c.Metrics, c.Terms, c.Examples = policy.Definitions(c.Metrics, c.Terms, c.Examples)
	return c, nil
}

// SchemaOptions say which part of a large schema matters.
type SchemaOptions struct {
	// Search is a question, or some words.
	Search string
	// Tables, if any, are the only ones described, with those that join them.
	Tables []string
}

// Schema describes the tables, what they mean and how they join, as text for a model to read, with the metrics,
// terms and examples that bear on the search. Past the setting SchemaTokens it keeps the likeliest, and says so.
func (v *View) Schema(ctx context.Context, options SchemaOptions) (string, error) {
	described, err := v.schema(ctx, options)
	if err != nil {
		return "", ErrorOf(err)
	}
	return described, nil
}

func (v *View) schema(ctx context.Context, options SchemaOptions) (string, error) {
	w := v.whole
	c, err := w.Catalog(ctx)
	if err != nil {
		return "", err
	}
	if len(c.Tables) == 0 {
		return "The workspace has no tables yet.", nil
	}
	for _, name := range options.Tables {
		if _, err := c.FindTable(name); err != nil {
			return "", err
		}
	}
	e, err := w.space.Engine(c, nil)
	if err != nil {
		return "", err
	}
	found, err := retrieve.Retrieve(ctx, retrieve.Request{
		Catalog: c, Index: v.filtered.space.Values(c.Tables), Policy: privacy.New(w.settings, c), Settings: w.settings, Question: options.Search,
	})
	if err != nil {
		return "", err
	}
	found = found.Only(options.Tables)
	parts := []string{
		fmt.Sprintf("SQL dialect: %s. Today is %s.", e.Dialect(), cmp.Or(w.settings.Today, time.Now().Format(time.DateOnly))),
		found.Schema(), found.Notes(),
		listed("Personal columns (a query that may read one is not run)", privacy.Personal(found.Tables)),
		listed("Other metrics and terms (search for one to see it)", otherDefinitions(c, found)),
	}
	if !found.Complete && len(options.Tables) == 0 {
		parts = append(parts, "The schema is cut to what the search found. Search with other words, or name tables, to see more.")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"), nil
}

func listed(title string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return title + ": " + strings.Join(names, ", ")
}

// otherDefinitions names the published metrics and terms that a search did not find.
func otherDefinitions(c *catalog.Catalog, found *retrieve.Context) (names []string) {
	shown := catalog.Catalog{Metrics: found.Metrics, Terms: found.Terms}
	for _, m := range c.Metrics {
		if !m.Draft && shown.Metric(m.Name) == nil {
			names = append(names, m.Name)
		}
	}
	for _, t := range c.Terms {
		if !t.Draft && shown.Term(t.Name) == nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// ValuesOptions say which stored values to find.
type ValuesOptions struct {
	// Text is the start of a value, or whole words in it, in any case and with any accents.
	Text string
	// Column, as table.column, narrows the search.
	Column string
	Limit  int
}

// Values finds at most Limit values of text columns, those that start with the text first. It reads an index, never the data.
func (v *View) Values(ctx context.Context, options ValuesOptions) ([]StoredValue, error) {
	found, err := v.values(ctx, options)
	if err != nil {
		return nil, ErrorOf(err)
	}
	return found, nil
}

func (v *View) values(ctx context.Context, options ValuesOptions) ([]StoredValue, error) {
	index, err := v.index(ctx, options.Column)
	if err != nil {
		return nil, err
	}
	key, limit := text.Fold(options.Text), max(options.Limit, 0)
	starting, err := index.Starting(ctx, key, limit)
	if err != nil {
		return nil, err
	}
	var containing []values.Match
	if len(starting) < limit && key != "" {
		containing, err = index.Containing(ctx, key, limit)
	}
	var found []StoredValue
	for _, m := range slices.Concat(starting, containing) {
		if value := (StoredValue{m.Table, m.Column, m.Value}); len(found) < limit && !slices.Contains(found, value) {
			found = append(found, value)
		}
	}
	return found, err
}

// index finds the values of one column, or of all when it is empty.
func (v *View) index(ctx context.Context, qualified string) (values.Index, error) {
	if v.whole.settings.Share != "values" {
		return nil, &Error{Kind: ErrorWithheld, Message: "share is set to schema, so a model sees no stored value"}
	}
	c, err := v.whole.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if qualified == "" {
		return v.filtered.space.Values(c.Tables), nil
	}
	table, column, err := c.FindColumn(qualified)
	switch {
	case err != nil:
		return nil, err
	case !privacy.New(v.whole.settings, c).Shows(*column):
		return nil, &Error{Kind: ErrorWithheld, Message: qualified + " is personal, so a model sees none of its values"}
	case !column.Profile.Indexed:
		return nil, &Error{Kind: ErrorInvalid, Message: qualified + " has no index, since it is not text or has too many values", Remedy: "query it with SQL"}
	}
	return values.Filter(v.filtered.space.Values([]catalog.Table{*table}), func(m values.Match) bool { return m.Column == column.Name }), nil
}

// Inspect is Workspace.Inspect, without the values of private columns.
func (v *View) Inspect(ctx context.Context, options InspectOptions) ([]catalog.Inspection, error) {
	reports, err := v.whole.Inspect(ctx, InspectOptions{Tables: options.Tables})
	if err != nil {
		return nil, discreetError(ctx, err, "the table could not be inspected", "flyquery inspect")
	}
	c, err := v.whole.Catalog(ctx)
	if err != nil {
		return nil, ErrorOf(err)
	}
	policy := privacy.New(v.whole.settings, c)
	for i, report := range reports {
		reports[i] = policy.Inspection(report)
	}
	return reports, nil
}
