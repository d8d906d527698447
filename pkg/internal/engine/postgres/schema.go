package postgres

import (
	"context"
	"fmt"
	"math"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

const (
	tables   = ` pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace `
	indexes  = tables + `JOIN pg_catalog.pg_index i ON i.indrelid = c.oid AND i.indisvalid AND i.indpred IS NULL `
	theTable = ` n.nspname = {schema} AND c.relname = {table} `
)

// A partition is read through its parent, and a domain as the type that it is made from.
var listings = database.Listings{
	Schemas: `SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' ORDER BY 1`,
	Columns: `WITH RECURSIVE base (id, type, modifier) AS (
			SELECT oid, typbasetype, typtypmod FROM pg_catalog.pg_type WHERE typtype = 'd'
			UNION ALL SELECT b.id, t.typbasetype, t.typtypmod FROM base b JOIN pg_catalog.pg_type t ON t.oid = b.type AND t.typtype = 'd')
		SELECT n.nspname, c.relname, obj_description(c.oid, 'pg_class'), a.attname,
			CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typname = 'citext' THEN 'citext' ELSE format_type(t.oid, coalesce(b.modifier, a.atttypmod)) END,
			col_description(c.oid, a.attnum)
		FROM` + tables + `JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
		LEFT JOIN base b ON b.id = a.atttypid JOIN pg_catalog.pg_type t ON t.oid = coalesce(b.type, a.atttypid) AND t.typtype <> 'd'
		WHERE n.nspname IN {schemas} AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
			AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
		ORDER BY a.attnum`,
	Keys: `SELECT n.nspname, c.relname, a.attname, i.indexrelid FROM` + indexes + `CROSS JOIN generate_series(0, i.indnkeyatts - 1) part
		LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[part] WHERE n.nspname IN {schemas} AND i.indisunique ORDER BY 4`,
	ForeignKeys: `SELECT n.nspname, c.relname, a.attname, k.oid, rn.nspname, r.relname, ra.attname
		FROM` + tables + `JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f' CROSS JOIN generate_subscripts(k.conkey, 1) part
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[part]
		JOIN pg_catalog.pg_class r ON r.oid = k.confrelid JOIN pg_catalog.pg_namespace rn ON rn.oid = r.relnamespace
		JOIN pg_catalog.pg_attribute ra ON ra.attrelid = r.oid AND ra.attnum = k.confkey[part]
		WHERE n.nspname IN {schemas} ORDER BY 1, 2, 4, part`,
	Ordered: `SELECT DISTINCT a.attname FROM` + indexes + `JOIN pg_catalog.pg_class ic ON ic.oid = i.indexrelid
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
		JOIN pg_catalog.pg_am m ON m.oid = ic.relam AND m.amname = 'btree' WHERE` + theTable,
}

// rowsQuery adds up the partitions, since nothing analyses their parent unasked.
const rowsQuery = `SELECT sum(p.reltuples::float8) FROM` + tables + `JOIN pg_catalog.pg_class p
	ON p.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) || c.oid) AND p.relkind IN ('r', 'm') AND p.reltuples > 0 WHERE` + theTable

func estimateRows(ctx context.Context, ask database.Ask, t database.Name) (float64, error) {
	rows, err := ask(ctx, t.Fill(rowsQuery))
	if err != nil {
		return math.NaN(), err
	}
	return remote.Estimate(rows[0][0]), nil
}

func (*driver) Statistics(ctx context.Context, ask database.Ask, t database.Name) (engine.Statistics, error) {
	size, err := estimateRows(ctx, ask, t)
	if err != nil {
		return engine.Statistics{}, err
	}
	stats := engine.Statistics{Rows: size, Columns: map[string]engine.ColumnStatistics{}}
	rows, err := ask(ctx, t.Fill(`SELECT attname, nullif(n_distinct, 0), null_frac FROM pg_catalog.pg_stats WHERE schemaname = {schema} AND tablename = {table} ORDER BY inherited`))
	for _, row := range rows {
		distinct := remote.Estimate(row[1])
		if distinct < 0 { // a share of the rows
			distinct *= -size
		}
		stats.Columns[row[0].Text] = engine.ColumnStatistics{Distinct: distinct, NullShare: remote.Estimate(row[2])}
	}
	return stats, err
}

// Scatter picks whole pages, the same each time, and reads no others.
func (*driver) Scatter(ctx context.Context, ask database.Ask, t database.Name, n int) (string, error) {
	size, err := estimateRows(ctx, ask, t)
	if !(size > 2*float64(n)) { // or is unknown
		return "", err
	}
	return fmt.Sprintf("TABLESAMPLE SYSTEM (%g) REPEATABLE (0)", 100*float64(n)/size), nil
}
