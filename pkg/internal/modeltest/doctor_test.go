package modeltest

import (
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

const metadata, data = ".flyquery/metadata.sqlite", ".flyquery/data.duckdb"

func makeNewer(s *shell) {
	db, err := sql.Open("sqlite3", metadata)
	s.must(err)
	_, err = db.ExecContext(s.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	s.must(err)
	s.must(db.Close())
}

func leaveOrphan(s *shell) {
	space, err := workspace.Open(s.Context(), ".flyquery", workspace.Options{Settings: settings.Default()})
	s.must(err)
	load, err := space.BeginLoad(s.Context(), nil)
	s.must(err)
	s.must(load.Exec(s.Context(), "CREATE TABLE "+load.NewStorage()+" AS SELECT 1 AS n; CHECKPOINT"))
	killed, err := os.ReadFile(data) // as a kill at this moment would leave it
	s.must(err)
	s.must(load.Close())
	s.must(space.Close())
	s.write(data, string(killed))
}

func makeReadOnly(s *shell) {
	s.must(os.Chmod(".flyquery", 0o500))
	s.Cleanup(func() { s.must(os.Chmod(".flyquery", 0o700)) })
	if os.WriteFile(".flyquery/writable", nil, 0o600) == nil {
		s.Skip("this user can write to any folder")
	}
}

func breakPrompt(s *shell) {
	s.must(os.Mkdir(".flyquery/prompts", 0o700))
	s.write(".flyquery/prompts/critic.md", "Be strict.\n{{if")
}

func answering(reply any) func(*shell) {
	return func(s *shell) { s.nameModel().Reply("doctor", reply) }
}

func TestDoctor(t *testing.T) {
	const ok, warning, failed = catalog.HealthOK, catalog.HealthWarning, catalog.HealthFailed
	tests := map[string]struct {
		prepare func(*shell)
		check   string
		status  catalog.Health
		says    string
	}{
		"sound":            {func(*shell) {}, "data", ok, "every table can be read"},
		"no workspace":     {func(s *shell) { s.must(os.RemoveAll(".flyquery")) }, "workspace", warning, "flyquery ingest"},
		"damaged metadata": {func(s *shell) { s.write(metadata, strings.Repeat("noise", 999)) }, "workspace", failed, "Restore it from a backup"},
		"damaged rows":     {func(s *shell) { s.write(data, "noise") }, "data", failed, "flyquery context export"},
		"lost rows":        {func(s *shell) { s.must(os.Remove(data)) }, "data", failed, "flyquery context export"},
		"newer":            {makeNewer, "workspace", failed, "upgrade flyquery"},
		"read-only":        {makeReadOnly, "workspace", warning, "read-only"},
		"orphan":           {leaveOrphan, "data", warning, "drops them"},
		"missing source":   {func(s *shell) { s.must(os.Remove("sales.csv")) }, "sources", warning, "--table sales"},
		"changed source":   {func(s *shell) { s.write("sales.csv", "region\n") }, "sources", warning, "has changed"},
		"broken prompt":    {breakPrompt, "prompts", failed, "critic.md:2"},

		"model that works":  {answering(`{"summary": "ready"}`), "model", ok, "price is unknown"},
		"model that thinks": {answering(llmtest.Response{FinishReason: "length"}), "model", ok, "generation"},
		"model of prose":    {answering("Ready!"), "model", failed, "more capable model"},
		"key wanted":        {answering(llmtest.Response{Status: 401}), "model", failed, "set FLYQUERY_API_KEY"},
		"endpoint down":     {func(s *shell) { s.nameModel().Close() }, "model", failed, "start the server"},
		"no endpoint":       {func(s *shell) { s.Setenv("FLYQUERY_MODEL", "gpt-5") }, "model", failed, "PROVIDER:NAME"},
		"no model":          {func(s *shell) { s.Setenv("FLYQUERY_BASE_URL", llmtest.New(s.T).URL) }, "model", warning, "add --model"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			s := withSales(t)
			test.prepare(s)
			before, _ := os.ReadFile(data)
			found := decode[[]catalog.Diagnosis](s, "doctor")
			if !slices.ContainsFunc(found, func(d catalog.Diagnosis) bool {
				return d.Check == test.check && d.Status == test.status && strings.Contains(d.Detail, test.says)
			}) || test.status == ok && slices.ContainsFunc(found, func(d catalog.Diagnosis) bool { return d.Status != ok }) {
				t.Errorf("got %+v", found)
			}
			s.says(s.exits(map[catalog.Health]int{failed: 1}[test.status], "doctor"), test.says)
			if after, _ := os.ReadFile(data); !slices.Equal(before, after) {
				t.Error("the stored rows were changed")
			}
		})
	}
}
