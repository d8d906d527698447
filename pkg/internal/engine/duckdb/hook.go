package duckdb

import (
	"context"
	sqldriver "database/sql/driver"

	driver "github.com/duckdb/duckdb-go/v2"

	"flyquery/pkg/internal/engine"
)

// Scan runs a query that gives one row. Unlike Run, it binds the query only once.
func (w *Writer) Scan(ctx context.Context, sql string, cells ...any) error {
	return w.in.explain(ctx, w.in.conn.QueryRowContext(ctx, sql).Scan(cells...), engine.Running)
}

// Hook defines a SQL function of no arguments, which calls back from any goroutine and is always true.
func (w *Writer) Hook(name string, call func()) error {
	boolean, err := driver.NewTypeInfo(driver.TYPE_BOOLEAN)
	if err != nil {
		return err
	}
	return driver.RegisterScalarUDF(w.in.conn, name, &hook{boolean, call})
}

type hook struct {
	result driver.TypeInfo
	call   func()
}

func (h *hook) Config() driver.ScalarFuncConfig {
	return driver.ScalarFuncConfig{ResultTypeInfo: h.result, Volatile: true}
}

func (h *hook) Executor() driver.ScalarFuncExecutor {
	return driver.ScalarFuncExecutor{RowExecutor: func([]sqldriver.Value) (any, error) {
		h.call()
		return true, nil
	}}
}
