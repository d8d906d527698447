package duckdb

import (
	"path/filepath"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

func TestParquetReadsBackEqual(t *testing.T) {
	e := newEngine(t)
	s, reader := open(t, e), unlocked(t)
	for _, sql := range []string{
		`SELECT *, 'a,"b"' || chr(13) || chr(10) AS "it's", '' AS blank, 12345678901234567890123 AS huge, [id] AS list, 'nan'::DOUBLE AS nan,
			DATE '2024-01-02' AS day, TIMESTAMPTZ '2024-01-02 03:04:05+01' AS moment FROM orders`,
		"SELECT amount FROM orders",
		"FROM orders WHERE false",
	} {
		want, err := s.Run(t.Context(), sql, 0)
		must(t, err)
		path := filepath.Join(t.TempDir(), "out.parquet")
		must(t, WriteParquet(t.Context(), path, e.Limits, want.Columns, func(each func(catalog.Row) error) error {
			return e.Stream(t.Context(), orders, sql, each)
		}))
		got, err := (&Writer{reader.instance}).Run(t.Context(), "FROM "+text.QuoteString(path), 0)
		must(t, err)
		if flat(got.Rows) != flat(want.Rows) || got.Columns[0] != want.Columns[0] {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
