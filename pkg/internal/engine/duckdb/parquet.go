package duckdb

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// WriteParquet writes rows, from any engine, to a Parquet file in constant memory.
func WriteParquet(ctx context.Context, path string, limits settings.Limits, fields []catalog.Field, rows func(each func(catalog.Row) error) error) (err error) {
	scratch, err := os.MkdirTemp("", "flyquery-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	staged := filepath.Join(scratch, "rows.csv")
	columns := make([]stagedColumn, len(fields))
	for i, f := range fields {
		columns[i].Field = f
	}
	if err := stage(staged, columns, rows); err != nil {
		return err
	}
	in, err := start(ctx, nil, limits, filepath.Join(scratch, "spill"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, in.close()) }()
	types, names := make([]string, len(fields)), make([]string, len(fields))
	for i, f := range fields {
		types[i], names[i] = fmt.Sprintf("c%d: %s", i, text.QuoteString(columns[i].parquetType())), fmt.Sprintf("c%d AS %s", i, text.QuoteName(f.Name))
	}
	// With more threads, the engine buffers the rows that arrive out of order.
	err = in.exec(ctx, "SET threads = 1", fmt.Sprintf(`COPY (SELECT %s FROM read_csv(%s, columns = {%s, row_end: 'VARCHAR'}, auto_detect = false, header = false,
		new_line = '\n', escape = '"', allow_quoted_nulls = false, max_line_size = 16000000, buffer_size = 16000000)) TO %s (FORMAT parquet, USE_TMP_FILE false)`,
		strings.Join(names, ", "), text.QuoteString(staged), strings.Join(types, ", "), text.QuoteString(path)))
	return in.explain(ctx, err, engine.Running)
}

// stage quotes every value, so that only NULL is bare, and ends each with a
// comma, so that a row of one NULL is no blank line.
func stage(path string, columns []stagedColumn, rows func(each func(catalog.Row) error) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	var line []byte
	err = rows(func(row catalog.Row) error {
		line = line[:0]
		for i, v := range row {
			if !v.IsNull() {
				columns[i].see(v)
				line = append(append(append(line, '"'), strings.ReplaceAll(v.Text, `"`, `""`)...), '"')
			}
			line = append(line, ',')
		}
		_, err := out.Write(append(line, '\n'))
		return err
	})
	return errors.Join(err, out.Flush(), file.Close())
}
