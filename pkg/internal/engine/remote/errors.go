package remote

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"flyquery/pkg/internal/engine"
)

// Unreachable is the error of a connection that could not be made.
func Unreachable(server string, err error, advice string) error {
	return &engine.ServerError{Server: server, Problem: "cannot be reached (" + rootCause(err) + ")", Advice: advice}
}

// Lost is the error of a connection that broke.
func Lost(server string, err error) error {
	return &engine.ServerError{Server: server, Problem: "was lost in mid-query (" + rootCause(err) + ")", Advice: "check that it is running, and try again"}
}

// rootCause drops a driver's wrapping, the addresses that it tried, and all but its last attempt.
func rootCause(err error) string {
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err.Error()
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err.Error()
	}
	message := err.Error()
	return strings.TrimSpace(message[strings.LastIndex(message, "\n")+1:])
}
