package read

import (
	"fmt"
	"sync/atomic"

	"flyquery/pkg/event"
)

const (
	ticksInALoad = 500
	// A load of fewer lines is over before a bar could be read.
	linesWorthWatching = 200_000
)

// watch returns a filter that passes every row, and reports progress on a few
// chosen at random, since the driver does not say how far a statement has come.
func (j *job) watch() (string, error) {
	var lines int64
	for _, p := range j.Parts {
		if _, typed := p.rows.(sound); !typed {
			lines += p.File.feeds
		}
	}
	if j.Events == nil || lines < linesWorthWatching {
		return "true", nil
	}
	var ticks atomic.Int64
	j.watchers++
	name := fmt.Sprintf("progress_%d", j.watchers)
	err := j.Engine.Hook(name, func() {
		j.Events.Emit(event.Progress{Label: j.place(), Fraction: min(1, float64(ticks.Add(1))/ticksInALoad)})
	})
	return fmt.Sprintf("CASE WHEN random() < %g THEN %s() ELSE true END", ticksInALoad/float64(lines), name), err
}
