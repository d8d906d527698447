package llmtest

import (
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The models that .ci/install-models imports.
const (
	SmallModel     = "smol"
	EmbeddingModel = "minilm"
)

// Ollama starts a real Ollama with a context window of so many tokens, and returns
// its address, as OLLAMA_HOST takes it. It skips the test where Ollama is not installed.
func Ollama(t testing.TB, window int) string {
	program, models := installed(t, "FLYQUERY_TEST_OLLAMA"), installed(t, "FLYQUERY_TEST_OLLAMA_MODELS")
	address := freeAddress(t)
	serve(t, "http://"+address, program, []string{"serve"},
		"OLLAMA_HOST="+address, "OLLAMA_MODELS="+models, "OLLAMA_CONTEXT_LENGTH="+strconv.Itoa(window), "OLLAMA_NO_CLOUD=1", "OLLAMA_NOPRUNE=1")
	return address
}

// LlamaServer starts a real llama.cpp server on one of the models, and returns its
// base URL. It skips the test where that server is not installed.
func LlamaServer(t testing.TB, model string, flags ...string) string {
	program, weights := installed(t, "FLYQUERY_TEST_LLAMA_SERVER"), weightsOf(t, model)
	address := freeAddress(t)
	host, port, _ := strings.Cut(address, ":")
	serve(t, "http://"+address+"/health", program, append([]string{"--model", weights, "--host", host, "--port", port, "--threads", "1"}, flags...))
	return "http://" + address + "/v1"
}

func installed(t testing.TB, variable string) string {
	path := os.Getenv(variable)
	if path == "" {
		t.Skipf("%s is not set; .ci/install-models installs what this test needs", variable)
	}
	return path
}

// weightsOf finds the GGUF file that Ollama made when it imported a model.
func weightsOf(t testing.TB, model string) string {
	models := installed(t, "FLYQUERY_TEST_OLLAMA_MODELS")
	found, _ := filepath.Glob(filepath.Join(models, "manifests", "*", "library", model, "latest"))
	if len(found) == 0 {
		t.Fatalf("%s holds no model %s; run .ci/install-models", models, model)
	}
	var manifest struct{ Layers []struct{ Digest string } }
	text, err := os.ReadFile(found[0])
	if err != nil || json.Unmarshal(text, &manifest) != nil || len(manifest.Layers) == 0 {
		t.Fatalf("cannot read %s", found[0])
	}
	return filepath.Join(models, "blobs", strings.Replace(manifest.Layers[0].Digest, ":", "-", 1))
}

func freeAddress(t testing.TB) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return address
}

// serve runs a server until the test ends, and returns once its health URL answers.
func serve(t testing.TB, health, program string, args []string, env ...string) {
	const patience = 2 * time.Minute
	server := exec.CommandContext(t.Context(), program, args...)
	server.Env = append([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}, env...)
	// Killed outright, Ollama would leave its runner behind.
	server.Cancel, server.WaitDelay = func() error { return server.Process.Signal(os.Interrupt) }, 10*time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for start := time.Now(); !answers(t, health); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("%s did not start within %s", program, patience)
		}
	}
}

func answers(t testing.TB, url string) bool {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	res, err := http.DefaultClient.Do(req)
	return err == nil && res.Body.Close() == nil && res.StatusCode == http.StatusOK
}
