package warehousetest

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
	q "flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/querytest"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// copyOf makes a schema of a workspace's tables. Its text sorts by code point, as DuckDB's does.
func (d *database) copyOf(t testing.TB, local *flyquery.Workspace) string {
	types := choose(d, map[string]string{"DOUBLE": "DOUBLE PRECISION"}, map[string]string{"VARCHAR": "VARCHAR(200) COLLATE utf8mb4_bin", "TIMESTAMP": "DATETIME"})
	var statements []string
	for _, table := range catalogOf(t, local).Tables {
		name := text.QuoteName(table.Name)
		answer, err := runSQL(t, local, "FROM "+name)
		must(t, err)
		var columns, rows []string
		for _, c := range answer.Columns {
			columns = append(columns, text.QuoteName(c.Name)+" "+cmp.Or(types[c.Type], c.Type))
		}
		for _, row := range answer.Rows {
			var cells []string
			for _, v := range row {
				cells = append(cells, cmp.Or(map[catalog.Kind]string{catalog.KindNull: "NULL", catalog.KindBoolean: v.Text}[v.Kind], text.QuoteString(v.Text)))
			}
			rows = append(rows, "("+strings.Join(cells, ", ")+")")
		}
		statements = append(statements, "CREATE TABLE "+name+" ("+strings.Join(columns, ", ")+")", "INSERT INTO "+name+" VALUES "+strings.Join(rows, ", "))
	}
	return d.schema(t, statements...)
}

func TestTypedContractOnDatabases(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		var tables []workspacetest.Table
		for _, table := range querytest.Tables {
			tables = append(tables, workspacetest.Table{Name: table.Name, Query: table.SQL})
		}
		w := connect(t, d.url(d.copyOf(t, open(t, workspacetest.New(t, tables...).Dir(), patient()))), patient())
		if d == mySQL {
			_, err := runSQL(t, w, "SELECT convert_tz(now(), '+00:00', 'Asia/Kabul')")
			wantError[*engine.ServerError](t, err, "mysql_tzinfo_to_sql")
			d.exec(t, "mysql", losAngeles...)
		}
		testTypedQueries(t, w.Dir())
	})
}

// losAngeles teaches MySQL one zone for 2024, since a new server knows none.
var losAngeles = []string{
	"INSERT IGNORE INTO time_zone VALUES (1, 'N')", "INSERT IGNORE INTO time_zone_name VALUES ('America/Los_Angeles', 1)",
	"INSERT IGNORE INTO time_zone_transition_type VALUES (1, 0, -28800, 0, 'PST'), (1, 1, -25200, 1, 'PDT')",
	"INSERT IGNORE INTO time_zone_transition VALUES (1, 1710064800, 1), (1, 1730624400, 0)",
}

const bookstore = "../../../examples/bookstore/"

// onBookstore runs a test with the bookstore loaded from its files, and connected on each server.
func onBookstore(t *testing.T, test func(t *testing.T, local, remote *flyquery.Workspace, d *database)) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		t.Parallel()
		s := patient()
		s.Today = "2026-01-15"
		local := open(t, t.TempDir(), s)
		_, err := local.Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{bookstore + "data"}})
		must(t, err)
		test(t, local, connect(t, d.url(d.copyOf(t, local)), s), d)
	})
}

func TestBookstoreQuestionsGiveTheSameRowsOnDatabases(t *testing.T) {
	var suite struct{ Cases []struct{ Question string } }
	file, err := os.ReadFile(bookstore + "questions.yaml")
	must(t, err)
	must(t, yaml.Unmarshal(file, &suite))
	onBookstore(t, func(t *testing.T, local, remote *flyquery.Workspace, _ *database) {
		answered := 0
		for _, c := range suite.Cases {
			want, _ := local.Ask(t.Context(), flyquery.AskOptions{Question: c.Question})
			got, err := remote.Ask(t.Context(), flyquery.AskOptions{Question: c.Question})
			if got.Status != want.Status || !sameRows(got.Rows, want.Rows) {
				t.Errorf("%s\n%s\ngave %s %.300s %v\nwant %s %.300s", c.Question, got.SQL, got.Status, show(got.Rows), err, want.Status, show(want.Rows))
			}
			if want.Status == catalog.StatusOK {
				answered++
			}
		}
		if 2*answered < len(suite.Cases) {
			t.Errorf("only %d of %d questions had rows to compare", answered, len(suite.Cases))
		}
	})
}

// dice makes random typed queries on the bookstore.
type dice struct{ *rand.Rand }

func oneOf[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) upTo(most int, next func() q.Expr) (all []q.Expr) {
	for range d.IntN(most + 1) {
		all = append(all, next())
	}
	return all
}

func (d dice) day() q.Expr {
	day := oneOf(d, q.Col("orders", "order_date"), q.Col("orders", "shipped_date"), q.Col("customers", "signup_date"))
	return oneOf(d, day, day, q.Dated(q.Shift, oneOf(d, q.Quarter, q.Month, q.Day), day, q.Number(-1)))
}

func (d dice) label() q.Expr {
	return oneOf(d, q.Col("books", "genre"), q.Col("orders", "status"), q.Col("customers", "city"), q.Col("authors", "country"), q.Col("customers", "email"))
}

func (d dice) number() q.Expr {
	quantity, price, pages := q.Col("order_items", "quantity"), q.Col("order_items", "unit_price"), q.Col("books", "pages")
	return oneOf(d, quantity, price, pages, q.Call(oneOf(d, q.Add, q.Subtract, q.Multiply, q.Least), quantity, price), q.Call(q.Divide, pages, q.Number(8)),
		q.Dated(q.Between, oneOf(d, q.Year, q.Quarter, q.Month, q.Week, q.Day), d.day(), d.day()), q.Call(q.Length, d.label()))
}

func (d dice) key() q.Expr {
	return oneOf(d, d.label(), d.label(), q.Call(q.Upper, d.label()), q.Call(q.Bin, q.Col("books", "price"), q.Number(5)),
		q.Dated(oneOf(d, q.Truncate, q.Part), oneOf(d, q.Year, q.Quarter, q.Month, q.Week), d.day()), q.Dated(q.PartName, oneOf(d, q.Weekday, q.Month), d.day()))
}

func (d dice) condition() q.Expr {
	switch d.IntN(8) {
	case 0:
		return q.Call(oneOf(d, q.And, q.Or), d.condition(), d.condition())
	case 1:
		return q.Call(q.Not, d.condition())
	case 2:
		return q.Call(q.Not, q.Call(q.IsNull, d.key()))
	case 3, 4:
		return q.Call(oneOf(d, q.NotEqual, q.NotEqual, q.Contains, q.StartsWith, q.EndsWith), d.label(), q.String(oneOf(d, "Fiction", "n", "d", "e", "é", `'"%\`)))
	case 5:
		return q.Call(oneOf(d, q.Less, q.GreaterOrEqual), d.day(), q.Lit(catalog.KindDate, "2024-09-01"))
	default:
		return q.Call(oneOf(d, q.Less, q.GreaterOrEqual, q.NotEqual), d.number(), q.Number(float64(d.IntN(30))))
	}
}

func (d dice) measure() q.Expr {
	e := oneOf(d, q.CountRows(oneOf(d, "orders", "customers", "books")), q.Expr{Op: q.Count, Distinct: true, Args: []q.Expr{d.key()}},
		q.Call(oneOf(d, q.Sum, q.Min, q.Max), d.number()), q.Call(oneOf(d, q.Average, q.Median, q.StdDev), d.number()), q.Call(q.Percentile, d.number(), q.Number(0.9)))
	if d.IntN(4) == 0 {
		e.Filter = new(d.condition())
	}
	return e
}

// query sorts by no average, whose last digit differs between engines and would break ties.
func (d dice) query() q.Query {
	keys, measures := d.upTo(2, d.key), d.upTo(3, d.measure)
	if len(keys)+len(measures) == 0 {
		keys = []q.Expr{d.key()}
	}
	query := q.Query{Select: q.Outputs(slices.Concat(keys, measures)...), Where: d.upTo(2, d.condition), Distinct: d.IntN(2) == 0, Limit: d.IntN(3) * 3, Ties: d.IntN(2) == 0}
	if len(keys) > 0 {
		query.OrderBy = []q.Order{{Expr: oneOf(d, keys...), Descending: d.IntN(2) == 0}}
	}
	if len(keys) > 0 && len(measures) > 0 {
		count := q.CountRows("orders")
		query.Having = d.upTo(1, func() q.Expr { return q.Call(q.Greater, count, q.Number(1)) })
		query.Select = append(query.Select, q.Outputs(d.upTo(1, func() q.Expr {
			return oneOf(d, q.Call(oneOf(d, q.Total, q.Running), measures[0], keys[0]), q.Call(q.Rank, count))
		})...)...)
		query.OrderBy, query.Within = oneOf(d, query.OrderBy, []q.Order{{Expr: count, Descending: true}}), keys[:d.IntN(2)]
	}
	return query
}

func TestRandomQueriesGiveTheSameRowsOnDatabases(t *testing.T) {
	onBookstore(t, func(t *testing.T, local, remote *flyquery.Workspace, d *database) {
		const queries = 100
		random, filled := dice{rand.New(rand.NewPCG(18, 18))}, 0
		for range queries {
			filled += min(1, sameOnBoth(t, random.query(), local, remote, d.dialect))
		}
		if filled < queries/2 {
			t.Errorf("only %d of %d queries had rows to compare", filled, queries)
		}
	})
}
