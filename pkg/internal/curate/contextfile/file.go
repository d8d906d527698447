// Package contextfile holds all that a workspace has been taught as one YAML
// file. The file is sorted and has no ids or times, so that it differs in
// version control only where the knowledge does.
package contextfile

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
	"flyquery/pkg/internal/meaning"
)

const (
	version = 1
	heading = "# What flyquery has been taught. `flyquery context apply FILE` makes a workspace match it.\n"
)

type document struct {
	Version   int               `yaml:"version"`
	Calendar  facts             `yaml:"calendar,omitempty"`
	Metrics   map[string]metric `yaml:"metrics,omitempty"`
	Glossary  map[string]term   `yaml:"glossary,omitempty"`
	Examples  []example         `yaml:"examples,omitempty"`
	Relations []relation        `yaml:"relations,omitempty"`
	Tables    map[string]table  `yaml:"tables,omitempty"`
}

type metric struct {
	Expression  string   `yaml:"expression"`
	Description string   `yaml:"description,omitempty"`
	Synonyms    []string `yaml:"synonyms,omitempty,flow"`
	Draft       bool     `yaml:"draft,omitempty"`
	Date        string   `yaml:"date,omitempty"`
}

type term struct {
	Definition string   `yaml:"definition,omitempty"`
	Means      string   `yaml:"means,omitempty"`
	Filter     string   `yaml:"filter,omitempty"`
	Synonyms   []string `yaml:"synonyms,omitempty,flow"`
	Draft      bool     `yaml:"draft,omitempty"`
}

type example struct {
	Question string `yaml:"question"`
	SQL      string `yaml:"sql"`
	Draft    bool   `yaml:"draft,omitempty"`
}

// relation is a user's decision. What the detector finds follows from the data, and is not written.
type relation struct {
	From   string `yaml:"from"`
	To     string `yaml:"to"`
	Status string `yaml:"status"`
}

const (
	approved = "approved"
	rejected = "rejected"
)

type table struct {
	Description string              `yaml:"description,omitempty"`
	Synonyms    []string            `yaml:"synonyms,omitempty,flow"`
	Facts       facts               `yaml:"facts,omitempty"`
	Load        catalog.LoadOptions `yaml:"load,omitempty"`
	Columns     map[string]column   `yaml:"columns,omitempty"`
}

type column struct {
	Description string `yaml:"description,omitempty"`
	// DescribedBy is left out for a user.
	DescribedBy catalog.Author `yaml:"described_by,omitempty"`
	Synonyms    []string       `yaml:"synonyms,omitempty,flow"`
	Personal    bool           `yaml:"personal,omitempty"`
	Facts       facts          `yaml:"facts,omitempty"`
}

// Export writes what the catalog has been taught.
func Export(cat *catalog.Catalog) ([]byte, error) {
	out := bytes.NewBufferString(heading)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(documentOf(cat)), encoder.Close())
	return out.Bytes(), err
}

func documentOf(cat *catalog.Catalog) document {
	d := document{Version: version, Metrics: map[string]metric{}, Glossary: map[string]term{}, Tables: map[string]table{}}
	d.Calendar = factsOf(meaning.CalendarStatements(cat.Calendar))
	for _, m := range cat.Metrics {
		d.Metrics[m.Name] = metric{m.Expression, m.Description, sorted(m.Synonyms), m.Draft, m.Date}
	}
	for _, t := range cat.Terms {
		d.Glossary[t.Name] = term{t.Definition, t.Means, t.Filter, sorted(t.Synonyms), t.Draft}
	}
	for _, e := range cat.Examples {
		d.Examples = append(d.Examples, example{e.Question, e.SQL, e.Draft})
	}
	for _, r := range cat.Relations {
		if status := statuses[r.Status]; status != "" {
			d.Relations = append(d.Relations, relation{r.From(), r.To(), status})
		}
	}
	for _, t := range cat.Tables {
		if entry := tableOf(t); !reflect.ValueOf(entry).IsZero() {
			d.Tables[t.Name] = entry
		}
	}
	slices.SortFunc(d.Examples, func(a, b example) int {
		return cmp.Compare(curate.QuestionKey(a.Question), curate.QuestionKey(b.Question))
	})
	slices.SortFunc(d.Relations, func(a, b relation) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return d
}

var statuses = map[catalog.RelationStatus]string{catalog.RelationApproved: approved, catalog.RelationRejected: rejected}

func tableOf(t catalog.Table) table {
	entry := table{Description: t.Description, Synonyms: sorted(t.Synonyms), Load: t.Load, Facts: factsOf(t.Stated)}
	columns := map[string]column{}
	for _, c := range t.Columns {
		if notes := columnOf(c.Notes); !reflect.ValueOf(notes).IsZero() {
			columns[c.Name], entry.Columns = notes, columns
		}
	}
	return entry
}

// columnOf leaves out a warehouse's own comment, which comes again with each connection.
func columnOf(notes catalog.Notes) column {
	c := column{Description: notes.Description, Synonyms: sorted(notes.Synonyms), Personal: notes.Personal, Facts: factsOf(notes.Stated)}
	switch notes.DescribedBy {
	case catalog.AuthorSource:
		c.Description = ""
	case catalog.AuthorModel:
		c.DescribedBy = catalog.AuthorModel
	case catalog.AuthorUser:
	}
	return c
}

// sorted is nil for no words.
func sorted(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
