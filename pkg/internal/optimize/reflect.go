package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm"
	"flyquery/prompts"
)

// Reflection names the agent that rewrites the others' instructions.
const Reflection = "reflection"

// reflectionTemperature lets a second look at the same cases give another rewrite.
const reflectionTemperature = 1

var reflection = agent.New[lesson, rewrite](Reflection)

// component is an agent whose instructions are rewritten.
type component struct{ name, role string }

// components are taken in this order. The one that writes the SQL comes first, as a small budget may reach no other.
var components = []component{
	{"generation", "writes candidate SQL queries for a question"},
	{"grounding", "picks the tables, columns and joins that a question needs, before the SQL is written"},
	{"critic", "picks among queries that disagree, and repairs one that fails"},
	{"explainer", "sums up a query's result for the user"},
}

// lesson is what the reflection model is shown.
type lesson struct {
	Agent, Role, Instructions string
	Cases                     []lessonCase
}

type lessonCase struct {
	Calls    []catalog.AgentCall
	Feedback string
}

type rewrite struct {
	Diagnosis    string `json:"diagnosis,omitempty"`
	Instructions string `json:"instructions"`
}

// couldImprove reports whether the agent had a hand in what the rollout lacks.
func (p component) couldImprove(r rollout) bool {
	wrongRows := r.RowsMatch != nil && !*r.RowsMatch
	return r.Verdict != catalog.VerdictUnscored && worth(r.CaseResult) < 1 && len(p.calls(r)) > 0 && (p.name != "explainer" || !wrongRows)
}

func (p component) calls(r rollout) []catalog.AgentCall {
	return slices.DeleteFunc(slices.Clone(r.Calls), func(c catalog.AgentCall) bool { return c.Agent != p.name })
}

// lesson keeps the cases that went well too, to show what must not break.
func (p component) lesson(set prompts.Set, rollouts []rollout) lesson {
	l := lesson{Agent: p.name, Role: p.role, Instructions: strings.TrimSpace(set.Instructions(p.name))}
	shown := map[string]bool{}
	for _, r := range rollouts {
		calls := p.calls(r)
		if r.Verdict == catalog.VerdictUnscored || len(calls) == 0 {
			continue
		}
		for i := range calls {
			calls[i].Input = abridge(calls[i].Input, shown)
		}
		l.Cases = append(l.Cases, lessonCase{calls, r.Feedback})
	}
	return l
}

// abridge replaces each run of lines that earlier inputs held, such as the schema, with a note.
func abridge(input string, shown map[string]bool) string {
	const shortestRun = 4
	lines := strings.Split(input, "\n")
	var kept []string
	for rest := lines; len(rest) > 0; {
		run := slices.IndexFunc(rest, func(line string) bool { return !shown[line] })
		if run < 0 {
			run = len(rest)
		}
		if run >= shortestRun {
			kept, rest = append(kept, "[lines as shown above]"), rest[run:]
		} else {
			kept, rest = append(kept, rest[0]), rest[1:]
		}
	}
	for _, line := range lines {
		shown[line] = true
	}
	return strings.Join(kept, "\n")
}

// unusableError is a rewrite that cannot be tried. The search goes on without it.
type unusableError struct{ error }

// reflect asks for new instructions for one agent. It spends nothing unless the budget can also score them.
func (s *search) reflect(ctx context.Context, parent prompts.Set, l lesson) (prompts.Set, error) {
	g := s.gate(digest(s.rewrites, l))
	if flaw, ok := s.journal.reply(g.scope); ok {
		return parent, unusableError{errors.New(flaw)}
	}
	g.reserve = s.perCase.times(float64(len(l.Cases) + len(s.selection)))
	job := s.Team.Gated(g.pass).BeginQuestion("optimize: rewriting the "+l.Agent+" instructions", s.Events)
	out, err := reflection.Sample(ctx, job, l, reflectionTemperature)
	for errors.Is(err, llm.ErrPromptTooLong) && len(l.Cases) > 1 {
		l.Cases = l.Cases[:len(l.Cases)-1]
		out, err = reflection.Sample(ctx, job, l, reflectionTemperature)
	}
	switch {
	case g.stop != nil:
		return parent, g.stop
	case errors.Is(err, llm.ErrBadReply): // the gate keeps no reply that was cut, so a resumed run would buy it again
		return parent, cmp.Or[error](s.journal.add(entry{Key: g.scope, Reply: new(err.Error())}), unusableError{err})
	case err != nil:
		return parent, fmt.Errorf("asking the reflection model: %w", err)
	}
	child, err := adapt(parent, l.Agent, out.Instructions)
	if err != nil {
		return parent, unusableError{err}
	}
	return child, nil
}

var action = regexp.MustCompile(`(?s){{.*?}}`)

// adapt turns a model's rewrite into instructions. The model may write text, but no template code of its own.
func adapt(parent prompts.Set, name, instructions string) (prompts.Set, error) {
	old := parent.Instructions(name)
	instructions = strings.TrimSpace(instructions)
	if instructions == strings.TrimSpace(old) {
		return parent, errors.New("it changed nothing")
	}
	for _, code := range action.FindAllString(instructions, -1) {
		if !strings.Contains(old, code) {
			return parent, fmt.Errorf("it added the template code %.40q", code)
		}
	}
	return parent.With(name, instructions+"\n")
}
