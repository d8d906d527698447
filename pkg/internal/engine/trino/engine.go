// Package trino runs queries on one schema of a Trino server.
package trino

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/sqltree"
	"flyquery/pkg/settings"
)

// Engine is an engine.Engine whose tables stay on a server.
type Engine struct {
	address   Address
	login     login
	settings  settings.Settings
	transport *http.Transport
}

// Options say how to reach a server.
type Options struct {
	Settings settings.Settings
	// NamedByUser says that the address comes from the user, and not from a
	// workspace, so that the server may be sent the user's secret.
	NamedByUser bool
}

// New returns the engine at a URL. It sends nothing yet.
func New(url string, options Options) (*Engine, error) {
	address, err := ParseAddress(url)
	if err != nil {
		return nil, err
	}
	login, err := newLogin(address, options.Settings.TrinoUser, options.NamedByUser)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(options.Settings.Warehouse)
	if err != nil {
		return nil, err
	}
	return &Engine{address, login, options.Settings, transport}, nil
}

// Address says where the engine's tables are.
func (e *Engine) Address() Address { return e.address }

// Dialect implements engine.Engine.
func (*Engine) Dialect() query.Dialect { return query.Trino }

// Open implements engine.Engine. A session holds nothing on the server.
func (e *Engine) Open(_ context.Context, tables []catalog.Table) (engine.Session, error) {
	return e.session(tables), nil
}

func (e *Engine) session(tables []catalog.Table) *session {
	known := (&catalog.Catalog{Tables: tables}).TableNames()
	return &session{firewall: firewall{e, tables, known}, passed: map[string]passed{}, columns: map[string][]catalog.Field{}}
}

// Stream implements engine.Engine.
func (e *Engine) Stream(ctx context.Context, tables []catalog.Table, sql string, each func(catalog.Row) error) error {
	p, err := e.session(tables).admit(ctx, sql)
	if err != nil {
		return err
	}
	_, err = e.send(ctx, request{sql: p.sql, inSchema: true, each: each})
	return whileRunning(err)
}

func (e *Engine) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := e.settings.QueryTimeout
	return context.WithTimeoutCause(ctx, limit, &engine.LimitError{Limit: fmt.Sprintf("its time limit of %s", limit), Setting: "FLYQUERY_QUERY_TIMEOUT"})
}

// session remembers, by their text, what it has asked the server about queries.
type session struct {
	firewall
	passed  map[string]passed
	columns map[string][]catalog.Field
}

func (s *session) admit(ctx context.Context, sql string) (passed, error) {
	if p, ok := s.passed[sql]; ok {
		return p, nil
	}
	ctx, cancel := s.timed(ctx)
	defer cancel()
	p, err := s.pass(ctx, sql)
	if err == nil {
		s.passed[sql] = p
	}
	return p, err
}

func (s *session) Check(ctx context.Context, sql string) (engine.Checked, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return engine.Checked{}, err
	}
	if s.columns[sql] == nil {
		// The server plans LIMIT 0 as an empty list of values, and scans nothing.
		empty, err := s.fetch(ctx, request{sql: "SELECT * FROM (" + p.sql + ") LIMIT 0", inSchema: true}, 0)
		if err != nil {
			return engine.Checked{}, whileRunning(err)
		}
		s.columns[sql] = empty.Columns
	}
	return engine.Checked{Tables: p.reads, Columns: s.columns[sql]}, nil
}

func (s *session) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	p, err := s.admit(ctx, sql)
	if err != nil {
		return catalog.Result{}, err
	}
	result, err := s.fetch(ctx, request{sql: p.cutAfter(limit), inSchema: true}, limit)
	return result, whileRunning(err)
}

func (*session) Parse(context.Context, string) (*sqltree.Node, error) {
	return nil, errors.ErrUnsupported
}

func (*session) Close() error { return nil }

// fetch gives at most limit rows of a statement, or all when limit is 0, within the time limit.
func (e *Engine) fetch(ctx context.Context, r request, limit int) (catalog.Result, error) {
	ctx, cancel := e.timed(ctx)
	defer cancel()
	result := catalog.Result{Rows: []catalog.Row{}}
	r.each = func(row catalog.Row) error {
		if limit > 0 && len(result.Rows) == limit {
			result.Truncated = true
			return errEnough
		}
		result.Rows = append(result.Rows, row)
		return nil
	}
	var err error
	result.Columns, err = e.send(ctx, r)
	return result, err
}

// rows gives the result of one of flyquery's own statements, which has that many columns.
func (e *Engine) rows(ctx context.Context, sql string, columns int) ([]catalog.Row, error) {
	result, err := e.fetch(ctx, request{sql: sql}, 0)
	if err == nil && len(result.Columns) < columns {
		return nil, e.unknownReply()
	}
	return result.Rows, err
}

// texts gives the first column of such a statement.
func (e *Engine) texts(ctx context.Context, sql string) ([]string, error) {
	rows, err := e.rows(ctx, sql, 1)
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row[0].Text
	}
	return texts, err
}
