// Package mysql is the driver for MySQL 8 and MariaDB.
package mysql

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	client "github.com/go-sql-driver/mysql"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/query"
)

// Scheme has the parameters of MySQL's own URLs. Its databases are the schemas.
var Scheme = database.Scheme{
	Name: "mysql", Form: "mysql://USER@HOST:PORT/DATABASE,OTHER", Passwords: "MYSQL_PWD or ~/.my.cnf",
	Parameters: strings.Fields("ssl-mode ssl-ca ssl-cert ssl-key socket"),
}

var systemSchemas = []string{"mysql", "information_schema", "performance_schema", "sys"}

type driver struct {
	name        string
	config      *client.Config
	loginAdvice string
}

// New returns the engine at a URL. It sends nothing yet.
func New(rawURL string, options remote.Options) (engine.Source, error) {
	address, err := Scheme.Parse(rawURL)
	if err != nil {
		return nil, err
	}
	schemas := database.List(append(address.Path, address.Schemas...)...)
	switch {
	case len(address.Path) > 1 || len(schemas) == 0 || address.Host == "" && !address.Parameters.Has("socket"):
		return nil, Scheme.Bad("must name a host and a database")
	case slices.ContainsFunc(schemas, func(s string) bool { return slices.Contains(systemSchemas, strings.ToLower(s)) }):
		return nil, Scheme.Bad("names a database of the system")
	}
	address.Path, address.Schemas = []string{strings.Join(schemas, ",")}, nil
	l, err := readLogin(address)
	if err != nil {
		return nil, err
	}
	d := &driver{loginAdvice: "check the user, " + strconv.Quote(l.user) + ", and the password in " + Scheme.Passwords}
	if l.secret() && !options.NamedByUser && !database.Trusted.Has(address.Login()) {
		l.password, l.certificate, d.loginAdvice = "", "", remote.Withheld(address.String())
	}
	if d.config, err = configure(address, l); err != nil {
		return nil, err
	}
	d.name = "the MySQL server at " + d.config.Addr
	return database.New(database.Server{
		Driver: d, Rules: rules(), Listings: listings, Dialect: query.MySQL, Name: d.name, Address: address,
		Dataset: address.Path[0], Schemas: schemas, Secret: l.secret(),
	}, options.Settings), nil
}

// configure names no default database, so that a bare name finds no table and no stored function.
func configure(address database.Address, l login) (config *client.Config, err error) {
	server := url.URL{Host: address.Host}
	config = client.NewConfig()
	config.User, config.Passwd, config.Logger = l.user, l.password, &client.NopLogger{}
	config.Net, config.Addr = "tcp", net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), "3306"))
	if socket := address.Parameters.Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.AllowFallbackToPlaintext = l.mode == preferred
	// The client's own plugins for PAM and cloud tokens send the password as it is.
	config.AllowCleartextPasswords = l.mode == verifyCA || l.mode == verifyIdentity
	config.TLS, err = l.tls(server.Hostname())
	return config, err
}

func (d *driver) Connect(ctx context.Context) (database.Conn, error) {
	c, err := d.open(ctx)
	if err == nil {
		return c, nil
	}
	reported, ok := errors.AsType[*client.MySQLError](err)
	switch {
	case !ok:
		return nil, remote.Unreachable(d.name, err, "check its address and port, and ssl-mode and ssl-ca")
	case string(reported.SQLState[:2]) == "28":
		return nil, d.serverError("refused the login ("+reported.Message+")", d.loginAdvice)
	default:
		return nil, d.serverError("refused the connection ("+reported.Message+")", "try again, or ask its administrator")
	}
}

func (d *driver) serverError(problem, advice string) error {
	return &engine.ServerError{Server: d.name, Problem: problem, Advice: advice}
}
