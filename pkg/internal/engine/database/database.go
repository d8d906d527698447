// Package database is the engine for an ordinary database server. It holds the
// firewall and the sessions; a Driver holds all that differs between servers.
package database

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/settings"
)

// Trusted lists the logins that may be sent the user's secret, each as Address.Login writes it.
const Trusted remote.Trusted = "database_servers"

// Server is one database, as a driver describes it.
type Server struct {
	Driver
	Rules
	Dialect  query.Dialect
	Name     string // such as "the MySQL server at example.com:3306"
	Address  Address
	Dataset  string
	Schemas  []string // in the order in which the user named them
	Secret   bool     // the login holds a password or a certificate
	Listings Listings
}

// Driver speaks to one kind of server. Its errors are an *engine.ServerError,
// an *engine.QueryError, or ErrTimedOut.
type Driver interface {
	Connect(ctx context.Context) (Conn, error)
	// Column makes a column of a row of Listings.Columns.
	Column(name, typeName, comment string) catalog.Column
	// Statistics gives the server's estimates. It leaves Min and Max to the caller.
	Statistics(ctx context.Context, ask Ask, t Name) (engine.Statistics, error)
	// Scatter gives the clause that makes a scan read about n rows from all over a table, or nothing.
	Scatter(ctx context.Context, ask Ask, t Name, n int) (string, error)
	// HasFunction reports whether the server knows a function. It does not call it.
	HasFunction(ctx context.Context, ask Ask, name string) (bool, error)
	// HiddenCalls gives the functions that these names would call when they follow
	// a dot, and that do more than compute. Some of the names are known as columns.
	HiddenCalls(ctx context.Context, ask Ask, names, columns []string) ([]string, error)
}

// Ask runs one of flyquery's own queries, which passes no firewall.
type Ask func(ctx context.Context, sql string) ([]catalog.Row, error)

// Conn is one connection. It runs each statement in a read-only transaction, which it rolls back.
type Conn interface {
	// Query passes each row on. It cancels the statement on the server when ctx ends or a row is not taken.
	Query(ctx context.Context, r Request) ([]catalog.Field, error)
	// Describe gives the columns of a query without running it. The request holds no SQL.
	Describe(ctx context.Context, s remote.Statement, r Request) ([]catalog.Field, error)
	Close() error
}

// Request is one statement for a server.
type Request struct {
	SQL   string
	Limit time.Duration // after which the server stops it; 0 means never
	// Booleans name the columns that hold truth values, for a server that sends those as numbers.
	Booleans []string
	Each     func(catalog.Row) error
}

// ErrTimedOut says that the server stopped a statement at its Limit.
var ErrTimedOut = errors.New("the server's time limit has passed")

// Engine is an engine.Source.
type Engine struct {
	server   Server
	settings settings.Settings
	idle     chan *link // for the methods of engine.Source
}

// New returns the engine of a server. It sends nothing yet.
func New(server Server, s settings.Settings) *Engine {
	s = remote.Limits(s)
	return &Engine{server, s, make(chan *link, max(s.ServerParallel, 1))}
}

// Dialect implements engine.Engine.
func (e *Engine) Dialect() query.Dialect { return e.server.Dialect }

// Location implements engine.Source.
func (e *Engine) Location() engine.Location {
	return engine.Location{URL: e.server.Address.String(), Dataset: e.server.Dataset}
}

// Remember implements engine.Source.
func (e *Engine) Remember() error {
	if !e.server.Secret {
		return nil
	}
	return Trusted.Add(e.server.Address.Login())
}

// Close implements engine.Source.
func (e *Engine) Close() error {
	for len(e.idle) > 0 {
		(<-e.idle).drop()
	}
	return nil
}

// borrow lends a link, and the function that takes it back.
func (e *Engine) borrow() (l *link, release func()) {
	select {
	case l = <-e.idle:
	default:
		l = &link{Engine: e}
	}
	return l, func() {
		select {
		case e.idle <- l:
		default:
			l.drop()
		}
	}
}

// link is a connection that opens when it is needed, and again after it has failed.
type link struct {
	*Engine
	conn Conn
}

// drop ignores a failure to say goodbye, by which nothing is lost.
func (l *link) drop() {
	if l.conn != nil {
		_ = l.conn.Close()
		l.conn = nil
	}
}

// use runs work within a time limit, or with none when that is 0.
func (l *link) use(ctx context.Context, limit time.Duration, work func(context.Context, Conn) error) (err error) {
	if l.conn == nil {
		if err := l.open(ctx); err != nil {
			return err
		}
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = remote.Timed(ctx, limit)
		defer cancel()
	}
	err = work(ctx, l.conn)
	if _, faulty := errors.AsType[*engine.QueryError](err); err != nil && !faulty || ctx.Err() != nil {
		l.drop()
	}
	switch {
	case err == nil || errors.Is(err, remote.ErrEnough):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, ErrTimedOut):
		return remote.TimeLimit(limit)
	default:
		return err
	}
}

func (l *link) open(ctx context.Context) error {
	limit := l.settings.ServerConnectTimeout
	silent := &engine.ServerError{Server: l.server.Name, Problem: "did not answer within " + limit.String(), Advice: "check its address and port; FLYQUERY_SERVER_CONNECT_TIMEOUT waits longer"}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, silent)
	defer cancel()
	conn, err := l.server.Connect(ctx)
	if err == nil {
		l.conn = conn
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (l *link) query(ctx context.Context, r Request) (fields []catalog.Field, err error) {
	err = l.use(ctx, r.Limit, func(ctx context.Context, conn Conn) (err error) {
		fields, err = conn.Query(ctx, r)
		return err
	})
	remote.NameApart(fields)
	return fields, err
}

// collect runs a query on some tables within the time limit.
func (l *link) collect(ctx context.Context, sql string, c *remote.Collector, tables ...catalog.Table) (_ catalog.Result, err error) {
	c.Columns, err = l.query(ctx, Request{SQL: sql, Limit: l.settings.QueryTimeout, Booleans: booleans(tables), Each: c.Add})
	return c.Result, err
}

func (l *link) ask(ctx context.Context, sql string) ([]catalog.Row, error) {
	result, err := l.collect(ctx, sql, remote.NewCollector(0))
	return result.Rows, err
}

// booleans leaves out a name that is also that of a column of another kind.
func booleans(tables []catalog.Table) []string {
	var names, others []string
	for _, t := range tables {
		for _, c := range t.Columns {
			if c.Kind == catalog.KindBoolean {
				names = append(names, strings.ToLower(c.Name))
			} else {
				others = append(others, strings.ToLower(c.Name))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(others, name) })
}
