// Package catalog is flyquery's vocabulary: what a workspace knows about its
// data, and what an answer holds. It does no IO.
//
// The JSON form of these types is both what the commands print and what a
// workspace stores, so a field may be added but never renamed or removed.
package catalog

import (
	"fmt"
	"slices"
	"strings"
)

// Catalog is all that a workspace knows about its current tables.
type Catalog struct {
	Tables    []Table // in the order of first loading
	Relations []Relation
	Changes   []SchemaChange
	Metrics   []Metric
	Terms     []Term
	Examples  []Example
	Calendar  Calendar
	// Server is the address of the warehouse that holds the tables, without
	// any secret. It is empty when the workspace holds them itself.
	Server string
}

// Table returns the table of that name, in any case, or nil.
func (c *Catalog) Table(name string) *Table {
	i := slices.IndexFunc(c.Tables, func(t Table) bool { return strings.EqualFold(t.Name, name) })
	if i < 0 {
		return nil
	}
	return &c.Tables[i]
}

// TableNames lists the tables in the order of first loading.
func (c *Catalog) TableNames() []string {
	names := make([]string, len(c.Tables))
	for i, t := range c.Tables {
		names[i] = t.Name
	}
	return names
}

// FindTable is Table for a name that a user typed: it fails with a *NotFoundError.
func (c *Catalog) FindTable(name string) (*Table, error) {
	if t := c.Table(name); t != nil {
		return t, nil
	}
	return nil, &NotFoundError{Kind: "table", Name: name, Known: c.TableNames()}
}

// FindColumn resolves "table.column". It fails with a *NotFoundError.
func (c *Catalog) FindColumn(qualified string) (*Table, *Column, error) {
	table, column, _ := strings.Cut(qualified, ".")
	t, err := c.FindTable(table)
	if err != nil {
		return nil, nil, err
	}
	if found := t.Column(column); found != nil {
		return t, found, nil
	}
	return nil, nil, &NotFoundError{Kind: "column", Name: qualified, Known: t.ColumnNames()}
}

// NotFoundError reports a name or id that the workspace does not hold.
type NotFoundError struct {
	Kind  string // "table", "column", "metric" and so on
	Name  string
	Known []string // what could have been meant
}

func (e *NotFoundError) Error() string {
	const shown = 20
	message := fmt.Sprintf("unknown %s %q", e.Kind, e.Name)
	switch {
	case len(e.Known) == 0:
		return message
	case len(e.Known) > shown:
		return fmt.Sprintf("%s; choose from %s and %d more", message, strings.Join(e.Known[:shown], ", "), len(e.Known)-shown)
	default:
		return fmt.Sprintf("%s; choose from %s", message, strings.Join(e.Known, ", "))
	}
}
