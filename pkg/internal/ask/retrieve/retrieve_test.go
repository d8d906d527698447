package retrieve_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/retrieve"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/workspace/workspacetest"
	"flyquery/pkg/settings"
)

// library holds readers, who borrow books through loans, and so many unrelated tables.
func library(t *testing.T, unrelated int) retrieve.Request {
	space := workspacetest.New(t,
		workspacetest.Table{Name: "readers", Query: "FROM (VALUES (1, 'São Paulo'), (2, 'Oslo')) t(id, city)"},
		workspacetest.Table{Name: "loans", Query: "SELECT 1 AS a, 1 AS b"},
		workspacetest.Table{Name: "books", Query: "SELECT 1 AS id, 'Jane Austen' AS writer"})
	cat, err := space.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	index := space.Values(cat.Tables)
	cat.Relations = []catalog.Relation{
		{FromTable: "loans", FromColumn: "a", ToTable: "readers", ToColumn: "id", Usable: true},
		{FromTable: "loans", FromColumn: "b", ToTable: "books", ToColumn: "id", Usable: true},
		{FromTable: "books", FromColumn: "id", ToTable: "readers", ToColumn: "id"},
	}
	for i := range unrelated {
		cat.Tables = slices.Insert(cat.Tables, 0, tableOf(fmt.Sprintf("t%d", i), 8))
	}
	return retrieve.Request{Catalog: cat, Index: index, Settings: settings.Default()}
}

func tableOf(name string, columns int) catalog.Table {
	t := catalog.Table{Name: name}
	for i := range columns {
		t.Columns = append(t.Columns, catalog.Column{Name: fmt.Sprintf("c%d", i), Type: "BIGINT"})
	}
	return t
}

func ask(t *testing.T, req retrieve.Request, question string) *retrieve.Context {
	t.Helper()
	req.Question, req.Policy = question, privacy.New(req.Settings, req.Catalog, question)
	c, err := retrieve.Retrieve(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func shows(c *retrieve.Context, tables ...string) bool {
	shown := catalog.Catalog{Tables: c.Tables}
	return !slices.ContainsFunc(tables, func(name string) bool { return shown.Table(name) == nil })
}

func withKnowledge(req retrieve.Request) retrieve.Request {
	req.Catalog.Metrics = []catalog.Metric{{Name: "reach", Expression: "count(readers.id)"}, {Name: "unsure", Expression: "1", Draft: true}}
	req.Catalog.Terms = []catalog.Term{{Name: "local", Definition: "Lives in Oslo", Filter: "readers.city = 'Oslo'"}, {Name: "overdue", Definition: "Late"}}
	req.Catalog.Examples = []catalog.Example{
		{Question: "readers in Oslo", SQL: "SELECT id FROM readers WHERE city = 'Oslo'"},
		{Question: "readers, in draft", SQL: "SELECT 1", Draft: true},
		{Question: "something else", SQL: "SELECT 2"},
	}
	return req
}

const localReaders = "local readers of Austen in sao paulo"

func TestASmallSchemaIsSentWhole(t *testing.T) {
	req := withKnowledge(library(t, 0))
	c := ask(t, req, localReaders)
	const want = `CREATE TABLE readers ( -- 2 rows
id INTEGER,
city VARCHAR, -- one of 'Oslo', 'São Paulo'
);
CREATE TABLE loans ( -- 1 rows
a INTEGER,
b INTEGER,
);
CREATE TABLE books ( -- 1 rows
id INTEGER,
writer VARCHAR, -- one of 'Jane Austen'
);
-- join: loans.a = readers.id
-- join: loans.b = books.id

Metrics:
reach = count(readers.id)

Glossary:
local: Lives in Oslo; rows where readers.city = 'Oslo'

Approved examples:
-- readers in Oslo
SELECT id FROM readers WHERE city = 'Oslo'

Stored values that the question may mean:
readers.city = 'São Paulo'
books.writer = 'Jane Austen'`
	if diff := cmp.Diff(want, c.Schema()+"\n\n"+c.Notes()); diff != "" {
		t.Error(diff)
	}
	if ask(t, req, "anything else").Schema() != c.Schema() {
		t.Error("the schema changes with the question, so no endpoint can cache it")
	}
	if _, more, _ := c.Widen(t.Context(), []string{"books"}); more {
		t.Error("a whole schema was widened")
	}
}

func TestNoValueIsShownWhenOnlyTheSchemaIsShared(t *testing.T) {
	req := withKnowledge(library(t, 0))
	req.Settings.Share = "schema"
	c := ask(t, req, localReaders)
	all := fmt.Sprint(c.Schema(), c.Notes(), c.Tables, c.Spellings, c.Terms, c.Examples)
	for _, value := range []string{"Oslo", "São", "Jane"} {
		if strings.Contains(all, value) {
			t.Errorf("%s is in %s", value, all)
		}
	}
}

func TestALargeSchemaIsSearched(t *testing.T) {
	req := library(t, 60)
	req.Tokens = 600
	c := ask(t, req, "who in oslo likes Jane Austen")
	if !shows(c, "readers", "books", "loans") || c.Complete || len(c.Tables)+len(c.Others) != 63 {
		t.Errorf("the tables with those values, and the one between them, are not all in:\n%s", c.Schema())
	}
	if size := llm.EstimateTokens(c.Schema()); size > req.Tokens || !strings.Contains(c.Schema(), c.Others[len(c.Others)-1]) {
		t.Errorf("%d tokens:\n%s", size, c.Schema())
	}

	wider, more, err := c.Widen(t.Context(), []string{"I need t7"})
	if err != nil || !more || shows(c, "t7") || !shows(wider, "t7", "loans") {
		t.Errorf("widening gave %v, %v:\n%s", more, err, wider.Schema())
	}
	if narrower, ok := c.Narrow(); !ok || llm.EstimateTokens(narrower.Schema()) > req.Tokens/2 || !shows(narrower, "readers", "books") {
		t.Errorf("narrowing gave:\n%s", narrower.Schema())
	}
	if only := c.Only([]string{"READERS", "books", "t7", "invented"}); len(only.Tables) != 4 || !shows(only, "loans", "t7") {
		t.Errorf("keeping to the grounded tables gave:\n%s", only.Schema())
	}
	req.Keep = []string{"t7"}
	if !shows(ask(t, req, "only oslo"), "t7") {
		t.Error("a follow-up lost its table")
	}
}

func TestAVeryWideTableKeepsTheColumnsThatMatter(t *testing.T) {
	wide := tableOf("survey", 3000)
	wide.Columns[2900].Description = "Yearly income"
	req := retrieve.Request{Catalog: &catalog.Catalog{Tables: []catalog.Table{wide}}, Settings: settings.Default(), Tokens: 500}
	c := ask(t, req, "average incomes")
	if schema := c.Schema(); !strings.Contains(schema, "c2900") || !strings.Contains(schema, "more columns") || llm.EstimateTokens(schema) > req.Tokens {
		t.Error(schema)
	}
}

func TestEmbeddingsFindWhatWordsMiss(t *testing.T) {
	req := library(t, 60)
	req.Tokens = 400
	req.Embed = func(_ context.Context, texts []string) (vectors [][]float32, _ error) {
		for _, text := range texts {
			vectors = append(vectors, []float32{float32(strings.Count(text, "novels") + strings.Count(text, "books")), 0.1})
		}
		return vectors, nil
	}
	if c := ask(t, req, "how many novels"); !shows(c, "books") {
		t.Error(c.Schema())
	}
	req.Embed = func(context.Context, []string) ([][]float32, error) { return nil, errors.New("down") }
	if c := ask(t, req, "how many novels"); shows(c, "books") || len(c.Warnings) != 1 {
		t.Errorf("with the embedding model down, the warnings are %v", c.Warnings)
	}
}
