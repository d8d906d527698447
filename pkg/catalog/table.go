package catalog

import (
	"slices"
	"strings"
	"time"
)

// Table is one snapshot of a table, with what is known about it.
type Table struct {
	Name     string `json:"name"`
	Rows     int64  `json:"rows"`
	Snapshot int    `json:"snapshot"` // counts this table's loads, from 1
	// RowsAtLeast says that Rows is only the size of a sample of a larger table.
	RowsAtLeast bool         `json:"rows_at_least,omitempty"`
	Columns     []Column     `json:"columns"`
	Description string       `json:"description,omitempty"`
	Synonyms    []string     `json:"synonyms,omitempty"`
	LoadedAt    time.Time    `json:"loaded_at"`
	Sources     []Source     `json:"sources,omitempty"`
	Load        LoadOptions  `json:"load,omitzero"`
	Conventions Conventions  `json:"conventions,omitzero"`
	Meaning     TableMeaning `json:"meaning,omitzero"`
	Stated      []Statement  `json:"stated,omitempty"`
	// LongViewOf names the table whose period columns this one holds as rows. Such a view has no Storage.
	LongViewOf string `json:"long_view_of,omitempty"`
	// Storage names the table in the engine that holds this snapshot's rows.
	Storage string `json:"storage"`
}

// Column returns the column of that name, in any case, or the one that had
// that name before a rename, or nil.
func (t *Table) Column(name string) *Column {
	named := func(s string) bool { return strings.EqualFold(s, name) }
	i := slices.IndexFunc(t.Columns, func(c Column) bool { return named(c.Name) })
	if i < 0 {
		i = slices.IndexFunc(t.Columns, func(c Column) bool { return slices.ContainsFunc(c.FormerNames, named) })
	}
	if i < 0 {
		return nil
	}
	return &t.Columns[i]
}

// ColumnNames lists the columns in order.
func (t *Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Source is a file that a snapshot was read from, as it was then.
type Source struct {
	Path     string    `json:"path"` // absolute, or "-" for standard input
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified,omitzero"`
	Digest   string    `json:"digest,omitempty"` // of the content
}

// Column is a column of a table.
type Column struct {
	Name   string `json:"name"`
	Header string `json:"header"` // as the source spells it
	Type   string `json:"type"`   // the engine's name for it
	Kind   Kind   `json:"kind"`
	Notes
	Profile Profile `json:"profile"`
	// Notation is how the source wrote the values.
	Notation Notation      `json:"notation,omitzero"`
	Meaning  ColumnMeaning `json:"meaning,omitzero"`
}

// Notes are what people and agents have said about a column. They follow it
// from one snapshot to the next, and through a rename.
type Notes struct {
	Description string      `json:"description,omitempty"`
	DescribedBy Author      `json:"described_by,omitempty"`
	Synonyms    []string    `json:"synonyms,omitempty"`
	FormerNames []string    `json:"former_names,omitempty"` // these still work in questions and SQL
	Personal    bool        `json:"personal,omitempty"`     // tagged by a user: no value may reach a model
	Stated      []Statement `json:"stated,omitempty"`
}

// Author says who wrote a description.
type Author string

// What a user wrote is never overwritten.
const (
	AuthorUser   Author = "user"
	AuthorModel  Author = "model"
	AuthorSource Author = "source" // a comment in a warehouse
)

// Profile summarises the values of a column. Its values are in the form of Value.Text.
type Profile struct {
	Nulls    int64  `json:"nulls"`
	Distinct int64  `json:"distinct"`         // exact when Complete, Indexed or Unique; otherwise an estimate
	Unique   bool   `json:"unique,omitempty"` // no value repeats, by an exact count
	Min      string `json:"min,omitempty"`
	Max      string `json:"max,omitempty"`
	// Values holds every distinct value, commonest first, when Complete; otherwise a few.
	Values   []string `json:"values,omitempty"`
	Complete bool     `json:"complete,omitempty"`
	// Indexed says that the workspace can look up every value of this text column without a scan.
	Indexed bool `json:"indexed,omitempty"`
	// Personal says that the values look like e-mail addresses, or phone, card, account or identity numbers.
	Personal bool `json:"personal,omitempty"`
	// Sampled says that the figures come from statistics or from some of the rows.
	Sampled bool `json:"sampled,omitempty"`
}
