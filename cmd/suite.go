package cmd

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"flyquery/pkg/flyquery"
)

// suiteChoice is how eval and optimize are told their suite.
type suiteChoice struct {
	path     string
	examples bool
}

func (s *suiteChoice) addFlags(c *cobra.Command) {
	c.Flags().BoolVar(&s.examples, "examples", false, "use the approved examples as the suite")
	settingFlags(c, c.Flags(), "answerer", "display", "today", "samples", "eval_parallel")
}

func (s *suiteChoice) parse(args []string) error {
	if len(args) == 1 {
		s.path = args[0]
	}
	if (s.path != "") == s.examples {
		return usagef("name one suite: a .yaml file, a .jsonl file, a folder, or --examples")
	}
	return nil
}

// open makes a workspace for a folder, which brings its own data but needs a place for its runs.
func (s *suiteChoice) open(ctx context.Context, a *app) (*flyquery.Workspace, error) {
	if s.examples {
		return a.open(ctx)
	}
	info, err := os.Stat(s.path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the suite: %w", err)
	case !info.IsDir():
		return a.open(ctx)
	case len(a.files) > 0:
		return nil, usagef("%s brings its own data; with --file, name its file of questions", s.path)
	default:
		return a.create(ctx)
	}
}
