package repl

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flyquery/cmd/internal/repl/shell"
	"flyquery/cmd/internal/term"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// CommandTree builds the commands that the REPL shares with the command line, bound to a session.
// Each child of the root becomes a slash command, with the same flags, help and completions.
type CommandTree func(*flyquery.Workspace, settings.Settings, *term.Terminal) *cobra.Command

// sharedCommands lists the children of the tree's root.
func sharedCommands(tree CommandTree, s settings.Settings) (shared []command) {
	if tree == nil {
		return nil
	}
	for _, c := range tree(nil, s, nil).Commands() {
		name := c.Name()
		shared = append(shared, command{
			name: "/" + name, argument: "[…]", help: strings.ToLower(c.Short[:1]) + c.Short[1:],
			run: func(m *model, argument string) tea.Cmd { return m.runShared(shell.Words(name + " " + argument)) },
			complete: func(ctx context.Context, data *source, text string) []choice {
				space, _, err := data.known(ctx)
				if err != nil {
					return nil
				}
				return completeShared(ctx, tree(space, s, term.Capture(io.Discard, 0)), name, text)
			},
		})
	}
	return shared
}

func (m *model) runShared(args []string) tea.Cmd {
	tree, s, width := m.options.Commands, m.settings, m.textWidth()
	s.Format = ""
	return m.onData("working", func(ctx context.Context, on session) (change, error) {
		var screen strings.Builder
		root := tree(on.space, s, term.Capture(&screen, width))
		root.SetArgs(args)
		root.SetOut(&screen)
		root.SetErr(&screen)
		c, err := root.ExecuteContextC(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return func(m *model) tea.Cmd {
			m.print(m.withSlashes(strings.TrimRight(screen.String(), "\n")))
			if err != nil {
				m.fail(err)
			}
			if err != nil && c.ValidateArgs(c.Flags().Args()) != nil {
				m.say(m.withSlashes("write " + c.UseLine() + ", with quotes around an argument that has spaces"))
			}
			return nil
		}, nil
	})
}

// withSlashes rewrites advice such as "flyquery glossary remove" as the session's own command, where it has one.
func (m *model) withSlashes(text string) string {
	return advisedCommand.ReplaceAllStringFunc(text, func(advice string) string {
		name := "/" + advice[strings.LastIndex(advice, " ")+1:]
		if c, err := m.commands.find(name); err == nil && c.name == name {
			return name
		}
		return advice
	})
}

var advisedCommand = regexp.MustCompile(`flyquery (tables )?[a-z-]+`)

// completeShared finishes the last word after a command's name. Cobra's own
// completion is not used, since it writes its errors to the process's standard error.
func completeShared(ctx context.Context, root *cobra.Command, name, text string) (found []choice) {
	before, stem, start := shell.Last(text)
	c, args, err := root.Find(append([]string{name}, before...))
	if err != nil {
		return nil
	}
	c.SetContext(ctx)
	for _, candidate := range candidates(c, args, stem) {
		word, note, _ := strings.Cut(candidate, "\t")
		if startsWith(word, stem) {
			found = append(found, choice{label: word, note: note, text: text[:start] + shell.Quote(word)})
		}
	}
	if len(found) == 1 {
		found[0].text += " "
	}
	return found
}

// candidates are the flags, a flag's values, or the subcommands and arguments that could come after args.
func candidates(c *cobra.Command, args []string, stem string) (all []cobra.Completion) {
	if strings.HasPrefix(stem, "-") {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(f)
			all = append(all, cobra.CompletionWithDesc("--"+f.Name, usage))
		})
		return all
	}
	complete := c.ValidArgsFunction
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](c.ParseFlags(args)); ok {
		complete, _ = c.GetFlagCompletionFunc(missing.GetFlag().Name)
	} else if len(args) == 0 {
		for _, sub := range c.Commands() {
			all = append(all, cobra.CompletionWithDesc(sub.Name(), sub.Short))
		}
	}
	if complete != nil {
		values, _ := complete(c, c.Flags().Args(), stem)
		all = append(all, values...)
	}
	return all
}
