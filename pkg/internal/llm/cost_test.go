package llm

import (
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"flyquery/pkg/internal/llm/llmtest"
	"flyquery/pkg/settings"
)

var thousandEachWay = complaint(200, `{"choices": [{"message": {"content": "{\"answer\": \"no\"}"}}], "usage": {"prompt_tokens": 1000, "completion_tokens": 1000}}`)

func TestCosts(t *testing.T) {
	tests := []struct {
		model, prices string
		want          *float64
	}{
		{"anthropic:claude-sonnet-4-6", "", new(0.018)},
		{"anthropic:claude-haiku-4-5-20251001", "", new(0.006)},
		{"anthropic:claude-sonnet-4-6", "claude-sonnet-4-6=1/2", new(0.003)},
		{"ollama:qwen3:8b", "other=9/9, ollama:qwen3:8b = 0/0", new(0.0)},
		{"ollama:qwen3:8b", "", nil},
	}
	for _, test := range tests {
		r, server := scripted(t, test.model, func(s *settings.Models) { s.Prices = test.prices })
		server.Reply("judge", thousandEachWay)
		r.wantAnswer()
		if got := r.spent[0].Cost; (got == nil) != (test.want == nil) || got != nil && math.Abs(*got-*test.want) > 1e-12 {
			t.Errorf("%+v cost %v", test, got)
		}
	}
}

func TestBadPricesAreRefused(t *testing.T) {
	for _, prices := range []string{"m", "m=1", "=1/2", "m=-1/2", "m=1/NaN", "m=Inf/1"} {
		if _, err := New(settings.Models{Prices: prices}); err == nil || !strings.Contains(err.Error(), "NAME=IN/OUT") {
			t.Errorf("%q gave %v", prices, err)
		}
	}
}

func TestABudgetStopsCallsBeforeTheyAreSent(t *testing.T) {
	for model, says := range map[string]string{"anthropic:claude-haiku-4-5": "1 cents;", "unpriced": "2500 tokens"} {
		r, server := scripted(t, model)
		server.Reply("judge", complaint(400, "no"), thousandEachWay)
		roomy, tight := NewBudget(100, "--run"), NewBudget(1, "--question")
		r.request.Budgets = []*Budget{roomy, tight}
		_ = r.wantFailure(ErrRefused)
		r.wantAnswer()
		r.wantAnswer()
		left := roomy.Left()
		_ = r.wantFailure(ErrBudget, says, "--question raises it")
		wantRequests(t, server, 3)
		if !tight.Exhausted() || roomy.Exhausted() || math.Abs(roomy.Left()-left) > 1e-9 {
			t.Errorf("%s: the refused call was charged to the wrong budget", model)
		}
	}
}

func TestCallsAtOnceCannotEachSpendTheSameMoney(t *testing.T) {
	r, server := scripted(t, "unpriced")
	server.Reply("judge", yes)
	r.request.User, r.request.Budgets = strings.Repeat("abc", 1000), []*Budget{NewBudget(1, "")}
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { _, _ = r.ask(t.Context()) })
	}
	calls.Wait()
	wantRequests(t, server, 2)
}

func TestEmbeddingsAreBatchedAndCounted(t *testing.T) {
	r, server := scripted(t, "local")
	server.Handle(llmtest.Embeddings, func(req llmtest.Request) (res llmtest.Response) {
		for _, text := range req.Input {
			res.Vectors = append(res.Vectors, []float32{float32(len(text))})
		}
		return res
	})
	texts := make([]string, 100)
	for i := range texts {
		texts[i] = strings.Repeat("x", i)
	}
	vectors, err := r.client.Embed(t.Context(), r.request.Account, r.request.Model, texts)
	if err != nil || vectors[99][0] != 99 || len(r.spent) != 2 {
		t.Fatalf("got %v and %d calls", err, len(r.spent))
	}
	server.Reply(llmtest.Embeddings, llmtest.Response{Vectors: [][]float32{{1}}})
	if _, err := r.client.Embed(t.Context(), r.request.Account, r.request.Model, texts[:2]); !errors.Is(err, ErrBadReply) {
		t.Errorf("one vector for two texts gave %v", err)
	}
}

func TestCachedInputCostsLess(t *testing.T) {
	for prices, want := range map[string]float64{"": 0.0005 + 0.0002 + 0.000015, "gpt-5.4=10/0": 0.01, "gpt-5.4=10/0/1": 0.002 + 0.0008} {
		r, server := scripted(t, "openai:gpt-5.4", func(s *settings.Models) { s.Prices = prices })
		server.Reply("judge", complaint(200, `{"choices": [{"message": {"content": "{\"answer\": \"no\"}"}}],
			"usage": {"prompt_tokens": 1000, "completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 800}}}`))
		r.wantAnswer()
		if got := r.spent[0]; got.CachedTokens != 800 || math.Abs(*got.Cost-want) > 1e-12 {
			t.Errorf("%q: %d cached, cost %v", prices, got.CachedTokens, *got.Cost)
		}
	}
}
