// Package postgres is the driver for PostgreSQL.
package postgres

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/query"
)

// Scheme is that of libpq's URLs, with the schemas as one more parameter.
var Scheme = database.Scheme{
	Name: "postgres", Form: "postgres://USER@HOST:PORT/DATABASE?schema=A,B", Passwords: "PGPASSWORD or ~/.pgpass",
	Parameters: strings.Fields("sslmode sslrootcert sslcert sslkey sslnegotiation channel_binding host port user service options connect_timeout application_name target_session_attrs"),
}

type driver struct {
	name        string
	config      *pgconn.Config
	loginAdvice string
	types       sync.Map // of a uint32, a type's id, to its *dataType
}

// New returns the engine at a URL. What that leaves out comes from libpq's variables and files. It sends nothing yet.
func New(url string, options remote.Options) (engine.Source, error) {
	address, err := Scheme.Parse(url)
	if err != nil {
		return nil, err
	}
	if len(address.Path) > 2 {
		return nil, Scheme.Bad("must name one database")
	} else if len(address.Path) == 2 { // as Trino's URLs are written
		address.Path, address.Schemas = address.Path[:1], database.List(append(address.Schemas, address.Path[1])...)
	}
	config, err := configure(&address)
	if err != nil {
		return nil, err
	}
	d := &driver{config: config, loginAdvice: "check the user, " + strconv.Quote(config.User) + ", and the password in " + Scheme.Passwords}
	d.name = "the PostgreSQL server at " + net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))
	if !options.NamedByUser && !database.Trusted.Has(address.Login()) {
		d.withhold(address)
	}
	schemas := address.Schemas
	if len(schemas) == 0 {
		schemas = []string{"public"}
	}
	if slices.ContainsFunc(schemas, func(s string) bool { return strings.HasPrefix(s, "pg_") || s == "information_schema" }) {
		return nil, Scheme.Bad("names a schema of the system")
	}
	return database.New(database.Server{
		Driver: d, Rules: rules(), Listings: listings, Dialect: query.PostgreSQL, Name: d.name, Address: address,
		Dataset: config.Database + "." + strings.Join(schemas, ","), Schemas: schemas, Secret: hasSecret(config),
	}, options.Settings), nil
}

// configure writes into the address the server and database that the environment
// chose, so that a workspace keeps to them when the environment changes.
func configure(address *database.Address) (*pgconn.Config, error) {
	plain := *address
	plain.Schemas = nil
	config, err := pgconn.ParseConfig(plain.String())
	if err != nil {
		return nil, err
	}
	if config.Database == "" {
		return nil, Scheme.Bad("must name a database")
	}
	address.Path = []string{config.Database}
	if address.Host == "" && !address.Parameters.Has("host") {
		address.Parameters.Set("host", config.Host)
	}
	if _, _, err := net.SplitHostPort(address.Host); err != nil && config.Port != 5432 && !strings.Contains(address.Host, ",") {
		address.Parameters.Set("port", strconv.Itoa(int(config.Port)))
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "flyquery"
	}
	return config, nil
}

func tlsConfigs(config *pgconn.Config) []*tls.Config {
	all := []*tls.Config{config.TLSConfig}
	for _, fallback := range config.Fallbacks {
		all = append(all, fallback.TLSConfig)
	}
	return slices.DeleteFunc(all, func(c *tls.Config) bool { return c == nil })
}

func hasSecret(config *pgconn.Config) bool {
	return config.Password != "" || slices.ContainsFunc(tlsConfigs(config), func(c *tls.Config) bool {
		return len(c.Certificates) > 0 || c.GetClientCertificate != nil
	})
}

// withhold keeps the password and the client's certificate from a server that only a workspace names.
func (d *driver) withhold(address database.Address) {
	if hasSecret(d.config) {
		d.loginAdvice = remote.Withheld(address.String())
	}
	d.config.Password, d.config.SSLCertMode = "", "disable"
	for _, c := range tlsConfigs(d.config) {
		c.Certificates, c.GetClientCertificate = nil, nil
	}
}

func (d *driver) Connect(ctx context.Context) (database.Conn, error) {
	pg, err := pgconn.ConnectConfig(ctx, d.config)
	if err != nil {
		return nil, d.loginError(err)
	}
	return &conn{d, pg}, nil
}

func (d *driver) serverError(problem, advice string) error {
	return &engine.ServerError{Server: d.name, Problem: problem, Advice: advice}
}

func (d *driver) loginError(err error) error {
	reported, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return remote.Unreachable(d.name, err, "check its address and port, and sslmode and sslrootcert")
	case reported.Code == "3D000":
		return d.serverError("has no database "+strconv.Quote(d.config.Database), "check the URL")
	case strings.HasPrefix(reported.Code, "28"):
		return d.serverError("refused the login ("+reported.Message+")", d.loginAdvice)
	default:
		return d.serverError("refused the connection ("+reported.Message+")", "try again, or ask its administrator")
	}
}
