package workspace

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"flyquery/pkg/event"
)

type access bool

const (
	shared    access = false
	exclusive access = true
)

// lock guards the data file, which DuckDB lets many read or one write, and
// refuses at once otherwise. Each call has its own handle on the lock file, so
// goroutines exclude each other as processes do.
//
// Everyone passes through the queue lock first. A waiting writer holds it, so
// that a steady flow of readers cannot keep it out for ever.
func (w *Workspace) lock(ctx context.Context, want access, events event.Sink) (release func() error, err error) {
	if held := w.pool != nil && want == shared; held || w.readOnly && (!w.has(queueLockFile) || !w.has(dataLockFile)) {
		return func() error { return nil }, nil
	}
	timeout := w.options.Settings.LockTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("another flyquery has been using the workspace for %s; FLYQUERY_LOCK_TIMEOUT sets how long to wait", timeout))
	defer cancel()
	announce := sync.OnceFunc(func() {
		events.Emit(event.Waiting{Reason: "waiting for another flyquery that is using the workspace"})
	})
	queue, err := acquire(ctx, w.path(queueLockFile), want, announce)
	if err != nil {
		return nil, err
	}
	data, err := acquire(ctx, w.path(dataLockFile), want, announce)
	if err := errors.Join(err, queue.Unlock()); err != nil {
		return nil, err
	}
	return data.Unlock, nil
}

func acquire(ctx context.Context, path string, want access, announce func()) (*flock.Flock, error) {
	const poll, patience = 10 * time.Millisecond, 20
	file := flock.New(path)
	try := file.TryRLock
	if want == exclusive {
		try = file.TryLock
	}
	for tries := 0; ; tries++ {
		if held, err := try(); held || err != nil {
			return file, err
		}
		if tries == patience {
			announce()
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(poll):
		}
	}
}
