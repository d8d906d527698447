package mcpserver

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"flyquery/cmd/internal/chart"
)

// The arguments that take one of a few words.
type (
	grain     string
	operator  string
	chartKind string
	draftKind string
)

// schemaOf describes a tool's arguments. It panics for a type that JSON cannot hold.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[grain]():     oneOf("day", "week", "month", "quarter", "year"),
		reflect.TypeFor[operator]():  oneOf("in", "not_in", "lt", "le", "gt", "ge", "contains", "is_null", "not_null"),
		reflect.TypeFor[chartKind](): oneOf(chart.Kinds...),
		reflect.TypeFor[draftKind](): oneOf("metric", "term", "example"),
	}})
	if err != nil {
		panic(err)
	}
	narrow(schema)
	return schema
}

func oneOf(words ...string) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, word)
	}
	return schema
}

// narrow makes each list a plain array, since not every client takes a choice of types, and keeps numbers from being negative.
func narrow(schema *jsonschema.Schema) {
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		narrow(schema.Items)
	}
	if schema.Type == "integer" {
		schema.Minimum = new(0.0)
	}
	for _, property := range schema.Properties {
		narrow(property)
	}
}
