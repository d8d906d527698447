// Package querytest holds typed queries with their right answers, which every engine must give.
package querytest

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Case is a query on Tables, once Describe has given their facts.
type Case struct {
	Name     string
	Query    query.Query
	Calendar catalog.Calendar
	Rows     string // as Show writes them
	Assumes  string // part of an assumption
	Warns    string // the code of its one warning, if it has any
}

// Runner runs SQL on Tables.
type Runner interface {
	Run(ctx context.Context, sql string, limit int) (catalog.Result, error)
}

// Cases lists them all.
func Cases() []Case {
	return slices.Concat(lookups(), sets(), windows(), spines(), additivity(), rowFacts(), valueFacts())
}

// Check compiles and runs the case.
func (c Case) Check(t *testing.T, cat *catalog.Catalog, dialect query.Dialect, engine Runner) {
	t.Helper()
	own := *cat
	own.Calendar = c.Calendar
	compiled, err := query.Compile(c.Query, &own, dialect)
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Run(t.Context(), compiled.SQL, 0)
	if got := Show(result.Rows); err != nil || got != c.Rows {
		t.Fatalf("%s\n%s\ngave %q, %v\nwant %q", query.Read(c.Query, cat), compiled.SQL, got, err, c.Rows)
	}
	if !slices.EqualFunc(result.Columns, compiled.Names, func(f catalog.Field, name string) bool { return f.Name == name }) {
		t.Errorf("the columns are %v, but were said to be %v", result.Columns, compiled.Names)
	}
	if !strings.Contains(strings.Join(compiled.Assumptions, "\n"), c.Assumes) {
		t.Errorf("assumed %q, want %q among that", compiled.Assumptions, c.Assumes)
	}
	var codes []string
	for _, w := range compiled.Warnings {
		codes = append(codes, w.Code)
	}
	if strings.Join(codes, " ") != c.Warns {
		t.Errorf("warned %v, want %q", compiled.Warnings, c.Warns)
	}
}

// Show writes rows as "a b; c d", with - for NULL and numbers to at most three places.
func Show(rows []catalog.Row) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, v := range row {
			cell := v.String()
			if n, err := strconv.ParseFloat(v.Text, 64); err == nil && v.Kind.Numeric() {
				cell = strconv.FormatFloat(math.Round(n*1000)/1000, 'f', -1, 64)
			} else if v.IsNull() {
				cell = "-"
			}
			cells = append(cells, cell)
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; ")
}
