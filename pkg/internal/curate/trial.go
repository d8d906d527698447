package curate

import (
	"context"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

// Trial tries definitions on an engine before they are stored.
type Trial struct {
	Session engine.Session
	Dialect query.Dialect
	// Run also runs each one, which finds what binding cannot, such as text compared with a number.
	Run bool
}

// Try checks the definition that an edit left in the catalog. When it runs
// one, it adds what came out to the edit, for the user to recognise.
func (t Trial) Try(ctx context.Context, cat *catalog.Catalog, edit *catalog.Edit) error {
	sql, err := t.probe(cat, *edit)
	if err == nil && sql != "" {
		_, err = t.Session.Check(ctx, sql)
	}
	if err != nil || sql == "" || !t.Run {
		return about(edit.Kind, edit.Name, err)
	}
	result, err := t.Session.Run(ctx, sql, 1)
	switch {
	case err != nil:
		return about(edit.Kind, edit.Name, err)
	case len(result.Rows) == 0 || edit.Kind != catalog.OfExample && (result.Rows[0][0].IsNull() || edit.Kind == catalog.OfTerm && result.Rows[0][0].Text == "0"):
		edit.Warnings = append(edit.Warnings, catalog.Warning{
			Code: "matches_nothing", Message: fmt.Sprintf("the %s finds no rows today; check the spelling and case of its values", edit.Kind),
		})
	case edit.Kind == catalog.OfMetric:
		edit.Detail += "; over all rows it is " + result.Rows[0][0].Text
	case edit.Kind == catalog.OfTerm:
		edit.Detail += "; matching rows: " + result.Rows[0][0].Text
	}
	return nil
}

// probe gives a query that uses the definition, or none when it has no SQL.
func (t Trial) probe(cat *catalog.Catalog, edit catalog.Edit) (string, error) {
	var q query.Query
	switch {
	case edit.Action == catalog.Removed:
		return "", nil
	case edit.Kind == catalog.OfExample:
		return ExampleFor(cat, edit.Name).SQL, nil
	case edit.Kind == catalog.OfMetric:
		e, err := measure(cat, *cat.Metric(edit.Name))
		if err != nil {
			return "", err
		}
		q.Select = query.Outputs(e)
	case edit.Kind == catalog.OfTerm && cat.Term(edit.Name).Filter != "":
		e, err := condition(cat, *cat.Term(edit.Name))
		if err != nil {
			return "", err
		}
		first, _ := outsideAggregates(e)
		q.Select, q.Where = query.Outputs(query.CountRows(first.Table)), []query.Expr{e}
	default:
		return "", nil
	}
	compiled, err := query.Compile(q, cat, t.Dialect)
	return compiled.SQL, err
}
