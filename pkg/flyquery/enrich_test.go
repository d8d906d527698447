package flyquery_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

// taught is a workspace whose scripted model has nothing to say until a test gives it something.
type taught struct {
	*flyquery.Workspace
	t     *testing.T
	model *llmtest.Server
}

func newTaught(t *testing.T, adjust func(*settings.Settings)) taught {
	t.Helper()
	model, s := llmtest.New(t), settings.Default()
	model.Use(&s)
	model.Reply("describe", `{"columns": []}`)
	model.Reply("relations", `{"items": []}`)
	if adjust != nil {
		adjust(&s)
	}
	w, err := flyquery.Open(t.Context(), flyquery.Options{Dir: filepath.Join(t.TempDir(), "w"), Create: true, Settings: &s})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return taught{w, t, model}
}

func (w taught) ok(_ any, err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// load ingests pairs of a table's name and its CSV, and returns the last result.
func (w taught) load(namesAndContents ...string) catalog.Ingested {
	w.t.Helper()
	var paths []string
	for file := range slices.Chunk(namesAndContents, 2) {
		paths = append(paths, filepath.Join(w.t.TempDir(), file[0]+".csv"))
		w.ok(nil, os.WriteFile(paths[len(paths)-1], []byte(file[1]), 0o600))
	}
	results, err := w.Ingest(w.t.Context(), flyquery.IngestOptions{Paths: paths})
	w.ok(nil, err)
	return results[len(results)-1]
}

func (w taught) known() *catalog.Catalog {
	w.t.Helper()
	cat, err := w.Catalog(w.t.Context())
	w.ok(nil, err)
	return cat
}

func warned(warnings []catalog.Warning, code string) bool {
	return slices.ContainsFunc(warnings, func(w catalog.Warning) bool { return w.Code == code })
}

const (
	teamsCSV   = "id,city\n1,Oslo\n2,Lima\n3,Pune\n"
	matchesCSV = "id,host,goals\n11,1,40\n12,1,50\n13,3,60\n14,2,70\n"
)

func TestAProposedJoinIsUnusedUntilApproved(t *testing.T) {
	for _, lean := range []string{"on", "off"} {
		t.Run("lean "+lean, func(t *testing.T) { testProposedJoin(t, lean) })
	}
}

func testProposedJoin(t *testing.T, lean string) {
	w := newTaught(t, func(s *settings.Settings) { s.Lean = lean })
	w.model.Reply("relations", agent.RelationsOutput{Items: []agent.ProposedRelation{
		{FromTable: "teams", FromColumn: "id", ToTable: "matches", ToColumn: "host", Confidence: 1, Reason: "a team hosts"},
		{FromTable: "matches", FromColumn: "goals", ToTable: "teams", ToColumn: "id", Confidence: 0.9},
		{FromTable: "matches", FromColumn: "venue", ToTable: "teams", ToColumn: "id", Confidence: 0.9},
	}})
	result := w.load("teams", teamsCSV, "matches", matchesCSV)
	relations := w.known().Relations
	if len(relations) != 1 || relations[0].String() != "matches.host = teams.id" || relations[0].Kind != catalog.RelationAgentProposed || !warned(result.Warnings, "proposal_dropped") {
		t.Fatalf("relations %v, warnings %v", relations, result.Warnings)
	}
	w.model.Reply("grounding", `{"path": "SYNTHESIS", "confidence": 1, "tables": [{"table_qualified_name": "teams"}, {"table_qualified_name": "matches"}]}`)
	w.model.Reply("generation", `{"candidates": [{"sql": "SELECT count(*) FROM matches", "confidence": 1}]}`)
	w.model.Reply("explainer", `{"summary": "Four.", "chart_hint": "none"}`)
	used := func() (inPrompts, byPlanner bool) {
		seen := len(w.model.Requests())
		w.ok(w.Ask(t.Context(), flyquery.AskOptions{Question: "total goals by city"}))
		for _, request := range w.model.Requests()[seen:] {
			inPrompts = inPrompts || regexp.MustCompile(`host[^,\n]{1,24}teams[.(]id`).MatchString(request.Prompt())
		}
		planner, err := flyquery.Open(t.Context(), flyquery.Options{Dir: w.Dir()})
		w.ok(nil, err)
		defer planner.Close()
		answer, _ := planner.Ask(t.Context(), flyquery.AskOptions{Question: "total goals by city"})
		return inPrompts, answer.Status.Answered()
	}
	if inPrompts, byPlanner := used(); inPrompts || byPlanner {
		t.Errorf("before approval: in prompts %v, by the planner %v", inPrompts, byPlanner)
	}
	w.ok(w.ApproveRelation(t.Context(), relations[0].ID))
	if inPrompts, byPlanner := used(); !inPrompts || !byPlanner {
		t.Errorf("after approval: in prompts %v, by the planner %v", inPrompts, byPlanner)
	}
	w.ok(w.RejectRelation(t.Context(), relations[0].ID))
	if found, err := w.DiscoverRelations(t.Context(), flyquery.DiscoverOptions{}); err != nil || len(found.Relations) > 0 {
		t.Errorf("a rejected join came back: %v, %v", found.Relations, err)
	}
}

func TestTheRenameAgentSettlesOnlyWhatIsUnclear(t *testing.T) {
	w := newTaught(t, nil)
	w.model.Reply("rename", agent.RenameOutput{Items: []agent.ProposedRename{
		{RemovedColumn: "a", NewColumn: "y", Confidence: 0.9}, {RemovedColumn: "b", NewColumn: "y", Confidence: 0.85},
		{RemovedColumn: "b", NewColumn: "x", Confidence: 0.6}, {RemovedColumn: "ghost", NewColumn: "x", Confidence: 1},
	}})
	w.load("t", "id,a,b\n1,3,9\n2,8,2\n3,5,6\n")
	w.ok(w.AddMetric(t.Context(), flyquery.MetricOptions{Metric: catalog.Metric{Name: "m", Expression: "sum(a)"}}))
	result := w.load("t", "id,x,y\n4,4,8\n5,9,3\n6,2,7\n")
	var got []string
	for _, c := range result.Changes {
		got = append(got, fmt.Sprint(c.Change, " ", c.Column, " ", c.NewColumn))
	}
	if !slices.Equal(got, []string{"RENAMED a y", "RENAMED_CANDIDATE b x"}) || !warned(result.Warnings, "invented_name") || warned(result.Warnings, "definition_broken") {
		t.Errorf("changes %q, warnings %v", got, result.Warnings)
	}
	if got := w.known().Metric("m").Expression; got != "sum(t.y)" {
		t.Errorf("the metric is %s", got)
	}
	if w.load("t", "id,x,z\n4,4,8\n5,9,3\n6,2,7\n"); len(w.model.Requests("rename")) != 1 {
		t.Error("the agent was asked about a rename that the rows prove")
	}
}

// wideCSV has the columns c0 to c9.
const wideCSV = "c0,c1,c2,c3,c4,c5,c6,c7,c8,c9\nv,1,2,3,4,5,6,7,8,9\n"

func describeAll(skip string) llmtest.Response {
	var reply agent.DescribeOutput
	for i := range 10 {
		if name := fmt.Sprint("c", i); name != skip {
			reply.Columns = append(reply.Columns, agent.Description{QualifiedName: "t." + name, Description: "About " + name, Synonyms: []string{"C1", "word"}})
		}
	}
	return llmtest.JSON(reply)
}

func TestDescriptionsComeInBatchesAndSpareAUsers(t *testing.T) {
	w := newTaught(t, func(s *settings.Settings) { s.DescribeBatch = 4 })
	if result := w.load("t", wideCSV); !warned(result.Warnings, "describe_deferred") {
		t.Errorf("warnings %v", result.Warnings)
	}
	seen := len(w.model.Requests("describe"))
	w.model.Handle("describe", func(llmtest.Request) llmtest.Response {
		switch len(w.model.Requests("describe")) - seen {
		case 1: // a user writes while the model is at work
			if _, err := w.Annotate(t.Context(), flyquery.AnnotateOptions{Name: "t.c0", Description: new("Mine")}); err != nil {
				t.Error(err)
			}
			return describeAll("c3")
		default:
			return describeAll("")
		}
	})
	report, err := w.Describe(t.Context(), flyquery.DescribeOptions{})
	if calls := len(w.model.Requests("describe")) - seen; err != nil || report.Left != 0 || calls != 4 {
		t.Fatalf("%+v, %v in %d calls; want three batches and one more for the skipped column", report, err, calls)
	}
	w.load("t", strings.Replace(wideCSV, "v,", "u,", 1))
	table := w.known().Table("t")
	if c0, c3 := table.Column("c0"), table.Column("c3"); c0.Description != "Mine" || c3.Description != "About c3" || !slices.Equal(c3.Synonyms, []string{"word"}) {
		t.Errorf("c0 has %+v, c3 has %+v", c0.Notes, c3.Notes)
	}
	if calls := len(w.model.Requests("describe")) - seen; calls != 4 {
		t.Error("a new snapshot was described again")
	}
}

func TestDescribingStopsAtTheBudget(t *testing.T) {
	w := newTaught(t, func(s *settings.Settings) { s.DescribeBatch, s.DescribeBudgetCentsPerRun = 4, 10 })
	w.model.Handle("describe", func(llmtest.Request) llmtest.Response {
		dear := describeAll("")
		dear.PromptTokens = 1_000_000
		return dear
	})
	if result := w.load("t", wideCSV); !warned(result.Warnings, "describe_deferred") {
		t.Errorf("warnings %v", result.Warnings)
	}
	if report, err := w.Describe(t.Context(), flyquery.DescribeOptions{}); err != nil || report.Described != 4 || report.Left != 2 {
		t.Errorf("the second run gave %+v, %v", report, err)
	}
}

func TestAnIngestOutlivesItsModel(t *testing.T) {
	w := newTaught(t, nil)
	w.model.Handle("describe", func(llmtest.Request) llmtest.Response {
		return llmtest.Response{Status: 401, Body: `{"error": {"message": "bad key"}}`}
	})
	result := w.load("teams", teamsCSV, "matches", matchesCSV)
	if len(w.known().Tables) != 2 || len(result.Warnings) != 1 || !warned(result.Warnings, "model_skipped") || len(w.model.Requests()) != 1 {
		t.Errorf("warnings %v after %d requests", result.Warnings, len(w.model.Requests()))
	}
}
