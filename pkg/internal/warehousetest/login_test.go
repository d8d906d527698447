package warehousetest

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
)

// newUser gives the test a home of its own.
func newUser(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	return home
}

func TestPasswordOverTLS(t *testing.T) {
	c := server(t)
	address := flyquery.ConnectOptions{URL: c.tls + "/memory/" + c.schema(t, oneTable)}
	home, trusting := newUser(t), patient()
	trusting.TrinoCAFile = c.caFile()
	w := open(t, t.TempDir(), trusting)

	_, err := w.Connect(t.Context(), address)
	wantError[*engine.ServerError](t, err, "set FLYQUERY_TRINO_PASSWORD")
	t.Setenv("FLYQUERY_TRINO_PASSWORD", "wrong")
	_, err = w.Connect(t.Context(), address)
	wantError[*engine.ServerError](t, err, "refused the login")
	t.Setenv("FLYQUERY_TRINO_PASSWORD", password)
	_, err = open(t, w.Dir(), patient()).Connect(t.Context(), address)
	wantError[*engine.ServerError](t, err, "FLYQUERY_TRINO_CA_FILE")
	if known := catalogOf(t, w); known.Server != "" || len(known.Tables) > 0 {
		t.Fatalf("a failed login left %+v", known)
	}

	_, err = w.Connect(t.Context(), address)
	must(t, err)
	answer, err := runSQL(t, w, "SELECT current_user, n FROM t WHERE n = 5000")
	if err != nil || show(answer.Rows) != user+"|5000" {
		t.Errorf("got %s, %v", show(answer.Rows), err)
	}
	holdsNoSecret(t, home)
	holdsNoSecret(t, w.Dir())

	// To another user, the workspace is someone else's, until they name its server themselves.
	newUser(t)
	_, err = runSQL(t, w, "SELECT 1")
	wantError[*engine.ServerError](t, err, "if you trust it, run: flyquery connect "+address.URL)
	_, err = w.Connect(t.Context(), flyquery.ConnectOptions{})
	wantError[*engine.ServerError](t, err, "your secret was not sent")
	_, err = w.Connect(t.Context(), address)
	must(t, err)
	_, err = runSQL(t, w, "SELECT 1")
	must(t, err)
}

func holdsNoSecret(t *testing.T, dir string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, secret := range []string{password, base64.StdEncoding.EncodeToString([]byte(user + ":" + password))} {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds the password", path)
			}
		}
		return err
	}))
}
