package database

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/text"
)

// Listings are a server's queries about its schemas. In each, {schemas} stands for the list of their names.
type Listings struct {
	// Schemas gives the name of every schema that could be connected.
	Schemas string
	// Columns gives schema, table, table's comment, column, type and comment, in the order of each table's columns.
	Columns string
	// Keys gives schema, table, column and key, for each part of each unique key. A part that is computed has no column.
	Keys string
	// ForeignKeys gives the same four for each part of each foreign key, in order, then the schema, table and column that it refers to.
	ForeignKeys string
	// Ordered gives each column of {schema} and {table} whose least and greatest value an index holds.
	Ordered string
}

// Name is a table's name on its server.
type Name struct{ Schema, Table string }

func (n Name) String() string { return text.QuoteName(n.Schema) + "." + text.QuoteName(n.Table) }

// Fill puts the name, as strings, in place of a query's {schema} and {table}.
func (n Name) Fill(sql string) string {
	return strings.NewReplacer("{schema}", text.QuoteString(n.Schema), "{table}", text.QuoteString(n.Table)).Replace(sql)
}

// nameOf reads a table's Storage, which is never sent as it is: a workspace may come from someone else.
func nameOf(t catalog.Table) Name {
	parts := sqllex.Syntax{}.Tokens(t.Storage)
	return Name{sqllex.At(parts, 0).Value(), sqllex.At(parts, 2).Value()}
}

// Strings writes a list for IN.
func Strings(values []string) string {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = text.QuoteString(v)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// Texts gives the first column of some rows.
func Texts(rows []catalog.Row) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row[0].Text
	}
	return texts
}

// Schema implements engine.Source.
func (e *Engine) Schema(ctx context.Context) (engine.Schema, error) {
	l, release := e.borrow()
	defer release()
	var known, columns, keys, foreignKeys []catalog.Row
	listings := e.server.Listings
	for _, listing := range []struct {
		sql  string
		rows *[]catalog.Row
	}{{listings.Schemas, &known}, {listings.Columns, &columns}, {listings.Keys, &keys}, {listings.ForeignKeys, &foreignKeys}} {
		var err error
		if *listing.rows, err = l.ask(ctx, strings.ReplaceAll(listing.sql, "{schemas}", Strings(e.server.Schemas))); err != nil {
			return engine.Schema{}, e.aboutSchema(err)
		}
	}
	for _, name := range e.server.Schemas {
		if !slices.Contains(Texts(known), name) {
			return engine.Schema{}, fmt.Errorf("%s: %w", e.server.Name, &catalog.NotFoundError{Kind: "schema", Name: name, Known: Texts(known)})
		}
	}
	if len(columns) == 0 {
		advice := "check what the user may read, or add ?schema= with some of " + strings.Join(Texts(known), ",")
		return engine.Schema{}, &engine.ServerError{Server: e.server.Name, Problem: "shows no table in " + e.server.Dataset, Advice: advice}
	}
	schema := engine.Schema{Tables: e.tables(columns)}
	declare(&schema, readKeys(keys), readKeys(foreignKeys))
	return schema, nil
}

func (e *Engine) aboutSchema(err error) error {
	if _, faulty := errors.AsType[*engine.QueryError](err); faulty {
		return &engine.ServerError{Server: e.server.Name, Problem: "would not describe " + e.server.Dataset + " (" + err.Error() + ")", Advice: "check what the user may see"}
	}
	return err
}

// tables gives each its own name, unless an earlier schema has taken that, in any case. It is then schema_table.
func (e *Engine) tables(columns []catalog.Row) []catalog.Table {
	slices.SortStableFunc(columns, func(a, b catalog.Row) int {
		if a[0].Text == b[0].Text {
			return strings.Compare(a[1].Text, b[1].Text)
		}
		return slices.Index(e.server.Schemas, a[0].Text) - slices.Index(e.server.Schemas, b[0].Text)
	})
	var listed catalog.Catalog
	for _, row := range columns {
		name := Name{row[0].Text, row[1].Text}
		if n := len(listed.Tables); n == 0 || listed.Tables[n-1].Storage != name.String() {
			t := catalog.Table{Name: name.Table, Storage: name.String(), Description: row[2].Text}
			for listed.Table(t.Name) != nil {
				t.Name = name.Schema + "_" + t.Name
			}
			listed.Tables = append(listed.Tables, t)
		}
		t := &listed.Tables[len(listed.Tables)-1]
		t.Columns = append(t.Columns, e.server.Column(row[3].Text, strings.ToUpper(row[4].Text), row[5].Text))
	}
	return listed.Tables
}

// Statistics implements engine.Source. A range comes from an index, since the server's estimate of it may be stale.
func (e *Engine) Statistics(ctx context.Context, t catalog.Table) (engine.Statistics, error) {
	l, release := e.borrow()
	defer release()
	stats, err := e.server.Statistics(ctx, l.ask, nameOf(t))
	if err != nil {
		return engine.Statistics{Rows: math.NaN()}, err
	}
	ordered, err := l.ask(ctx, nameOf(t).Fill(e.server.Listings.Ordered))
	for _, name := range Texts(ordered) {
		c := t.Column(name)
		if c == nil || !c.Kind.Numeric() && !c.Kind.Temporal() {
			continue
		}
		ends, err := l.ask(ctx, fmt.Sprintf("SELECT min(%[1]s), max(%[1]s) FROM %s", text.QuoteName(c.Name), nameOf(t)))
		if err != nil {
			return stats, err
		}
		column, known := stats.Columns[c.Name]
		if !known {
			column.Distinct, column.NullShare = math.NaN(), math.NaN()
		}
		column.Min, column.Max = ends[0][0].Text, ends[0][1].Text
		stats.Columns[c.Name] = column
	}
	return stats, err
}

// Sample implements engine.Source.
func (e *Engine) Sample(ctx context.Context, t catalog.Table) (catalog.Result, error) {
	l, release := e.borrow()
	defer release()
	read := func(clause string) (catalog.Result, error) {
		sample := remote.NewSample(e.settings)
		return l.collect(ctx, fmt.Sprintf("%s %s LIMIT %d", remote.SelectAll(t, nameOf(t).String()), clause, sample.MaxRows+1), sample, t)
	}
	first, err := read("")
	if err != nil || !first.Truncated {
		return first, err
	}
	clause, err := e.server.Scatter(ctx, l.ask, nameOf(t), len(first.Rows))
	if err != nil || clause == "" {
		return first, err
	}
	scattered, err := read(clause)
	if err != nil || 2*len(scattered.Rows) < len(first.Rows) { // the server's estimate of the size was stale
		return first, err
	}
	scattered.Truncated = true
	return scattered, nil
}

// Count implements engine.Source.
func (e *Engine) Count(ctx context.Context, t catalog.Table) (int64, error) {
	l, release := e.borrow()
	defer release()
	rows, err := l.ask(ctx, "SELECT count(*) FROM "+nameOf(t).String())
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(strings.Join(Texts(rows), ""), 10, 64)
}
