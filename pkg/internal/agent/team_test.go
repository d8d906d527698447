package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

func TestEachAgentHasItsModel(t *testing.T) {
	s := settings.Default().Models
	if team, err := agent.NewTeam(agent.Options{Settings: s}); team != nil || err != nil {
		t.Fatalf("with no model named, got %v, %v", team, err)
	}
	s.CriticModel = "openai:gpt-5"
	if _, err := agent.NewTeam(agent.Options{Settings: s}); !strings.Contains(fmt.Sprint(err), "--model") {
		t.Fatalf("with one agent's model alone, got %v", err)
	}
	s.Model, s.RenameDetectModel = "anthropic", "claude-x"
	team, err := agent.NewTeam(agent.Options{Settings: s})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"generation": "anthropic:claude-sonnet-4-6", "explainer": "anthropic:claude-haiku-4-5", "critic": "openai:gpt-5",
		"rename": "anthropic:claude-x", "reflection": "anthropic:claude-sonnet-4-6",
	} {
		if got := team.Model(name).String(); got != want {
			t.Errorf("%s calls %s; want %s", name, got, want)
		}
	}
}

func scriptedTeam(t *testing.T, options agent.Options) (*agent.Team, *llmtest.Server) {
	t.Setenv("FLYQUERY_API_KEY", "")
	server, s := llmtest.New(t), settings.Default()
	server.Use(&s)
	s.EmbeddingModel = "vectors"
	options.Settings = s.Models
	team, err := agent.NewTeam(options)
	if err != nil {
		t.Fatal(err)
	}
	return team, server
}

func TestACallIsRecordedAndObservedEvenIfItsRecordIsLost(t *testing.T) {
	var subjects []string
	team, server := scriptedTeam(t, agent.Options{Record: func(_ context.Context, flow, subject string, u catalog.Usage) error {
		subjects = append(subjects, flow+" "+subject+" "+u.Agent)
		return errors.New("disk full")
	}})
	server.Reply("rename", "nonsense", `{"items": []}`)
	var calls []agent.Call
	var events []string
	job := team.Observing(func(c agent.Call) { calls = append(calls, c) }).
		BeginIngest("sales", func(e event.Event) { events = append(events, fmt.Sprintf("%T", e)) })

	if _, err := agent.Rename.Call(t.Context(), job, agent.RenameInput{Table: "sales"}); err != nil {
		t.Fatal(err)
	}
	if len(calls) != 1 || len(calls[0].Usage) != 2 || calls[0].Reply != `{"items": []}` || !strings.Contains(calls[0].User, "sales") {
		t.Errorf("observed %+v", calls)
	}
	if len(job.Usage()) != 2 || subjects[1] != "ingest sales rename" || !slices.Equal(events[:2], []string{"event.Called", "event.Warned"}) {
		t.Errorf("recorded %q, with the events %q", subjects, events)
	}
	if body := server.Requests()[0].Body; !strings.Contains(body, `"max_tokens":2048`) {
		t.Errorf("sent %s", body)
	}
}

func TestATextIsEmbeddedOnce(t *testing.T) {
	team, server := scriptedTeam(t, agent.Options{Vectors: workspacetest.New(t).Store()})
	server.Reply(llmtest.Embeddings, llmtest.Response{Vectors: [][]float32{{1}}}, llmtest.Response{Vectors: [][]float32{{2}}})
	embed := team.BeginQuestion("", nil).Embedder()
	for _, texts := range [][]string{{"a"}, {"b", "a"}} {
		if _, err := embed(t.Context(), texts); err != nil {
			t.Fatal(err)
		}
	}
	got, err := embed(t.Context(), []string{"a", "b"})
	if fmt.Sprint(got) != "[[1] [2]]" || len(server.Requests()) != 2 {
		t.Errorf("got %v, %v after %d requests", got, err, len(server.Requests()))
	}
}
