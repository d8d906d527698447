package read

import (
	"context"
	"fmt"

	"flyquery/pkg/internal/ingest/read/finding"
)

// sound are rows in which there is nothing to mend.
type sound string

func (s sound) query() string { return string(s) }

func (sound) mend(context.Context, *Reader) ([]finding.Finding, error) { return nil, nil }

func (r *Reader) parquet(ctx context.Context, f *File) ([]*Part, error) {
	// A folder named key=value must not replace the column of that name.
	source := "read_parquet(" + literalPath(f.content) + ", hive_partitioning = false)"
	fields, err := r.Engine.Describe(ctx, "FROM "+source)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole Parquet file: %w", err)
	}
	p := &Part{rows: sound(fmt.Sprintf("FROM %s AS file(%s)", source, joinEach(len(fields), cellName)))}
	for _, field := range fields {
		p.Columns = append(p.Columns, Column{Header: field.Name, typed: true})
	}
	return []*Part{p}, nil
}
