package remote

import (
	"crypto/x509"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
)

// Trusted is a list of the servers that may be sent the user's secret, by the
// name of its file. That lies beside the user's own settings, where no workspace reaches.
type Trusted string

func (t Trusted) path() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "flyquery", string(t)), err
}

// servers is empty when the list cannot be read, so that no secret is sent.
func (t Trusted) servers() []string {
	path, err := t.path()
	if err != nil {
		return nil
	}
	content, _ := os.ReadFile(path)
	return strings.Fields(string(content))
}

// Has reports whether the list holds a server.
func (t Trusted) Has(server string) bool { return slices.Contains(t.servers(), server) }

// Add puts a server on the list.
func (t Trusted) Add(server string) error {
	if t.Has(server) {
		return nil
	}
	path, err := t.path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(append(t.servers(), server), "\n")+"\n"), 0o600)
}

// Withheld is the advice for a login that failed because its server is on no list.
func Withheld(url string) string {
	return "your secret was not sent, since only this workspace names that server; if you trust it, run: flyquery connect " + shellWord(url)
}

func shellWord(s string) string {
	if !strings.ContainsAny(s, "?&;$()*!'[") {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// LocalUser is the name to log in with when none is given.
func LocalUser() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return "flyquery"
}

// AddAuthorities trusts the certificates of a PEM file.
func AddAuthorities(pool *x509.CertPool, path string) error {
	pem, err := os.ReadFile(path)
	if err == nil && !pool.AppendCertsFromPEM(pem) {
		return errors.New(path + " holds no PEM certificate")
	}
	return err
}
