package ask

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

// visits has groups of very different sizes, a buyer in several of them, a missing city, and two buyers of one name.
var visits = workspacetest.Table{Name: "visits", Query: `FROM (VALUES
	('Oslo', 2023, 1, 'Ada', 100), ('Oslo', 2024, 1, 'Ada', 300), ('Rome', 2023, 1, 'Ada', 50), ('Rome', 2024, 2, 'Ada', 10),
	('Lima', 2024, 3, 'Ben', 2), ('Lima', 2024, 3, 'Ben', 4), ('Lima', 2024, 3, 'Ben', 6), (NULL, 2023, 3, 'Ben', 8)) v(city, year, buyer_id, buyer, amount)`}

func TestOtherAndTotalsOfWrittenSQLAreRecomputed(t *testing.T) {
	t.Parallel()
	type p = catalog.Presentation
	s := &shop{T: t, space: workspacetest.New(t, visits), settings: settings.Default()}
	flow := New(s.space, s.settings)
	for _, c := range []struct {
		sql  string
		as   p
		want string // empty when it must be refused
	}{
		{"SELECT city, avg(amount), count(DISTINCT buyer_id) FROM visits GROUP BY city", p{Top: 2, Total: true}, "Oslo,200,1 Rome,30,2 Other,5,1 Total,60,3"},
		{"SELECT city, avg(amount) a FROM visits GROUP BY 1 ORDER BY a DESC LIMIT 2", p{Total: true}, "Oslo,200 Rome,30 Total,115"},
		{"SELECT city, sum(amount) a FROM visits GROUP BY 1 ORDER BY a LIMIT 1", p{Top: 1, Total: true}, ",8 Other,472 Total,480"},
		{"SELECT city, sum(amount) FROM visits GROUP BY ALL HAVING sum(amount) > 10", p{Top: 1, Total: true}, "Oslo,400 Other,72 Total,472"},
		{"SELECT buyer, sum(amount) FROM visits GROUP BY buyer, buyer_id", p{Top: 1}, "Ada,450 Other,30"},
		{"WITH v AS (FROM visits WHERE year = 2024 OR amount = 8) SELECT city, max(amount), rank() OVER (ORDER BY max(amount)) FROM v GROUP BY 1", p{Top: 1}, "Oslo,300,4 Other,10,"},
		{"SELECT city, year, avg(amount) FROM visits GROUP BY 1, 2 ORDER BY 2, 1", p{Top: 1, Pivot: true, Total: true}, "Oslo,100,300,200 Other,29,5.5,13.333333333333334 Total,52.666666666666664,64.4,60"},
		{"SELECT city, 'web' AS channel, sum(amount) FROM visits GROUP BY 1, 2", p{Top: 1, Pivot: true, Total: true}, "Oslo,400,400 Other,80,80 Total,480,480"},
		{"SELECT year, city, sum(amount) FROM visits GROUP BY 1, 2 ORDER BY 1, 2 DESC", p{Top: 2, Pivot: true, Total: true}, "2023,100,50,8,158 2024,300,10,12,322 Total,400,60,20,480"},
		{"SELECT * FROM (SELECT city, avg(amount) FROM visits GROUP BY 1)", p{Total: true}, ""},
		{"SELECT city, sum(amount) FROM visits GROUP BY ROLLUP (city)", p{Total: true}, ""},
		{"SELECT city, sum(amount) FROM visits GROUP BY 1 UNION ALL SELECT 'x', 1", p{Top: 1}, ""},
		{"SELECT city, sum(amount) FROM visits GROUP BY 1", p{Pivot: true}, ""},
	} {
		plain, err := flow.Rerun(t.Context(), catalog.Pin{SQL: c.sql}, nil, Request{})
		if err != nil {
			t.Fatal(err)
		}
		a, err := flow.Present(t.Context(), plain, c.as)
		if err != nil {
			t.Fatal(err)
		}
		refused := warns(a, codeNotPresented)
		if got := strings.ReplaceAll(rowsOf(a), ".0", ""); refused != (c.want == "") || got != c.want && !(refused && rowsOf(a) == rowsOf(plain)) {
			t.Errorf("%s\ngot %s %v\nwant %s", c.sql, got, a.Warnings, c.want)
		}
	}
}

func TestALayoutIsAskedForInEnglishAndFollowedUp(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.answers(Request{Question: "average amount by status"}, "paid,52.5 open,30.0")
	totalled := s.answers(Request{Question: "add a total row", After: first}, "paid,52.5 open,30.0 Total,45.0")
	if totalled.Title != "Average amount by status" || totalled.TotalRows != 1 || len(totalled.Plot.Rows) != 2 {
		t.Errorf("got the title %q, %d totals and the plot %v", totalled.Title, totalled.TotalRows, totalled.Plot)
	}
	narrowed := s.answers(Request{Question: "only February 2024", Continue: true}, "open,30.0 paid,5.0 Total,17.5")
	if narrowed.Title != "Average amount by status, February 2024" {
		t.Errorf("got the title %q", narrowed.Title)
	}
	if a, _ := s.try(Request{Question: "as a pivot"}); a.Status != catalog.StatusDeclined {
		t.Errorf("a layout of nothing is %s", a.Status)
	}
}

func TestAPinGivesWhatItsQuestionWouldOnAnotherDay(t *testing.T) {
	t.Parallel()
	days := workspacetest.Table{Name: "orders", Query: `SELECT range AS id, DATE '2022-01-01' + range::INTEGER AS order_date, range * range % 997 AS amount FROM range(1500)`}
	s := &shop{T: t, space: workspacetest.New(t, days), settings: settings.Default()}
	on := func(day string) *Flow {
		s.settings.Today = day
		return New(s.space, s.settings)
	}
	for _, period := range []string{
		"last month", "this year", "last quarter", "yesterday", "in the last 30 days", "in the last 3 months", "year to date", "last week", "in March last year",
		"since last month", "before last year", "in March 2024", "since 2024-01-01", "last month compared with the month before", "this year vs last year",
	} {
		question := "total amount " + period
		// On the first of April many periods begin or end together, so a bound is easily taken for another.
		for _, saved := range []string{"2024-04-01", "2024-12-31"} {
			a, err := on(saved).Ask(t.Context(), Request{Question: question, Unrecorded: true})
			if err != nil || !a.Status.Answered() {
				t.Errorf("%s: %v %v", question, err, a.Clarification)
				continue
			}
			pin, _, err := on(saved).Pin(t.Context(), a, "", nil)
			if err != nil {
				t.Fatalf("%s: %v", question, err)
			}
			later := on("2025-08-20")
			want, _ := later.Ask(t.Context(), Request{Question: question, Unrecorded: true})
			if got, err := later.Rerun(t.Context(), pin, nil, Request{}); err != nil || rowsOf(got) != rowsOf(want) {
				t.Errorf("%s, saved on %s: got %s (%v), want %s\n%s", question, saved, rowsOf(got), err, rowsOf(want), pin.Query)
			}
		}
	}
}
