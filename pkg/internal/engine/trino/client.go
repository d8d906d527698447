package trino

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/settings"
)

// request is one statement for the server. It passes no firewall.
type request struct {
	sql string
	// inSchema lets a bare name mean a table of the connected schema.
	inSchema bool
	each     func(catalog.Row) error
}

func newTransport(s settings.Warehouse) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: s.ServerConnectTimeout}).DialContext,
		TLSHandshakeTimeout: s.ServerConnectTimeout,
		// A server answers each poll within about a second, however long the query runs.
		ResponseHeaderTimeout: s.ServerConnectTimeout,
		IdleConnTimeout:       s.ServerConnectTimeout,
	}
	if s.TrinoCAFile == "" {
		return transport, nil
	}
	// The system's authorities stay, since a result may be spooled to public storage.
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if err := remote.AddAuthorities(roots, s.TrinoCAFile); err != nil {
		return nil, fmt.Errorf("FLYQUERY_TRINO_CA_FILE: %w", err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
}

// send runs a statement to its end, and otherwise cancels it on the server.
// Each has a connection of its own, so that none leaves state to the next.
func (e *Engine) send(ctx context.Context, r request) ([]catalog.Field, error) {
	x := &exchange{engine: e}
	connector, err := driver.NewConnector(e.config(r, x))
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	fields, err := read(ctx, db, r)
	if err == nil {
		return fields, nil
	}
	if _, ended := errors.AsType[*driver.ErrTrino](err); !ended {
		x.cancel(ctx)
	}
	switch {
	case errors.Is(err, remote.ErrEnough):
		return fields, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		return nil, e.explain(err, x.polled.Load() != nil)
	}
}

func (e *Engine) config(r request, x *exchange) *driver.Config {
	server := url.URL{Scheme: e.address.scheme, Host: e.address.host, User: url.User(e.login.user)}
	config := &driver.Config{
		ServerURI: server.String(),
		Source:    "flyquery",
		// In a zone with summer time, the driver would move a timestamp that lies in the skipped hour.
		TimeZone:                "UTC",
		QueryTimeout:            new(time.Duration(math.MaxInt64)), // the context holds the limit
		RequestRetryTimeout:     &e.settings.ServerConnectTimeout,
		RequestRetryMaxAttempts: &e.settings.TrinoAttempts,
		HTTPClient:              &http.Client{Transport: x},
	}
	if r.inSchema {
		config.Catalog, config.Schema = e.address.catalog, e.address.schema
	}
	return config
}

func read(ctx context.Context, db *sql.DB, r request) ([]catalog.Field, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := db.QueryContext(ctx, r.sql)
	if err != nil {
		return nil, &driverError{err}
	}
	defer rows.Close()
	defer stop() // first, or Close waits for the server's next rows
	scanner, err := newScanner(rows)
	if err != nil {
		return nil, &driverError{err}
	}
	for rows.Next() {
		row, err := scanner.scan()
		if err != nil {
			return nil, &driverError{err}
		}
		if err := r.each(row); err != nil {
			return scanner.fields, err
		}
	}
	if err := errors.Join(rows.Err(), ctx.Err()); err != nil {
		return nil, &driverError{err}
	}
	return scanner.fields, nil
}

// exchange carries the requests of one statement. The driver would send a
// secret to any address that a reply names, so it is given none: the secret is
// added here, for the connected server alone.
type exchange struct {
	engine *Engine
	polled atomic.Pointer[http.Request] // the latest request for the statement's next page
}

func (x *exchange) RoundTrip(r *http.Request) (*http.Response, error) {
	e := x.engine
	r = r.Clone(r.Context())
	if e.login.authorization != "" && originOf(r.URL) == e.address.origin() {
		r.Header.Set("Authorization", e.login.authorization)
	}
	if r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/v1/statement/") {
		x.polled.Store(r)
	}
	return e.transport.RoundTrip(r)
}

// cancel ends the statement as Trino's protocol says: by a DELETE of the page
// being polled. The driver skips its own when it is stopped between two pages.
func (x *exchange) cancel(ctx context.Context) {
	polled := x.polled.Load()
	if polled == nil {
		return // the server starts a statement at the first poll
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), remote.CancelTimeout)
	defer stop()
	r := polled.Clone(ctx)
	r.Method = http.MethodDelete
	// A server that cannot be told abandons the statement once nobody polls it.
	if response, err := x.engine.transport.RoundTrip(r); err == nil {
		_ = response.Body.Close()
	}
}
