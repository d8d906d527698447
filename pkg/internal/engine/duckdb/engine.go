package duckdb

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// Engine queries one database file, which it holds only while a session is open.
type Engine struct {
	Path   string
	Limits settings.Limits
	// Share waits until no writer has the file, and keeps writers out until release is called.
	Share func(context.Context) (release func() error, err error)
	// Pool, when set, gives and takes back the sessions.
	Pool *Pool
	// Spare, when set, may have an instance ready for the next session.
	Spare *Spare
}

// Dialect implements engine.Engine.
func (Engine) Dialect() query.Dialect { return query.DuckDB }

// Open implements engine.Engine.
func (e Engine) Open(ctx context.Context, tables []catalog.Table) (engine.Session, error) {
	pooled := e.Pool != nil && len(tables) > 0 // with no tables, the file is not attached
	if pooled {
		if s := e.Pool.take(); s != nil {
			s.tables, s.current = tables, ""
			return &borrowed{s, e.Pool}, nil
		}
	}
	s, err := e.open(ctx, tables)
	switch {
	case err != nil:
		return nil, err
	case pooled:
		return &borrowed{s, e.Pool}, nil
	default:
		return s, nil
	}
}

func (e Engine) open(ctx context.Context, tables []catalog.Table, options ...string) (*session, error) {
	release, err := e.Share(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{tables: tables, release: release}
	if err := s.connect(ctx, e, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connect is the firewall's second layer: a connection that can read the
// workspace's tables, write its own spool file, and do nothing else.
func (s *session) connect(ctx context.Context, e Engine, options []string) (err error) {
	if s.scratch, err = os.MkdirTemp("", "flyquery-"); err != nil {
		return err
	}
	if s.instance, err = start(ctx, e.Spare, e.Limits, filepath.Join(s.scratch, "spill")); err != nil {
		return err
	}
	if len(s.tables) > 0 {
		if err := s.attach(ctx, e.Path, "READ_ONLY"); err != nil {
			return err
		}
	}
	return s.exec(ctx, append(options,
		"SET errors_as_json = true",
		"SET allowed_paths = ["+text.QuoteString(s.spoolPath())+"]",
		"SET enable_external_access = false",
		"SET lock_configuration = true")...)
}
