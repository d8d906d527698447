package mcpserver

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func (s *server) addCatalogTools() {
	add(s, tool{name: "search_schema", title: "Search the schema", description: `Describes the tables: their columns, sample values and joins,
		what one row is, which date to use and how each number adds up. It also gives the metrics, glossary terms and approved examples that
		bear on the search. A small schema comes whole. Call this before you write a query.`}, s.searchSchema)
	add(s, tool{name: "find_values", title: "Look up stored values", description: `Finds how a text value is spelt in the data, and which column holds it.
		Call this before you filter on a name or a category that the schema does not list. It matches the start of a value or whole words in it,
		whatever their case and accents. Personal columns are not searched, and very large ones only in a sample.`}, s.findValues)
	add(s, tool{name: "inspect", title: "Inspect a table", description: `Reads one table through, and reports the period that it covers, each column's range
		or commonest values, the guesses that the user should confirm, and what looks wrong: repeated rows, placeholders, values with no partner in a join,
		outliers and gaps in time. Each remedy holds the arguments of a flyquery command for the user to run.`}, s.inspect)
}

type schemaInput struct {
	Search string   `json:"search,omitempty" jsonschema:"the user's question, or a few words of it"`
	Tables []string `json:"tables,omitempty" jsonschema:"describe only these tables"`
}

func (s *server) searchSchema(ctx context.Context, in schemaInput) ([]mcp.Content, error) {
	described, err := s.view.Schema(ctx, flyquery.SchemaOptions(in))
	return s.textReply(described), err
}

type valuesInput struct {
	Text   string `json:"text,omitempty" jsonschema:"the start of a value, or words in it; leave it out to list a column's values"`
	Column string `json:"column,omitempty" jsonschema:"search only this table.column"`
}

type valuesReply struct {
	Truncated bool          `json:"truncated"`
	Values    []storedValue `json:"values"`
}

type storedValue struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

func (s *server) findValues(ctx context.Context, in valuesInput) ([]mcp.Content, error) {
	if in == (valuesInput{}) {
		return nil, invalid("there is nothing to look for", "give text, a column or both")
	}
	limit := min(defaultRows, s.MaxRows)
	found, err := s.view.Values(ctx, flyquery.ValuesOptions{Text: in.Text, Column: in.Column, Limit: limit + 1})
	if err != nil {
		return nil, err
	}
	values := make([]storedValue, len(found))
	for i, v := range found {
		values[i] = storedValue{v.Table + "." + v.Column, v.Value}
	}
	return s.fittedReply(min(limit, len(values)), func(n int) any { return valuesReply{n < len(values), values[:n]} })
}

type inspectInput struct {
	Table string `json:"table"`
}

func (s *server) inspect(ctx context.Context, in inspectInput) ([]mcp.Content, error) {
	reports, err := s.view.Inspect(ctx, flyquery.InspectOptions{Tables: []string{in.Table}})
	if err != nil {
		return nil, err
	}
	// A wide table loses its last columns, and none of its findings.
	all := reports[0].Columns
	return s.fittedReply(len(all), func(n int) any {
		report := reports[0]
		if report.Columns = all[:n]; n < len(all) {
			message := fmt.Sprintf("only the first %d of %d columns fit in a reply", n, len(all))
			report.Warnings = append(slices.Clip(report.Warnings), catalog.Warning{Code: "columns_cut", Message: message})
		}
		return report
	})
}
