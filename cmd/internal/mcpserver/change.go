package mcpserver

import (
	"context"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/cmd/internal/present"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func (s *server) addChangingTools() {
	if !s.Temporary {
		add(s, tool{name: "add_draft", title: "Propose a definition", effect: adds, description: `Saves a metric, a glossary term or an example as a draft, when the
		user has explained one or confirmed a query. It is checked, replaces nothing, and is not used until the user publishes it:
		give the user the command in the reply.`}, s.addDraft)
	}
	if len(s.Folders) > 0 {
		add(s, tool{name: "load", title: "Load files", effect: replaces, description: `Loads a data file, or those of a folder, such as CSV, Excel, JSON or Parquet.
			Each becomes a table named after it. A table of that name gets a new snapshot, and the user can restore the one before.
			Only what lies in these folders can be loaded: ` + strings.Join(s.Folders, ", ")}, s.load)
	}
}

type draftInput struct {
	Kind        draftKind `json:"kind"`
	Name        string    `json:"name" jsonschema:"of the metric or term; for an example, its question"`
	SQL         string    `json:"sql,omitempty" jsonschema:"for a metric, an aggregate such as sum(orders.amount); for a term, a condition on rows; for an example, its SELECT"`
	Means       string    `json:"means,omitempty" jsonschema:"for a term, the table, table.column or metric that it stands for"`
	Description string    `json:"description,omitempty" jsonschema:"of a metric or term, in a sentence"`
	Synonyms    []string  `json:"synonyms,omitempty"`
	Table       string    `json:"table,omitempty" jsonschema:"the table that count(*) counts"`
}

func (s *server) addDraft(ctx context.Context, in draftInput) ([]mcp.Content, error) {
	options := flyquery.DraftOptions{Table: in.Table}
	switch catalog.Subject(in.Kind) {
	case catalog.OfMetric:
		options.Metric = &catalog.Metric{Name: in.Name, Expression: in.SQL, Description: in.Description, Synonyms: in.Synonyms}
	case catalog.OfTerm:
		options.Term = &catalog.Term{Name: in.Name, Filter: in.SQL, Means: in.Means, Definition: in.Description, Synonyms: in.Synonyms}
	default:
		options.Example = &catalog.Example{Question: in.Name, SQL: in.SQL}
	}
	edit, err := s.workspace.AddDraft(ctx, options)
	if err != nil {
		return nil, err
	}
	publish := map[catalog.Subject][]string{
		catalog.OfMetric:  {"metrics", "publish", edit.Name},
		catalog.OfTerm:    {"glossary", "publish", edit.Name},
		catalog.OfExample: {"examples", "approve", strconv.Itoa(edit.ID)},
	}
	return s.jsonReply(struct {
		catalog.Edit
		Publish string `json:"publish"`
	}{edit, "flyquery " + present.CommandLine(append(publish[edit.Kind], "--workspace", s.workspace.Dir())...)})
}

type loadInput struct {
	Path string `json:"path" jsonschema:"absolute, or relative to one of the folders"`
}

func (s *server) load(ctx context.Context, in loadInput) ([]mcp.Content, error) {
	if in.Path == "" {
		return nil, invalid("the path is empty", `name a file, or "." for the whole of the first folder`)
	}
	tables, err := s.workspace.IngestWithin(ctx, s.Folders, in.Path)
	if err != nil {
		return nil, err
	}
	return s.jsonReply(tables)
}
