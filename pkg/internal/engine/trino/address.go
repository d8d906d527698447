package trino

import (
	"net"
	"net/url"
	"strings"

	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// Address names a schema on a server. It holds no secret.
type Address struct {
	scheme, user, host string
	catalog, schema    string
}

// URLForm is how an address is written.
const URLForm = "https://USER@HOST:PORT/CATALOG/SCHEMA"

func badAddress(reason string) error { return &engine.AddressError{Reason: reason, Form: URLForm} }

// ParseAddress reads http[s]://[user@]host[:port]/catalog/schema. The catalog
// and schema may be parameters instead, as Trino's Go client writes them.
func ParseAddress(raw string) (Address, error) {
	u, err := url.Parse(raw)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.Fragment != "" {
		return Address{}, badAddress("is not a valid http or https URL")
	}
	if _, given := u.User.Password(); given {
		return Address{}, badAddress("holds a password, which belongs in " + passwordVariable)
	}
	catalog, schema, err := schemaOf(u)
	if err != nil {
		return Address{}, err
	}
	return Address{u.Scheme, u.User.Username(), strings.ToLower(u.Host), strings.ToLower(catalog), strings.ToLower(schema)}, nil
}

func schemaOf(u *url.URL) (catalog, schema string, err error) {
	parameters, err := url.ParseQuery(u.RawQuery)
	names := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	for _, key := range []string{"catalog", "schema"} {
		names = append(names, parameters[key]...)
		delete(parameters, key)
	}
	if err != nil || len(parameters) > 0 {
		return "", "", badAddress("has a parameter other than catalog and schema (a token belongs in " + tokenVariable + ")")
	}
	if len(names) != 2 || !isSegment(names[0]) || !isSegment(names[1]) {
		return "", "", badAddress("must name one catalog and one schema")
	}
	return names[0], names[1], nil
}

func isSegment(name string) bool { return name != "" && !strings.Contains(name, "/") }

// String gives the URL in the form that a workspace stores.
func (a Address) String() string {
	u := url.URL{Scheme: a.scheme, Host: a.host, Path: "/" + a.catalog + "/" + a.schema}
	if a.user != "" {
		u.User = url.User(a.user)
	}
	return u.String()
}

// Schema gives catalog.schema.
func (a Address) Schema() string { return a.catalog + "." + a.schema }

func (a Address) qualify(table string) string {
	return text.QuoteName(a.catalog) + "." + text.QuoteName(a.schema) + "." + text.QuoteName(table)
}

func (a Address) origin() string { return originOf(&url.URL{Scheme: a.scheme, Host: a.host}) }

// originOf spells out the port, so that one server has one name.
func originOf(u *url.URL) string {
	port := u.Port()
	switch {
	case port != "":
	case u.Scheme == "https":
		port = "443"
	default:
		port = "80"
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), port)
}
