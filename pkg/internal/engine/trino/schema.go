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
	"flyquery/pkg/internal/text"
)

// Tables lists the schema's tables and views by name, with their columns and comments.
func (e *Engine) Tables(ctx context.Context) ([]catalog.Table, error) {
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
			listed.Tables = append(listed.Tables, catalog.Table{Name: row[0].Text})
		}
		t := &listed.Tables[len(listed.Tables)-1]
		t.Columns = append(t.Columns, newColumn(row[1].Text, row[2].Text, row[3].Text))
	}
	for _, row := range comments {
		if t := listed.Table(row[0].Text); t != nil {
			t.Description = row[1].Text
		}
	}
	return listed.Tables, nil
}

func newColumn(name, typeName, comment string) catalog.Column {
	c := catalog.Column{Name: name, Header: name, Type: strings.ToUpper(typeName), Kind: parseType(typeName).kind()}
	if comment != "" {
		c.Description, c.DescribedBy = comment, catalog.AuthorSource
	}
	return c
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

// Statistics are what a server estimates of a table without reading it. A figure that it lacks is NaN.
type Statistics struct {
	Rows    float64
	Columns map[string]ColumnStatistics
}

// ColumnStatistics are the estimates for one column.
type ColumnStatistics struct {
	Distinct, NullShare float64
	Min, Max            string // in the form of Value.Text, or empty
}

// Statistics asks for a table's statistics.
func (e *Engine) Statistics(ctx context.Context, t catalog.Table) (Statistics, error) {
	const name, distinct, nullShare, rowCount, low, high = 0, 2, 3, 4, 5, 6
	rows, err := e.rows(ctx, "SHOW STATS FOR "+e.address.qualify(t.Name), high+1)
	stats := Statistics{Rows: math.NaN(), Columns: map[string]ColumnStatistics{}}
	for _, row := range rows {
		if row[name].IsNull() {
			stats.Rows = estimate(row[rowCount])
		} else if c := t.Column(row[name].Text); c != nil {
			spell := parseType(c.Type).fromWire
			stats.Columns[c.Name] = ColumnStatistics{estimate(row[distinct]), estimate(row[nullShare]), spell(row[low].Text), spell(row[high].Text)}
		}
	}
	return stats, whileRunning(err)
}

func estimate(v catalog.Value) float64 {
	if f, err := strconv.ParseFloat(v.Text, 64); err == nil {
		return f
	}
	return math.NaN()
}

// valueOverhead is the memory that a catalog.Value takes beside its text.
const valueOverhead = 32

// Sample gives the first rows that the server finds of a table, and says in
// Truncated whether there are more. TABLESAMPLE would be fairer, but reads the whole table.
func (e *Engine) Sample(ctx context.Context, t catalog.Table) (catalog.Result, error) {
	ctx, cancel := e.timed(ctx)
	defer cancel()
	names := t.ColumnNames()
	for i, name := range names {
		names[i] = text.QuoteName(name)
	}
	limit, room := e.settings.TrinoSampleRows, e.settings.TrinoSampleMB<<20
	var sample catalog.Result
	_, err := e.send(ctx, request{
		sql: fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(names, ", "), e.address.qualify(t.Name), limit+1),
		each: func(row catalog.Row) error {
			if len(row) != len(names) {
				return e.unknownReply()
			}
			if sample.Truncated = len(sample.Rows) == limit || room < 0; sample.Truncated {
				return errEnough
			}
			sample.Rows = append(sample.Rows, row)
			for _, v := range row {
				room -= valueOverhead + len(v.Text)
			}
			return nil
		},
	})
	return sample, whileRunning(err)
}

// Count counts a table's rows, which may read all of it.
func (e *Engine) Count(ctx context.Context, t catalog.Table) (int64, error) {
	counts, err := e.texts(ctx, "SELECT count(*) FROM "+e.address.qualify(t.Name))
	if err != nil {
		return 0, whileRunning(err)
	}
	return strconv.ParseInt(strings.Join(counts, ""), 10, 64)
}
