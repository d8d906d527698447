package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

type conn struct {
	*driver
	pg *pgconn.PgConn
}

// begin sets, for this transaction alone so that a pooler may stand between,
// how the server reads strings and writes values.
const begin = `BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO';
SET LOCAL intervalstyle = 'postgres'; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL statement_timeout = %d`

func (c *conn) Describe(ctx context.Context, s remote.Statement, r database.Request) ([]catalog.Field, error) {
	r.SQL = s.SQL
	return c.Query(ctx, r)
}

// Query only describes a request that takes no rows. A prepared statement cannot hold a second one.
func (c *conn) Query(ctx context.Context, r database.Request) (fields []catalog.Field, err error) {
	if err := c.pg.Exec(ctx, fmt.Sprintf(begin, r.Limit.Milliseconds())).Close(); err != nil {
		return nil, remote.Lost(c.name, err)
	}
	defer func() { err = c.end(ctx, err) }()
	described, err := c.pg.Prepare(ctx, "", r.SQL, nil)
	if err != nil {
		return nil, c.explain(err, r, engine.Binding)
	}
	types := make([]*dataType, len(described.Fields))
	for i, f := range described.Fields {
		if types[i], err = c.typeOf(ctx, f.DataTypeOID); err != nil {
			return nil, c.explain(err, r, engine.Binding)
		}
		fields = append(fields, catalog.Field{Name: f.Name, Type: types[i].sized(f.TypeModifier), Kind: types[i].kind})
	}
	if r.Each == nil {
		return fields, nil
	}
	return fields, c.read(ctx, r, types)
}

func (c *conn) read(ctx context.Context, r database.Request, types []*dataType) error {
	rows := c.pg.ExecParams(ctx, r.SQL, nil, nil, nil, nil)
	for rows.NextRow() {
		row := make(catalog.Row, len(types))
		for i, cell := range rows.Values() {
			if cell != nil {
				row[i] = types[i].value(string(cell))
			}
		}
		if err := r.Each(row); err != nil {
			return err
		}
	}
	if _, err := rows.Close(); err != nil {
		return c.explain(err, r, engine.Running)
	}
	return nil
}

// end rolls back a transaction whose statement has ended, and cancels any other.
func (c *conn) end(ctx context.Context, err error) error {
	if _, faulty := errors.AsType[*engine.QueryError](err); (err == nil || faulty) && ctx.Err() == nil {
		if failure := c.pg.Exec(ctx, "ROLLBACK").Close(); failure != nil {
			return remote.Lost(c.name, failure)
		}
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), remote.CancelTimeout)
	defer cancel()
	_ = c.pg.CancelRequest(ctx) // a server that cannot be told stops at its time limit, or when it next writes
	return err
}

func (c *conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), remote.CancelTimeout)
	defer cancel()
	return c.pg.Close(ctx)
}

func (c *conn) explain(err error, r database.Request, phase engine.Phase) error {
	reported, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return remote.Lost(c.name, err)
	}
	switch code := reported.Code; {
	case code == "57014" && r.Limit > 0 && strings.Contains(reported.Message, "timeout"):
		return database.ErrTimedOut
	case code == "57014":
		return c.serverError("cancelled the query ("+reported.Message+")", "ask its administrator why")
	case reported.SeverityUnlocalized == "FATAL" || strings.HasPrefix(code, "08"):
		return remote.Lost(c.name, errors.New(reported.Message))
	case code == "25006":
		return remote.Refuse(reported.Message)
	case code == "42P01" && reported.Routine == "parserOpenTable":
		return c.serverError("has changed ("+reported.Message+")", "run flyquery connect to read its schema again")
	case code == "42601":
		phase = engine.Parsing
	}
	message := reported.Message
	if reported.Hint != "" {
		message += ". " + reported.Hint
	}
	return &engine.QueryError{Phase: phase, Message: message, Offset: offset(r.SQL, reported.Position)}
}

// offset gives the byte of a position, which counts characters from 1, or -1 for none.
func offset(sql string, position int32) int {
	if position < 1 {
		return -1
	}
	rest := sql
	for range position - 1 {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return len(sql) - len(rest)
}
