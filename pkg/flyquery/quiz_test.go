package flyquery_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

// quiz is a workspace, a suite and a scripted model, for the tests of eval and optimize.
// Its questions are "what is the prize of ticket N", and the right column is net.
type quiz struct {
	*testing.T
	model    *llmtest.Server
	settings settings.Settings
	dir      string
	suite    string
}

const quizSize = 18

func newQuiz(t *testing.T) *quiz {
	t.Helper()
	q := &quiz{T: t, model: llmtest.New(t), settings: settings.Default(), dir: t.TempDir()}
	data, suite := "ticket,gross,net,email\n", ""
	for n := 1; n <= quizSize; n++ {
		data += fmt.Sprintf("%d,%d,%d,holder%[1]d@example.com\n", n, 88000+n, 77000+n)
		suite += fmt.Sprintf("- {id: %d, question: what is the prize of ticket %[1]d, sql: %s}\n", n, prizeSQL("net", n))
	}
	q.suite = q.write("suite.yaml", suite)
	if _, err := q.open().Ingest(t.Context(), flyquery.IngestOptions{Paths: []string{q.write("tickets.csv", data)}}); err != nil {
		t.Fatal(err)
	}
	q.model.Use(&q.settings)
	q.settings.Answerer, q.settings.Lean = "model", "off"
	q.model.Reply("grounding", `{"path": "SYNTHESIS", "tables": [{"table_qualified_name": "tickets", "relevance": 1}], "confidence": 1}`)
	q.model.Reply("explainer", `{"summary": "That is the prize.", "chart_hint": "none"}`)
	q.model.Reply("critic", `{"sql": "SELECT nothing", "reasoning": "", "confidence": 0}`)
	return q
}

func (q *quiz) write(name, content string) string {
	q.Helper()
	path := filepath.Join(q.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		q.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		q.Fatal(err)
	}
	return path
}

// open opens the workspace with the settings as they now are.
func (q *quiz) open() *flyquery.Workspace {
	q.Helper()
	w, err := flyquery.Open(q.Context(), flyquery.Options{Dir: filepath.Join(q.dir, "space"), Create: true, Settings: &q.settings})
	if err != nil {
		q.Fatal(err)
	}
	q.Cleanup(func() { _ = w.Close() })
	return w
}

var ticketAsked = regexp.MustCompile(`prize of ticket (\d+)\b`)

// script makes the model select what column gives, from its instructions and the ticket that was asked about.
func (q *quiz) script(column func(instructions string, ticket int) string) {
	q.model.Handle("generation", func(r llmtest.Request) llmtest.Response {
		asked := ticketAsked.FindAllStringSubmatch(r.User, -1)
		ticket, _ := strconv.Atoi(asked[len(asked)-1][1])
		chosen := column(r.System, ticket)
		if chosen == outage {
			return llmtest.Response{Status: 503}
		}
		return llmtest.JSON(fmt.Sprintf(`{"candidates": [{"sql": %q, "reasoning": "", "confidence": 1}]}`, prizeSQL(chosen, ticket)))
	})
}

// outage is the column that a script chooses to make the endpoint fail.
const outage = "outage"

func prizeSQL(column string, ticket int) string {
	return fmt.Sprintf("SELECT %s FROM tickets WHERE ticket = %d", column, ticket)
}

func netIf(right bool) string {
	if right {
		return "net"
	}
	return "gross"
}

// netRule is the advice that a script may need.
const netRule = "A prize is the net amount."

func needsNetRule(instructions string, _ int) string {
	return netIf(strings.Contains(instructions, netRule))
}
