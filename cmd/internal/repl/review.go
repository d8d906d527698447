package repl

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// decision is a join or a rename that waits to be approved or rejected.
type decision struct {
	id                 int
	question, evidence string
	yes, no            verdict
}

type verdict struct {
	label string
	apply func(*flyquery.Workspace, context.Context, int) (catalog.Edit, error)
}

// pending lists renames first, then the joins that no question may use yet, then the rest.
func pending(cat *catalog.Catalog) []decision {
	var urgent, rest []decision
	for _, c := range cat.PendingChanges() {
		urgent = append(urgent, renameDecision(c))
	}
	for _, r := range cat.PendingRelations() {
		if r.Usable {
			rest = append(rest, joinDecision(r))
		} else {
			urgent = append(urgent, joinDecision(r))
		}
	}
	return append(urgent, rest...)
}

func renameDecision(c catalog.SchemaChange) decision {
	return decision{
		id:       c.ID,
		question: fmt.Sprintf("Was %s.%s renamed to %s?", c.Table, c.Column, c.NewColumn),
		evidence: fmt.Sprintf("confidence %.0f%%: %s", c.Confidence*100, c.Rationale),
		yes:      verdict{"Confirm", (*flyquery.Workspace).ConfirmChange},
		no:       verdict{"Reject", (*flyquery.Workspace).RejectChange},
	}
}

func joinDecision(r catalog.Relation) decision {
	use := "not used until approved"
	if r.Usable {
		use = "already in use"
	}
	return decision{
		id:       r.ID,
		question: "Join " + r.String() + "?",
		evidence: fmt.Sprintf("confidence %.0f%%, %s: %s", r.Confidence*100, use, r.Reason),
		yes:      verdict{"Approve", (*flyquery.Workspace).ApproveRelation},
		no:       verdict{"Reject", (*flyquery.Workspace).RejectRelation},
	}
}

func pendingNote(cat *catalog.Catalog, width int) string {
	joins, renames := len(cat.PendingRelations()), len(cat.PendingChanges())
	switch {
	case joins > 0 && renames > 0:
		return present.Aside(style.Count(joins, "join")+" and "+style.Count(renames, "rename")+" to /review", width)
	case joins > 0:
		return present.Aside(style.Count(joins, "join")+" to /review", width)
	case renames > 0:
		return present.Aside(style.Count(renames, "rename")+" to /review", width)
	}
	return ""
}

func (m *model) review(string) tea.Cmd {
	return m.onData("reading", func(_ context.Context, s session) (change, error) {
		return decide(pending(s.catalog)), nil
	})
}

// decide puts the first of the decisions to the user, and goes on with the rest.
func decide(waiting []decision) change {
	return func(m *model) tea.Cmd {
		if len(waiting) == 0 {
			m.say("nothing more waits for review")
			return nil
		}
		d, next := waiting[0], decide(waiting[1:])
		m.print(present.Lines(
			style.Hang("", style.Strong.Render(style.Escape(d.question))+style.Muted.Render(fmt.Sprintf(" (%d to review)", len(waiting))), m.textWidth()),
			present.Aside(d.evidence, m.textWidth()),
		))
		m.offer(d.yes.choice(d.id, next), d.no.choice(d.id, next), choice{label: "Skip", pick: next}, choice{label: "Stop reviewing", pick: func(*model) tea.Cmd { return nil }})
		return nil
	}
}

func (v verdict) choice(id int, next change) choice {
	return choice{label: v.label, pick: func(m *model) tea.Cmd {
		return m.onData("saving", func(ctx context.Context, s session) (change, error) {
			edit, err := v.apply(s.space, ctx, id)
			return func(m *model) tea.Cmd { return tea.Batch(edited(edit)(m), next(m)) }, err
		})
	}}
}

// edited is the final change of a job that edited the workspace.
func edited(edit catalog.Edit) change {
	return printed(func(width int) string {
		return present.Lines(present.Done(present.Edit(edit), width), present.Warnings(edit.Warnings, width))
	})
}
