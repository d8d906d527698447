package flyquery

import (
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/optimize"
	"flyquery/prompts"
)

// Prompts lists the instructions that each agent now has.
func (w *Workspace) Prompts() ([]catalog.Prompt, error) {
	set, err := prompts.Load(w.promptsDir())
	if err != nil {
		return nil, err
	}
	var all []catalog.Prompt
	for _, agent := range prompts.Agents() {
		text := set.Instructions(agent)
		all = append(all, catalog.Prompt{
			Agent: agent, Overridden: set.Overridden(agent), File: prompts.Path(w.promptsDir(), agent),
			Tokens: llm.EstimateTokens(text), Instructions: text,
		})
	}
	return all, nil
}

// PromptChanges lists what the winner of an Optimize run changes. Run is its number, "last",
// or a file that holds its JSON. With no run, it lists how the present instructions differ from those built in.
func (w *Workspace) PromptChanges(run string) ([]catalog.PromptChange, error) {
	if run == "" {
		set, err := prompts.Load(w.promptsDir())
		return optimize.Changes(prompts.Set{}, set), err
	}
	report, err := eval.Optimizations.Load(w.runs(), run)
	if err != nil {
		return nil, err
	}
	return report.Changes, nil
}

// AdoptOptions say which instructions to adopt.
type AdoptOptions struct {
	// Run is as for PromptChanges.
	Run string
	// Force adopts a run that lost its review, had none, or started from other instructions.
	Force bool
}

// AdoptPrompts puts the winner of an Optimize run to use, and returns what that changed.
func (w *Workspace) AdoptPrompts(options AdoptOptions) ([]catalog.PromptChange, error) {
	report, err := eval.Optimizations.Load(w.runs(), options.Run)
	if err != nil {
		return nil, err
	}
	return optimize.Adopt(w.promptsDir(), report, options.Force)
}

// ResetPrompts gives these agents, or all, their built-in instructions again, and
// returns those that had others. Each override stays on disk, with ".old" after its name.
func (w *Workspace) ResetPrompts(agents ...string) ([]string, error) {
	return optimize.Reset(w.promptsDir(), agents)
}
