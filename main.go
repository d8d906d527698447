// Command flyquery answers questions about data files in plain English.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"flyquery/cmd"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// One Ctrl-C cancels; a second finds the default handler, and quits.
	context.AfterFunc(ctx, stop)
	// A closed pipe becomes an error from Write, so that temporary files are still removed.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(cmd.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
