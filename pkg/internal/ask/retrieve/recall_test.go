package retrieve_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/retrieve"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// BenchmarkRecall loads every database of a question set into one workspace, and
// reports for what share of the questions all tables of the gold query are retrieved.
// Its baseline is a question with no words, which gets the first tables that fit.
//
// FLYQUERY_TEST_QUESTIONS is the set's folder, with DATABASE/data/*.csv and
// DATABASE/questions.jsonl. A table name that repeats is numbered (customers,
// customers_2), which tells nothing of its database, and only the right one counts.
func BenchmarkRecall(b *testing.B) {
	folder := os.Getenv("FLYQUERY_TEST_QUESTIONS")
	if folder == "" {
		b.Skip("FLYQUERY_TEST_QUESTIONS names no question set")
	}
	files, questions := gather(b, folder)
	space := load(b, files)
	cat, err := space.Catalog(b.Context())
	must(b, err)
	req := retrieve.Request{Catalog: cat, Index: space.Values(cat.Tables), Settings: settings.Default()}
	b.Logf("%d questions on %d tables", len(questions), len(cat.Tables))

	b.Run("baseline", func(b *testing.B) { measure(b, req, questions, func(goldQuestion) string { return "" }) })
	asked := func(q goldQuestion) string { return q.Question }
	for _, req.Tokens = range []int{2000, 4000, 8000} {
		b.Run(fmt.Sprint("words/", req.Tokens), func(b *testing.B) { measure(b, req, questions, asked) })
	}
	b.Run("embeddings", func(b *testing.B) {
		s := req.Settings.Models
		s.Model, s.EmbeddingModel, s.QuestionBudgetCents = "any", "any", 1e6
		s.BaseURL = llmtest.LlamaServer(b, llmtest.EmbeddingModel, "--embeddings")
		team, err := agent.NewTeam(agent.Options{Settings: s, Vectors: space.Store()})
		must(b, err)
		req.Embed = team.BeginQuestion("", nil).Embedder()
		for _, req.Tokens = range []int{2000, 4000, 8000} {
			b.Run(fmt.Sprint(req.Tokens), func(b *testing.B) { measure(b, req, questions, asked) })
		}
	})
}

type goldQuestion struct {
	Question string
	SQL      string `json:"gold_sql"`
	tables   []string
}

func measure(b *testing.B, req retrieve.Request, questions []goldQuestion, words func(goldQuestion) string) {
	var complete, tokens, most int
	for b.Loop() {
		complete, tokens = 0, 0
		for _, q := range questions {
			req.Question, req.Policy = words(q), privacy.New(req.Settings, req.Catalog)
			c, err := retrieve.Retrieve(b.Context(), req)
			must(b, err)
			if len(c.Warnings) > 0 {
				b.Fatal(c.Warnings)
			}
			if shows(c, q.tables...) {
				complete++
			}
			size := llm.EstimateTokens(c.Schema())
			tokens, most = tokens+size, max(most, size)
		}
	}
	n := float64(len(questions))
	b.ReportMetric(100*float64(complete)/n, "%retrieved")
	b.ReportMetric(float64(tokens)/n, "mean-tokens")
	b.ReportMetric(float64(most), "most-tokens")
	b.ReportMetric(b.Elapsed().Seconds()*1000/n/float64(b.N), "ms/question")
}

var source = regexp.MustCompile(`(?i)\b(?:FROM|JOIN)\s+"?(\w+)`)

// gather copies the set's files under names that differ, and reads its questions.
func gather(b *testing.B, folder string) (files []string, questions []goldQuestion) {
	lists, _ := filepath.Glob(filepath.Join(folder, "*", "questions.jsonl"))
	copies, uses := b.TempDir(), map[string]int{}
	for _, list := range lists {
		names := map[string]string{}
		originals, _ := filepath.Glob(filepath.Join(filepath.Dir(list), "data", "*.csv"))
		for _, original := range originals {
			name := strings.ToLower(strings.TrimSuffix(filepath.Base(original), ".csv"))
			names[name] = name
			if uses[name]++; uses[name] > 1 {
				names[name] = fmt.Sprintf("%s_%d", name, uses[name])
			}
			content, err := os.ReadFile(original)
			must(b, err)
			files = append(files, filepath.Join(copies, names[name]+".csv"))
			must(b, os.WriteFile(files[len(files)-1], content, 0o600))
		}
		questions = append(questions, readQuestions(b, list, names)...)
	}
	return files, questions
}

func readQuestions(b *testing.B, list string, names map[string]string) (questions []goldQuestion) {
	lines, err := os.ReadFile(list)
	must(b, err)
	for line := range strings.Lines(string(lines)) {
		var q goldQuestion
		must(b, json.Unmarshal([]byte(line), &q))
		for _, match := range source.FindAllStringSubmatch(q.SQL, -1) {
			if name, ok := names[strings.ToLower(match[1])]; ok {
				q.tables = append(q.tables, name)
			}
		}
		if len(q.tables) == 0 {
			b.Fatalf("no table was found in %s", q.SQL)
		}
		questions = append(questions, q)
	}
	return questions
}

// load ingests the files as a user would, so the joins are only those that flyquery detects.
func load(b *testing.B, files []string) *workspace.Workspace {
	w, err := flyquery.Open(b.Context(), flyquery.Options{Dir: b.TempDir(), Create: true})
	must(b, err)
	_, err = w.Ingest(b.Context(), flyquery.IngestOptions{Paths: files})
	must(b, err)
	must(b, w.Close())
	space, err := workspace.Open(b.Context(), w.Dir(), workspace.Options{Settings: settings.Default()})
	must(b, err)
	b.Cleanup(func() { must(b, space.Close()) })
	return space
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
