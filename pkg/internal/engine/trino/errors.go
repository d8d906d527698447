package trino

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	driver "github.com/trinodb/trino-go-client/trino"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
)

func (e *Engine) name() string { return "the Trino server at " + e.address.origin() }

func (e *Engine) serverError(problem, advice string) error {
	return &engine.ServerError{Server: e.name(), Problem: problem, Advice: advice}
}

func (e *Engine) unknownReply() error {
	return e.serverError("gave a reply of an unknown form", "check that the URL is that of a Trino coordinator")
}

// driverError sets the driver's errors apart from those of whoever takes the rows.
type driverError struct{ error }

func (e *driverError) Unwrap() error { return e.error }

// complaint is the server's objection to a statement.
type complaint struct {
	name, message string
	line, column  int // from 1, in characters; 0 when it names no place
}

func (c *complaint) Error() string { return c.message }

var placePrefix = regexp.MustCompile(`^line \d+:\d+: `)

// explain turns the driver's error into a *complaint or a *engine.ServerError.
func (e *Engine) explain(err error, started bool) error {
	if _, ok := errors.AsType[*driverError](err); !ok {
		return err
	}
	if reported, ok := errors.AsType[*driver.ErrTrino](err); ok {
		return e.reported(reported)
	}
	if failed, ok := errors.AsType[*driver.ErrQueryFailed](err); ok && failed.StatusCode != 0 {
		return e.badStatus(failed.StatusCode, started)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return e.serverError("has a certificate that is not trusted ("+untrusted.Err.Error()+")", "FLYQUERY_TRINO_CA_FILE names the authority to trust")
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok {
		return &complaint{message: "the result holds a date outside the years 0 to 9999; cast it to varchar"}
	}
	if started {
		return remote.Lost(e.name(), err)
	}
	return remote.Unreachable(e.name(), err, "check its address, its port, and whether it speaks http or https")
}

func (e *Engine) reported(r *driver.ErrTrino) error {
	message := e.login.redact(placePrefix.ReplaceAllString(r.Message, ""))
	switch {
	case r.ErrorName == "USER_CANCELED" || r.ErrorName == "ADMINISTRATIVELY_KILLED":
		return e.serverError("cancelled the query ("+message+")", "ask its administrator why")
	// The generic error is what the server says of SQL that it does not implement.
	case r.ErrorType == "USER_ERROR" || r.ErrorType == "INSUFFICIENT_RESOURCES" || r.ErrorName == "GENERIC_INTERNAL_ERROR":
		return &complaint{r.ErrorName, message, r.ErrorLocation.LineNumber, r.ErrorLocation.ColumnNumber}
	default:
		return e.serverError("failed ("+r.ErrorName+": "+message+")", "try again, or ask its administrator")
	}
}

// badStatus leaves out the reply's body, in which a proxy may repeat the request's secret.
func (e *Engine) badStatus(status int, started bool) error {
	said := fmt.Sprintf("(HTTP %d %s)", status, http.StatusText(status))
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return e.serverError("refused the login "+said, e.login.advice)
	case started:
		return e.serverError("was lost in mid-query "+said, "check that it is running, and try again")
	default:
		return e.serverError("did not take the query "+said, "check that the URL is that of a running coordinator")
	}
}

// offset gives the byte of sql that the complaint points at, or -1.
func (c *complaint) offset(sql string) int {
	if c.line < 1 {
		return -1
	}
	rest := sql
	for range c.line - 1 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	for range min(c.column-1, len(rest)) {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return len(sql) - len(rest)
}

// whileRunning gives a complaint about a statement that has passed its checks as the engine's error.
func whileRunning(err error) error {
	if c, ok := errors.AsType[*complaint](err); ok {
		return &engine.QueryError{Phase: engine.Running, Message: c.message, Offset: -1}
	}
	return err
}
