package duckdb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// Verify reads every cell of the tables, so that each block's checksum is
// tried. It returns a sentence for each table that is not whole, and the names
// of all that the file stores.
func (e Engine) Verify(ctx context.Context, tables []catalog.Table) (faults, stored []string, err error) {
	s, err := e.open(ctx, tables)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if stored, err = s.storedTables(ctx); err != nil {
		return nil, nil, err
	}
	for _, t := range tables {
		if !slices.Contains(stored, t.Storage) {
			faults = append(faults, fmt.Sprintf("the rows of %s are missing", t.Name))
		} else if err := s.readWhole(ctx, t); err != nil {
			faults = append(faults, fmt.Sprintf("%s cannot be read: %v", t.Name, err))
		}
	}
	return faults, stored, ctx.Err()
}

func (s *session) readWhole(ctx context.Context, t catalog.Table) error {
	result, err := s.fetch(ctx,
		fmt.Sprintf("SELECT count(*), max(hash(*COLUMNS(*))) FROM %s.main.%s", attached, text.QuoteName(t.Storage)),
		[]catalog.Field{{Kind: catalog.KindInteger}, {Kind: catalog.KindInteger}}, 0)
	if err != nil {
		return s.explain(ctx, err, engine.Running)
	}
	if rows := result.Rows[0][0].Text; rows != fmt.Sprint(t.Rows) {
		return fmt.Errorf("it holds %s rows of %d", rows, t.Rows)
	}
	return nil
}
