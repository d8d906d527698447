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
	"os"
	"strings"
	"sync/atomic"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"flyquery/pkg/catalog"
	"flyquery/pkg/settings"
)

// cancelTimeout is how long an interrupted command stays to tell the server.
const cancelTimeout = 5 * time.Second

// errEnough ends the reading of rows early, and is no failure.
var errEnough = errors.New("enough rows")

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
		DialContext:         (&net.Dialer{Timeout: s.TrinoConnectTimeout}).DialContext,
		TLSHandshakeTimeout: s.TrinoConnectTimeout,
		// A server answers each poll within about a second, however long the query runs.
		ResponseHeaderTimeout: s.TrinoConnectTimeout,
		IdleConnTimeout:       s.TrinoConnectTimeout,
	}
	if s.TrinoCAFile == "" {
		return transport, nil
	}
	pem, err := os.ReadFile(s.TrinoCAFile)
	if err != nil {
		return nil, fmt.Errorf("FLYQUERY_TRINO_CA_FILE: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("FLYQUERY_TRINO_CA_FILE: %s holds no PEM certificate", s.TrinoCAFile)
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
	case errors.Is(err, errEnough):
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
		RequestRetryTimeout:     &e.settings.TrinoConnectTimeout,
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
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer stop()
	r := polled.Clone(ctx)
	r.Method = http.MethodDelete
	// A server that cannot be told abandons the statement once nobody polls it.
	if response, err := x.engine.transport.RoundTrip(r); err == nil {
		_ = response.Body.Close()
	}
}
