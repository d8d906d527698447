package trino

import (
	"regexp"
	"strings"

	"flyquery/pkg/catalog"
)

// dataType is one of Trino's types, taken apart.
type dataType struct {
	name string // in upper case, without parameters: TIMESTAMP WITH TIME ZONE
	// parts are an array's element, a map's key and value, or a row's fields.
	parts []dataType
}

var (
	parameters = regexp.MustCompile(`\([^()]*\)`)
	// fieldName starts a row's field, unless the field is a bare type of several words.
	fieldName  = regexp.MustCompile(`^(?:"(?:[^"]|"")*"|\w+) `)
	wordedType = regexp.MustCompile(`^(?:(?:TIME|TIMESTAMP) WITH TIME ZONE|INTERVAL (?:YEAR TO MONTH|DAY TO SECOND))$`)
)

// parseType reads a type as the server writes it: row(id bigint, tags array(varchar(8))).
func parseType(written string) dataType {
	written = strings.ToUpper(strings.TrimSpace(written))
	name, inner, _ := strings.Cut(written, "(")
	if name != "ARRAY" && name != "MAP" && name != "ROW" {
		return dataType{name: parameters.ReplaceAllString(written, "")}
	}
	t := dataType{name: name}
	for _, part := range splitParts(strings.TrimSuffix(inner, ")")) {
		if part = strings.TrimSpace(part); name == "ROW" && !wordedType.MatchString(part) {
			part = fieldName.ReplaceAllString(part, "")
		}
		t.parts = append(t.parts, parseType(part))
	}
	return t
}

// splitParts cuts at the commas that lie outside all parentheses and quotes.
func splitParts(list string) []string {
	var parts []string
	depth, start, quoted := 0, 0, false
	for i, r := range list {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// part is of no known type when the server's name for the whole did not say.
func (t dataType) part(i int) dataType {
	if i >= len(t.parts) {
		return dataType{}
	}
	return t.parts[i]
}

func (t dataType) kind() catalog.Kind {
	switch t.name {
	case "VARCHAR", "CHAR":
		return catalog.KindText
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT":
		return catalog.KindInteger
	case "DECIMAL", "NUMBER":
		return catalog.KindDecimal
	case "REAL", "DOUBLE":
		return catalog.KindFloat
	case "BOOLEAN":
		return catalog.KindBoolean
	case "DATE":
		return catalog.KindDate
	case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE":
		return catalog.KindTimestamp
	case "ARRAY", "MAP", "ROW", "JSON":
		return catalog.KindNested
	default:
		return catalog.KindOther
	}
}
