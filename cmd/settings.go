package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/cmd/internal/config"
	"flyquery/pkg/settings"
)

// settingFlags offers settings as flags of a command. Read their values from app.settings.
func settingFlags(c *cobra.Command, flags *pflag.FlagSet, keys ...string) {
	for _, e := range config.Entries(new(settings.Default())) {
		if !slices.Contains(keys, e.Key) {
			continue
		}
		flag := flags.VarPF(e, e.Flag(), "", e.Help)
		if e.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
		if len(e.Choices) > 0 {
			// This fails only for a flag that is missing, or has a completion already.
			_ = c.RegisterFlagCompletionFunc(e.Flag(), cobra.FixedCompletions(e.Choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

func newSettingsHelp() *cobra.Command {
	var help strings.Builder
	help.WriteString(`A setting is taken from the first of these that has it: its flag, where a
command offers one; the variable FLYQUERY_ and its name in upper case;
config.yaml in the workspace; flyquery/config.yaml in the user's configuration
folder (~/.config on Linux); its default.

A workspace may come from someone else, so its file can only tighten privacy
and limits. It never names a model or an endpoint.
`)
	for _, e := range config.Entries(new(settings.Default())) {
		fmt.Fprintf(&help, "\n%s\n    %s", strings.TrimSuffix(e.Key+": "+e.String(), ": "), e.Help)
	}
	return &cobra.Command{Use: "settings", Short: "Every setting, with its default", Long: help.String()}
}
