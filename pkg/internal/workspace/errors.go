package workspace

import (
	"errors"
	"fmt"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/store"
)

// MissingError says that there is no workspace.
type MissingError struct{ Dir string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("there is no workspace at %s; load data with `flyquery ingest FILE`, or ask about a file with --file FILE", e.Dir)
}

// DamagedError says that a workspace's files are not sound.
type DamagedError struct{ Dir, Fault string }

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the workspace at %s is damaged, and was left as it is: %s; `flyquery doctor` says what can be done", e.Dir, e.Fault)
}

// NewerError says that a later release wrote the workspace.
type NewerError struct {
	Dir    string
	Format int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("the workspace at %s has format %d, from a newer flyquery than this one (format %d), and was left as it is; upgrade flyquery", e.Dir, e.Format, store.Format)
}

// ReadOnlyError says that something had to be written to a workspace that cannot be.
type ReadOnlyError struct{ Dir string }

func (e *ReadOnlyError) Error() string {
	return fmt.Sprintf("the workspace at %s is read-only; copy it, or name another with --workspace", e.Dir)
}

// ErrConnected is returned for work on stored rows, when the workspace's tables are a warehouse's.
var ErrConnected = errors.New("this workspace is connected to a warehouse and stores no rows, so files cannot be loaded into it, nor tables dropped or restored; name another with --workspace")

func (w *Workspace) diagnose(err error) error {
	switch {
	case store.IsDamage(err):
		return &DamagedError{Dir: w.dir, Fault: metadataFile + ": " + err.Error()}
	case store.IsDiskFull(err):
		return &engine.DiskFullError{}
	default:
		return err
	}
}
