package cmd

import "github.com/spf13/cobra"

func warehouseCommands(*app) []*cobra.Command { return nil }
