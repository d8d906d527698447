package cmd

import "github.com/spf13/cobra"

func modelCommands(*app) []*cobra.Command { return nil }
