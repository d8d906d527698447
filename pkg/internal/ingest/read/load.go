package read

import (
	"context"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// SourceColumn says which file each row of a table came from.
// A file's own column of that name makes way, and becomes OwnSourceColumn.
const (
	SourceColumn    = "source_file"
	OwnSourceColumn = "source_file_2"
)

// Request asks for parts to be loaded as one table, with their columns matched by name.
type Request struct {
	Storage string
	Parts   []*Part
	Labels  []string // for each part, its rows' SourceColumn; nil for no such column
	Options catalog.LoadOptions
	Earlier *catalog.Table // the table's last snapshot, if it has one
	// Above holds, by the name of a part's column, the stored column that it is appended to, if that has any values.
	Above map[string]*catalog.Column
}

// Loaded is a table in the engine. Its columns have no profile yet.
type Loaded struct {
	Columns     []catalog.Column
	Conventions catalog.Conventions
	Findings    []finding.Finding
}

// job is one request, while its types are being settled.
type job struct {
	*Reader
	Request
	columns  []Column
	evidence []infer.Column // for each of columns
	readings []infer.Reading
	proven   catalog.Conventions
	unfit    []unfit // for each of columns, if any is coerced
}

// Load creates the table.
func (r *Reader) Load(ctx context.Context, request Request) (Loaded, error) {
	j := &job{Reader: r, Request: request}
	if err := j.gatherColumns(ctx); err != nil {
		return Loaded{}, fmt.Errorf("%s: %w", j.place(), err)
	}
	for {
		if err := j.create(ctx); err != nil {
			return Loaded{}, err
		}
		columns, err := j.describe(ctx)
		if err != nil {
			return Loaded{}, err
		}
		within, err := j.totalsWithin(ctx, columns)
		if err != nil {
			return Loaded{}, err
		}
		if confirmed, err := j.confirmTotals(ctx, columns, len(within) > 0); confirmed || err != nil {
			return Loaded{Columns: columns, Conventions: j.proven, Findings: append(j.findings(), finding.At(j.place(), within...)...)}, err
		}
	}
}

// create loads on the strength of a sample. Only if some row belies the sample are all rows searched for more evidence.
func (j *job) create(ctx context.Context) error {
	j.readings = nil
	failure := j.sample(ctx)
	if isDataFault(failure) {
		if failure = j.mend(ctx); failure == nil {
			failure = j.sample(ctx)
		}
	}
	if failure != nil {
		return failure
	}
	if len(j.Options.Coerce) == 0 { // a coerced column accepts anything, so no failure would show that the sample misled
		if failure = j.convert(ctx); !isDataFault(failure) {
			return failure
		}
	}
	if err := j.mend(ctx); err != nil {
		return err
	}
	for more := true; more; {
		var err error
		if more, err = j.seekMisfits(ctx); err != nil {
			return err
		}
	}
	if err := j.settleCoerced(ctx); err != nil {
		return err
	}
	if failure = j.convert(ctx); isDataFault(failure) {
		return fmt.Errorf("%s: %w", j.place(), failure)
	}
	return failure
}

func isDataFault(err error) bool {
	_, ok := errors.AsType[*engine.QueryError](err)
	return ok
}

func (j *job) mend(ctx context.Context) error {
	for _, p := range j.Parts {
		findings, err := p.rows.mend(ctx, j.Reader)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Place(), err)
		}
		p.findings = append(p.findings, findings...)
	}
	return nil
}

// describe lists the loaded columns, after dropping those with neither a header nor a value.
func (j *job) describe(ctx context.Context) ([]catalog.Column, error) {
	fields, err := j.Engine.Describe(ctx, "FROM "+j.Storage)
	if err != nil {
		return nil, err
	}
	var columns []catalog.Column
	var drops []string
	for i, f := range fields {
		c := catalog.Column{Name: f.Name, Type: f.Type, Kind: f.Kind}
		if i < len(j.columns) {
			c.Header, c.Notation = j.columns[i].Header, j.readings[i].Notation
			if c.Description = j.columns[i].description; c.Description != "" {
				c.DescribedBy = catalog.AuthorSource
			}
		}
		if j.isPadding(i) && len(drops)+1 < len(j.columns) {
			drops = append(drops, fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", j.Storage, text.QuoteName(f.Name)))
		} else {
			columns = append(columns, c)
		}
	}
	if len(drops) > 0 {
		err = j.Engine.Exec(ctx, drops...)
	}
	return columns, err
}

func (j *job) isPadding(i int) bool {
	return i < len(j.columns) && j.columns[i].Header == "" && !j.columns[i].typed() && j.readings[i].Empty
}

func (j *job) findings() []finding.Finding {
	var findings []finding.Finding
	var padding []string
	for _, p := range j.Parts {
		findings = append(findings, finding.At(p.Place(), p.findings...)...)
	}
	for i, c := range j.columns {
		findings = append(findings, finding.At(j.place()+", column "+c.Name, j.readings[i].Findings...)...)
		if j.unfit != nil {
			findings = append(findings, finding.At(j.place()+", column "+c.Name, j.unfit[i].findings()...)...)
		}
		if j.isPadding(i) {
			padding = append(padding, c.Name)
		}
	}
	if len(padding) > 0 {
		findings = append(findings, finding.At(j.place(), finding.Note("empty_columns", "left out %s with no header and no values", finding.Count(len(padding), "column")))...)
	}
	return findings
}

func (j *job) place() string {
	if len(j.Parts) == 1 {
		return j.Parts[0].Place()
	}
	return fmt.Sprintf("%s and %d more", j.Parts[0].Place(), len(j.Parts)-1)
}
