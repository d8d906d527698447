package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

// The values of ssl-mode, which mean what they do to MySQL's own client.
const (
	disabled       = "DISABLED"
	preferred      = "PREFERRED"
	required       = "REQUIRED"
	verifyCA       = "VERIFY_CA"
	verifyIdentity = "VERIFY_IDENTITY"
)

// login is who the user is, and how the way to the server is secured.
type login struct {
	user, password                    string
	mode, authority, certificate, key string
}

func (l login) secret() bool { return l.password != "" || l.certificate != "" }

// readLogin prefers the URL to the environment, and that to the user's option file.
func readLogin(address database.Address) (login, error) {
	file, err := readOptionFile()
	option := func(name string) string { return cmp.Or(address.Parameters.Get(name), file[name]) }
	l := login{
		user: cmp.Or(address.User, file["user"], remote.LocalUser()), password: cmp.Or(os.Getenv("MYSQL_PWD"), file["password"]),
		mode: strings.ToUpper(option("ssl-mode")), authority: option("ssl-ca"), certificate: option("ssl-cert"), key: option("ssl-key"),
	}
	if l.mode == "" && l.authority != "" {
		l.mode = verifyCA
	}
	l.mode = cmp.Or(l.mode, preferred)
	if modes := []string{disabled, preferred, required, verifyCA, verifyIdentity}; !slices.Contains(modes, l.mode) {
		return l, Scheme.Bad("has an ssl-mode other than " + strings.Join(modes, ", "))
	}
	return l, err
}

var optionEscapes = strings.NewReplacer(`\\`, `\`, `\b`, "\b", `\t`, "\t", `\n`, "\n", `\r`, "\r", `\s`, " ", `\"`, `"`, `\'`, "'")

// readOptionFile gives the options of the [client] and [mysql] groups of ~/.my.cnf.
func readOptionFile() (map[string]string, error) {
	home, _ := os.UserHomeDir()
	content, err := os.ReadFile(filepath.Join(home, ".my.cnf"))
	if home == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	options, group := map[string]string{}, ""
	for line := range strings.Lines(string(content)) {
		name, value, _ := strings.Cut(line, "=")
		if name = strings.ToLower(strings.TrimSpace(name)); strings.HasPrefix(name, "[") {
			group, _, _ = strings.Cut(name[1:], "]")
		} else if group == "client" || group == "mysql" {
			options[strings.ReplaceAll(name, "_", "-")] = optionEscapes.Replace(optionValue(strings.TrimSpace(value)))
		}
	}
	return options, err
}

// optionValue drops the quotes of a value, or else a comment after it.
func optionValue(value string) string {
	for _, quote := range []string{`"`, "'"} {
		if end := strings.LastIndex(value, quote); strings.HasPrefix(value, quote) && end > 0 {
			return value[1:end]
		}
	}
	value, _, _ = strings.Cut(value, "#")
	return strings.TrimSpace(value)
}

func (l login) tls(host string) (*tls.Config, error) {
	if l.mode == disabled {
		return nil, nil
	}
	config := &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12, InsecureSkipVerify: l.mode != verifyIdentity}
	if l.authority != "" {
		config.RootCAs = x509.NewCertPool()
		if err := remote.AddAuthorities(config.RootCAs, l.authority); err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
	}
	if l.certificate != "" {
		pair, err := tls.LoadX509KeyPair(l.certificate, l.key)
		if err != nil {
			return nil, fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if l.mode == verifyCA { // which checks the chain, and not the name
		config.VerifyConnection = func(state tls.ConnectionState) error {
			chain := x509.VerifyOptions{Roots: config.RootCAs, Intermediates: x509.NewCertPool()}
			for _, c := range state.PeerCertificates[1:] {
				chain.Intermediates.AddCert(c)
			}
			_, err := state.PeerCertificates[0].Verify(chain)
			return err
		}
	}
	return config, nil
}
