package cmd

import "github.com/spf13/cobra"

func warehouseCommands(a *app) []*cobra.Command { return []*cobra.Command{newConnect(a)} }
