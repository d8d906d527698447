package duckdb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// Stream implements engine.Engine. The driver would hold the whole result in
// memory, so the engine spools it to a private file. The database is let go
// before the rows are passed on, since their reader may be slow.
func (e Engine) Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) (err error) {
	// With more threads, the engine buffers the rows that arrive out of order.
	s, err := e.open(ctx, tables, "SET threads = 1")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	checked, err := s.Check(ctx, sql)
	if err != nil {
		return err
	}
	if err := s.spool(ctx, sql, checked.Columns); err != nil {
		return err
	}
	if err := s.disconnect(); err != nil {
		return err
	}
	file, err := os.Open(s.spoolPath())
	if err != nil {
		return err
	}
	defer file.Close()
	return readSpool(ctx, bufio.NewReaderSize(file, 1<<20), checked.Columns, each)
}

func (s *session) spoolPath() string { return filepath.Join(s.scratch, "rows") }

// spool writes each cell as its length in bytes, a colon and its text, so that
// nothing needs escaping. NULL has no length. A newline ends each row.
func (s *session) spool(ctx context.Context, sql string, fields []catalog.Field) error {
	cells := cellsAsText(fields)
	parts := make([]string, len(cells))
	for i := range cells {
		cells[i] += fmt.Sprintf(" AS c%d", i)
		parts[i] = fmt.Sprintf("strlen(c%d), ':', c%[1]d", i)
	}
	err := s.exec(ctx, fmt.Sprintf(`COPY (SELECT concat(%s) FROM (SELECT %s FROM %s)) TO %s (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\n', USE_TMP_FILE false)`,
		strings.Join(parts, ", "), strings.Join(cells, ", "), source(sql), text.QuoteString(s.spoolPath())))
	return s.explain(ctx, err, engine.Running)
}

func readSpool(ctx context.Context, spool *bufio.Reader, fields []catalog.Field, each func(catalog.Row) error) error {
	for ctx.Err() == nil {
		if _, err := spool.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		row, err := readRow(spool, fields)
		if err != nil {
			return fmt.Errorf("reading the spooled result: %w", err)
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func readRow(spool *bufio.Reader, fields []catalog.Field) (catalog.Row, error) {
	row := make(catalog.Row, len(fields))
	for i, f := range fields {
		prefix, err := spool.ReadSlice(':')
		if err != nil {
			return nil, err
		}
		if len(prefix) == 1 {
			continue
		}
		length, err := strconv.ParseUint(string(prefix[:len(prefix)-1]), 10, 32)
		if err != nil {
			return nil, err
		}
		cell := make([]byte, length)
		if _, err := io.ReadFull(spool, cell); err != nil {
			return nil, err
		}
		row[i] = ValueOf(f.Kind, string(cell))
	}
	_, err := spool.ReadByte()
	return row, err
}
