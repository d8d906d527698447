package llm

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

// The model is far too small to be right. These tests prove the wire format, not the answers.

const realWindow = 256

func realRig(t *testing.T, model, baseURL string) *rig {
	t.Setenv("FLYQUERY_API_KEY", "")
	s := settings.Default().Models
	s.Model, s.BaseURL = model, baseURL
	return newRig(t, s)
}

type choice struct {
	Answer string `json:"answer" jsonschema:"enum=quartz,enum=basalt"`
}

func (r *rig) exerciseChat() {
	if got, _, err := Ask[choice](r.Context(), r.client, r.request); err != nil || len(r.spent) != 1 || r.spent[0].InputTokens < 20 || r.spent[0].OutputTokens == 0 {
		r.Fatalf("got %+v, %v, %+v; want the schema enforced, and its tokens counted", got, err, r.spent)
	}

	r.request.MaxTokens = 2
	_ = r.wantFailure(ErrBadReply, "cut at 2 tokens")

	r.request.User = strings.Repeat("word ", realWindow+20)
	_ = r.wantFailure(ErrPromptTooLong, "256")

	ctx, cancel := context.WithTimeout(r.Context(), time.Millisecond)
	defer cancel()
	r.request.User, r.request.MaxTokens = "Tell a long story.", 100
	if _, err := r.ask(ctx); !errors.Is(err, context.DeadlineExceeded) {
		r.Errorf("a cancelled call gave %v", err)
	}
}

func (r *rig) exerciseEmbeddings() {
	v, err := r.client.Embed(r.Context(), r.request.Account, r.request.Model, []string{"staff wages", "employee salary", "river length"})
	if err != nil {
		r.Fatal(err)
	}
	var towardsSalary float32
	for i := range v[0] {
		towardsSalary += v[0][i] * (v[1][i] - v[2][i])
	}
	if towardsSalary <= 0 {
		r.Error("wages lie nearer to rivers than to salaries")
	}
}

func TestRealOllama(t *testing.T) {
	t.Setenv("OLLAMA_HOST", llmtest.Ollama(t, realWindow))
	realRig(t, "ollama:"+llmtest.SmallModel, "").exerciseChat()
	realRig(t, "ollama:"+llmtest.EmbeddingModel, "").exerciseEmbeddings()
	_ = realRig(t, "ollama:absent", "").wantFailure(ErrRefused, "ollama pull absent")
}

func TestRealLlamaCpp(t *testing.T) {
	realRig(t, "any", llmtest.LlamaServer(t, llmtest.SmallModel, "--chat-template", "chatml", "--ctx-size", "256", "--parallel", "1")).exerciseChat()
	realRig(t, "any", llmtest.LlamaServer(t, llmtest.EmbeddingModel, "--embeddings")).exerciseEmbeddings()
}
