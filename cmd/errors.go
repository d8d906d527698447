package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/style"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitDeclined    = 3
	exitInterrupted = 130
)

// usageError is a mistake in the command line or the settings.
type usageError struct{ error }

func usagef(format string, args ...any) error { return &usageError{fmt.Errorf(format, args...)} }

// exitError ends a command that has already said what went wrong.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exit reports a command's error, and chooses its exit code.
func (a *app) exit(ctx context.Context, command *cobra.Command, err error) int {
	if err == nil || closedPipe(err) {
		return exitDone
	}
	if ctx.Err() != nil {
		fmt.Fprintln(a.term.Err, "interrupted")
		return exitInterrupted
	}
	if code, ok := errors.AsType[exitError](err); ok {
		return int(code)
	}
	fmt.Fprintln(a.term.Err, "error:", style.EscapeLines(err.Error()))
	if _, ok := errors.AsType[*usageError](err); ok {
		fmt.Fprintf(a.term.Err, "See `%s --help`.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}
