package mysql

import (
	"context"
	"math"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

const theTable = ` table_schema = {schema} AND table_name = {table} `

// The server gives each view the comment VIEW. Where names ignore case, so would a plain join of two listings.
var listings = database.Listings{
	Schemas: `SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN ` + database.Strings(systemSchemas) + ` ORDER BY 1`,
	Columns: `SELECT c.table_schema, c.table_name, t.about, c.column_name, c.column_type, c.column_comment FROM information_schema.columns c
		JOIN (SELECT DISTINCT CAST(table_schema AS BINARY(256)) AS s, CAST(table_name AS BINARY(256)) AS t, if(table_type = 'VIEW', '', table_comment) AS about
			FROM information_schema.tables WHERE table_schema IN {schemas} AND table_type <> 'SEQUENCE') t
			ON t.s = CAST(c.table_schema AS BINARY(256)) AND t.t = CAST(c.table_name AS BINARY(256))
		WHERE c.table_schema IN {schemas} AND c.privileges LIKE '%select%' ORDER BY c.ordinal_position`,
	Keys: `SELECT table_schema, table_name, column_name, index_name FROM information_schema.statistics
		WHERE table_schema IN {schemas} AND non_unique = 0 ORDER BY 1, 2, 4`,
	ForeignKeys: `SELECT table_schema, table_name, column_name, constraint_name, referenced_table_schema, referenced_table_name, referenced_column_name
		FROM information_schema.key_column_usage WHERE table_schema IN {schemas} AND referenced_table_name IS NOT NULL ORDER BY 1, 2, 4, ordinal_position`,
	Ordered: `SELECT DISTINCT column_name FROM information_schema.statistics WHERE` + theTable + `AND seq_in_index = 1 AND index_type = 'BTREE'`,
}

// Statistics has no figures for columns: the cardinality of an index is too rough to say that every value has been seen.
func (*driver) Statistics(ctx context.Context, ask database.Ask, t database.Name) (engine.Statistics, error) {
	stats := engine.Statistics{Rows: math.NaN(), Columns: map[string]engine.ColumnStatistics{}}
	rows, err := ask(ctx, t.Fill(`SELECT table_rows FROM information_schema.tables WHERE`+theTable))
	if len(rows) > 0 {
		stats.Rows = remote.Estimate(rows[0][0])
	}
	return stats, err
}

// Scatter gives nothing, since the server has no way to skip rows unread.
func (*driver) Scatter(context.Context, database.Ask, database.Name, int) (string, error) {
	return "", nil
}
