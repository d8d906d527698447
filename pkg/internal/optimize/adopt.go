package optimize

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/llm"
	"flyquery/prompts"
)

// Changes lists the agents whose instructions differ between two sets.
func Changes(before, after prompts.Set) []catalog.PromptChange {
	changes := []catalog.PromptChange{}
	for _, name := range prompts.Agents() {
		if was, now := before.Instructions(name), after.Instructions(name); was != now {
			changes = append(changes, catalog.PromptChange{
				Agent: name, Before: was, After: now, Diff: udiff.Unified("old/"+name+".md", "new/"+name+".md", was, now),
				TokensBefore: llm.EstimateTokens(was), TokensAfter: llm.EstimateTokens(now),
			})
		}
	}
	return changes
}

// Adopt writes a run's winning instructions to dir, and returns what that changed.
// Unless forced, it refuses a winner that lost its review or had none, or whose run started from other instructions than today's.
func Adopt(dir string, run *catalog.Optimization, force bool) ([]catalog.PromptChange, error) {
	current, err := prompts.Load(dir)
	if err != nil {
		return nil, err
	}
	adopted := current
	for _, change := range run.Changes {
		if adopted, err = adopted.With(change.Agent, change.After); err != nil {
			return nil, fmt.Errorf("run %d: %w", run.Run, err)
		}
	}
	changes := Changes(current, adopted)
	if objection := objection(run, current); objection != "" && len(changes) > 0 && !force {
		return nil, fmt.Errorf("run %d %s; --force adopts it anyway", run.Run, objection)
	}
	for _, change := range changes {
		if err := override(dir, change.Agent, change.After); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// override writes an agent's instructions to its file. It keeps any earlier file as a backup, since a person may have written it.
func override(dir, agent, instructions string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if _, err := Reset(dir, []string{agent}); err != nil {
		return err
	}
	return eval.WriteWhole(prompts.Path(dir, agent), []byte(instructions))
}

func objection(run *catalog.Optimization, current prompts.Set) string {
	switch {
	case run.Review == nil:
		return "has not been reviewed on the test split: repeat it with a larger budget"
	case run.Finding == catalog.FindingWorse:
		return fmt.Sprintf("did worse on the test split than the prompts that it started from (right: %d against %d, of %d)",
			run.Review.After.Right, run.Review.Before.Right, run.Review.After.Scored())
	}
	for _, change := range run.Changes {
		if now := current.Instructions(change.Agent); now != change.Before && now != change.After {
			return "started from other " + change.Agent + " instructions than the present ones"
		}
	}
	return ""
}

// Reset sets aside the overrides of these agents, or of all when none is named, and lists
// the agents that had one. It never reads them, so a broken one can be reset too.
func Reset(dir string, agents []string) ([]string, error) {
	for _, name := range agents {
		if !slices.Contains(prompts.Agents(), name) {
			return nil, &catalog.NotFoundError{Kind: "agent", Name: name, Known: prompts.Agents()}
		}
	}
	if len(agents) == 0 {
		agents = prompts.Agents()
	}
	reset := []string{}
	for _, name := range agents {
		path := prompts.Path(dir, name)
		if err := os.Rename(path, path+".old"); err == nil {
			reset = append(reset, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return reset, err
		}
	}
	return reset, nil
}
