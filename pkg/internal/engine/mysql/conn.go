package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	client "github.com/go-sql-driver/mysql"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

type conn struct {
	*driver
	db      *sql.DB
	session *sql.Conn
	id      int64 // by which another connection can cancel this one's statement
	mariaDB bool
}

// setUp makes the server read quotes and || as the standard does, refuse a
// column that is neither grouped nor summed, and cut no list or result short.
const setUp = `SET NAMES utf8mb4, SESSION time_zone = '+00:00', lc_time_names = 'en_US', sql_select_limit = 18446744073709551615, group_concat_max_len = 1073741824,
	net_write_timeout = 86400, sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY,NO_ZERO_DATE,NO_ZERO_IN_DATE'`

func (d *driver) open(ctx context.Context) (*conn, error) {
	connector, err := client.NewConnector(d.config)
	if err != nil {
		return nil, err
	}
	c := &conn{driver: d, db: sql.OpenDB(connector)}
	if c.session, err = c.db.Conn(ctx); err != nil {
		return nil, errors.Join(err, c.db.Close())
	}
	if _, err = c.session.ExecContext(ctx, setUp); err == nil {
		err = c.session.QueryRowContext(ctx, "SELECT connection_id(), version() LIKE '%MariaDB%'").Scan(&c.id, &c.mariaDB)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (c *conn) Close() error { return errors.Join(c.session.Close(), c.db.Close()) }

// Describe relies on the server's reading no table for LIMIT 0.
func (c *conn) Describe(ctx context.Context, s remote.Statement, r database.Request) ([]catalog.Field, error) {
	r.SQL, r.Each = s.Limited(0), func(catalog.Row) error { return nil }
	return c.Query(ctx, r)
}

// Query cannot run a second statement, since the connection does not ask to be allowed any.
func (c *conn) Query(ctx context.Context, r database.Request) (fields []catalog.Field, err error) {
	limit := fmt.Sprintf("SET SESSION max_execution_time = %d", r.Limit.Milliseconds())
	if c.mariaDB {
		limit = fmt.Sprintf("SET SESSION max_statement_time = %f", r.Limit.Seconds())
	}
	for _, statement := range []string{limit, "START TRANSACTION READ ONLY"} {
		if _, err := c.session.ExecContext(ctx, statement); err != nil {
			return nil, remote.Lost(c.name, err)
		}
	}
	if err = c.checkZones(ctx, r.SQL); err == nil {
		fields, err = c.read(ctx, r)
	}
	if _, faulty := errors.AsType[*engine.QueryError](err); err != nil && !faulty || ctx.Err() != nil {
		c.cancel(ctx)
	} else if _, failure := c.session.ExecContext(ctx, "ROLLBACK"); failure != nil {
		return nil, remote.Lost(c.name, failure)
	}
	return fields, err
}

// checkZones fails where convert_tz would silently give NULL: on a server that has not loaded the zone that it names.
func (c *conn) checkZones(ctx context.Context, statement string) error {
	tokens := sqllex.MySQL.Tokens(statement)
	if !slices.ContainsFunc(tokens, func(t sqllex.Token) bool { return t.Is("convert_tz") }) {
		return nil
	}
	for _, t := range tokens {
		if _, err := time.LoadLocation(t.Value()); t.Kind != sqllex.String || t.Value() == "" || err != nil {
			continue
		}
		var missing bool
		if err := c.session.QueryRowContext(ctx, "SELECT convert_tz(now(), '+00:00', "+t.Text+") IS NULL").Scan(&missing); err != nil {
			return c.explain(err, "")
		} else if missing {
			return c.serverError("does not know the time zone "+t.Value(), "its administrator can load the zones with mysql_tzinfo_to_sql; an offset such as +01:00 needs none")
		}
	}
	return nil
}

func (c *conn) read(ctx context.Context, r database.Request) ([]catalog.Field, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := c.session.QueryContext(ctx, r.SQL)
	if err != nil {
		return nil, c.explain(err, r.SQL)
	}
	defer rows.Close()
	defer stop() // first, or Close reads the rest of the rows
	s, err := newScanner(rows, r.Booleans)
	if err != nil {
		return nil, c.explain(err, r.SQL)
	}
	for rows.Next() {
		row, err := s.scan()
		if err != nil {
			return nil, c.explain(err, r.SQL)
		}
		if err := r.Each(row); err != nil {
			return s.fields, err
		}
	}
	if err := rows.Err(); err != nil {
		return nil, c.explain(err, r.SQL)
	}
	return s.fields, nil
}

// cancel uses a second connection, since the server goes on with a statement whose own has closed.
func (c *conn) cancel(ctx context.Context) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), remote.CancelTimeout)
	defer stop()
	_, _ = c.db.ExecContext(ctx, fmt.Sprintf("KILL QUERY %d", c.id)) // a server that cannot be told stops at its time limit
}

// The server's numbers for its errors.
const (
	errNoDatabase     = 1046
	errUnknownSchema  = 1049
	errShutdown       = 1053
	errUnknownColumn  = 1054
	errSyntax         = 1064
	errUnknownTable   = 1146
	errInterrupted    = 1317
	errReadOnly       = 1792
	errKilled         = 1927
	errMariaDBTimeout = 1969
	errTimeout        = 3024
)

// bindingErrors are those, outside the class 42, that arise before any row is read: an ambiguous
// column, a misplaced aggregate, and operands or a UNION with the wrong number of columns.
var bindingErrors = []uint16{errNoDatabase, 1052, 1111, 1222, 1241}

var (
	nearText      = regexp.MustCompile(`(?s)near '(.*)' at line \d+$`)
	unknownColumn = regexp.MustCompile(`'(?:[^']*\.)?([^'.]*)'`)
)

func (c *conn) explain(err error, statement string) error {
	reported, ok := errors.AsType[*client.MySQLError](err)
	if !ok {
		return remote.Lost(c.name, err)
	}
	fault := &engine.QueryError{Phase: engine.Running, Message: reported.Message, Offset: -1}
	if string(reported.SQLState[:2]) == "42" || slices.Contains(bindingErrors, reported.Number) {
		fault.Phase = engine.Binding
	}
	switch reported.Number {
	case errTimeout, errMariaDBTimeout:
		return database.ErrTimedOut
	case errInterrupted:
		return c.serverError("cancelled the query ("+reported.Message+")", "ask its administrator why")
	case errShutdown, errKilled:
		return remote.Lost(c.name, errors.New(reported.Message))
	case errReadOnly:
		return remote.Refuse(reported.Message)
	case errUnknownTable, errUnknownSchema:
		return c.serverError("has changed ("+reported.Message+")", "run flyquery connect to read its schema again")
	case errSyntax:
		return syntaxError(reported.Message, statement)
	case errUnknownColumn:
		locateColumn(fault, statement)
	}
	return fault
}

// syntaxError leaves out the server's excerpt, which may stop in the middle of a literal.
func syntaxError(message, statement string) error {
	near := nearText.FindStringSubmatch(message)
	if near == nil || near[1] == "" {
		return remote.SyntaxError(len(statement), "the query ends too soon")
	}
	offset := strings.LastIndex(statement, strings.TrimSuffix(near[1], "..."))
	return remote.SyntaxError(offset, "unexpected "+sqllex.At(sqllex.MySQL.Tokens(statement[max(offset, 0):]), 0).Text)
}

func locateColumn(fault *engine.QueryError, statement string) {
	name, tokens := unknownColumn.FindStringSubmatch(fault.Message), sqllex.MySQL.Tokens(statement)
	i := slices.IndexFunc(tokens, func(t sqllex.Token) bool { return name != nil && t.Identifier() && t.Value() == name[1] })
	if i < 0 {
		return
	}
	if strings.HasPrefix(tokens[i].Text, `"`) {
		fault.Message += "; text goes in single quotes"
	}
	for sqllex.At(tokens, i-1).Is(".") && i > 1 {
		i -= 2
	}
	fault.Offset = tokens[i].Start
}
