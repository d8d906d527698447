package cmd

import "github.com/spf13/cobra"

func modelCommands(a *app) []*cobra.Command { return []*cobra.Command{newCosts(a), newDoctor(a)} }
