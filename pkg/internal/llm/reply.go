package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// decode finds the JSON object in what a model wrote, past any thinking, prose
// and code fences, and checks it. Its error is worded for the model to read.
func decode[Out any](written string, shape schema) (Out, error) {
	var out Out
	var flaw error
	for _, object := range objects(afterThinking(written)) {
		out = *new(Out)
		err := parse(object, shape, &out)
		if err == nil {
			return out, nil
		}
		flaw = cmp.Or(flaw, err)
	}
	return out, cmp.Or(flaw, errors.New("it holds no whole JSON object"))
}

// afterThinking leaves alone a reply that starts as JSON, in which the tag can only be data.
func afterThinking(written string) string {
	if strings.HasPrefix(strings.TrimSpace(written), "{") {
		return written
	}
	for _, tag := range []string{"think", "thinking", "thought"} {
		if _, after, ok := strings.Cut(written, "</"+tag+">"); ok {
			return after
		}
	}
	return written
}

// objects lists the outermost JSON objects in text.
func objects(text string) []json.RawMessage {
	const mostTries = 20 // each may read to the end of the text
	var found []json.RawMessage
	for range mostTries {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) == nil {
			found = append(found, object)
		}
		text = text[start+max(len(object), 1):]
	}
	return found
}

func parse(object json.RawMessage, shape schema, out any) error {
	if err := conform(object, shape.rules, "the reply"); err != nil {
		return err
	}
	if err := json.Unmarshal(object, out); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%q cannot be a %s", mismatch.Field, mismatch.Value)
		}
		return err
	}
	if checked, ok := out.(interface{ Check() error }); ok {
		return checked.Check()
	}
	return nil
}

// conform checks what json.Unmarshal does not: missing fields, choices and bounds.
func conform(value json.RawMessage, s *jsonschema.Schema, name string) error {
	s, mayBeNull := nullable(s)
	switch {
	case mayBeNull && string(value) == "null":
		return nil
	case s.Type == "object":
		return conformObject(value, s, name)
	case s.Type == "array":
		return conformArray(value, s, name)
	}
	var scalar any
	_ = json.Unmarshal(value, &scalar) // it is part of a valid object
	if word, _ := scalar.(string); len(s.Enum) > 0 && !slices.Contains(s.Enum, any(word)) {
		return fmt.Errorf("%s must be one of %s", name, sketch(s))
	}
	if number, ok := scalar.(float64); ok && outOfBounds(number, s) {
		return fmt.Errorf("%s must be a %s", name, sketch(s))
	}
	return nil
}

func outOfBounds(number float64, s *jsonschema.Schema) bool {
	least, noLeast := s.Minimum.Float64()
	most, noMost := s.Maximum.Float64()
	return noLeast == nil && number < least || noMost == nil && number > most
}

func conformObject(value json.RawMessage, s *jsonschema.Schema, name string) error {
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil || fields == nil {
		return fmt.Errorf("%s must be an object", name)
	}
	for p := s.Properties.Oldest(); p != nil; p = p.Next() {
		field, required := fields[p.Key], slices.Contains(s.Required, p.Key)
		if !required && (field == nil || string(field) == "null") {
			continue
		}
		if field == nil {
			return fmt.Errorf("%s lacks %q", name, p.Key)
		}
		if err := conform(field, p.Value, fmt.Sprintf("%q", p.Key)); err != nil {
			return err
		}
	}
	return nil
}

func conformArray(value json.RawMessage, s *jsonschema.Schema, name string) error {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return fmt.Errorf("%s must be a list", name)
	}
	if s.MinItems != nil && uint64(len(items)) < *s.MinItems {
		return fmt.Errorf("%s must hold at least %d", name, *s.MinItems)
	}
	for _, item := range items {
		if err := conform(item, s.Items, "an item of "+name); err != nil {
			return err
		}
	}
	return nil
}
