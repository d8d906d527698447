package database

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"flyquery/pkg/internal/engine"
)

// Scheme says how the URLs of one kind of server are written.
type Scheme struct {
	Name       string   // as it is stored
	Form       string   // for an error
	Passwords  string   // where a password belongs
	Parameters []string // those that a URL may have, beside schema
}

// Address is a URL that holds no secret.
type Address struct {
	Scheme, User, Host string
	// Path is split at its slashes.
	Path       []string
	Schemas    []string // from the schema parameter
	Parameters url.Values
}

// Bad is the error of a URL that cannot be used.
func (s Scheme) Bad(reason string) error { return &engine.AddressError{Reason: reason, Form: s.Form} }

// Parse reads a URL.
func (s Scheme) Parse(raw string) (Address, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Opaque != "" || u.Fragment != "" {
		return Address{}, s.Bad("is not valid (a password belongs in " + s.Passwords + ")")
	}
	parameters, err := url.ParseQuery(u.RawQuery)
	if _, given := u.User.Password(); given || parameters.Has("password") {
		return Address{}, s.Bad("holds a password, which belongs in " + s.Passwords)
	}
	a := Address{Scheme: s.Name, User: u.User.Username(), Host: strings.ToLower(u.Host), Parameters: parameters}
	a.Path, a.Schemas = strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' }), List(parameters["schema"]...)
	delete(parameters, "schema")
	unknown := func(name string) bool { return !slices.Contains(s.Parameters, name) }
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(parameters)), unknown) {
		return Address{}, s.Bad("has a parameter other than schema, " + strings.Join(s.Parameters, ", "))
	}
	return a, nil
}

// List reads names that commas divide, each once.
func List(lists ...string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (a Address) String() string {
	parameters := url.Values{}
	maps.Copy(parameters, a.Parameters)
	if len(a.Schemas) > 0 {
		parameters.Set("schema", strings.Join(a.Schemas, ","))
	}
	// PostgreSQL's URLs know no + for a space.
	query := strings.NewReplacer("%2C", ",", "%2F", "/", "+", "%20").Replace(parameters.Encode())
	u := url.URL{Scheme: a.Scheme, Host: a.Host, Path: "/" + strings.Join(a.Path, "/"), RawQuery: query}
	if a.User != "" {
		u.User = url.User(a.User)
	}
	return u.String()
}

// Login names the server, the user and the parameters. A secret is entrusted to all
// of them together, so that a workspace cannot turn off the TLS of a trusted server.
func (a Address) Login() string {
	a.Path, a.Schemas = nil, nil
	return a.String()
}
