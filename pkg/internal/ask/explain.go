package ask

import (
	"context"

	"flyquery/pkg/internal/ask/explain"
)

func (t *turn) explain(context.Context) error {
	a := t.answer
	if t.DryRun {
		return nil
	}
	a.Summary, a.ChartHint = explain.Plain(a.Result), explain.Hint(a.Result)
	return nil
}
