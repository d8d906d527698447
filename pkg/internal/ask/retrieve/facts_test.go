package retrieve_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/retrieve"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

func stated[T any](value T) catalog.Fact[T] {
	return catalog.Fact[T]{Value: value, Basis: catalog.Stated}
}

func ledger() retrieve.Request {
	table := catalog.Table{Name: "ledger", Rows: 40, Columns: []catalog.Column{
		{Name: "branch", Profile: catalog.Profile{Nulls: 3}, Meaning: catalog.ColumnMeaning{Missing: stated([]string{"Unbekannt"})}},
		{Name: "audited", Meaning: catalog.ColumnMeaning{Flag: stated(catalog.Flag{Yes: []string{"Jawohl"}, No: []string{"Nein"}})}},
		{Name: "balance", Meaning: catalog.ColumnMeaning{Adds: stated(catalog.Additivity{Rule: catalog.AddsLast, Per: []string{"branch"}})}},
		{Name: "booked", Kind: catalog.KindDate},
		{Name: "closed", Kind: catalog.KindDate, Meaning: catalog.ColumnMeaning{Event: stated(catalog.Event{Name: "close", Status: "audited", Values: []string{"Erledigt"}})}},
	}}
	table.Meaning = catalog.TableMeaning{Date: stated("booked"), Totals: stated([]catalog.TotalRow{{Column: "branch", Label: "Gesamt"}})}
	return retrieve.Request{Settings: settings.Default(), Catalog: &catalog.Catalog{
		Tables: []catalog.Table{table}, Calendar: catalog.Calendar{FiscalYearStart: stated(time.April)},
		Metrics: []catalog.Metric{{Name: "closings", Expression: "count(ledger.closed)", Date: "ledger.closed"}},
	}}
}

func TestFactsAreShown(t *testing.T) {
	t.Parallel()
	c := ask(t, ledger(), "anything")
	for _, want := range []string{
		"40 rows", "dated by booked", "total others: branch = 'Gesamt'", "3 NULL", "'Unbekannt'", "yes is 'Jawohl'", "take the last for each branch",
		"set when audited is 'Erledigt'", "fiscal year 2020 starts on 2019-04-01", "dated by ledger.closed",
	} {
		if all := c.Schema() + c.Notes(); !strings.Contains(all, want) {
			t.Errorf("%q is missing from:\n%s", want, all)
		}
	}
}

func TestFactsQuoteNoPrivateValueButStayUsable(t *testing.T) {
	t.Parallel()
	unshared, tagged := ledger(), ledger()
	unshared.Settings.Share = "schema"
	tagged.Catalog.Tables[0].Columns[0].Personal, tagged.Catalog.Tables[0].Columns[1].Personal = true, true
	for _, req := range []retrieve.Request{unshared, tagged} {
		req.Policy = privacy.New(req.Settings, req.Catalog)
		c, err := retrieve.Retrieve(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		if schema := c.Schema() + c.Brief(); regexp.MustCompile(`Unbekannt|Jawohl|Nein|Erledigt|Gesamt`).MatchString(schema) {
			t.Error(schema)
		}
		if got := req.Policy.Restore(regexp.MustCompile(`branch = '.*'`).FindString(c.Schema())); got != "branch = 'Gesamt'" {
			t.Errorf("the total's placeholder gives %s", got)
		}
	}
}

func TestValueHints(t *testing.T) {
	space := workspacetest.New(t, workspacetest.Table{Name: "shipments", Query: `FROM (VALUES
		('Zentrix Unit I', 'CA', 'Tecnology', '2014', 'CA'), ('Zentrix Unit II', 'OR', 'Furniture', 'see note', 'B'),
		('Zentrix Unit III', 'TX', 'Prime', '13', 'B'), ('Zentrix Labs', 'TX', 'Prime', '13', 'B'), ('Zentrix Ltd', 'TX', 'Prime', '13', 'B')
	) t(maker, state, category, weight, grade)`})
	cat, err := space.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	req := retrieve.Request{Catalog: cat, Index: space.Values(cat.Tables), Settings: settings.Default()}
	for question, want := range map[string]string{
		"what did zentrix send":      "maker = 'Zentrix Labs'\nmaker = 'Zentrix Ltd'\nmaker = 'Zentrix Unit I' -- and more that start with 'zentrix'",
		"shipments to California":    "state = 'CA'",
		"technology shipments":       "category = 'Tecnology'",
		"furnture shipments":         "category = 'Furniture'",
		"shipments in 2014 by price": "",
		"shipments of weight 2014":   "weight = '2014'",
	} {
		_, got, _ := strings.Cut(ask(t, req, question).Notes(), "\n")
		if got = strings.ReplaceAll(got, "shipments.", ""); got != want {
			t.Errorf("%q gave:\n%s", question, got)
		}
	}
}
