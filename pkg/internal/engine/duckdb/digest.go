package duckdb

import (
	"context"
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

// Digest adds hashes up, along each row and down each column, since a sum does not depend on order.
func (s *session) Digest(ctx context.Context, sql string) (engine.Digest, error) {
	checked, err := s.Check(ctx, sql)
	if err != nil {
		return engine.Digest{}, err
	}
	var hashes, cells, totals []string
	for i, f := range checked.Columns {
		cell := fmt.Sprintf("h%d", i)
		hashes = append(hashes, fmt.Sprintf("hash(%s)::HUGEINT AS %s", comparableText(f.Kind, fmt.Sprintf("#%d", i+1)), cell))
		cells = append(cells, cell)
		totals = append(totals, "sum("+cell+")")
	}
	statement := fmt.Sprintf("SELECT count(*), md5(concat(sum(hash(list_sum([%s]))), list_sort([%s])::VARCHAR)) FROM (SELECT %s FROM %s)",
		strings.Join(cells, ", "), strings.Join(totals, ", "), strings.Join(hashes, ", "), source(sql))
	return onTime(ctx, s, func(ctx context.Context) (d engine.Digest, err error) {
		err = s.conn.QueryRowContext(ctx, statement).Scan(&d.Rows, &d.Hash)
		if d.Rows == 0 {
			d.Hash = ""
		}
		return d, s.explain(ctx, err, engine.Running)
	})
}

// comparableText writes a cell so that 2 equals 2.0, a date equals its
// midnight, and sums that differ only by the order of adding are equal.
func comparableText(kind catalog.Kind, cell string) string {
	switch kind {
	case catalog.KindDecimal, catalog.KindFloat:
		return strings.ReplaceAll("CASE WHEN abs(X) < 1e18 AND X = trunc(X) THEN X::BIGINT::VARCHAR ELSE printf('%.10g', X) END", "X", cell+"::DOUBLE")
	case catalog.KindDate:
		return cell + "::TIMESTAMP::VARCHAR"
	default:
		return cell + "::VARCHAR"
	}
}
