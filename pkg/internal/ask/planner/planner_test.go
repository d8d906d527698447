package planner_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

var options = planner.Options{Today: time.Date(2024, 3, 10, 15, 0, 0, 0, time.UTC), WeekStart: time.Monday, MaxDoubt: settings.Default().PlannerMaxDoubt, MaxLength: 1000}

// nursery is the data of testdata/nursery.sql, with what a user has taught about it.
type nursery struct {
	*planner.Planner
	cat     *catalog.Catalog
	index   values.Index
	session engine.Session
}

func openNursery(t testing.TB) nursery {
	t.Helper()
	script, err := os.ReadFile("testdata/nursery.sql")
	check(t, err)
	return open(t, string(script), teach)
}

// open makes the tables of a script, in which "-- name" comes before each one's rows.
func open(t testing.TB, script string, teach func(*catalog.Catalog)) nursery {
	t.Helper()
	var tables []workspacetest.Table
	for _, part := range strings.Split(script, "-- ")[1:] {
		name, rows, _ := strings.Cut(part, "\n")
		tables = append(tables, workspacetest.Table{Name: name, Query: rows})
	}
	w := workspacetest.New(t, tables...)
	cat, err := w.Catalog(t.Context())
	check(t, err)
	teach(cat)
	e, err := w.Engine(cat, nil)
	check(t, err)
	session, err := e.Open(t.Context(), cat.Tables)
	check(t, err)
	t.Cleanup(func() { check(t, session.Close()) })
	check(t, meaning.Study(t.Context(), meaning.Source{Runner: session}, cat, cat.TableNames()))
	index := w.Values(cat.Tables)
	return nursery{planner.New(cat, index, options), cat, index, session}
}

func teach(cat *catalog.Catalog) {
	for _, r := range []string{"plants grower_id growers", "staff reports_to staff", "orders customer_id customers", "orders staff_id staff", "order_lines order_id orders", "order_lines plant_id plants"} {
		parts := strings.Fields(r)
		cat.Relations = append(cat.Relations, catalog.Relation{FromTable: parts[0], FromColumn: parts[1], ToTable: parts[2], ToColumn: "id", Usable: true})
	}
	cat.Metrics = []catalog.Metric{
		{Name: "markup", Expression: "100 * sum(order_lines.unit_price * order_lines.quantity) / sum(plants.price * order_lines.quantity)"},
		{Name: "draftiness", Expression: "sum(orders.freight)", Draft: true},
		{Name: "wastage", Expression: "sum(orders.gone)"},
	}
	cat.Terms = []catalog.Term{
		{Name: "bulk order", Filter: "order_lines.quantity >= 10"},
		{Name: "trade customer", Synonyms: []string{"big spender"}, Filter: "customers.segment = 'Trade'"},
		{Name: "patron", Means: "customers"},
	}
	freight := cat.Table("orders").Column("freight")
	freight.Synonyms, freight.FormerNames = []string{"postage"}, []string{"carriage"}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rows runs a plan, and gives its rows as "a b; c d".
func (n nursery) rows(t testing.TB, plan *planner.Plan) string {
	t.Helper()
	result := plan.About
	if result == nil {
		compiled, err := query.Compile(plan.Query, n.cat, query.DuckDB)
		check(t, err)
		ran, err := n.session.Run(t.Context(), compiled.SQL, 0)
		if err != nil {
			t.Fatalf("%q: %v in\n%s", plan.Reading, err, compiled.SQL)
		}
		result = &ran
	}
	var rows []string
	for _, row := range result.Rows {
		var cells []string
		for _, v := range row {
			if f, err := strconv.ParseFloat(v.Text, 64); err == nil {
				v.Text = strconv.FormatFloat(f, 'g', 6, 64)
			} else if v.IsNull() {
				v.Text = "-"
			}
			cells = append(cells, v.Text)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, "; ")
}

// Plan plans a question as the ask flow does, running its rival readings.
func (n nursery) Plan(ctx context.Context, r planner.Request) (*planner.Plan, error) {
	r.Judge = func(ctx context.Context, reading *planner.Reading) (*planner.Outline, error) {
		result, err := n.session.Run(ctx, reading.SQL, planner.MostJudgedRows)
		return planner.OutlineOf(result), err
	}
	return n.Planner.Plan(ctx, r)
}

// best gives the answer, or else the first choice.
func (n nursery) best(ctx context.Context, r planner.Request) (*planner.Plan, error) {
	plan, err := n.Plan(ctx, r)
	if declined, ok := errors.AsType[*planner.Declined](err); ok && len(declined.Choices) > 0 {
		return declined.Choices[0], nil
	}
	return plan, err
}

func (n nursery) plan(t testing.TB, r planner.Request) *planner.Plan {
	t.Helper()
	plan, err := n.best(t.Context(), r)
	if err != nil {
		t.Fatalf("%q: %v", r.Question, err)
	}
	return plan
}

type example struct {
	question, want string
	follows        bool
}

// examples reads testdata/questions.txt, by kind.
func examples(t testing.TB) map[string][]example {
	t.Helper()
	content, err := os.ReadFile("testdata/questions.txt")
	check(t, err)
	all := map[string][]example{}
	for _, section := range strings.Split(string(content), "\n## ")[1:] {
		lines := strings.Split(strings.TrimSpace(section), "\n")
		all[lines[0]] = parseExamples(lines[1:])
	}
	return all
}

func parseExamples(lines []string) []example {
	all := make([]example, len(lines))
	for i, line := range lines {
		line, all[i].follows = strings.CutPrefix(line, "+ ")
		all[i].question, all[i].want, _ = strings.Cut(line, " => ")
	}
	return all
}

func TestQuestions(t *testing.T) {
	n := openNursery(t)
	for kind, cases := range examples(t) {
		t.Run(kind, func(t *testing.T) { n.answers(t, cases) })
	}
}

func (n nursery) answers(t *testing.T, cases []example) {
	t.Helper()
	var stored []byte
	for _, c := range cases {
		if strings.HasPrefix(c.question, "? ") {
			t.Log("a known miss:", c.question)
			continue
		}
		r := planner.Request{Question: c.question}
		if c.follows {
			check(t, json.Unmarshal(stored, &r.Previous))
		}
		reason, declines := strings.CutPrefix(c.want, "! ")
		plan, err := n.best(t.Context(), r)
		if declines {
			plan, err = n.Plan(t.Context(), r)
		}
		if declines || err != nil {
			if _, ok := errors.AsType[*planner.Declined](err); !ok || !declines || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: got error %v, want %s", c.question, err, c.want)
			}
			continue
		}
		if got := n.rows(t, plan); got != c.want {
			t.Errorf("%s: got %s, want %s\nread as: %s", c.question, got, c.want, plan.Reading)
		}
		stored, err = json.Marshal(plan.State)
		check(t, err)
	}
}

func TestAPlanSaysWhatItAssumed(t *testing.T) {
	n := openNursery(t)
	for question, want := range map[string]string{
		"revenue":               "with discount left out",
		"how many visits":       "different values of visit_id",
		"total frieght":         `"frieght" is read as "freight".`,
		"top customers":         "10 are shown",
		"orders in january":     "\"january\" is taken",
		"revenue from japanese": "'Japanese Maple'",
	} {
		if got := n.plan(t, planner.Request{Question: question}).Assumptions; !strings.Contains(strings.Join(got, " "), want) {
			t.Errorf("%s: assumed %q, want %q among them", question, got, want)
		}
	}
	plan := n.plan(t, planner.Request{Question: "markup of bulk orders"})
	if !slices.Equal(plan.Metrics, []string{"markup"}) || !slices.Equal(plan.Terms, []string{"bulk order"}) {
		t.Errorf("credited %v and %v", plan.Metrics, plan.Terms)
	}
}

func TestAPartialPeriodDrawsAWarning(t *testing.T) {
	n := openNursery(t)
	for question, want := range map[string]int{"revenue in 2024": 1, "revenue by year": 1, "revenue in 2023": 0} {
		if got := n.plan(t, planner.Request{Question: question}).Warnings; len(got) != want || want > 0 && got[0].Code != "partial_period" {
			t.Errorf("%s: got %v, want %d", question, got, want)
		}
	}
}

func TestHints(t *testing.T) {
	n := openNursery(t)
	for hint, want := range map[string]string{"giant plants refers to height_cm > 190": "2", "giant means tree; only discontinued": "1"} {
		plan, err := n.Plan(t.Context(), planner.Request{Question: "how many giant plants", Hint: hint})
		if (err == nil) != (want != "") || err == nil && n.rows(t, plan) != want {
			t.Errorf("%s: got %v, %v; want %q", hint, plan, err, want)
		}
	}
	if _, err := n.Plan(t.Context(), planner.Request{Question: "revenue by year", Hint: "our year starts in April"}); err == nil || !strings.Contains(err.Error(), "cannot account for") {
		t.Errorf("a hint was passed over: %v", err)
	}
}

func TestQuestionsAboutTheData(t *testing.T) {
	n := openNursery(t)
	for question, want := range map[string]string{
		"what tables are there?":         "growers 3 id, name, country; plants 6",
		"what columns does growers have": "growers id INTEGER ; growers name",
		"how are the tables related":     "plants.grower_id growers.id",
		"what metrics are defined":       "markup metric",
		"what can I ask":                 "markup by",
	} {
		if got := n.rows(t, n.plan(t, planner.Request{Question: question})); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want it to start %s", question, got, want)
		}
	}
}

func TestSuggestionsCanBeAsked(t *testing.T) {
	n := openNursery(t)
	_, err := n.Plan(t.Context(), planner.Request{Question: "revenue in the zorp category"})
	declined, ok := errors.AsType[*planner.Declined](err)
	if !ok || len(declined.Suggestions) == 0 || declined.Suggestions[0] != "revenue in the Grass category" {
		t.Fatalf("got %#v", err)
	}
	opening := n.Suggest(t.Context(), 5)
	if len(opening) != 5 {
		t.Errorf("suggested %q", opening)
	}
	for _, question := range append(opening, declined.Suggestions...) {
		if n.rows(t, n.plan(t, planner.Request{Question: question})) == "" {
			t.Errorf("%s has no rows", question)
		}
	}
}

func TestRivalsThatTieAreOffered(t *testing.T) {
	n := open(t, "-- parcels\nFROM (VALUES ('Ayr', 'Bath'), ('Bath', 'Ayr'), ('Ayr', 'Ayr'), ('Bath', 'Ayr')) t(sender_town, receiver_town)", func(*catalog.Catalog) {})
	_, err := n.Plan(t.Context(), planner.Request{Question: "number of parcels by town"})
	declined, ok := errors.AsType[*planner.Declined](err)
	if !ok || len(declined.Choices) < 2 || !strings.Contains(err.Error(), `"town" could be parcels.`) || len(declined.Choices[0].Lessons) != 1 {
		t.Errorf("got %#v", err)
	}
}

// A thread that the first release stored has no readings.
func TestAReleasedThreadIsFollowedUp(t *testing.T) {
	n := openNursery(t)
	r := planner.Request{Question: "only 2024"}
	check(t, json.Unmarshal([]byte(`{"turns":[{"question":"revenue by category","today":"2024-03-10T15:00:00Z"}]}`), &r.Previous))
	if got := n.rows(t, n.plan(t, r)); got != "Grass 90; Tree 90; Perennial 60" {
		t.Errorf("got %s", got)
	}
}

func TestOptions(t *testing.T) {
	n := openNursery(t)
	_, err := n.Plan(t.Context(), planner.Request{Question: strings.Repeat("é", options.MaxLength+1)})
	if long, ok := errors.AsType[*planner.TooLongError](err); !ok || long.Length != options.MaxLength+1 {
		t.Errorf("a long question gave %v", err)
	}
	for _, bad := range []settings.Planning{{Today: "tomorrow", WeekStart: "monday"}, {WeekStart: "payday"}} {
		if _, err := planner.OptionsFrom(bad); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	sunday, err := planner.OptionsFrom(settings.Planning{Today: "2024-02-26", WeekStart: "Sunday", PlannerMaxDoubt: options.MaxDoubt})
	check(t, err)
	n.Planner = planner.New(n.cat, n.index, sunday)
	if got := n.rows(t, n.plan(t, planner.Request{Question: "orders this week by week"})); got != "2024-02-25 1" {
		t.Errorf("got %s", got)
	}
}
