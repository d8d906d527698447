package flyquery_test

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/store"
	"flyquery/pkg/settings"
)

var freeze = flag.Bool("freeze", false, "store a workspace of today's format, if there is none yet")

func fixture(format int) string { return fmt.Sprintf("testdata/formats/%d.zip", format) }

// fill puts one of everything in a workspace.
func (w taught) fill() {
	ctx := w.t.Context()
	load := func(table, content string) {
		w.ok(w.Ingest(ctx, flyquery.IngestOptions{
			Paths: []string{"-"}, Stdin: strings.NewReader(content), Table: table, Load: catalog.LoadOptions{DateOrder: "dmy"},
		}))
	}
	w.model.Reply("describe", `{"columns": [{"qualified_name": "shops.town", "description": "Where the shop is.", "synonyms": ["place"]}]}`)
	load("shops", "id,town\n1,Århus\n2,Bergen\n3,Cork\n")
	load("sales", "id,shop_id,day,cost\n1,1,01/02/2024,2.50\n2,2,02/02/2024,4.25\n3,3,03/03/2024,8.00\n4,1,04/03/2024,1.75\n")
	w.ok(w.Ask(ctx, flyquery.AskOptions{Question: "total cost by town"}))
	load("sales", "id,shop_id,day,amount\n1,1,01/02/2024,2.50\n2,2,02/02/2024,4.25\n3,3,03/03/2024,8.00\n4,1,04/03/2024,1.75\n5,1,05/03/2024,100\n")
	w.ok(w.ApproveRelation(ctx, 1))
	w.ok(w.Annotate(ctx, flyquery.AnnotateOptions{Name: "sales.day", Description: new("When it was paid."), Personal: new(true)}))
	w.ok(w.Annotate(ctx, flyquery.AnnotateOptions{Name: "sales.amount", Facts: []catalog.Statement{{Fact: "unit", Values: []string{"DKK"}}}}))
	w.ok(w.SetCalendar(ctx, catalog.Statement{Fact: "fiscal_year_start", Values: []string{"april"}}))
	w.ok(w.AddMetric(ctx, flyquery.MetricOptions{Metric: catalog.Metric{Name: "takings", Expression: "sum(amount)"}}))
	w.ok(w.AddTerm(ctx, flyquery.TermOptions{Term: catalog.Term{Name: "big sale", Filter: "amount > 5"}}))
	w.ok(w.AddExample(ctx, flyquery.ExampleOptions{Question: "the lucky number", SQL: "SELECT max(id) + 2 FROM sales"}))
}

// recite reads back, through the public API, all that fill stored.
func (w taught) recite() (lines []string) {
	ctx, known := w.t.Context(), w.known()
	say := func(facts ...any) { lines = append(lines, strings.TrimSpace(fmt.Sprintln(facts...))) }
	ask := func(options flyquery.AskOptions) {
		answer, err := w.Ask(ctx, options)
		say(answer.AnsweredBy, answer.Rows, err)
	}
	history, err := w.History(ctx, 0)
	w.ok(nil, err)
	say(len(history), history[0].Question, history[0].Snapshots)
	ask(flyquery.AskOptions{Question: "only Bergen and Arhus", Continue: true})
	ask(flyquery.AskOptions{Question: "takings of big sales in Arhus"})
	ask(flyquery.AskOptions{Question: "the lucky number"})
	answer, err := w.SQL(ctx, flyquery.SQLOptions{SQL: "SELECT sum(cost), min(day) FROM sales"})
	say(answer.Rows, err)
	snapshots, err := w.Snapshots(ctx, "sales")
	say(len(snapshots), snapshots[0].Rows, snapshots[1].Rows, snapshots[1].Load.DateOrder, err)
	town, day := known.Table("shops").Column("town"), known.Table("sales").Column("day")
	say(town.Description, town.DescribedBy, town.Synonyms, town.Profile.Distinct, day.Description, day.Personal)
	say(known.Relations[0].FromColumn, known.Relations[0].Status, known.Changes[0].Change, known.Changes[0].NewColumn)
	spent, err := w.Costs(ctx, flyquery.CostsOptions{})
	say(spent[0].Agent, err)
	say(known.Table("sales").Meaning.Date.Value, known.Table("sales").Meaning.Key.Reason, known.Table("sales").Column("amount").Meaning.Adds.Value.Rule)
	w.load("later", "n\n1\n")
	say(w.known().TableNames())
	return lines
}

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	if *freeze {
		freezeWorkspace(t)
	}
	want := []string{
		"1 total cost by town map[sales:1 shops:1]",
		"planner [[Bergen 4.25] [Århus 4.25]] <nil>",
		"planner [[100.00]] <nil>",
		"example [[7]] <nil>",
		"[[116.50 2024-02-01]] <nil>",
		"2 4 5 dmy <nil>",
		"Where the shop is. model [place] 3 When it was paid. true",
		"shop_id APPROVED RENAMED amount",
		"describe <nil>",
		"day no value repeats sum",
		"[shops sales later]",
	}
	for format := 1; format <= store.Format; format++ {
		w := thaw(t, format)
		if diff := cmp.Diff(want, w.recite()); diff != "" {
			t.Errorf("format %d:\n%s", format, diff)
		}
		known := w.known()
		stated := fmt.Sprint(known.Table("sales").Column("amount").Meaning.Unit.Value.Name, known.Calendar.FiscalYearStart.Value)
		if format > 1 && stated != "DKKApril" {
			t.Errorf("format %d: the stated facts are %s", format, stated)
		}
		w.ok(nil, w.Close())
	}
}

func thaw(t *testing.T, format int) taught {
	w := taught{t: t}
	archive, err := zip.OpenReader(fixture(format))
	w.ok(nil, err)
	dir := t.TempDir()
	w.ok(nil, errors.Join(os.CopyFS(dir, archive), archive.Close()))
	w.Workspace, err = flyquery.Open(t.Context(), flyquery.Options{Dir: dir})
	w.ok(nil, err)
	return w
}

func freezeWorkspace(t *testing.T) {
	w := newTaught(t, func(s *settings.Settings) { s.Answerer = "planner" })
	w.fill()
	w.ok(nil, w.Close())
	w.ok(nil, os.MkdirAll(filepath.Dir(fixture(store.Format)), 0o755))
	file, err := os.OpenFile(fixture(store.Format), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	w.ok(nil, err)
	archive := zip.NewWriter(file)
	w.ok(nil, errors.Join(archive.AddFS(os.DirFS(w.Dir())), archive.Close(), file.Close()))
}
