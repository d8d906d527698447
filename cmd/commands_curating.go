package cmd

import "github.com/spf13/cobra"

func curatingCommands(*app) []*cobra.Command { return nil }
