// Package inspect reports what a table means and what looks wrong in it. It
// reads through typed queries, and so works on every engine.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

// Inspector inspects the tables of one catalog.
type Inspector struct {
	Catalog *catalog.Catalog
	Runner  engine.Runner
	Dialect query.Dialect
}

// inspection is the work on one table.
type inspection struct {
	Inspector
	table  *catalog.Table
	report catalog.Inspection
	// quartiles are those of each measure, by its name.
	quartiles map[string][3]float64
}

// Table inspects one table. A check that the engine cannot make, as within its time limit, becomes a warning.
func (in Inspector) Table(ctx context.Context, t *catalog.Table) (catalog.Inspection, error) {
	i := &inspection{Inspector: in, table: t, quartiles: map[string][3]float64{}}
	i.report = catalog.Inspection{
		Table: t.Name, Rows: t.Rows, Row: t.Meaning.Row.Value, Key: append([]string{}, t.Meaning.Key.Value...), Date: t.Meaning.Date.Value,
		Notes: i.notes(), Guesses: i.guesses(), Findings: []catalog.DataFinding{}, Warnings: []catalog.Warning{},
	}
	for _, check := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"the columns' values", i.summarise}, {"repeated rows", i.repeatedRows}, {"repeated keys", i.repeatedKeys}, {"placeholders", i.placeholders},
		{"notes", i.notesAmongValues}, {"spellings", i.spellings}, {"joins", i.unmatched}, {"outliers", i.outliers}, {"gaps in time", i.gaps},
	} {
		err := check.run(ctx)
		_, failed := errors.AsType[*engine.QueryError](err)
		if _, limited := errors.AsType[*engine.LimitError](err); failed || limited {
			i.report.Warnings = append(i.report.Warnings, catalog.Warning{Code: "not_inspected", Message: fmt.Sprintf("%s: %s could not be checked: %v", t.Name, check.name, err)})
		} else if err != nil {
			return i.report, err
		}
	}
	return i.report, nil
}

func (i *inspection) run(ctx context.Context, q query.Query) ([]catalog.Row, error) {
	compiled, err := query.Compile(q, i.Catalog, i.Dialect)
	if err != nil {
		return nil, err
	}
	result, err := i.Runner.Run(ctx, compiled.SQL, 0)
	return result.Rows, err
}

// aggregate computes many values over the table's rows, a few hundred to a query.
func (i *inspection) aggregate(ctx context.Context, exprs []query.Expr) (catalog.Row, error) {
	const batch = 200
	var all catalog.Row
	for some := range slices.Chunk(exprs, batch) {
		q := query.Query{From: i.table.Name}
		for n, e := range some {
			e.Plain = true
			q.Select = append(q.Select, query.Output{Expr: e, Name: "v" + strconv.Itoa(n)})
		}
		rows, err := i.run(ctx, q)
		if err != nil {
			return nil, err
		}
		all = append(all, rows[0]...)
	}
	return all, nil
}

func (i *inspection) col(c *catalog.Column) query.Expr { return query.Col(i.table.Name, c.Name) }

func (i *inspection) countWhere(condition query.Expr) query.Expr {
	count := query.CountRows(i.table.Name)
	count.Filter = &condition
	return count
}

// commonest lists the stored values of a column with their counts, among the rows that meet the conditions.
func (i *inspection) commonest(ctx context.Context, c *catalog.Column, limit int, conditions ...query.Expr) ([]catalog.ValueCount, error) {
	count := query.CountRows(i.table.Name)
	rows, err := i.run(ctx, query.Query{
		Select: query.Outputs(i.col(c), count), Where: append(conditions, present(i.col(c))),
		OrderBy: []query.Order{{Expr: count, Descending: true}}, Limit: limit, Plain: true,
	})
	counts := make([]catalog.ValueCount, len(rows))
	for n, row := range rows {
		counts[n] = catalog.ValueCount{Value: row[0].String(), Rows: integer(row[1])}
	}
	return counts, err
}

func present(e query.Expr) query.Expr { return query.Call(query.Not, query.Call(query.IsNull, e)) }

// columns lists those of the table's columns that pass a test.
func (i *inspection) columns(wanted func(*catalog.Column) bool) []*catalog.Column {
	var found []*catalog.Column
	for n := range i.table.Columns {
		if c := &i.table.Columns[n]; wanted(c) {
			found = append(found, c)
		}
	}
	return found
}

// number is 0 for NULL.
func number(v catalog.Value) float64 {
	n, _ := strconv.ParseFloat(v.Text, 64)
	return n
}

func integer(v catalog.Value) int64 { return int64(number(v)) }
