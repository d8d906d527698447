package cmd

import "github.com/spf13/cobra"

func loadingCommands(a *app) []*cobra.Command { return []*cobra.Command{newIngest(a)} }
