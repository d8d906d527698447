package duckdb

import (
	"strings"

	"flyquery/pkg/catalog"
)

// KindOf gives the family of one of DuckDB's type names.
func KindOf(typeName string) catalog.Kind {
	if strings.HasSuffix(typeName, "]") {
		return catalog.KindNested
	}
	base, _, _ := strings.Cut(typeName, "(")
	switch base {
	case "VARCHAR", "ENUM":
		return catalog.KindText
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "BIGNUM",
		"UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT", "UHUGEINT":
		return catalog.KindInteger
	case "DECIMAL":
		return catalog.KindDecimal
	case "FLOAT", "DOUBLE":
		return catalog.KindFloat
	case "BOOLEAN":
		return catalog.KindBoolean
	case "DATE":
		return catalog.KindDate
	case "STRUCT", "TUPLE", "MAP", "UNION", "JSON", "VARIANT":
		return catalog.KindNested
	}
	if strings.HasPrefix(base, "TIMESTAMP") {
		return catalog.KindTimestamp
	}
	return catalog.KindOther
}

// ValueOf makes a Value of a cell that DuckDB cast to VARCHAR.
func ValueOf(kind catalog.Kind, cell string) catalog.Value {
	switch {
	case kind == catalog.KindTimestamp:
		cell = strings.Replace(cell, " ", "T", 1)
		if strings.HasSuffix(cell, "+00") { // every instance works in UTC
			cell += ":00"
		}
	case kind == catalog.KindDecimal && strings.HasPrefix(strings.TrimPrefix(cell, "-"), "."):
		cell = strings.Replace(cell, ".", "0.", 1)
	}
	return catalog.Value{Kind: kind, Text: cell}
}
