package warehousetest

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError[E error](t testing.TB, err error, saying string) {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok || !strings.Contains(err.Error(), saying) {
		t.Fatalf("got the error %v (%T), want a %T that says %q", err, err, typed, saying)
	}
}

// patient are settings under which a busy machine fails no test.
func patient() settings.Settings {
	s := settings.Default()
	s.QueryTimeout *= 10
	s.ServerConnectTimeout *= 10
	return s
}

// exec runs statements as the administrator, with $S for a schema.
func (c *cluster) exec(t testing.TB, schema string, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := c.admin.ExecContext(t.Context(), strings.ReplaceAll(statement, "$S", "memory."+schema))
		must(t, err)
	}
}

// schema makes a new schema in the memory catalog, runs the statements on it, and returns its name.
func (c *cluster) schema(t testing.TB, statements ...string) string {
	t.Helper()
	name := "s_" + strings.ToLower(rand.Text()[:8])
	c.exec(t, name, append([]string{"CREATE SCHEMA $S"}, statements...)...)
	return name
}

// text gives the one value of an administrator's query.
func (c *cluster) text(t testing.TB, query string) (value string) {
	t.Helper()
	must(t, c.admin.QueryRowContext(t.Context(), query).Scan(&value))
	return value
}

func open(t testing.TB, dir string, s settings.Settings) *flyquery.Workspace {
	t.Helper()
	w, err := flyquery.Open(t.Context(), flyquery.Options{Dir: dir, Create: true, Settings: &s})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

func connect(t testing.TB, address string, s settings.Settings) *flyquery.Workspace {
	t.Helper()
	w := open(t, t.TempDir(), s)
	_, err := w.Connect(t.Context(), flyquery.ConnectOptions{URL: address})
	must(t, err)
	return w
}

func catalogOf(t testing.TB, w *flyquery.Workspace) *catalog.Catalog {
	t.Helper()
	c, err := w.Catalog(t.Context())
	must(t, err)
	return c
}

func runSQL(t testing.TB, w *flyquery.Workspace, sql string) (*catalog.Answer, error) {
	return w.SQL(t.Context(), flyquery.SQLOptions{SQL: sql})
}

// show writes rows as "a|b; c|NULL".
func show(rows []catalog.Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, v := range row {
			if cells[j] = v.Text; v.IsNull() {
				cells[j] = "NULL"
			}
		}
		lines[i] = strings.Join(cells, "|")
	}
	return strings.Join(lines, "; ")
}

// relay stands between flyquery and the server, and records the statements that pass.
type relay struct {
	*httptest.Server
	mu         sync.Mutex
	statements []string
	// lostAfter cuts every connection once a statement that holds it has been sent.
	lostAfter string
	lost      bool
}

func (c *cluster) relay(t testing.TB) *relay {
	target, err := url.Parse(c.plain)
	must(t, err)
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host // the server names its next page by this
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	r := &relay{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !r.admit(request) {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *relay) admit(request *http.Request) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lost || request.Method != http.MethodPost {
		return !r.lost
	}
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(strings.NewReader(string(body)))
	r.statements = append(r.statements, string(body))
	r.lost = r.lostAfter != "" && strings.Contains(string(body), r.lostAfter)
	return true
}

func (r *relay) loseAfter(part string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lostAfter, r.lost = part, false
}

// sent gives the statements since it was last called.
func (r *relay) sent() (statements []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	statements, r.statements = r.statements, nil
	return statements
}
