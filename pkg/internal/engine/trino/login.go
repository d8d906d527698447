package trino

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"

	"flyquery/pkg/internal/engine/remote"
)

const (
	passwordVariable = "FLYQUERY_TRINO_PASSWORD"
	tokenVariable    = "FLYQUERY_TRINO_TOKEN"
)

// login is what a server is told about the user.
type login struct {
	user          string
	authorization string // the header that holds the secret, or empty
	advice        string // what to try when the server refuses it
}

// redact hides the secret in a message of the server's that repeats the request.
func (l login) redact(message string) string {
	if _, secret, sent := strings.Cut(l.authorization, " "); sent {
		return strings.ReplaceAll(message, secret, "[secret]")
	}
	return message
}

// newLogin takes the secret from the environment. A workspace may come from
// someone else, so the secret is left out unless the user names the server
// now, or did so before.
func newLogin(a Address, name string, namedNow bool) (login, error) {
	password, token := os.Getenv(passwordVariable), os.Getenv(tokenVariable)
	name = cmp.Or(name, a.user)
	open := login{user: cmp.Or(name, remote.LocalUser())}
	switch {
	case password == "" && token == "":
		open.advice = "give the user in the URL, and set " + passwordVariable + " or " + tokenVariable + ", which need https"
	case password != "" && token != "":
		return login{}, errors.New("both " + passwordVariable + " and " + tokenVariable + " are set; unset one")
	case a.scheme != "https" && namedNow:
		return login{}, errors.New("a password or token is never sent without TLS; use an https URL, or unset " + passwordVariable + " and " + tokenVariable)
	case a.scheme != "https":
		open.advice = "your secret is never sent without TLS: run flyquery connect with an https URL"
	case !namedNow && !trusted.Has(a.origin()):
		open.advice = remote.Withheld(a.String())
	case token != "":
		// The token says who the user is; another name would ask to impersonate them.
		return login{name, "Bearer " + token, "check " + tokenVariable}, nil
	default:
		basic := base64.StdEncoding.EncodeToString([]byte(open.user + ":" + password))
		return login{open.user, "Basic " + basic, fmt.Sprintf("check %s and the user, %q", passwordVariable, open.user)}, nil
	}
	return open, nil
}

const trusted remote.Trusted = "trino_servers"

// Remember implements engine.Source.
func (e *Engine) Remember() error {
	if e.login.authorization == "" {
		return nil
	}
	return trusted.Add(e.address.origin())
}
