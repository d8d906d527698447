package why

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// data is a real workspace, whose first table has a column named day.
type data struct {
	testing.TB
	Source
	session engine.Session
	queries int
}

func (d *data) must(err error) {
	if d.Helper(); err != nil {
		d.Fatal(err)
	}
}

// load takes each table's name and then its query.
func load(t testing.TB, relations []catalog.Relation, namesAndQueries ...string) *data {
	t.Helper()
	var tables []workspacetest.Table
	for table := range slices.Chunk(namesAndQueries, 2) {
		tables = append(tables, workspacetest.Table{Name: table[0], Query: table[1]})
	}
	d, space := &data{TB: t}, workspacetest.New(t, tables...)
	cat, err := space.Update(t.Context(), func(c *catalog.Catalog) error { c.Relations = relations; return nil })
	d.must(err)
	e, err := space.Engine(cat, nil)
	d.must(err)
	d.session, err = e.Open(t.Context(), cat.Tables)
	d.must(err)
	t.Cleanup(func() { d.must(d.session.Close()) })
	d.must(meaning.Study(t.Context(), meaning.Source{}, cat, cat.TableNames()))
	d.Source = Source{Catalog: cat, Dialect: e.Dialect(), Runner: d, Queries: 30}
	return d
}

func refers(from, column, to string) catalog.Relation {
	return catalog.Relation{FromTable: from, FromColumn: column, ToTable: to, ToColumn: "id", Kind: catalog.RelationHeuristic, Status: catalog.RelationApproved}
}

func (d *data) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	d.queries++
	return d.session.Run(ctx, sql, limit)
}

// try explains a figure in SQL, for the periods that some words name.
func (d *data) try(figure, words string) (*Finding, error) {
	d.Helper()
	measure, err := expression.Parse(figure, d.Catalog)
	d.must(err)
	measure = measure.Rewrite(func(e query.Expr) query.Expr { e.Plain = false; return e })
	spec, err := Of(query.Query{Select: query.Outputs(query.Dated(query.Truncate, query.Month, query.Col("sales", "day")), measure)}, d.Catalog)
	d.must(err)
	asked, _ := Read("why did it "+words, calendar)
	d.queries = 0
	return Explain(d.Context(), d.Source, spec.Amended(asked.Comparison))
}

// finds checks that the finding's rows, words and warning codes hold each of these.
func (d *data) finds(figure, words string, wanted ...string) *Finding {
	d.Helper()
	f, err := d.try(figure, words)
	d.must(err)
	got := "rows:"
	for _, row := range f.Result.Rows {
		for _, v := range row {
			got += " " + v.Text
		}
		got += ";"
	}
	got += fmt.Sprintf("\n%s\n%s\n%v\nwarnings: %v", f.Reading, f.Summary, f.Assumptions, f.Warnings)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			d.Errorf("%s, %s: no %q in\n%s", figure, words, want, got)
		}
	}
	return f
}

func (d *data) declines(figure, words, reason string) {
	d.Helper()
	_, err := d.try(figure, words)
	if _, ok := errors.AsType[*UnanswerableError](err); !ok || !strings.Contains(err.Error(), reason) {
		d.Errorf("%s, %s: got %v, want %q", figure, words, err, reason)
	}
}

// daily has a row for each of 10 shops on each day from one date up to another. The first 6 are in the North.
func daily(from, to, columns string) string {
	return fmt.Sprintf(`SELECT d::DATE AS day, 'S' || s AS shop, if(s < 6, 'North', 'South') AS region, %s
		FROM range(DATE '%s', DATE '%s', INTERVAL 1 DAY) days(d), range(10) shops(s)`, columns, from, to)
}

func TestContributionsAddUpToTheChange(t *testing.T) {
	t.Parallel()
	figures := []string{
		"sum(revenue)", "count(*)", "avg(revenue)", "count(DISTINCT buyer)", "sum(revenue) - sum(cost)", "sum(revenue) / sum(quantity)",
		"sum(revenue) / count(DISTINCT buyer)", "100 * count(*) FILTER (WHERE revenue > 50) / count(*)", "sum(revenue - 60)",
	}
	for seed := range uint64(3) {
		r := rand.New(rand.NewPCG(seed, 0))
		d := load(t, nil, "sales", fmt.Sprintf(`SELECT *, nullif(hash(revenue) %% 4, 0)::INT AS cost FROM (
			SELECT DATE '2025-06-01' + (i %% 61)::INT AS day, 'R' || nullif(hash(i, %[1]d) %% 4, 0) AS region, 'K' || (hash(i, %[1]d, 2) %% 5 + i %% 61 // 30) AS kind,
				'B' || hash(i, %[1]d, 3) %% 40 AS buyer, (1 + i %% 3)::INT AS quantity,
				(nullif(hash(i, %[1]d, 4) %% 100, 0) * if(i %% 61 > 29 AND region = 'R1', %[2]d, 1) + 0.25)::DECIMAL(10, 2) AS revenue
			FROM range(%[3]d) t(i))`, seed, r.IntN(5), 200+r.IntN(900)))
		for _, figure := range figures {
			truth, err := d.session.Run(t.Context(), "SELECT "+figure+" FROM sales GROUP BY month(day) ORDER BY month(day)", 0)
			d.must(err)
			checkAddsUp(t, fmt.Sprint(figure, ", seed ", seed), d.finds(figure, "change in July 2025"), number(truth.Rows[0][0]), number(truth.Rows[1][0]))
		}
	}
}

func checkAddsUp(t *testing.T, name string, f *Finding, before, after float64) {
	t.Helper()
	check := func(what string, got, want float64) {
		if t.Helper(); math.Abs(got-want) > 1e-8*max(math.Abs(before), math.Abs(after), math.Abs(want)) {
			t.Errorf("%s: %s is %v, want %v", name, what, got, want)
		}
	}
	sum := func(rows []catalog.Row, column int) (total float64) {
		for _, row := range rows {
			total += number(row[column])
		}
		return total
	}
	steps, last := f.Waterfall.Rows, len(f.Waterfall.Rows)-1
	check("the first level", number(steps[0][1]), before)
	check("the last level", number(steps[last][1]), after)
	check("the sum of the steps", sum(steps[1:last], 1), after-before)
	check("the sum of the shares", sum(f.Result.Rows, 4)*(after-before), after-before)
	if len(f.Result.Columns) > 5 {
		check("the sum of the split", sum(f.Result.Rows, 5)+sum(f.Result.Rows, 6), after-before)
	}
	if len(f.Result.Columns) == 5 || f.Result.Columns[5].Name == "price" {
		check("the sum of the changes", sum(f.Result.Rows, 3), after-before)
	}
}

func TestPeriods(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", daily("2024-06-01", "2025-07-11", "if(day >= '2025-04-01' AND s = 7, 2, 10) AS amount"))
	d.finds("sum(amount)", "drop in July", "1 July 2025 to 10 July 2025 against 1 June 2025 to 10 June 2025", "was 920 in both", "partial_period", "other_direction")
	d.finds("sum(amount)", "drop", "in April 2025 against March 2025", "rows: shop: S7 310 60 -250 ", "latest large fall")
	d.finds("sum(amount)", "rise in June compared to last year", "in June 2025 against June 2024", "did not rise: it fell by 240 (8.0%)", "other_direction")
	d.finds("sum(amount)", "drop in June 2025 vs 2024", "in June 2025 against June 2024")
	d.finds("sum(amount)", "drop in June 2025 vs Q1 2025", "in June 2025 against January 2025", "unequal_periods")
	d.finds("sum(amount)", "drop in 2025", "1 June 2025 to 10 July 2025 against 1 June 2024 to 10 July 2024", "partial_period")
	d.finds("sum(amount)", "drop in February 2025", "no_driver", "for each day, the change is +0.0%")
	d.declines("sum(amount)", "drop in June 2024", "nothing for May 2024")
	d.declines("sum(amount)", "drop in Q2 2025 vs May 2025", "overlap")
	d.declines("median(amount)", "drop in May", "do not add up")
}

func TestATableOfMonthlyFiguresNeedsNoSample(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", `SELECT d::DATE AS day, 'S' || s AS shop, (1000 * (s + 1) * if(month(d) = 7 AND s = 2, 0.4, 1) * if(month(d) = 6, 0.8, 1) + hash(d, s) % 40)::INT AS amount
		FROM range(DATE '2025-05-01', DATE '2025-09-01', INTERVAL 1 MONTH) months(d), range(6) shops(s)`)
	d.finds("sum(amount)", "rise in August", "rows: shop: S2 ", "in August 2025 against July 2025", "warnings: []")
	d.finds("sum(amount)", "drop in June", "no_driver")
}

func TestSplits(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", daily("2025-07-01", "2025-09-01", "if(month(d) = 8 AND s > 5, 12, 10) AS unit_price, if(month(d) = 8 AND s > 5, 3, 2) AS quantity"))
	d.finds("sum(unit_price * quantity)", "rise in August", "rows: region: South 2480 4464 1984 1 620 1364;", "more through volume than price")

	// Neither region's average moves, but the dearer one loses rows.
	d = load(t, nil, "sales", daily("2025-07-01", "2025-09-01", "if(s > 5, 30, 10) AS amount")+" WHERE s < 6 OR month(d) = 7 OR day(d) < 8")
	f := d.finds("avg(amount)", "drop in August", "rows: region: South 30 30 0 ", "more through the mix")
	if rate := f.Result.Rows[0][6]; math.Abs(number(rate)) > 1e-9 {
		t.Errorf("the rate part is %s", rate.Text)
	}
}

func TestNewAndGoneSegments(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", daily("2025-07-01", "2025-09-01", "if(s = 9, 30, 10) AS amount, strftime(d, '%B') AS batch")+" WHERE if(month(d) = 7, s <> 9, s <> 0)")
	d.finds("sum(amount)", "rise in August", "rows: shop: S9 (new) 0 930 930 1.5; shop: S0 (gone) 310 0 -310 -0.5; Other 2480 2480 0 0;",
		"shop has 1 new and 1 gone, beside 8", "S0 (gone) moved the other way", "searching shop and region\n")
}

func TestALevelIsTakenOnItsLastDay(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", daily("2025-07-01", "2025-09-01", "100 * (s + 1) - if(s = 4 AND day > '2025-08-20', 300, 0) + (hash(d, s) % 3)::INT AS balance"))
	d.Catalog.Table("sales").Column("balance").Meaning.Adds = catalog.Fact[catalog.Additivity]{Value: catalog.Additivity{Rule: catalog.AddsLast, Per: []string{"shop"}}, Basis: catalog.Stated}
	d.finds("sum(balance)", "drop in August", "rows: shop: S4 50", "from 5,5")
}

func TestCurrenciesAreNotAdded(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", daily("2025-07-01", "2025-09-01", "10 AS amount, if(s < 3, 'USD', 'EUR') AS currency"))
	d.Catalog.Table("sales").Column("amount").Meaning.Unit = catalog.Fact[catalog.Unit]{Value: catalog.Unit{Kind: catalog.UnitMoney, Column: "currency"}, Basis: catalog.Stated}
	d.declines("sum(amount)", "drop in August", "several currencies")
}

// wide has sales over some days from 1 July 2025, with ten dimensions. In August, those of one pair of segments are a third as large.
func wide(rows, days int) string {
	columns := ""
	for i, values := range []int{3, 4, 5, 6, 8, 10, 12, 20, 30, 50} {
		columns += fmt.Sprintf("'value ' || hash(16 * i + %d) %% %d AS %s, ", i, values, strings.Fields("channel tier region kind team brand source town campaign product")[i])
	}
	return fmt.Sprintf(`SELECT DATE '2025-07-01' + (hash(16 * i + 10) %% %d)::INT AS day, %s
		((30 + hash(16 * i + 11) %% 100) / if(day BETWEEN '2025-08-01' AND '2025-08-31' AND tier = 'value 1' AND source = 'value 7', 3, 1))::DECIMAL(10, 2) AS amount
		FROM range(%d) t(i)`, days, columns, rows)
}

func TestManyRowsAreScreenedWithinTheLimitOfQueries(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", wide(2*fewRows, 62))
	d.finds("avg(amount)", "drop in August", "rows: tier: value 1, source: value 7 ")
	for _, d.Queries = range []int{3, 4, 8} {
		if f := d.finds("sum(amount)", "drop in August"); d.queries > d.Queries || d.Queries < 5 && !strings.Contains(fmt.Sprint(f.Warnings), codeQueryLimit) {
			t.Errorf("ran %d queries of %d, with the warnings %v", d.queries, d.Queries, f.Warnings)
		}
	}
	d.Queries = 2
	d.declines("sum(amount)", "drop in August", "FLYQUERY_MAX_QUESTION_QUERIES")
}

func TestAStrongDriverDoesNotCrowdOutAnother(t *testing.T) {
	t.Parallel()
	d := load(t, nil, "sales", `SELECT * REPLACE (amount * if(month(day) = 8 AND team = 'value 1' AND brand = 'value 2', 6, 1) * if(month(day) = 8 AND channel = 'value 0', 2, 1) AS amount)
		FROM (`+wide(allPairsRows+1, 62)+")")
	d.finds("sum(amount)", "rise in August", "rows: channel: value 0 ", "; team: value 1, brand: value 2 ")
}

func TestJoinedDimensions(t *testing.T) {
	t.Parallel()
	d := load(t, []catalog.Relation{refers("lines", "sale_id", "sales"), refers("sales", "origin_id", "towns"), refers("sales", "destination_id", "towns"), refers("lines", "product_id", "products")},
		"sales", `SELECT i AS id, DATE '2025-07-01' + (i % 62)::INT AS day, (hash(i) % 7)::INT AS origin_id, (hash(i, 1) % 6)::INT AS destination_id FROM range(900) t(i)`,
		"lines", `SELECT i // 2 AS sale_id, (hash(i, 2) % 12)::INT AS product_id,
			(10 + i % 7) * if(i // 2 % 62 > 30 AND product_id % 3 = 0 AND hash(i // 2, 1) % 6 % 2 = 0, 4, 1) AS amount FROM range(1800) t(i)`,
		"towns", `SELECT i AS id, 'T' || i AS name, if(i % 2 = 0, 'Coast', 'Hills') AS region FROM range(6) t(i)`,
		"products", `SELECT i AS id, 'P' || i AS name, 'C' || i % 3 AS category FROM range(12) t(i)`)
	d.finds("sum(lines.amount)", "rise in August", "rows: category: C0, destination region: Coast ")
}

// BenchmarkWhy gives the time of a why as a multiple of that of one grouped query, of the table and of the two months, on 3 million rows in no order.
func BenchmarkWhy(b *testing.B) {
	for _, days := range []int{365, 62} {
		b.Run(fmt.Sprint(days, " days"), func(b *testing.B) {
			d := load(b, nil, "sales", wide(3_000_000, days))
			const where = "WHERE day >= DATE '2025-07-01' AND day < DATE '2025-09-01' "
			var grouped [2]time.Duration
			for b.Loop() {
				d.finds("sum(amount)", "drop in August 2025", "rows: tier: value 1, source: value 7 ")
				b.StopTimer()
				for i, sql := range []string{"SELECT region, sum(amount) FROM sales GROUP BY 1", "SELECT region, month(day), sum(amount) FROM sales " + where + "GROUP BY 1, 2"} {
					start := time.Now()
					_, err := d.session.Run(b.Context(), sql, 0)
					grouped[i] += time.Since(start)
					d.must(err)
				}
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(grouped[0]), "×table")
			b.ReportMetric(float64(b.Elapsed())/float64(grouped[1]), "×months")
			b.ReportMetric(float64(d.queries), "queries")
		})
	}
}
