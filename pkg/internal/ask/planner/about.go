package planner

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/english"
)

// aboutQuestions is how many questions answer "what can I ask".
const aboutQuestions = 8

// about answers a question about the catalog itself, such as "what tables are there". It returns nil for any other.
func (p *Planner) about(ctx context.Context, r Request) *Plan {
	topic, tables := p.topic(english.Tokenize(r.Question))
	plan := &Plan{}
	if r.Previous != nil {
		plan.State = *r.Previous
	}
	switch {
	case topic == english.Questions:
		plan.Reading, plan.About = "some questions that this data can answer", table("question")
		for _, question := range p.Suggest(ctx, aboutQuestions) {
			addRow(plan.About, question)
		}
	case topic == english.Columns || topic == english.Contents && len(tables) > 0:
		plan.Reading, plan.About = p.columns(tables)
	case topic == english.Contents:
		plan.Reading, plan.About = "the tables", table("table", "rows", "columns")
		plan.About.Columns[1] = catalog.Field{Name: "rows", Type: "BIGINT", Kind: catalog.KindInteger}
		for _, t := range p.tables() {
			addRow(plan.About, t.Name, strconv.FormatInt(t.Rows, 10), some(t.ColumnNames()))
		}
	case topic == english.Definitions:
		plan.Reading, plan.About = "the metrics and glossary terms", p.definitions()
	case topic == english.Joins:
		plan.Reading, plan.About = "the relations that questions can use", table("from", "to")
		for _, relation := range p.lexicon.Catalog.Relations {
			if relation.Usable {
				addRow(plan.About, relation.From(), relation.To())
			}
		}
	default:
		return nil
	}
	return plan
}

// topic finds what a question asks of the catalog, when it has no words but those, small ones and the names of tables.
func (p *Planner) topic(tokens []english.Token) (topic english.Concept, tables []string) {
	names := p.lexicon.Match(tokens)
	topics := []english.Concept{english.Contents, english.Questions, english.Joins, english.Definitions, english.Columns}
	best := -1
	for i := 0; i < len(tokens); i++ {
		word := english.Singular(tokens[i].Word)
		at := slices.IndexFunc(topics, func(c english.Concept) bool { return english.Is(word, c) })
		end, table, taken := i, "", false
		for _, n := range names {
			if n.Start == i && n.Marks == 0 && n.Field == nil && n.Thing.Rows && n.End > end {
				end, table = n.End, n.Thing.Table
			}
			taken = taken || n.Start == i && n.Marks == 0
		}
		switch {
		case table != "":
			tables, i = append(tables, table), end-1
		case at >= 0 && !taken:
			best = max(best, at)
		case !english.Is(word, english.Chatter) && !slices.ContainsFunc(english.Senses(tokens[i].Word),
			func(s english.Sense) bool { return s.Lead != 0 }):
			return "", nil
		}
	}
	if best < 0 || len(tables) > 0 && topics[best] == english.Contents &&
		!slices.ContainsFunc(tokens, func(t english.Token) bool { return t.Word == "describe" || t.Word == "schema" }) {
		return "", nil
	}
	return topics[best], tables
}

// tables lists those that were loaded.
func (p *Planner) tables() []catalog.Table {
	return algebra.Keep(p.lexicon.Catalog.Tables, func(t catalog.Table) bool { return t.LongViewOf == "" })
}

func (p *Planner) columns(tables []string) (reading string, result *catalog.Result) {
	reading, result = "the columns of "+strings.Join(tables, " and "), table("table", "column", "type", "description")
	if len(tables) == 0 {
		reading, tables = "the columns of every table", algebra.Map(p.tables(), func(t catalog.Table) string { return t.Name })
	}
	for _, name := range tables {
		for _, c := range p.lexicon.Catalog.Table(name).Columns {
			addRow(result, name, c.Name, c.Type, c.Description)
		}
	}
	return reading, result
}

func (p *Planner) definitions() *catalog.Result {
	result := table("name", "kind", "meaning")
	for _, m := range p.lexicon.Catalog.Metrics {
		if !m.Draft {
			addRow(result, m.Name, "metric", m.Expression)
		}
	}
	for _, t := range p.lexicon.Catalog.Terms {
		if meanings := slices.DeleteFunc([]string{t.Means, t.Filter, t.Definition}, func(s string) bool { return s == "" }); !t.Draft {
			addRow(result, t.Name, "term", strings.Join(meanings, "; "))
		}
	}
	return result
}

func table(names ...string) *catalog.Result {
	result := &catalog.Result{Rows: []catalog.Row{}}
	for _, name := range names {
		result.Columns = append(result.Columns, catalog.Field{Name: name, Type: "VARCHAR", Kind: catalog.KindText})
	}
	return result
}

func addRow(result *catalog.Result, cells ...string) {
	row := make(catalog.Row, len(cells))
	for i, cell := range cells {
		row[i] = catalog.Value{Kind: result.Columns[i].Kind, Text: cell}
	}
	result.Rows = append(result.Rows, row)
}
