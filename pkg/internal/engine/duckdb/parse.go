package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/sqltree"
)

// parser is an instance with no data, which lasts as long as the process.
var parser = sync.OnceValues(func() (*sql.DB, error) {
	return sql.Open("duckdb", "?threads=1&enable_external_access=false&autoinstall_known_extensions=false&autoload_known_extensions=false")
})

// Parse gives DuckDB's parse of some SELECTs. It needs no workspace, so it also serves for a warehouse's SQL.
func Parse(ctx context.Context, text string) ([]*sqltree.Node, error) {
	db, err := parser()
	if err != nil {
		return nil, err
	}
	var serialized string
	if err := db.QueryRowContext(ctx, sqltree.Serialize, text).Scan(&serialized); err != nil {
		return nil, err
	}
	return sqltree.Decode(serialized)
}

// parse gives DuckDB's parse of one SELECT.
func (s *session) parse(ctx context.Context, sql string) (*sqltree.Node, error) {
	if len(sql) > s.limits.MaxSQLBytes {
		return nil, &engine.LimitError{Limit: fmt.Sprintf("its length limit of %d bytes", s.limits.MaxSQLBytes), Setting: "FLYQUERY_MAX_SQL_BYTES"}
	}
	if !utf8.ValidString(sql) || strings.ContainsRune(sql, 0) {
		return nil, unparsed("the query is not text: it holds a NUL or invalid UTF-8", -1)
	}
	var serialized string
	if err := s.conn.QueryRowContext(ctx, sqltree.Serialize, sql).Scan(&serialized); err != nil {
		return nil, s.explain(ctx, err, engine.Parsing)
	}
	statements, err := sqltree.Decode(serialized)
	if syntax, ok := errors.AsType[*sqltree.SyntaxError](err); ok {
		return nil, unparsed(withoutAdvice(syntax.Message), syntax.Offset)
	}
	switch {
	case errors.Is(err, sqltree.ErrNotSelect):
		return nil, refuse("only a SELECT may run (and a PIVOT needs its IN list)")
	case err != nil:
		return nil, err
	case len(statements) == 0:
		return nil, unparsed("the query is empty", -1)
	case len(statements) > 1:
		return nil, refuse("only one statement may run at a time")
	}
	return statements[0], nil
}

func unparsed(message string, offset int) error {
	return &engine.QueryError{Phase: engine.Parsing, Message: message, Offset: offset}
}

// screen parses a query and applies the allow-list.
func (s *session) screen(ctx context.Context, sql string) (*inspection, error) {
	tree, err := s.parse(ctx, sql)
	if err != nil {
		return nil, err
	}
	found, err := inspect(tree, s.tables)
	call, unlisted := errors.AsType[*unlistedFunction](err)
	if !unlisted {
		return found, err
	}
	var exists bool
	err = s.conn.QueryRowContext(ctx, "SELECT count(*) > 0 FROM duckdb_functions() WHERE lower(function_name) = ?", call.name).Scan(&exists)
	switch {
	case err != nil:
		return nil, s.explain(ctx, err, engine.Binding)
	case exists:
		return nil, refuse("%v", call)
	default:
		return nil, &engine.QueryError{Phase: engine.Binding, Message: "DuckDB has no function " + call.name, Offset: call.offset}
	}
}
