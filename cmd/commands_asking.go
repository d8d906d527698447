package cmd

import "github.com/spf13/cobra"

func askingCommands(*app) []*cobra.Command { return nil }
