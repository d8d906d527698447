package llm

import (
	"fmt"
	"strings"

	"github.com/invopop/jsonschema"
)

// schema is a reply's Go type, in the three forms that a call needs.
type schema struct {
	rules  *jsonschema.Schema // what code checks: bounds too, and omitempty fields may be missing
	wire   *jsonschema.Schema // what every endpoint accepts as strict
	sketch string             // for the prompt, since some endpoints ignore the schema
}

func schemaOf[Out any](omit ...string) schema {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	rules := reflector.Reflect(new(Out))
	for _, field := range omit {
		rules.Properties.Delete(field)
	}
	return schema{rules, strict(rules), sketch(rules)}
}

// nullable returns the type that a field tagged "nullable" has when it is not null.
func nullable(s *jsonschema.Schema) (*jsonschema.Schema, bool) {
	if len(s.OneOf) == 0 {
		return s, false
	}
	return s.OneOf[0], true
}

// strict requires every property, as OpenAI demands, and leaves out the bounds
// that Anthropic refuses and the $schema that Gemini does.
func strict(s *jsonschema.Schema) *jsonschema.Schema {
	if inner, ok := nullable(s); ok {
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{strict(inner), {Type: "null"}}}
	}
	wire := &jsonschema.Schema{Type: s.Type, Enum: s.Enum, Description: s.Description}
	switch s.Type {
	case "array":
		wire.Items = strict(s.Items)
	case "object":
		wire.Properties, wire.AdditionalProperties = jsonschema.NewProperties(), jsonschema.FalseSchema
		for p := s.Properties.Oldest(); p != nil; p = p.Next() {
			wire.Properties.Set(p.Key, strict(p.Value))
			wire.Required = append(wire.Required, p.Key)
		}
	}
	return wire
}

// sketch shows a schema as an outline of its JSON, in a fraction of the tokens.
func sketch(s *jsonschema.Schema) string {
	if inner, ok := nullable(s); ok {
		return sketch(inner) + "|null"
	}
	var parts []string
	switch {
	case len(s.Enum) > 0:
		for _, choice := range s.Enum {
			parts = append(parts, fmt.Sprintf("%#v", choice))
		}
		return strings.Join(parts, "|")
	case s.Type == "array":
		return "[" + sketch(s.Items) + "]"
	case s.Type == "object":
		for p := s.Properties.Oldest(); p != nil; p = p.Next() {
			parts = append(parts, fmt.Sprintf("%q: %s", p.Key, sketch(p.Value)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case s.Minimum != "" && s.Maximum != "":
		return fmt.Sprintf("%s from %s to %s", s.Type, s.Minimum, s.Maximum)
	default:
		return s.Type
	}
}
