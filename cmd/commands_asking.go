package cmd

import "github.com/spf13/cobra"

func askingCommands(a *app) []*cobra.Command { return []*cobra.Command{newAsk(a)} }
