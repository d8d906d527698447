// Package retrieve chooses the part of the catalog that a model is shown for a
// question: the whole schema when that fits, and otherwise the tables that matter.
package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/values"
	"flyquery/pkg/settings"
)

// Request is a question, and where to look for what it is about.
type Request struct {
	Catalog  *catalog.Catalog
	Index    values.Index // may be nil
	Policy   *privacy.Policy
	Settings settings.Settings
	Question string   // with its hint, and the earlier questions of a conversation
	Keep     []string // tables to show whatever the question says
	// Embed gives a vector for each text. It may be nil.
	Embed  func(ctx context.Context, texts []string) ([][]float32, error)
	Tokens int // for the schema; 0 takes the setting
}

// Context is what a model may be shown. All of it has passed the privacy policy.
type Context struct {
	Tables    []catalog.Table // in the catalog's order; a very wide one lacks some columns
	Others    []string        // names of the tables left out, likeliest first
	Complete  bool            // no table or column is left out
	Relations []catalog.Relation
	Spellings []values.Match // stored values that the question seems to mention
	Metrics   []catalog.Metric
	Terms     []catalog.Term
	Examples  []catalog.Example
	Warnings  []catalog.Warning

	search *search
	tokens int
}

// search is what was found out about a question, whatever the budget.
type search struct {
	Request
	words     []string
	matches   []values.Match          // private ones too: they help to rank, and are never shown
	remarks   map[values.Match]string // on those that stand for more
	knowledge knowledge
	joins     graph
	ranked    []string // every table's name, likeliest first; nil until a schema does not fit
	warnings  []catalog.Warning
}

// Retrieve gathers the context of a question.
func Retrieve(ctx context.Context, req Request) (*Context, error) {
	s := &search{Request: req, words: terms(req.Question), joins: newGraph(req.Catalog)}
	if err := s.lookUp(ctx); err != nil {
		return nil, err
	}
	s.knowledge = bearing(req.Catalog, s.words, req.Settings.RetrievedExamples)
	tokens := cmp.Or(req.Tokens, req.Settings.SchemaTokens)
	if whole, ok := s.whole(tokens); ok {
		return whole, nil
	}
	if err := s.rankWithEmbeddings(ctx); err != nil {
		return nil, err
	}
	return s.within(tokens), nil
}

// Widen searches again, for what a model said was missing and with 50% more
// tokens. It reports whether that found anything more to show.
func (c *Context) Widen(ctx context.Context, missing []string) (*Context, bool, error) {
	if c.Complete {
		return c, false, nil
	}
	req := c.search.Request
	req.Question += "\n" + strings.Join(missing, "\n")
	req.Keep, req.Tokens = c.tableNames(), c.tokens*3/2
	req.Settings.RetrievedTables += len(req.Keep)
	wider, err := Retrieve(ctx, req)
	if err != nil || wider.columnCount() <= c.columnCount() {
		return c, false, err
	}
	return wider, true, nil
}

// Narrow halves the schema, for a model whose window it overflowed. It reports whether it could.
func (c *Context) Narrow() (*Context, bool) {
	const leastTokens = 200
	size := tokensIn(c.Schema())
	if size/2 < leastTokens {
		return c, false
	}
	s := *c.search
	if s.ranked == nil {
		s.ranked = s.rankByWords()
	}
	if len(c.Others) == 0 {
		s.ranked = slices.DeleteFunc(slices.Clone(s.ranked), func(name string) bool { return !slices.Contains(c.tableNames(), name) })
	}
	narrower := s.within(size / 2)
	return narrower, tokensIn(narrower.Schema()) < size
}

// Only keeps the named tables, shown so far or not, and those that join them.
// With no known name it changes nothing.
func (c *Context) Only(tables []string) *Context {
	var names []string
	for _, name := range tables {
		if t := c.search.Catalog.Table(name); t != nil && !slices.Contains(names, t.Name) {
			names = append(names, c.search.joins.link(t.Name, names)...)
		}
	}
	if len(names) == 0 {
		return c
	}
	chosen := map[string]catalog.Table{}
	for _, name := range names {
		if i := slices.Index(c.tableNames(), name); i >= 0 {
			chosen[name] = c.Tables[i]
		} else {
			chosen[name] = c.search.fitted(name, c.tokens/len(names))
		}
	}
	return c.search.context(chosen, c.tokens)
}

func (c *Context) tableNames() []string { return (&catalog.Catalog{Tables: c.Tables}).TableNames() }

func (c *Context) columnCount() int {
	count := 0
	for _, t := range c.Tables {
		count += len(t.Columns)
	}
	return count
}

// context shows the chosen tables, which have passed the policy, with what else concerns them.
func (s *search) context(chosen map[string]catalog.Table, tokens int) *Context {
	c := &Context{Complete: true, Warnings: s.warnings, search: s, tokens: tokens}
	for _, whole := range s.Catalog.Tables {
		shown, ok := chosen[whole.Name]
		if ok {
			c.Tables = append(c.Tables, shown)
		}
		c.Complete = c.Complete && ok && len(shown.Columns) == len(whole.Columns)
	}
	for _, r := range s.Catalog.Relations {
		if r.Usable && chosen[r.FromTable].Name != "" && chosen[r.ToTable].Name != "" {
			r.Reason = "" // it may quote values
			c.Relations = append(c.Relations, r)
		}
	}
	for _, m := range s.matches {
		t := chosen[m.Table]
		if column := t.Column(m.Column); column != nil && s.Policy.Shows(*column) && len(c.Spellings) < mostSpellings {
			c.Spellings = append(c.Spellings, m)
		}
	}
	c.Metrics, c.Terms, c.Examples = s.Policy.Definitions(s.knowledge.metrics, s.knowledge.terms, s.knowledge.examples)
	return c
}
