package flyquery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/ingest/drift"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/privacy"
)

// enrichment is the model's part of an ingest, which comes after publishing and holds no lock.
type enrichment struct {
	*Workspace
	team    *agent.Team
	job     *agent.Job // for renames and joins; descriptions have a budget of their own
	events  event.Sink
	changed []*catalog.Ingested
}

// enrich adds to the results what the model makes of the changed tables. A
// model that fails costs a warning, so the only error is a cancellation.
func (w *Workspace) enrich(ctx context.Context, results []catalog.Ingested, events event.Sink) error {
	e := enrichment{Workspace: w, events: events}
	for i := range results {
		if results[i].Changed {
			e.changed = append(e.changed, &results[i])
		}
	}
	var err error
	if e.team, err = w.agents(); len(e.changed) == 0 || (e.team == nil && err == nil) {
		return nil
	}
	if err != nil {
		e.skip("renames, descriptions and joins", err)
		return nil
	}
	e.job = e.team.BeginIngest("ingest "+strings.Join(e.names(), ", "), events)
	stages := []func(context.Context) ([]catalog.Warning, error){e.renames, e.descriptions, e.joins}
	names := []string{"renames", "descriptions", "joins"}
	for i, stage := range stages {
		warnings, err := stage(ctx)
		e.warn(warnings...)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, llm.ErrDown) || errors.Is(err, llm.ErrRefused): // further calls would fail in the same way
			e.skip(strings.Join(names[i:], ", "), err)
			return nil
		case err != nil:
			e.skip(names[i], err)
		}
	}
	return nil
}

func (e enrichment) names() []string {
	names := make([]string, len(e.changed))
	for i, result := range e.changed {
		names[i] = result.Table
	}
	return names
}

// warn adds a warning about the whole ingest once, and not for each table.
func (e enrichment) warn(warnings ...catalog.Warning) {
	last := e.changed[len(e.changed)-1]
	last.Warnings = append(last.Warnings, warnings...)
}

func (e enrichment) skip(what string, err error) {
	e.warn(catalog.Warning{Code: "model_skipped", Message: fmt.Sprintf("the data is loaded, but the model's help with %s was skipped: %v", what, err)})
}

func (e enrichment) descriptions(ctx context.Context) ([]catalog.Warning, error) {
	described, err := e.describe(ctx, e.team, DescribeOptions{Tables: e.names(), Events: e.events})
	return described.Warnings, err
}

// joins asks only about new tables and columns, so that a daily load of new rows costs nothing.
func (e enrichment) joins(ctx context.Context) ([]catalog.Warning, error) {
	cat, err := e.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	added := func(c catalog.SchemaChange) bool { return c.Change == catalog.ChangeAdded }
	reshaped := slices.DeleteFunc(e.names(), func(name string) bool {
		t := cat.Table(name)
		return t == nil || (t.Snapshot > 1 && !slices.ContainsFunc(cat.ChangesOf(name), added))
	})
	if len(reshaped) == 0 {
		return nil, nil
	}
	return e.propose(ctx, e.job, e.events, reshaped)
}

func (e enrichment) renames(ctx context.Context) ([]catalog.Warning, error) {
	for _, result := range e.changed {
		if len(result.Changes) == 0 {
			continue
		}
		if err := e.rename(ctx, result); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (e enrichment) rename(ctx context.Context, result *catalog.Ingested) error {
	snapshots, err := e.space.Store().Snapshots(ctx, result.Table)
	if err != nil || len(snapshots) == 0 {
		return err
	}
	old, next := snapshots[max(len(snapshots)-2, 0)], snapshots[len(snapshots)-1]
	question, unclear := drift.Unclear(old, next, result.Changes)
	if !unclear {
		return nil
	}
	e.events.Emit(event.Started{Stage: "rename", Detail: result.Table})
	policy := privacy.New(e.settings, &catalog.Catalog{Tables: []catalog.Table{next}})
	verdicts, invented, err := question.Ask(ctx, e.job, policy, e.settings.RenameMinConfidence)
	if result.Warnings = append(result.Warnings, inventedNames(invented)...); err != nil || len(verdicts) == 0 {
		return err
	}
	return e.settle(ctx, result, verdicts)
}

// settle stores the agent's verdicts, and brings the result up to date with them.
func (e enrichment) settle(ctx context.Context, result *catalog.Ingested, verdicts []catalog.SchemaChange) error {
	cat, err := e.space.Update(ctx, func(cat *catalog.Catalog) error { return curate.Settle(cat, verdicts) })
	if err != nil {
		return err
	}
	result.Changes = cat.ChangesOf(result.Table)
	result.Warnings = slices.DeleteFunc(result.Warnings, func(w catalog.Warning) bool { return w.Code == curate.DefinitionBroken })
	warnings, err := e.redetect(ctx, e.events, result.Table)
	result.Warnings = append(result.Warnings, slices.Concat(curate.Orphans(cat, result.Changes), warnings)...)
	return err
}
