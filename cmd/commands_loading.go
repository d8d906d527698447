package cmd

import "github.com/spf13/cobra"

func loadingCommands(*app) []*cobra.Command { return nil }
