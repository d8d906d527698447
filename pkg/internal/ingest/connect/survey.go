package connect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/values"
)

// profiled is a table with its profile, and the values to index.
type profiled struct {
	catalog.Table
	unread   bool // it could not be sampled
	sample   []catalog.Row
	indexed  []values.Column
	warnings []catalog.Warning
}

func (p *profiled) warn(code, format string, args ...any) {
	p.warnings = append(p.warnings, catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// survey is what the server tells of a table's rows.
type survey struct {
	sample []catalog.Row
	whole  bool // the sample is the whole table
	stats  engine.Statistics
	rows   int64
}

func (f Flow) profileAll(ctx context.Context, tables []catalog.Table) ([]profiled, error) {
	f.Events.Emit(event.Started{Stage: "profile", Detail: f.Server.Location().Dataset})
	all := make([]profiled, len(tables))
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(f.Settings.ServerParallel, 1))
	for i, t := range tables {
		group.Go(func() error {
			p := &all[i]
			p.Table = t
			s, err := f.survey(ctx, p)
			if err != nil {
				return err
			}
			s.profile(p, f.Settings.Loading)
			p.sample = s.sample[:min(len(s.sample), meaning.SampleRows)]
			f.Events.Emit(event.Progress{Label: "profiling", Fraction: float64(done.Add(1)) / float64(len(tables))})
			return nil
		})
	}
	return all, group.Wait()
}

// survey goes on without what the server will not tell of one table, such as
// a broken view, or one that may only be read by partition.
func (f Flow) survey(ctx context.Context, p *profiled) (survey, error) {
	sample, err := f.Server.Sample(ctx, p.Table)
	s := survey{sample: sample.Rows, whole: err == nil && !sample.Truncated, rows: int64(len(sample.Rows))}
	if queryFault(err) {
		p.unread = true
		p.warn("not_sampled", "%s could not be sampled, so what is known of its values was not renewed: %v", p.Name, err)
	} else if err != nil || s.whole {
		return s, err
	}
	if s.stats, err = f.Server.Statistics(ctx, p.Table); err != nil && !queryFault(err) {
		return s, err
	}
	rows, err := f.size(ctx, p, s.stats)
	if err != nil {
		return s, err
	}
	if p.RowsAtLeast = math.IsNaN(rows) || rows < float64(s.rows); !p.RowsAtLeast {
		s.rows = int64(math.Round(rows))
	}
	return s, nil
}

// size is NaN when it is unknown.
func (f Flow) size(ctx context.Context, p *profiled, stats engine.Statistics) (float64, error) {
	if !f.Count {
		return stats.Rows, nil
	}
	rows, err := f.Server.Count(ctx, p.Table)
	if queryFault(err) {
		p.warn("not_counted", "%s could not be counted: %v", p.Name, err)
		return stats.Rows, nil
	}
	return float64(rows), err
}

// queryFault tells an error that concerns one query from one that concerns the server.
func queryFault(err error) bool {
	_, failed := errors.AsType[*engine.QueryError](err)
	_, stopped := errors.AsType[*engine.LimitError](err)
	_, refused := errors.AsType[*engine.RefusedError](err) // as is a view that writes
	return failed || stopped || refused
}
