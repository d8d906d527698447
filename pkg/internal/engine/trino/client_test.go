package trino

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/settings"
)

// These tests play a server that misbehaves. Those with a real one are in warehousetest.

var testTables = []catalog.Table{{Name: "t", Columns: []catalog.Column{{Name: "n", Notes: catalog.Notes{FormerNames: []string{"old"}}}}}}

func testEngine(t testing.TB, origin string) *Engine {
	t.Helper()
	t.Setenv(passwordVariable, "")
	t.Setenv(tokenVariable, "")
	e, err := New(origin+"/c/s", remote.Options{Settings: settings.Default()})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// impostor records what it is sent, and answers each statement with one cell of text.
type impostor struct {
	*httptest.Server
	cell     string
	pageHost string // where it says the result is
	status   int

	mu                         sync.Mutex
	statements, authorizations []string
}

func newImpostor(t *testing.T, start func(http.Handler) *httptest.Server) *impostor {
	i := &impostor{status: http.StatusOK}
	i.Server = start(i)
	i.pageHost = i.URL
	t.Cleanup(i.Close)
	return i
}

func (i *impostor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.authorizations = append(i.authorizations, r.Header.Get("Authorization"))
	w.WriteHeader(i.status)
	switch {
	case i.status == http.StatusOK && i.cell == "complain":
		fmt.Fprintf(w, `{"id": "q", "error": {"errorName": "PERMISSION_DENIED", "message": %q}}`, r.Header.Get("Authorization"))
	case i.status != http.StatusOK:
		_ = r.Header.Write(w)
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		i.statements = append(i.statements, string(body))
		fmt.Fprintf(w, `{"id": "q", "nextUri": "%s/v1/statement/q/1"}`, i.pageHost)
	default:
		fmt.Fprintf(w, `{"id": "q", "columns": [{"name": "a", "type": "varchar", "typeSignature": {"rawType": "varchar"}}], "data": [[%q]]}`, i.cell)
	}
}

func TestFirewallFailsClosed(t *testing.T) {
	const elsewhere = `{"catalog": "c", "schemaTable": {"schema": "other", "table": "t"}}`
	for _, plan := range []string{
		"", "Fragment 0", "{}", `{"inputs": []}`, `{"inputTableColumnInfos": [{}]}`,
		`{"inputTableColumnInfos": [{"table": ` + elsewhere + `}]}`,
		`{"inputTableColumnInfos": [], "outputTable": ` + elsewhere + `}`,
	} {
		server := newImpostor(t, httptest.NewServer)
		server.cell = plan
		_, err := testEngine(t, server.URL).session(testTables).Run(t.Context(), "SELECT 1", 0)
		if _, refused := errors.AsType[*engine.RefusedError](err); !refused || slices.Contains(server.statements, "SELECT 1") {
			t.Errorf("the plan %q gave %v, after %q", plan, err, server.statements)
		}
	}
}

func TestSecretGoesOnlyToAServerThatTheUserNamed(t *testing.T) {
	const token = "hunter2"
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv(passwordVariable, "")
	named, other, plain := newImpostor(t, httptest.NewTLSServer), newImpostor(t, httptest.NewTLSServer), newImpostor(t, httptest.NewServer)
	s := settings.Default()
	s.TrinoCAFile = filepath.Join(home, "ca.pem")
	if err := os.WriteFile(s.TrinoCAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: named.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	use := func(server *impostor, byUser bool) error {
		e, err := New(server.URL+"/c/s", remote.Options{Settings: s, NamedByUser: byUser})
		if err != nil {
			return err
		}
		_, err = e.texts(t.Context(), "SELECT 1")
		return errors.Join(err, e.Remember())
	}

	t.Setenv(tokenVariable, "")
	errs := []error{use(other, true)} // naming a server with no secret set grants it none
	t.Setenv(tokenVariable, token)
	errs = append(errs, use(other, false), use(plain, false), use(named, true))
	named.pageHost = other.URL
	if err := errors.Join(append(errs, use(named, false))...); err != nil {
		t.Fatal(err)
	}
	if err := use(plain, true); err == nil || !strings.Contains(err.Error(), "without TLS") {
		t.Errorf("a token over http gave %v", err)
	}
	if leaked := strings.Join(slices.Concat(other.authorizations, plain.authorizations), ""); leaked != "" {
		t.Errorf("another server was sent %q", leaked)
	}
	if want := slices.Repeat([]string{"Bearer " + token}, 3); !slices.Equal(named.authorizations, want) {
		t.Errorf("the named server was sent %q", named.authorizations)
	}
	named.cell = "complain"
	for _, named.status = range []int{http.StatusOK, http.StatusUnauthorized, http.StatusInternalServerError, http.StatusFound} {
		if err := use(named, false); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("a reply that repeats the request gave %v", err)
		}
	}
}
