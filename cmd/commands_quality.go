package cmd

import "github.com/spf13/cobra"

func qualityCommands(*app) []*cobra.Command { return nil }
