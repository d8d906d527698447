package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/store"
)

// thread is what an answer hands on to its follow-up. It is stored, so a field may be added but never renamed.
type thread struct {
	Questions []string       `json:"questions,omitempty"` // the latest last
	Snapshots map[string]int `json:"snapshots,omitempty"` // of every table read so far
	SQL       string         `json:"sql,omitempty"`
	Plan      *planner.State `json:"plan,omitempty"`  // set when the planner has the meaning of SQL
	Query     *query.Query   `json:"query,omitempty"` // set when the compiler wrote SQL
	Why       *answeredWhy   `json:"why,omitempty"`   // set when SQL is the last query of a why
}

// turnState is the private part of an answer, in its Thread and in the history.
type turnState struct {
	thread
	Choices []json.RawMessage `json:"choices,omitempty"` // each is an offered
}

// tables lists those that the last query read.
func (th thread) tables(cat *catalog.Catalog) []string {
	var tables []string
	for _, s := range outline.Of(th.SQL, cat).Selects {
		for _, source := range s.Sources {
			if source.Table != nil {
				tables = append(tables, source.Table.Name)
			}
		}
	}
	return tables
}

var errNothingToContinue = errors.New("there is no earlier answer to follow up; ask the whole question, without --continue")

// recall reads the catalog, as the question's conversation first saw it.
func (t *turn) recall(ctx context.Context) (err error) {
	if t.current, err = t.space.Catalog(ctx); err != nil {
		return err
	}
	if len(t.current.Tables) == 0 {
		return errors.New("the workspace has no tables; load some with `flyquery ingest FILE`")
	}
	if t.Hide != nil {
		visible := *t.current
		visible.Examples = slices.DeleteFunc(slices.Clone(visible.Examples), t.Hide)
		t.current = &visible
	}
	if err := t.findEarlier(ctx); err != nil {
		return err
	}
	if t.engine, err = t.space.Engine(t.current, t.Events); err != nil {
		return err
	}
	if t.readLayout(); t.After != nil && t.Question != "" && t.standsAlone(ctx) {
		t.thread = thread{}
	}
	t.answer.FollowUp = t.thread.SQL != ""
	var gone []string
	if t.catalog, gone, err = t.space.Pin(ctx, t.current, t.thread.Snapshots); err != nil {
		return err
	}
	for _, table := range gone {
		t.warn(codeSnapshotGone, "snapshot %d of %s, which this conversation read, is no longer kept; it goes on with the current data", t.thread.Snapshots[table], table)
		delete(t.thread.Snapshots, table)
	}
	t.policy = privacy.New(t.settings, t.catalog, append([]string{t.Question, t.Hint}, t.thread.Questions...)...)
	return nil
}

// standsAlone reports whether code can tell that a question starts afresh, so that a long session sees new data.
func (t *turn) standsAlone(ctx context.Context) bool {
	if len(t.examplesIn(t.current)) > 0 {
		return true
	}
	if asked, ok := t.readWhy(); ok {
		return !asked.Follows
	}
	if t.settings.Answerer == "model" || t.thread.Plan == nil && t.job != nil {
		return false
	}
	plan, err := t.planOn(ctx, t.current, planner.Request{Question: t.Question, Hint: t.Hint, Previous: t.thread.Plan})
	if err != nil || plan.About != nil || len(plan.State.Turns) > 1 {
		return false
	}
	if t.thread.Plan == nil && t.thread.SQL != "" {
		t.answer.Assumptions = append(t.answer.Assumptions, "this is a new question, not a follow-up")
	}
	return true
}

func (t *turn) findEarlier(ctx context.Context) (err error) {
	var found *store.Turn
	switch {
	case t.After != nil && t.After.Thread == nil && t.After.ID != 0:
		stored, err := t.space.Store().Turn(ctx, t.After.ID)
		if err != nil {
			return err
		}
		found = &stored
	case t.After != nil:
		found = &store.Turn{Answer: *t.After, State: t.After.Thread}
	case t.Continue:
		if found, err = t.space.Store().LastAnswered(ctx); err != nil {
			return err
		}
	default:
		return nil
	}
	if found == nil || !found.Answer.Status.Answered() {
		return errNothingToContinue
	}
	t.earlier = &found.Answer
	if earlier := found.Answer; len(found.State) == 0 {
		t.thread = thread{SQL: earlier.SQL, Snapshots: maps.Clone(earlier.Snapshots)}
	} else if err := json.Unmarshal(found.State, &t.thread); err != nil {
		return fmt.Errorf("answer %d cannot be followed up: %w", earlier.ID, err)
	}
	return nil
}

// next is the thread after this turn.
func (t *turn) next() thread {
	const mostQuestions = 5
	if t.answer.SQL == "" || t.Question == "" { // a question about the catalog, or about layout, is an aside
		return t.thread
	}
	next := thread{SQL: t.answer.SQL, Query: t.compiledQuery(), Questions: append(slices.Clip(t.thread.Questions), t.Question), Snapshots: map[string]int{}}
	if extra := len(next.Questions) - mostQuestions; extra > 0 {
		next.Questions = slices.Delete(next.Questions, 1, 1+extra) // the first says what the conversation is about
	}
	maps.Copy(next.Snapshots, t.thread.Snapshots)
	maps.Copy(next.Snapshots, t.answer.Snapshots)
	if t.why != nil {
		next.Why, next.Query = t.why, nil
	}
	if t.plan != nil {
		next.Plan = &t.plan.State
	}
	return next
}

// record adds the answer to the history. A failure here never fails the answer.
func (t *turn) record(ctx context.Context) {
	var err error
	state := turnState{Choices: t.open}
	if len(t.answer.Choices) > 0 {
		state.Choices = threadsOf(t.answer.Choices)
	}
	if t.answer.Status.Answered() {
		state.thread = t.next()
	}
	if t.answer.Status.Answered() || len(state.Choices) > 0 {
		t.answer.Thread, err = json.Marshal(state)
	}
	if t.Unrecorded || t.DryRun || t.space.ReadOnly() || t.catalog == nil || ctx.Err() != nil {
		return
	}
	if err == nil {
		t.answer.ID, err = t.space.Store().AddTurn(ctx, store.Turn{Answer: *t.answer, State: t.answer.Thread})
	}
	if err != nil {
		t.warn(codeNotRecorded, "the question is not in the history, so --continue cannot follow it up: %v", err)
	}
}
