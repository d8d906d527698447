package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// source makes a table of a query. Passed as a string, the query cannot
// close a bracket or start a comment in the SQL around it.
func source(query string) string { return "query(" + text.QuoteString(query) + ")" }

// describe binds a query and returns its columns, with repeated names made unique.
func (in *instance) describe(ctx context.Context, query string) ([]catalog.Field, error) {
	rows, err := in.conn.QueryContext(ctx, "DESCRIBE FROM "+source(query))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var fields []catalog.Field
	for rows.Next() {
		var f catalog.Field
		var unused sql.NullString
		if err := rows.Scan(&f.Name, &f.Type, &unused, &unused, &unused, &unused); err != nil {
			return nil, err
		}
		f.Kind = KindOf(f.Type)
		fields = append(fields, f)
	}
	return fields, rows.Err()
}

// fetch runs a query whose columns are known. The engine writes each cell as
// text, which keeps every digit and needs no Go type for each of its own.
func (in *instance) fetch(ctx context.Context, query string, fields []catalog.Field, limit int) (catalog.Result, error) {
	statement := fmt.Sprintf("SELECT %s FROM %s", strings.Join(cellsAsText(fields), ", "), source(query))
	if limit > 0 {
		statement += fmt.Sprintf(" LIMIT %d", uint64(limit)+1)
	}
	result := catalog.Result{Columns: fields, Rows: []catalog.Row{}}
	rows, err := in.conn.QueryContext(ctx, statement)
	if err != nil {
		return result, err
	}
	defer rows.Close()
	cells := make([]sql.NullString, len(fields))
	targets := make([]any, len(fields))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if limit > 0 && len(result.Rows) == limit {
			result.Truncated = true
			break
		}
		if err := rows.Scan(targets...); err != nil {
			return result, err
		}
		row := make(catalog.Row, len(fields))
		for i, cell := range cells {
			if cell.Valid {
				row[i] = ValueOf(fields[i].Kind, cell.String)
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

func cellsAsText(fields []catalog.Field) []string {
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = fmt.Sprintf("#%d::VARCHAR", i+1)
		if f.Kind == catalog.KindNested {
			cells[i] = fmt.Sprintf("to_json(#%d)::VARCHAR", i+1)
		}
	}
	return cells
}
