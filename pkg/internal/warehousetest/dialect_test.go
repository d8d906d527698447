package warehousetest

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	q "flyquery/pkg/internal/query"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// sameRows allows numbers the difference that the order of adding makes.
func sameRows(a, b []catalog.Row) bool {
	return slices.EqualFunc(a, b, func(a, b catalog.Row) bool {
		return slices.EqualFunc(a, b, func(a, b catalog.Value) bool {
			x, _ := strconv.ParseFloat(a.Text, 64)
			y, _ := strconv.ParseFloat(b.Text, 64)
			truth := a.Kind == catalog.KindInteger && map[string]string{"0": "false", "1": "true"}[a.Text] == b.Text // as MySQL gives it
			return a == b || truth && b.Kind == catalog.KindBoolean || a.Kind.Numeric() && b.Kind.Numeric() && math.Abs(x-y) <= 1e-9*math.Abs(x)
		})
	})
}

const sales = `SELECT * FROM (VALUES
	(1, ' Jan-2024', 'North', 3, CAST(10.25 AS DECIMAL(8,2)), DATE '2023-12-31', TIMESTAMP '2024-01-31 23:59:30'),
	(2, 'Feb-2024', 'North', -7, CAST(0.50 AS DECIMAL(8,2)), DATE '2024-01-31', TIMESTAMP '2024-03-01 00:00:10'),
	(3, '12', 'South', 0, CAST(99.99 AS DECIMAL(8,2)), DATE '2024-02-29', TIMESTAMP '2024-02-29 12:00:00'),
	(4, '2.6', 'South', 3, CAST(99.99 AS DECIMAL(8,2)), DATE '2024-04-01', TIMESTAMP '2025-01-01 08:15:00'),
	(5, NULL, NULL, NULL, NULL, NULL, NULL)) AS t (id, label, area, units, price, sold, paid)`

func typedQueries() map[string]q.Query {
	col := func(name string) q.Expr { return q.Col("sales", name) }
	id, label, area, units, price, sold, paid := col("id"), col("label"), col("area"), col("units"), col("price"), col("sold"), col("paid")
	two, total, month := q.Number(2), q.Call(q.Sum, price), q.Dated(q.Truncate, q.Month, sold)
	of := func(exprs ...q.Expr) q.Query { return q.Query{Select: q.Outputs(exprs...)} }
	cast := func(e q.Expr, kind catalog.Kind) q.Expr { return q.Expr{Op: q.Cast, Kind: kind, Args: []q.Expr{e}} }
	queries := map[string]q.Query{
		"arithmetic": of(id, q.Call(q.Divide, id, units), q.Call(q.Divide, price, q.Number(7)), q.Call(q.Multiply, price, units), q.Call(q.Modulo, units, two), q.Call(q.Power, units, two)),
		"rounding":   of(id, q.Call(q.Round, price), q.Call(q.Round, price, q.Number(1)), q.Call(q.Floor, price), q.Call(q.Ceil, price), q.Call(q.Sqrt, price), q.Call(q.Ln, price)),
		"missing":    of(id, q.Call(q.Least, id, units), q.Call(q.Greatest, id, units), q.Call(q.Coalesce, price, two), q.Call(q.NullIf, units, q.Number(0))),
		"casts":      of(id, cast(label, catalog.KindInteger), cast(label, catalog.KindFloat), cast(price, catalog.KindInteger), cast(paid, catalog.KindDate), cast(price, catalog.KindText)),
		"text": of(id, q.Call(q.Upper, label), q.Call(q.Length, label), q.Call(q.Substring, label, two, two), q.Call(q.Replace, label, q.String("2"), q.String("")), q.Call(q.Concat, area, id),
			q.Call(q.Contains, area, q.String("OR")), q.Call(q.StartsWith, area, q.String("s")), q.Call(q.EndsWith, area, q.String("RTH"))),
		"names of dates":    of(id, q.Dated(q.PartName, q.Month, sold), q.Dated(q.PartName, q.Weekday, paid), q.Dated(q.Part, q.Weekday, sold), q.Call(q.ParseDate, q.Call(q.Trim, label), q.String("%b-%Y"))),
		"weeks from Sunday": of(id, q.Dated(q.Truncate, q.Week, sold, q.Number(6))),
		"times of day":      of(id, q.Dated(q.Truncate, q.Hour, paid), q.Dated(q.Part, q.Hour, paid), q.Dated(q.Between, q.Hour, sold, paid), q.Dated(q.Between, q.Minute, paid, sold)),
		"a period":          {Select: q.Outputs(id), Where: []q.Expr{q.Call(q.GreaterOrEqual, paid, q.Date(time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)))}},
		"statistics": of(area, q.Call(q.Average, price), q.Call(q.Average, units), q.Call(q.Median, price), q.Call(q.Percentile, units, q.Number(0.9)),
			q.Call(q.StdDev, price), q.Call(q.Variance, units), q.Expr{Op: q.Count, Distinct: true, Args: []q.Expr{price}}),
		"windows":      of(month, total, q.Call(q.Running, total, month), q.Call(q.Previous, total, month), q.Call(q.Divide, total, q.Call(q.Total, total))),
		"ties":         {Select: q.Outputs(id, price), OrderBy: []q.Order{{Expr: price, Descending: true}}, Limit: 1, Ties: true},
		"top in group": {Select: q.Outputs(area, month, total), OrderBy: []q.Order{{Expr: total, Descending: true}}, Limit: 1, Within: []q.Expr{area}},
		"hidden order": {Select: q.Outputs(area), OrderBy: []q.Order{{Expr: total}}, Limit: 2},
		"distinct":     {Select: q.Outputs(area, q.Dated(q.Part, q.Year, sold)), Distinct: true},
	}
	for _, unit := range []q.Unit{q.Year, q.Quarter, q.Month, q.Week, q.Day} {
		shifted := cast(q.Dated(q.Shift, unit, sold, q.Number(-1)), catalog.KindDate)
		queries[string(unit)] = of(id, q.Dated(q.Truncate, unit, paid), q.Dated(q.Part, unit, sold), q.Dated(q.Between, unit, sold, paid), shifted)
	}
	return queries
}

func sameOnBoth(t *testing.T, typed q.Query, local, remote *flyquery.Workspace, dialect q.Dialect) (rows int) {
	t.Helper()
	cat, remoteCat := catalogOf(t, local), catalogOf(t, remote)
	compiled, err := q.Compile(typed, cat, q.DuckDB)
	must(t, err)
	want, err := runSQL(t, local, compiled.SQL)
	must(t, err)
	compiled, err = q.Compile(typed, remoteCat, dialect)
	must(t, err)
	if got, err := runSQL(t, remote, compiled.SQL); err != nil || !sameRows(got.Rows, want.Rows) {
		t.Errorf("%s\n%s: %.500s %v\nDuckDB: %.500s", compiled.SQL, dialect, show(got.Rows), err, show(want.Rows))
	}
	return len(want.Rows)
}

func testOperators(t *testing.T, dialect q.Dialect, url func(local *flyquery.Workspace) string) {
	local := open(t, workspacetest.New(t, workspacetest.Table{Name: "sales", Query: sales}).Dir(), patient())
	remote := connect(t, url(local), patient())
	for name, typed := range typedQueries() {
		t.Run(name, func(t *testing.T) {
			typed.Plain = true // only one of the workspaces has facts
			if sameOnBoth(t, typed, local, remote, dialect) == 0 {
				t.Error("it has no rows to compare")
			}
		})
	}
}

func TestTypedQueriesMeanTheSameOnTrino(t *testing.T) {
	c := server(t)
	testOperators(t, q.Trino, func(*flyquery.Workspace) string {
		return c.plain + "/memory/" + c.schema(t, "CREATE TABLE $S.sales AS "+sales)
	})
}

func TestTypedQueriesMeanTheSameOnDatabases(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		testOperators(t, d.dialect, func(local *flyquery.Workspace) string { return d.url(d.copyOf(t, local)) })
	})
}
