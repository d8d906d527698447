package ask

import (
	"context"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
)

// remember teaches the workspace a pick, so that the same doubt does not return. A failure here never fails the answer.
func (t *turn) remember(ctx context.Context) error {
	if t.picked == nil || t.Once || t.DryRun {
		return nil
	}
	for _, lesson := range t.picked.Lessons {
		var memory catalog.Memory
		_, err := t.space.Update(ctx, func(cat *catalog.Catalog) (err error) {
			memory, err = curate.Learn(cat, lesson)
			return err
		})
		t.learnt(memory, err)
	}
	// An example answers its question whatever came before, so a follow-up or a question with a hint cannot be one.
	switch alone := !t.answer.FollowUp && t.Hint == ""; {
	case t.why != nil && len(t.picked.Lessons) == 0:
		t.warn(codeNotRemembered, "the pick was not remembered, since a why is more than one query")
	case t.why != nil:
	case alone && !t.settledByLessons(ctx):
		t.learnt(t.keepAsExample(ctx))
	case !alone && len(t.picked.Lessons) == 0:
		t.warn(codeNotRemembered, "the pick was not remembered, since the question leans on an earlier one or on a hint")
	}
	return ctx.Err()
}

func (t *turn) learnt(memory catalog.Memory, err error) {
	if err != nil {
		t.warn(codeNotRemembered, "the pick was not remembered: %v", err)
		return
	}
	t.answer.Remembered = append(t.answer.Remembered, memory)
}

// settledByLessons reports whether the question now gets the picked result. What a model would do cannot be known without paying for it.
func (t *turn) settledByLessons(ctx context.Context) bool {
	if len(t.answer.Remembered) == 0 || t.job != nil {
		return false
	}
	again, err := t.Ask(ctx, Request{Question: t.Question, MaxRows: 1, Unrecorded: true})
	return err == nil && again.Status.Answered() && (again.SQL == t.answer.SQL || t.sameRows(ctx, again.SQL, t.answer.SQL))
}

func (t *turn) keepAsExample(ctx context.Context) (catalog.Memory, error) {
	cat, err := t.space.Update(ctx, func(cat *catalog.Catalog) error {
		_, err := curate.AddExample(cat, catalog.Example{Question: t.Question, SQL: t.answer.SQL})
		return err
	})
	if err != nil {
		return catalog.Memory{}, err
	}
	id := strconv.Itoa(curate.ExampleFor(cat, t.Question).ID)
	return catalog.Memory{Text: "this reading of the question, as example " + id, Undo: []string{"examples", "remove", id}}, nil
}
