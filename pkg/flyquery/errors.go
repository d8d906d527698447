package flyquery

import (
	"context"
	"errors"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/ingest/confine"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/workspace"
)

// Error is a failure in a form that a program can act on, and word in its own way.
type Error struct {
	Kind ErrorKind `json:"kind"`
	// Message says what went wrong.
	Message string `json:"message"`
	// Remedy says what to do about it, often in the terms of the command line. It may be empty.
	Remedy string `json:"remedy,omitempty"`
}

func (e *Error) Error() string { return strings.TrimSuffix(e.Message+"; "+e.Remedy, "; ") }

// ErrorKind is a family of failures. A later release may add to them.
type ErrorKind string

// The kinds.
const (
	ErrorInvalid   ErrorKind = "invalid"   // the query, the definition or an option is at fault
	ErrorNotFound  ErrorKind = "not_found" // a name, an id or a file is unknown
	ErrorRefused   ErrorKind = "refused"   // by the firewall, or by another rule on what may be done
	ErrorWithheld  ErrorKind = "withheld"  // by the privacy policy
	ErrorLimit     ErrorKind = "limit"     // of time, memory, length or cost
	ErrorWorkspace ErrorKind = "workspace" // it is missing, damaged, read-only or newer, or its disk is full
	ErrorServer    ErrorKind = "server"    // a connected database cannot be reached, or refuses the login
	ErrorModel     ErrorKind = "model"     // its endpoint is down, or its reply is unusable
	ErrorCanceled  ErrorKind = "canceled"
	ErrorOther     ErrorKind = "other"
)

// ErrorOf describes an error that this package returned. It gives nil for nil.
func ErrorOf(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	e := &Error{Kind: kindOf(err), Message: err.Error()}
	// flyquery's own messages have the form "cause; remedy". An engine's messages do not.
	if i := strings.LastIndex(e.Message, "; "); i >= 0 && !is[*engine.QueryError](err) {
		e.Message, e.Remedy = e.Message[:i], e.Message[i+len("; "):]
	}
	return e
}

func kindOf(err error) ErrorKind {
	switch {
	case errors.Is(err, context.Canceled):
		return ErrorCanceled
	case errors.Is(err, workspace.ErrWithheld):
		return ErrorWithheld
	case is[*engine.RefusedError](err), is[*confine.RefusedError](err), errors.Is(err, workspace.ErrConnected):
		return ErrorRefused
	case is[*catalog.NotFoundError](err):
		return ErrorNotFound
	case is[*engine.QueryError](err), is[*query.InvalidError](err), is[*query.NoJoinError](err), is[*query.AmbiguousJoinError](err),
		is[*expression.Error](err), is[*expression.MetricError](err):
		return ErrorInvalid
	case is[*engine.LimitError](err), is[*planner.TooLongError](err), errors.Is(err, llm.ErrBudget), errors.Is(err, llm.ErrPromptTooLong):
		return ErrorLimit
	case is[*workspace.MissingError](err), is[*workspace.DamagedError](err), is[*workspace.NewerError](err),
		is[*workspace.ReadOnlyError](err), is[*engine.DiskFullError](err):
		return ErrorWorkspace
	case is[*engine.ServerError](err):
		return ErrorServer
	case errors.Is(err, llm.ErrDown), errors.Is(err, llm.ErrRefused), errors.Is(err, llm.ErrBadReply):
		return ErrorModel
	default:
		return ErrorOther
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
