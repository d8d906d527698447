package llm

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/textproto"
	"net/url"
	"os"
	"strings"
)

// endpoint is a server, with the one key that may be sent to it.
type endpoint struct {
	provider string // empty for a server named by its address
	url      string
	keyVar   string // the variable that holds the key
	hosted   bool   // a provider's own service, which needs a key and never cuts a prompt silently
}

var hostedProviders = map[string]endpoint{
	"anthropic":  {"anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", true},
	"openai":     {"openai", "https://api.openai.com/v1", "OPENAI_API_KEY", true},
	"gemini":     {"gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", true},
	"openrouter": {"openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", true},
}

// The providers that run on the user's own machine.
const (
	ollama   = "ollama"
	lmStudio = "lmstudio"
)

func providerEndpoint(name string) (endpoint, bool) {
	switch name {
	case ollama:
		return endpoint{provider: name, url: localURL(os.Getenv("OLLAMA_HOST"), "11434")}, true
	case lmStudio:
		return endpoint{provider: name, url: localURL(os.Getenv("LMSTUDIO_HOST"), "1234")}, true
	}
	found, ok := hostedProviders[name]
	return found, ok
}

// localURL reads an address as Ollama reads OLLAMA_HOST: scheme, host and port may each be left out.
func localURL(setting, usualPort string) string {
	setting = strings.Trim(setting, " \"'/")
	if strings.Contains(setting, "://") {
		return strings.TrimSuffix(setting, "/v1") + "/v1"
	}
	host, port, err := net.SplitHostPort(setting)
	if err != nil {
		host, port = strings.Trim(setting, "[]"), usualPort
	}
	return "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + "/v1"
}

const ownKeyVar = "FLYQUERY_API_KEY"

// ownServer is the endpoint at --base-url. It never gets a provider's key, whatever the model is called.
func ownServer(provider, address string) (endpoint, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return endpoint{}, fail(ErrRefused, "--base-url must be an http or https address, such as http://localhost:8080/v1")
	case u.User != nil || u.RawQuery != "":
		return endpoint{}, fail(ErrRefused, "--base-url must hold no password or query; put the key in FLYQUERY_API_KEY")
	}
	address = strings.TrimSuffix(strings.TrimRight(address, "/"), "/chat/completions")
	return endpoint{provider: provider, url: address, keyVar: ownKeyVar}, nil
}

func (e endpoint) key() string { return strings.TrimSpace(os.Getenv(e.keyVar)) }

// headersVar names the variable that holds further headers. Like the key, they go to this endpoint alone.
func (e endpoint) headersVar() string {
	if e.keyVar == ownKeyVar {
		return "FLYQUERY_API_HEADERS"
	}
	return "FLYQUERY_" + strings.ToUpper(e.provider) + "_HEADERS"
}

// headers returns the key's header and the user's own, which are written "Name: value", one on a line.
func (e endpoint) headers() (http.Header, error) {
	lines := strings.TrimSpace(os.Getenv(e.headersVar())) + "\n\n"
	read, err := textproto.NewReader(bufio.NewReader(strings.NewReader(lines))).ReadMIMEHeader()
	if err != nil { // it quotes the line, which may hold a secret
		return nil, fail(ErrRefused, `%s must hold headers as "Name: value", one on a line`, e.headersVar())
	}
	if key := e.key(); key != "" {
		read.Set("Authorization", "Bearer "+key)
	}
	return http.Header(read), nil
}

// redact takes the key out of what a server said, since some quote it back.
func (e endpoint) redact(text string) string {
	const shortestSecret = 8 // shorter keys are placeholders, such as "x" or "none"
	if key := e.key(); len(key) >= shortestSecret {
		return strings.ReplaceAll(text, key, "[key]")
	}
	return text
}

// Model is a model at its endpoint.
type Model struct {
	Name     string // as the endpoint knows it; empty for "anthropic" alone, which leaves the choice to each agent
	endpoint endpoint
}

// URL is the address to which the model's prompts go.
func (m Model) URL() string { return m.endpoint.url }

// KeyVariable names the variable that holds the endpoint's key. It is empty for one that takes none.
func (m Model) KeyVariable() string { return m.endpoint.keyVar }

// String names the model as --model would.
func (m Model) String() string {
	if m.endpoint.provider == "" {
		return m.Name
	}
	return m.endpoint.provider + ":" + m.Name
}

// Model resolves "anthropic", "PROVIDER:NAME" or "NAME". A bare name, or one with
// the provider of --model, is served where --model is: at --base-url, if that is set.
func (c *Client) Model(spec string) (Model, error) {
	provider, name := splitSpec(spec)
	if name == "" && provider != "anthropic" {
		return Model{}, fail(ErrRefused, "%q names no model; write it as %s:NAME", spec, cmp.Or(provider, "PROVIDER"))
	}
	home, _ := splitSpec(c.settings.Model)
	provider = cmp.Or(provider, home)
	if provider == home && c.settings.BaseURL != "" {
		server, err := ownServer(provider, c.settings.BaseURL)
		return Model{name, server}, err
	}
	server, ok := providerEndpoint(provider)
	if !ok {
		return Model{}, fail(ErrRefused, "model %q has no endpoint; write PROVIDER:NAME, with anthropic, openai, gemini, openrouter, ollama or lmstudio, or give --base-url", spec)
	}
	return Model{name, server}, nil
}

// splitSpec leaves whole a name whose colon follows no provider, such as "qwen3:8b".
func splitSpec(spec string) (provider, name string) {
	provider, name, _ = strings.Cut(spec, ":")
	if _, ok := providerEndpoint(provider); ok {
		return provider, name
	}
	return "", spec
}

// keyAdvice says what to do about a key that is missing or refused.
func (e endpoint) keyAdvice() string {
	switch {
	case e.keyVar == "":
		return "give the server as --base-url, and its key in FLYQUERY_API_KEY"
	case e.key() == "":
		return fmt.Sprintf("set %s", e.keyVar)
	default:
		return fmt.Sprintf("check %s", e.keyVar)
	}
}
