package present

// CommandLine quotes arguments for a POSIX shell.
func CommandLine(args ...string) string { return commandLine(args) }
