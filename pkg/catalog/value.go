package catalog

import (
	"encoding/json"
	"strings"
)

// Kind is the family of a type, the same on every engine.
type Kind string

// The kinds. Only a Value is ever of KindNull.
const (
	KindNull      Kind = ""
	KindText      Kind = "text"
	KindInteger   Kind = "integer"
	KindDecimal   Kind = "decimal" // exact, with a fixed number of places
	KindFloat     Kind = "float"
	KindBoolean   Kind = "boolean"
	KindDate      Kind = "date"
	KindTimestamp Kind = "timestamp" // with or without a zone
	KindNested    Kind = "nested"    // a list, struct, map or JSON
	KindOther     Kind = "other"     // a time of day, interval, UUID or blob
)

// Numeric reports whether values of the kind can be summed.
func (k Kind) Numeric() bool { return k == KindInteger || k == KindDecimal || k == KindFloat }

// Temporal reports whether values of the kind lie on the calendar.
func (k Kind) Temporal() bool { return k == KindDate || k == KindTimestamp }

// Value is one cell. The zero Value is NULL.
//
// Text loses nothing: a number has every digit and no separators (a float may
// have an exponent, or be "nan", "inf" or "-inf"), a boolean is "true" or
// "false", dates and timestamps are ISO 8601, and a nested value is JSON.
type Value struct {
	Kind Kind
	Text string
}

// IsNull reports whether the cell is NULL.
func (v Value) IsNull() bool { return v.Kind == KindNull }

// NonFinite reports whether the cell is NaN or infinite, which JSON cannot hold.
func (v Value) NonFinite() bool {
	return v.Kind == KindFloat && (v.Text == "nan" || v.Text == "-nan" || v.Text == "inf" || v.Text == "-inf")
}

// String is the cell as every format prints it: its Text, but with a space for
// the T of a timestamp that has no zone, as databases and spreadsheets write it.
func (v Value) String() string {
	day, clock, ok := strings.Cut(v.Text, "T")
	if v.Kind != KindTimestamp || !ok || strings.ContainsAny(clock, "+-Z") {
		return v.Text
	}
	return day + " " + clock
}

// MarshalJSON writes numbers, booleans and nested values as themselves, NaN
// and infinity as null, and the rest as strings.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.IsNull() || v.NonFinite():
		return []byte("null"), nil
	case v.Kind.Numeric() || v.Kind == KindBoolean || v.Kind == KindNested && json.Valid([]byte(v.Text)):
		return []byte(v.Text), nil
	default:
		return json.Marshal(v.String())
	}
}

// Row is one row of a result.
type Row []Value

// Field is a column of a result.
type Field struct {
	Name string `json:"name"`
	Type string `json:"type"` // the engine's name for it
	Kind Kind   `json:"kind"`
	// Label is what people call the column. Without one, they read its Name.
	Label string `json:"label,omitempty"`
	Unit  Unit   `json:"unit,omitzero"`
}

// Result is what a query gave.
type Result struct {
	Columns   []Field `json:"columns"`
	Rows      []Row   `json:"rows"`
	Truncated bool    `json:"truncated"` // the query has more rows than these
}
