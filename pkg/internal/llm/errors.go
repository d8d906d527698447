package llm

import (
	"errors"
	"fmt"
)

// Every failure of a call is one of these, by errors.Is, or the error of its context.
var (
	// ErrDown is an endpoint that cannot be reached, is too slow, fails, or keeps limiting the rate.
	ErrDown = errors.New("the endpoint is down")
	// ErrRefused is a fault of the set-up: the address, the key, the credit or the model's name.
	ErrRefused = errors.New("the endpoint refuses")
	// ErrBudget is a call that was not made, because it would overspend.
	ErrBudget = errors.New("the budget is spent")
	// ErrPromptTooLong is a prompt that the endpoint refused or cut.
	ErrPromptTooLong = errors.New("the prompt is too long")
	// ErrBadReply is a reply that is cut, filtered, or twice not what was asked for.
	ErrBadReply = errors.New("the reply is unusable")
)

// CutError is an ErrBadReply that stopped at a limit.
type CutError struct {
	error
	Text string // what was written until then
}

func (e *CutError) Unwrap() error { return e.error }

// failure is an error that matches its kind by errors.Is, but leaves the kind out of the message that the user reads.
type failure struct {
	kind    error
	message string
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

func fail(kind error, format string, args ...any) error {
	return &failure{kind, fmt.Sprintf(format, args...)}
}
