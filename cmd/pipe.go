package cmd

import (
	"errors"
	"runtime"
	"syscall"
)

// closedPipe reports whether a write failed because its reader has gone, as `head` does.
func closedPipe(err error) bool {
	const brokenPipe, noData, notConnected = 109, 232, 233 // what Windows gives in place of EPIPE
	code, _ := errors.AsType[syscall.Errno](err)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (code == brokenPipe || code == noData || code == notConnected)
}
