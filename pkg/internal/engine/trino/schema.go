package trino

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/text"
)

// Schema implements engine.Source. Trino declares no keys.
func (e *Engine) Schema(ctx context.Context) (engine.Schema, error) {
	tables, err := e.tables(ctx)
	return engine.Schema{Tables: tables}, err
}

func (e *Engine) tables(ctx context.Context) ([]catalog.Table, error) {
	inCatalog, inSchema := text.QuoteString(e.address.catalog), text.QuoteString(e.address.schema)
	// The JDBC listing is the one that shows comments on every version.
	columns, err := e.rows(ctx, "SELECT table_name, column_name, type_name, remarks FROM system.jdbc.columns WHERE table_cat = "+
		inCatalog+" AND table_schem = "+inSchema+" ORDER BY table_name, ordinal_position", 4)
	if err != nil {
		return nil, e.aboutSchema(err)
	}
	if len(columns) == 0 {
		return nil, e.whyNoTables(ctx)
	}
	comments, err := e.rows(ctx, "SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = "+
		inCatalog+" AND schema_name = "+inSchema+" AND comment IS NOT NULL", 2)
	if err != nil {
		return nil, e.aboutSchema(err)
	}
	var listed catalog.Catalog
	for _, row := range columns {
		if n := len(listed.Tables); n == 0 || listed.Tables[n-1].Name != row[0].Text {
			listed.Tables = append(listed.Tables, catalog.Table{Name: row[0].Text, Storage: row[0].Text})
		}
		t := &listed.Tables[len(listed.Tables)-1]
		t.Columns = append(t.Columns, remote.NewColumn(row[1].Text, strings.ToUpper(row[2].Text), parseType(row[2].Text).kind(), row[3].Text))
	}
	for _, row := range comments {
		if t := listed.Table(row[0].Text); t != nil {
			t.Description = row[1].Text
		}
	}
	return listed.Tables, nil
}

func (e *Engine) aboutSchema(err error) error {
	if c, ok := errors.AsType[*complaint](err); ok {
		return e.serverError("would not describe "+e.address.Schema()+" ("+c.message+")", "check what the user may see")
	}
	return err
}

// whyNoTables tells a missing catalog or schema from an empty one.
func (e *Engine) whyNoTables(ctx context.Context) error {
	for _, level := range []struct{ kind, name, listing string }{
		{"catalog", e.address.catalog, "SHOW CATALOGS"},
		{"schema", e.address.schema, "SHOW SCHEMAS FROM " + text.QuoteName(e.address.catalog)},
	} {
		known, err := e.texts(ctx, level.listing)
		if err != nil {
			return e.aboutSchema(err)
		}
		if !slices.Contains(known, level.name) {
			return fmt.Errorf("the Trino server at %s: %w", e.address.origin(), &catalog.NotFoundError{Kind: level.kind, Name: level.name, Known: known})
		}
	}
	return e.serverError("shows no table in "+e.address.Schema(), "check the schema, and what the user may see")
}

// Statistics asks for a table's statistics.
func (e *Engine) Statistics(ctx context.Context, t catalog.Table) (engine.Statistics, error) {
	const name, distinct, nullShare, rowCount, low, high = 0, 2, 3, 4, 5, 6
	rows, err := e.rows(ctx, "SHOW STATS FOR "+e.address.qualify(t.Name), high+1)
	stats := engine.Statistics{Rows: math.NaN(), Columns: map[string]engine.ColumnStatistics{}}
	for _, row := range rows {
		if row[name].IsNull() {
			stats.Rows = remote.Estimate(row[rowCount])
		} else if c := t.Column(row[name].Text); c != nil {
			spell := parseType(c.Type).fromWire
			stats.Columns[c.Name] = engine.ColumnStatistics{
				Distinct: remote.Estimate(row[distinct]), NullShare: remote.Estimate(row[nullShare]), Min: spell(row[low].Text), Max: spell(row[high].Text),
			}
		}
	}
	return stats, whileRunning(err)
}

// Sample gives the first rows that the server finds. TABLESAMPLE would be fairer, but reads the whole table.
func (e *Engine) Sample(ctx context.Context, t catalog.Table) (catalog.Result, error) {
	ctx, cancel := remote.Timed(ctx, e.settings.QueryTimeout)
	defer cancel()
	sample := remote.NewSample(e.settings)
	fields, err := e.send(ctx, request{sql: fmt.Sprintf("%s LIMIT %d", remote.SelectAll(t, e.address.qualify(t.Name)), sample.MaxRows+1), each: sample.Add})
	if len(sample.Rows) > 0 && len(fields) != len(t.Columns) && err == nil {
		return catalog.Result{}, e.unknownReply()
	}
	return sample.Result, whileRunning(err)
}

// Count counts a table's rows, which may read all of it.
func (e *Engine) Count(ctx context.Context, t catalog.Table) (int64, error) {
	counts, err := e.texts(ctx, "SELECT count(*) FROM "+e.address.qualify(t.Name))
	if err != nil {
		return 0, whileRunning(err)
	}
	return strconv.ParseInt(strings.Join(counts, ""), 10, 64)
}
