package duckdb

import (
	"context"
	"fmt"
	"time"

	"flyquery/pkg/internal/engine"
)

// grace is how long an interrupted query has to stop.
const grace = 250 * time.Millisecond

// onTime runs work under the session's time limit, and returns at that limit or at Ctrl-C whether or not the work has stopped.
// DuckDB looks for an interrupt only between chunks of rows, so one costly function call can run on for minutes.
// Such work is left to finish alone, and the session takes no more.
func onTime[T any](ctx context.Context, s *session, work func(context.Context) (T, error)) (none T, _ error) {
	if s.overrun != nil {
		return none, s.overrun.cause
	}
	limit := s.limits.QueryTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &engine.LimitError{Limit: fmt.Sprintf("its time limit of %s", limit), Setting: "FLYQUERY_QUERY_TIMEOUT"})
	defer cancel()
	var result T
	var err error
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		defer func() { // no caller could recover a panic on this goroutine
			if fault := recover(); fault != nil {
				err = fmt.Errorf("a fault in flyquery itself: %v", fault)
			}
		}()
		result, err = work(ctx)
	}()
	select {
	case <-finished:
		return result, err
	case <-ctx.Done():
	}
	select {
	case <-finished:
		return result, err
	case <-time.After(grace):
		s.overrun = &overrun{context.Cause(ctx), finished}
		return none, s.overrun.cause
	}
}

// overrun is work that did not stop when it was interrupted.
type overrun struct {
	cause    error
	finished <-chan struct{}
}
