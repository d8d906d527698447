// Package remote holds what the engines on servers share: limits, the outline
// of a statement, the spelling of values, and who may be sent a secret.
package remote

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// CancelTimeout is how long an interrupted command stays to tell the server.
const CancelTimeout = 5 * time.Second

// Options say how to reach a server.
type Options struct {
	Settings settings.Settings
	// NamedByUser says that the address comes from the user, and not from a
	// workspace, so that the server may be sent the user's secret.
	NamedByUser bool
}

// Limits gives the settings with each server_ limit replaced by its older trino_ name, where the user set that.
func Limits(s settings.Settings) settings.Settings {
	usual := settings.Default()
	s.ServerConnectTimeout = either(s.ServerConnectTimeout, s.TrinoConnectTimeout, usual.ServerConnectTimeout)
	s.ServerSampleRows = either(s.ServerSampleRows, s.TrinoSampleRows, usual.ServerSampleRows)
	s.ServerSampleMB = either(s.ServerSampleMB, s.TrinoSampleMB, usual.ServerSampleMB)
	s.ServerKeyRows = either(s.ServerKeyRows, s.TrinoKeyRows, usual.ServerKeyRows)
	s.ServerParallel = either(s.ServerParallel, s.TrinoParallel, usual.ServerParallel)
	s.ServerMaxTables = either(s.ServerMaxTables, s.TrinoMaxTables, usual.ServerMaxTables)
	return s
}

// either takes the lower when both are set, so that a workspace's file cannot loosen a limit under its other name.
func either[T int | time.Duration](current, older, usual T) T {
	switch usual {
	case older:
		return current
	case current:
		return older
	default:
		return min(current, older)
	}
}

// TimeLimit is the error of a query that ran for too long.
func TimeLimit(limit time.Duration) error {
	return &engine.LimitError{Limit: fmt.Sprintf("its time limit of %s", limit), Setting: "FLYQUERY_QUERY_TIMEOUT"}
}

// Timed bounds a query. The context's cause is then its TimeLimit.
func Timed(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, TimeLimit(limit))
}

// ErrEnough ends the reading of rows early, and is no failure.
var ErrEnough = errors.New("enough rows")

// Collector gathers the rows of a query that Statement.CutAfter has limited.
type Collector struct {
	catalog.Result
	MaxRows  int // 0 means all
	MaxBytes int // likewise
	bytes    int
}

// valueOverhead is the memory that a catalog.Value takes beside its text.
const valueOverhead = 32

// Add takes a row. The one after the last that fits only marks the result as
// cut, so that a query which ends there need not be cancelled.
func (c *Collector) Add(row catalog.Row) error {
	if c.Truncated {
		return ErrEnough
	}
	if c.Truncated = c.MaxRows > 0 && len(c.Rows) == c.MaxRows || c.MaxBytes > 0 && c.bytes > c.MaxBytes; c.Truncated {
		return nil
	}
	c.Rows = append(c.Rows, row)
	for _, v := range row {
		c.bytes += valueOverhead + len(v.Text)
	}
	return nil
}

// NewCollector gathers at most limit rows, or all when limit is 0.
func NewCollector(limit int) *Collector {
	return &Collector{Result: catalog.Result{Rows: []catalog.Row{}}, MaxRows: limit}
}

// NewSample gathers a table's sample.
func NewSample(s settings.Settings) *Collector {
	return &Collector{MaxRows: max(s.ServerSampleRows, 1), MaxBytes: s.ServerSampleMB << 20}
}

// SelectAll reads every known column of a table, given its name on the server.
func SelectAll(t catalog.Table, qualified string) string {
	names := t.ColumnNames()
	for i, name := range names {
		names[i] = text.QuoteName(name)
	}
	return "SELECT " + strings.Join(names, ", ") + " FROM " + qualified
}

// Estimate reads one of a server's statistics, which is NaN when it is missing.
func Estimate(v catalog.Value) float64 {
	if f, err := strconv.ParseFloat(v.Text, 64); err == nil {
		return f
	}
	return math.NaN()
}

// NewColumn is a column as a server declares it.
func NewColumn(name, typeName string, kind catalog.Kind, comment string) catalog.Column {
	c := catalog.Column{Name: name, Header: name, Type: typeName, Kind: kind}
	if comment != "" {
		c.Description, c.DescribedBy = comment, catalog.AuthorSource
	}
	return c
}

// NameApart numbers the fields that repeat a name, since a row in JSON is keyed by them.
func NameApart(fields []catalog.Field) {
	taken := map[string]bool{}
	for i, f := range fields {
		for n := 1; taken[strings.ToLower(fields[i].Name)]; n++ {
			fields[i].Name = fmt.Sprintf("%s_%d", f.Name, n)
		}
		taken[strings.ToLower(fields[i].Name)] = true
	}
}
