package workspace

import (
	"context"
	"errors"
	"os"
	"slices"

	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/duckdb"
)

// Inspection is what a full read of a workspace found.
type Inspection struct {
	// MetadataFaults mean that the catalog cannot be trusted.
	MetadataFaults []string
	// DataFaults mean that rows are lost, though the catalog is intact.
	DataFaults []string
	// DataUnopened says that the data file as a whole is missing or cannot be opened.
	DataUnopened bool
	// Orphans counts the tables that a stopped load left. The next load drops them.
	Orphans int
}

// Inspect reads both stores through, and changes nothing.
func (w *Workspace) Inspect(ctx context.Context, events event.Sink) (found Inspection, err error) {
	if found.MetadataFaults, err = w.store.Verify(ctx); err != nil || len(found.MetadataFaults) > 0 {
		return found, w.diagnose(err)
	}
	c, err := w.Catalog(ctx)
	if err != nil || c.Server != "" || len(c.Tables) == 0 {
		return found, err
	}
	faults, stored, err := w.embedded(events).Verify(ctx, c.Tables)
	if unopened, ok := errors.AsType[*duckdb.FileError](err); ok {
		return Inspection{DataFaults: []string{unopened.Err.Error()}, DataUnopened: true}, nil
	}
	if err != nil {
		return found, err
	}
	needed, err := w.store.Storages(ctx)
	orphans := slices.DeleteFunc(stored, func(name string) bool { return slices.Contains(needed, name) })
	return Inspection{DataFaults: faults, Orphans: len(orphans)}, err
}

// CheckRoom writes and removes a file the size of a small load. That works on every system, and respects quotas.
func (w *Workspace) CheckRoom() error {
	probe, err := os.CreateTemp(w.dir, "room-")
	if err != nil {
		return err
	}
	_, err = probe.Write(make([]byte, 2<<20))
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
