// Package ingest is the flow that turns files into the tables of a workspace.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ingest/profile"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/internal/workspace"
	"flyquery/pkg/settings"
)

// Request says what to load. Its fields are documented by flyquery.IngestOptions.
type Request struct {
	Paths   []string
	Stdin   io.Reader
	Table   string
	Append  bool
	Strict  bool
	Renames map[string]string
	Load    catalog.LoadOptions
	Forget  bool
	Choices map[string]catalog.LoadOptions
	Events  event.Sink
	Tables  []string // which the caller has turned into Paths

	Expected map[string][]string
}

// checked returns the request with each table and column under the name that it has in a workspace.
func (r Request) checked() (Request, error) {
	if len(r.Paths) == 0 {
		return r, errors.New("no file to load was named")
	}
	if r.Table != "" && read.Name(r.Table) == "" {
		return r, fmt.Errorf("--table %q has no letter or digit", r.Table)
	}
	renames := map[string]string{}
	for old, now := range r.Renames {
		renames[read.Name(old)] = read.Name(now)
	}
	r.Table, r.Renames, r.Load = read.Name(r.Table), renames, withColumnNames(r.Load)
	return r, r.Load.Validate()
}

// withColumnNames lets options name a column by its header.
func withColumnNames(o catalog.LoadOptions) catalog.LoadOptions {
	o.Types, o.Coerce, o.Map, o.Key = byName(o.Types), byName(o.Coerce), byName(o.Map), slices.Clone(o.Key)
	for i, column := range o.Key {
		o.Key[i] = read.Name(column)
	}
	return o
}

func byName[V any](byHeader map[string]V) map[string]V {
	if len(byHeader) == 0 {
		return nil
	}
	named := map[string]V{}
	for header, value := range byHeader {
		named[read.Name(header)] = value
	}
	return named
}

// flow is one ingest, while it holds the workspace's write lock.
type flow struct {
	Request
	settings settings.Settings
	load     *workspace.Load
	reader   *read.Reader

	targets []*target
	indexed []values.Column
	keys    []catalog.Relation // the foreign keys that the files declare
}

// target is a table that the ingest makes or renews.
type target struct {
	name     string
	parts    []*read.Part
	options  catalog.LoadOptions
	previous *catalog.Table // nil for a new table

	next      catalog.Table
	sourceOf  []int // for each part, its place in next.Sources
	unchanged bool
	appended  string          // the table that holds the new rows alone, until they are profiled
	growth    *profile.Growth // set when rows were only added
	changes   []catalog.SchemaChange
	findings  []finding.Finding
}

// Run loads every file or none.
func Run(ctx context.Context, space *workspace.Workspace, s settings.Settings, request Request) (_ []catalog.Ingested, err error) {
	if request, err = request.checked(); err != nil {
		return nil, err
	}
	if request.Stdin != nil && slices.Contains(request.Paths, read.StdinPath) {
		// Read all of the pipe before taking the lock: the program that writes to it may be querying this workspace.
		piped, err := read.Drain(ctx, request.Stdin, s.Loading)
		if err != nil {
			return nil, err
		}
		defer piped.Close()
		request.Stdin = piped
	}
	load, err := space.BeginLoad(ctx, request.Events)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, load.Close()) }()
	f := &flow{Request: request, settings: s, load: load}
	f.reader = &read.Reader{Engine: load.Writer, Scratch: load.Scratch, Limits: s.Loading, Events: request.Events}

	for _, stage := range []func(context.Context) error{f.plan, f.read, f.clean, f.profile, f.reconcile, f.judge} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	joins, err := f.relate(ctx)
	if err != nil {
		return nil, err
	}
	if err := f.measureKeys(ctx); err != nil {
		return nil, err
	}
	if err := f.study(ctx, joins); err != nil {
		return nil, err
	}
	return f.publish(ctx, joins)
}

// changed lists the targets whose content is new.
func (f *flow) changed() []*target {
	var changed []*target
	for _, t := range f.targets {
		if !t.unchanged {
			changed = append(changed, t)
		}
	}
	return changed
}
