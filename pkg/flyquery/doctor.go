package flyquery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
	"flyquery/prompts"
)

// DoctorOptions say what to examine.
type DoctorOptions struct {
	// Dir is the workspace's folder, which may be missing or damaged.
	Dir string
	// Settings are settings.Default() when nil.
	Settings *settings.Settings
	Events   event.Sink
}

// Doctor reads a workspace through, and makes one small call to each model that
// is named. It mends nothing. What is wrong is a finding: the error is only the context's.
func Doctor(ctx context.Context, options DoctorOptions) ([]catalog.Diagnosis, error) {
	if options.Settings == nil {
		options.Settings = new(settings.Default())
	}
	exam := &examination{events: options.Events}
	team := agent.Options{Settings: options.Settings.Models}
	w, err := Open(ctx, Options{Dir: options.Dir, Settings: options.Settings, Events: options.Events})
	if err == nil {
		defer w.Close()
		if err = exam.workspace(ctx, w); err == nil && !w.space.ReadOnly() {
			team.Record = w.recordCall
		}
	}
	if err != nil {
		exam.unusable(err)
	}
	exam.models(ctx, team)
	return exam.findings, ctx.Err()
}

type examination struct {
	events   event.Sink
	findings []catalog.Diagnosis
}

func (e *examination) found(check string, status catalog.Health, format string, args ...any) {
	e.findings = append(e.findings, catalog.Diagnosis{Check: check, Status: status, Detail: fmt.Sprintf(format, args...)})
}

func (e *examination) unusable(err error) {
	if damaged, ok := errors.AsType[*workspace.DamagedError](err); ok {
		e.found("workspace", catalog.HealthFailed, "%s is damaged: %s. Restore it from a backup, or move it aside and ingest the files again; "+
			"`flyquery context apply` brings back an exported context", damaged.Dir, damaged.Fault)
		return
	}
	status := catalog.HealthFailed
	if _, missing := errors.AsType[*workspace.MissingError](err); missing {
		status = catalog.HealthWarning
	}
	e.found("workspace", status, "%v", err)
}

func (e *examination) workspace(ctx context.Context, w *Workspace) error {
	e.events.Emit(event.Started{Stage: "inspect", Detail: w.Dir()})
	inspection, err := w.space.Inspect(ctx, e.events)
	if err != nil {
		return err
	}
	if len(inspection.MetadataFaults) > 0 {
		return &workspace.DamagedError{Dir: w.Dir(), Fault: firstFew(inspection.MetadataFaults)}
	}
	cat, err := w.Catalog(ctx)
	if err != nil {
		return err
	}
	if w.space.ReadOnly() {
		e.found("workspace", catalog.HealthWarning, "%s is read-only: it answers, but keeps no history and takes no changes. Copy it, or make it writable", w.Dir())
	} else {
		e.found("workspace", catalog.HealthOK, "%s is sound; tables: %d", w.Dir(), len(cat.Tables))
		if err := w.space.CheckRoom(); err != nil {
			e.found("workspace", catalog.HealthWarning, "its disk has no room for even a small load (%v); free some space", err)
		}
	}
	if cat.Server == "" {
		e.data(inspection)
		e.sources(cat)
	} else {
		e.warehouse(ctx, w, cat)
	}
	if _, err := prompts.Load(w.promptsDir()); err != nil {
		e.found("prompts", catalog.HealthFailed, "%v", err)
	}
	return nil
}

func (e *examination) data(inspection workspace.Inspection) {
	if len(inspection.DataFaults) > 0 {
		e.found("data", catalog.HealthFailed, "stored rows are damaged or lost: %s. What you taught is safe: save it with `flyquery context export`, "+
			"ingest the files into a new --workspace, and `flyquery context apply` it there", firstFew(inspection.DataFaults))
		return
	}
	e.found("data", catalog.HealthOK, "every table can be read")
	if inspection.Orphans > 0 {
		e.found("data", catalog.HealthWarning, "a stopped load left tables that nothing uses (%d); the next `flyquery ingest` drops them", inspection.Orphans)
	}
}

func (e *examination) warehouse(ctx context.Context, w *Workspace, cat *catalog.Catalog) {
	detail, err := w.checkServer(ctx, cat)
	if err != nil {
		e.found("warehouse", catalog.HealthFailed, "%v", err)
		return
	}
	e.found("warehouse", catalog.HealthOK, "%s", detail)
}

func (e *examination) sources(cat *catalog.Catalog) {
	for _, t := range cat.Tables {
		var gone, changed []string
		for _, source := range t.Sources {
			info, err := os.Stat(source.Path)
			switch {
			case source.Path == "-" || IsURL(source.Path):
			case errors.Is(err, fs.ErrNotExist):
				gone = append(gone, source.Path)
			case err == nil && (info.Size() != source.Size || !info.ModTime().Equal(source.Modified)):
				changed = append(changed, source.Path)
			}
		}
		if len(gone) > 0 {
			e.found("sources", catalog.HealthWarning, "the source of %s is missing: %s. Its rows still answer; if the file has moved, `flyquery ingest FILE --table %[1]s`", t.Name, firstFew(gone))
		}
		if len(changed) > 0 {
			e.found("sources", catalog.HealthWarning, "the source of %s has changed since it was loaded: %s. `flyquery ingest` it again", t.Name, firstFew(changed))
		}
	}
}

func firstFew(items []string) string {
	const few = 3
	if len(items) <= few {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:few], "; "), len(items)-few)
}

func (e *examination) models(ctx context.Context, options agent.Options) {
	team, err := agent.NewTeam(options)
	switch {
	case err != nil:
		e.found("model", catalog.HealthFailed, "%v", err)
	case team == nil && options.Settings.BaseURL != "":
		e.found("model", catalog.HealthWarning, "--base-url is set, but no model is named, so the planner answers; add --model NAME")
	case team == nil:
		e.found("model", catalog.HealthOK, "none is named, so the planner answers and no model sees your data; --model names one")
	default:
		e.events.Emit(event.Started{Stage: "probe", Detail: options.Settings.Model})
		for _, probed := range team.BeginQuestion("doctor", e.events).Probe(ctx) {
			e.model(probed)
		}
	}
}

func (e *examination) model(p agent.Probed) {
	if p.Err != nil {
		e.found("model", catalog.HealthFailed, "%v", p.Err)
		return
	}
	last := p.Usage[len(p.Usage)-1]
	price := ""
	if last.Cost == nil {
		price = ". Its price is unknown, so budgets count its tokens; FLYQUERY_PRICES sets one"
	}
	e.found("model", catalog.HealthOK, "%s at %s answered in %.1f s; it serves %s%s", p.Model, p.Model.URL(), last.Seconds, strings.Join(p.Agents, ", "), price)
}
