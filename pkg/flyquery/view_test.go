package flyquery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// staff holds "zq" in every value of its personal column, name, and "xv" in every city.
func staff(t *testing.T, share, display string) taught {
	t.Helper()
	w := newTaught(t, func(s *settings.Settings) { s.Model, s.Share, s.Display = "", share, display })
	rows := "id,name,city,pay\n"
	for i := range 50 {
		rows += fmt.Sprintf("%d,Xzq%02d,Xzz%s,%d\n", i, i, []string{"xvoslo", "xvlima"}[i%2], 100+i)
	}
	w.load("staff", rows)
	w.ok(w.Annotate(t.Context(), flyquery.AnnotateOptions{
		Name: "staff.name", Personal: new(true), Facts: []catalog.Statement{{Fact: "missing", Values: []string{"Xzq00"}}},
	}))
	w.ok(w.AddTerm(t.Context(), flyquery.TermOptions{Term: catalog.Term{Name: "boss", Definition: "That is XZQ07.", Filter: "name = 'Xzq07'"}}))
	w.ok(w.AddMetric(t.Context(), flyquery.MetricOptions{Metric: catalog.Metric{Name: "wages", Expression: "sum(pay) FILTER (WHERE city = 'Xzzxvoslo')"}}))
	return w
}

func TestAViewHoldsNoPrivateValue(t *testing.T) {
	for share, private := range map[string][]string{"values": {"zq"}, "schema": {"zq", "xv"}} {
		t.Run(share, func(t *testing.T) {
			v, ctx := staff(t, share, "both").View(), t.Context()
			check := func(value any, err error) {
				t.Helper()
				text, _ := json.Marshal(value)
				for _, mark := range private {
					if err != nil || strings.Contains(strings.ToLower(string(text)), mark) {
						t.Errorf("got %v and %s", err, text)
					}
				}
			}
			check(v.Catalog(ctx))
			check(v.Schema(ctx, flyquery.SchemaOptions{Search: "the boss"}))
			check(v.Inspect(ctx, flyquery.InspectOptions{}))
			check(v.SQL(ctx, flyquery.SQLOptions{SQL: "SELECT CAST(name AS INTEGER), city FROM staff"}))
			check(v.Metrics(ctx, flyquery.MetricQuery{Metrics: []string{"wages"}, Terms: []string{"boss"}}))
			check(v.Ask(ctx, flyquery.AskOptions{Question: "what metrics are there"}))
			check(v.Ask(ctx, flyquery.AskOptions{Question: "pay by name"}))
		})
	}
}

func TestAViewFindsValuesPastPersonalOnes(t *testing.T) {
	got, err := staff(t, "values", "both").View().Values(t.Context(), flyquery.ValuesOptions{Text: "xz", Limit: 1})
	if diff := cmp.Diff([]flyquery.StoredValue{{Table: "staff", Column: "city", Value: "Xzzxvlima"}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAViewRunsNothingWhenRowsAreForTheUser(t *testing.T) {
	a, err := staff(t, "values", "user").View().SQL(t.Context(), flyquery.SQLOptions{SQL: "SELECT CAST(city AS INTEGER) FROM staff"})
	if err != nil || a.Rows != nil || !warned(a.Warnings, flyquery.WarningRowsWithheld) {
		t.Errorf("got %+v and %v", a, err)
	}
}

func TestAViewCannotReachTheHistory(t *testing.T) {
	w := staff(t, "values", "both")
	w.ok(w.Ask(t.Context(), flyquery.AskOptions{Question: "total pay by city"}))
	for _, options := range []flyquery.AskOptions{{Question: "only the top 1", Continue: true}, {Pick: 1}, {Question: "only the top 1", After: &catalog.Answer{ID: 1}}} {
		if a, err := w.View().Ask(t.Context(), options); err == nil {
			t.Errorf("%+v gave %+v", options, a)
		}
	}
}

func TestErrorsHaveAKindAndARemedy(t *testing.T) {
	w := staff(t, "values", "both")
	failure := func(_ any, err error) *flyquery.Error { return flyquery.ErrorOf(err) }
	sql := func(ctx context.Context, query string) *flyquery.Error {
		return failure(w.SQL(ctx, flyquery.SQLOptions{SQL: query}))
	}
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		got    *flyquery.Error
		kind   flyquery.ErrorKind
		remedy string
	}{
		{sql(t.Context(), "FROM 'staff.csv'"), flyquery.ErrorRefused, "load it with `flyquery ingest` or --file"},
		{sql(t.Context(), "SELECT 'a; b'::INTEGER"), flyquery.ErrorInvalid, ""},
		{sql(canceled, "SELECT 1"), flyquery.ErrorCanceled, ""},
		{failure(w.Snapshots(t.Context(), "stuff")), flyquery.ErrorNotFound, "choose from staff"},
		{failure(flyquery.Open(t.Context(), flyquery.Options{Dir: w.Dir() + "-absent"})), flyquery.ErrorWorkspace, "load data with `flyquery ingest FILE`, or ask about a file with --file FILE"},
	} {
		if e := test.got; e == nil || e.Kind != test.kind || e.Remedy != test.remedy || strings.Contains(e.Message, "flyquery ingest") {
			t.Errorf("got %#v, want %s and %q", e, test.kind, test.remedy)
		}
	}
	if e := sql(t.Context(), "SELECT 1"); e != nil {
		t.Error(e)
	}
}
