package database

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

// key is a unique or a foreign key.
type key struct {
	table    Name
	name     string
	columns  []string
	to       Name // of a foreign key
	referred []string
}

// readKeys gathers the rows of Listings.Keys or Listings.ForeignKeys.
func readKeys(rows []catalog.Row) []key {
	var keys []key
	for _, row := range rows {
		table, name := Name{row[0].Text, row[1].Text}, row[3].Text
		if n := len(keys); n == 0 || keys[n-1].table != table || keys[n-1].name != name {
			keys = append(keys, key{table: table, name: name})
		}
		k := &keys[len(keys)-1]
		k.columns = append(k.columns, row[2].Text)
		if len(row) > 4 {
			k.to, k.referred = Name{row[4].Text, row[5].Text}, append(k.referred, row[6].Text)
		}
	}
	return keys
}

// declare marks the unique columns, and lists the foreign keys between the schema's tables.
func declare(schema *engine.Schema, unique, foreign []key) {
	stored := map[Name]*catalog.Table{}
	for i, t := range schema.Tables {
		stored[nameOf(t)] = &schema.Tables[i]
	}
	for _, k := range unique {
		if t := stored[k.table]; len(k.columns) == 1 && readable(t, k.columns) {
			t.Column(k.columns[0]).Profile.Unique = true
		}
	}
	for _, k := range foreign {
		from, to := stored[k.table], stored[k.to]
		switch {
		case !readable(from, k.columns) || !readable(to, k.referred):
		case !slices.ContainsFunc(unique, k.covers): // which MySQL allows
			message := fmt.Sprintf("the foreign key from %s to %s is no join here, since what it refers to is not unique", from.Name, to.Name)
			schema.Warnings = append(schema.Warnings, catalog.Warning{Code: "foreign_key_unused", Message: message})
		default:
			schema.ForeignKeys = append(schema.ForeignKeys, catalog.Relation{
				FromTable: from.Name, FromColumn: k.columns[0], AlsoFrom: strings.Join(k.columns[1:], ","),
				ToTable: to.Name, ToColumn: k.referred[0], AlsoTo: strings.Join(k.referred[1:], ","),
			})
		}
	}
}

func readable(t *catalog.Table, columns []string) bool {
	return t != nil && !slices.ContainsFunc(columns, func(name string) bool { return t.Column(name) == nil })
}

// covers reports whether a foreign key refers to all of a unique one.
func (k key) covers(unique key) bool {
	return unique.table == k.to && !slices.ContainsFunc(unique.columns, func(name string) bool { return !slices.Contains(k.referred, name) })
}
