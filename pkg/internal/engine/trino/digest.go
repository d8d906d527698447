package trino

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

// Digest has the server add hashes up, along each row and down each column, since a sum does not depend on order.
func (s *session) Digest(ctx context.Context, sql string) (engine.Digest, error) {
	checked, err := s.Check(ctx, sql)
	if err != nil {
		return engine.Digest{}, err
	}
	result, err := s.fetch(ctx, request{sql: digestQuery(s.passed[sql].SQL, checked.Columns), inSchema: true}, 0)
	if err != nil {
		return engine.Digest{}, whileRunning(err)
	}
	if len(result.Rows) != 1 || len(result.Columns) != 2+len(checked.Columns) {
		return engine.Digest{}, s.unknownReply()
	}
	return readDigest(result.Rows[0])
}

func digestQuery(sql string, columns []catalog.Field) string {
	var cells, hashes, totals []string
	for i, f := range columns {
		cell := "c" + strconv.Itoa(i)
		cells = append(cells, cell)
		// The division keeps the sum along a row from overflowing.
		hashes = append(hashes, fmt.Sprintf("coalesce(from_big_endian_64(xxhash64(%s)) / %d, 1) AS %s", comparableBytes(f, cell), len(columns)+1, cell))
		totals = append(totals, "checksum("+cell+")")
	}
	return fmt.Sprintf("SELECT count(*), checksum(%s), %s FROM (SELECT %s FROM (%s) AS result (%s))",
		strings.Join(cells, " + "), strings.Join(totals, ", "), strings.Join(hashes, ", "), sql, strings.Join(cells, ", "))
}

// comparableBytes writes a cell so that 2 equals 2.0, a date equals its
// midnight, and sums that differ only by the order of adding are equal.
func comparableBytes(f catalog.Field, cell string) string {
	text := "X"
	switch f.Kind {
	case catalog.KindDecimal, catalog.KindFloat:
		cell = "CAST(" + cell + " AS double)"
		text = "CASE WHEN abs(X) < 1e18 AND X = truncate(X) THEN CAST(CAST(X AS bigint) AS varchar) WHEN X IS NOT NULL THEN format('%.9e', X) END"
	case catalog.KindDate, catalog.KindTimestamp:
		text = "CAST(X AS timestamp(6) with time zone) AT TIME ZONE 'UTC'"
	case catalog.KindNested, catalog.KindOther:
		// Not every type has a cast to text, but an aggregate can hash any.
		return "IF(" + cell + " IS NOT NULL, checksum(" + cell + ") OVER (ROWS CURRENT ROW))"
	}
	return "to_utf8(CAST(" + strings.ReplaceAll(text, "X", cell) + " AS varchar))"
}

func readDigest(row catalog.Row) (engine.Digest, error) {
	rows, err := strconv.ParseInt(row[0].Text, 10, 64)
	if err != nil || rows == 0 {
		return engine.Digest{}, err
	}
	sums := make([]string, len(row)-1)
	for i, sum := range row[1:] {
		sums[i] = sum.Text
	}
	slices.Sort(sums[1:])
	return engine.Digest{Rows: rows, Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(sums, "\n"))))}, nil
}
