package flyquery

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/ingest/relate"
	"flyquery/pkg/internal/privacy"
)

// AddRelation joins two columns, each given as table.column, in either order.
// It fails unless one of them is unique and holds values of the other.
func (w *Workspace) AddRelation(ctx context.Context, from, to string) (catalog.Edit, error) {
	return w.approve(ctx, func(cat *catalog.Catalog) (catalog.Relation, error) { return curate.NewRelation(cat, from, to) })
}

// ApproveRelation lets questions use a join, if the data still bears it out.
func (w *Workspace) ApproveRelation(ctx context.Context, id int) (catalog.Edit, error) {
	return w.approve(ctx, func(cat *catalog.Catalog) (catalog.Relation, error) {
		r, err := curate.FindRelation(cat, id)
		if err != nil {
			return catalog.Relation{}, err
		}
		return *r, nil
	})
}

func (w *Workspace) approve(ctx context.Context, choose func(*catalog.Catalog) (catalog.Relation, error)) (catalog.Edit, error) {
	var r catalog.Relation
	err := w.rehearse(ctx, nil, func(cat *catalog.Catalog, trial curate.Trial) (err error) {
		if r, err = choose(cat); err == nil {
			r, err = relate.Measure(ctx, trial.Session, cat, r, w.relating(cat, nil))
		}
		return err
	})
	if err != nil {
		return catalog.Edit{}, err
	}
	if r.Broken {
		return catalog.Edit{}, relate.Refusal(r)
	}
	edit, err := w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.Approve(cat, r), nil })
	edit.Detail = relate.Finding(r)
	return edit, err
}

// RejectRelation keeps questions from using a join, and keeps it from being proposed again.
func (w *Workspace) RejectRelation(ctx context.Context, id int) (catalog.Edit, error) {
	return w.edit(ctx, func(cat *catalog.Catalog) (catalog.Edit, error) { return curate.RejectRelation(cat, id) })
}

// DiscoverOptions govern a search for joins.
type DiscoverOptions struct {
	Events event.Sink
}

// Discovered is the outcome of a search for joins.
type Discovered struct {
	Relations []catalog.Relation // those that are new
	Warnings  []catalog.Warning
}

// DiscoverRelations measures every join again, and asks the model, if one is named, for more.
func (w *Workspace) DiscoverRelations(ctx context.Context, options DiscoverOptions) (Discovered, error) {
	before, err := w.space.Catalog(ctx)
	if err != nil {
		return Discovered{}, err
	}
	team, err := w.agents()
	if err != nil {
		return Discovered{}, err
	}
	warnings, err := w.redetect(ctx, options.Events)
	if err == nil && team != nil {
		var more []catalog.Warning
		more, err = w.propose(ctx, team.BeginIngest("relations discover", options.Events), options.Events, nil)
		warnings = append(warnings, more...)
	}
	after, readErr := w.space.Catalog(ctx)
	if err := errors.Join(err, readErr); err != nil {
		return Discovered{}, err
	}
	known := func(r catalog.Relation) bool {
		return slices.ContainsFunc(before.Relations, func(old catalog.Relation) bool { return old.ID == r.ID })
	}
	return Discovered{slices.DeleteFunc(after.Relations, known), warnings}, nil
}

func (w *Workspace) relating(cat *catalog.Catalog, changed []string) relate.Options {
	if cat.Server != "" {
		limits := remote.Limits(w.settings)
		return relate.Options{Changed: changed, SampleRows: limits.ServerSampleRows, KeyRows: limits.ServerKeyRows}
	}
	return relate.Options{Changed: changed}
}

// redetect brings the joins of these tables, or of all, up to date, and the facts of those that are named.
func (w *Workspace) redetect(ctx context.Context, events event.Sink, tables ...string) ([]catalog.Warning, error) {
	warnings, err := w.applyFindings(ctx, events, func(cat *catalog.Catalog, trial curate.Trial) (relate.Findings, error) {
		return relate.Detect(ctx, trial.Session, cat, w.relating(cat, tables))
	})
	for _, table := range tables {
		if err == nil {
			_, err = w.restudy(ctx, func(*catalog.Catalog) (catalog.Edit, error) {
				return catalog.Edit{Kind: catalog.OfTable, Name: table}, nil
			})
		}
	}
	return warnings, err
}

// propose asks the model for joins and measures them. It holds no session while it waits for the model.
func (w *Workspace) propose(ctx context.Context, job *agent.Job, events event.Sink, changed []string) ([]catalog.Warning, error) {
	cat, err := w.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	events.Emit(event.Started{Stage: "relate"})
	proposer := relate.Proposer{Job: job, Policy: privacy.New(w.settings, cat), Tokens: w.settings.SchemaTokens, Changed: changed}
	proposals, askErr := proposer.Ask(ctx, cat)
	warnings, err := w.applyFindings(ctx, events, func(cat *catalog.Catalog, trial curate.Trial) (relate.Findings, error) {
		return proposals.Verify(ctx, trial.Session, cat, w.relating(cat, nil), w.settings.RelationProposalsPerPair)
	})
	if askErr != nil {
		return warnings, fmt.Errorf("the model proposed no joins: %w", askErr)
	}
	return warnings, err
}

func (w *Workspace) applyFindings(ctx context.Context, events event.Sink, find func(*catalog.Catalog, curate.Trial) (relate.Findings, error)) ([]catalog.Warning, error) {
	var found relate.Findings
	err := w.rehearse(ctx, events, func(cat *catalog.Catalog, trial curate.Trial) (err error) {
		found, err = find(cat, trial)
		return err
	})
	if err != nil {
		return nil, err
	}
	_, err = w.space.Update(ctx, func(cat *catalog.Catalog) error { found.Apply(cat); return nil })
	return found.Warnings, err
}
