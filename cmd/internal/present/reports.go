package present

import (
	"fmt"
	"strings"

	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

// Ingested reports each table of a load, with its changed columns and its warnings.
func Ingested(results []catalog.Ingested, width int) string {
	var lines []string
	for _, r := range results {
		report := r.Table + ": " + style.Count(r.Rows, "row")
		if !r.Changed {
			report += ", unchanged"
		} else if r.PreviousRows > 0 {
			report += ", from " + style.Integer(r.PreviousRows)
		}
		lines = append(lines, Done(report, width))
		for _, c := range r.Changes {
			lines = append(lines, style.Hang("  ", style.Escape(schemaChange(c)), width))
		}
		lines = append(lines, Warnings(r.Warnings, width))
	}
	return Lines(lines...)
}

func schemaChange(c catalog.SchemaChange) string {
	switch c.Change {
	case catalog.ChangeRenamed:
		return "renamed " + c.Column + " to " + c.NewColumn
	case catalog.ChangeRenamedCandidate:
		return "perhaps renamed " + c.Column + " to " + c.NewColumn
	case catalog.ChangeTypeChanged:
		return dotted("retyped "+c.Column, c.Rationale)
	}
	return strings.ToLower(string(c.Change)) + " " + c.Column
}

// Edit says, as text that is not yet escaped, what a workspace has been taught.
func Edit(edit catalog.Edit) string {
	subject := joined([]string{string(edit.Kind), edit.Name}, " ")
	if edit.ID != 0 {
		subject = fmt.Sprintf("%s %d (%s)", edit.Kind, edit.ID, edit.Name)
	}
	if !edit.Changed {
		return "already done: " + subject
	}
	return joined([]string{string(edit.Action) + " " + subject, edit.Detail}, ": ")
}
