package cmd

import (
	"errors"
	"runtime"
	"syscall"
)

// closedPipe reports whether a write failed because its reader has gone, as `head` does.
func closedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // what Windows gives in place of EPIPE
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}
