package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/catalog"
)

// shapes is added to an error about a field's type, to say what each field should hold.
const shapes = "; rows is a list of lists, or_sql and checks are lists, a check is a value or any: [a, b], and ordered is true or false"

// document is a YAML suite that is more than a list of cases.
type document struct {
	Today string      `yaml:"today"`
	Cases []yaml.Node `yaml:"cases"`
}

func parseYAML(file string, content []byte) ([]Case, error) {
	doc, err := parseDocument(file, content)
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(doc.Cases))
	for i, node := range doc.Cases {
		var r record
		if err := decodeFields(file, &node, &r); err != nil {
			return nil, err
		}
		if cases[i], err = r.toCase(Place{file, node.Line}); err != nil {
			return nil, err
		}
		cases[i].Dataset.Today = doc.Today
	}
	return cases, nil
}

func parseDocument(file string, content []byte) (doc document, err error) {
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	for _, node := range []*yaml.Node{&root, &second} {
		if err := decoder.Decode(node); err != nil && !errors.Is(err, io.EOF) {
			return doc, &Error{Place{File: file}, err}
		}
	}
	switch {
	case !second.IsZero():
		return doc, &Error{Place{file, second.Line}, errors.New("a suite is one YAML document; remove the ---")}
	case root.IsZero():
		return doc, nil
	case root.Content[0].Kind == yaml.SequenceNode:
		return doc, root.Decode(&doc.Cases)
	}
	if err := decodeFields(file, root.Content[0], &doc); err != nil {
		return doc, err
	}
	if _, err := time.Parse(time.DateOnly, doc.Today); err != nil && doc.Today != "" {
		return doc, &Error{Place{file, root.Content[0].Line}, fmt.Errorf("today is %q; write it as 2026-01-31", doc.Today)}
	}
	return doc, nil
}

// decodeFields refuses a field that T lacks, since a misspelt one would quietly change the score.
func decodeFields[T record | document](file string, node *yaml.Node, into *T) error {
	var known []string
	for field := range reflect.TypeFor[T]().Fields() {
		known = append(known, field.Tag.Get("yaml"))
	}
	choices := strings.Join(known[:min(len(known), ownFields)], ", ")
	if node.Kind != yaml.MappingNode {
		return &Error{Place{file, node.Line}, fmt.Errorf("expected fields here: %s", choices)}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0]; !slices.Contains(known, key.Value) {
			return &Error{Place{file, key.Line}, fmt.Errorf("unknown field %q; choose from %s", key.Value, choices)}
		}
		field := yaml.Node{Kind: yaml.MappingNode, Content: pair}
		if field.Decode(new(T)) != nil {
			return &Error{Place{file, pair[0].Line}, fmt.Errorf("%s has the wrong form%s", pair[0].Value, shapes)}
		}
	}
	if err := node.Decode(into); err != nil {
		return &Error{Place{file, node.Line}, err}
	}
	return nil
}

// UnmarshalYAML keeps the text as it is written, so that 007 and 1.50 lose nothing.
func (c *cell) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return errors.New("expected a single value")
	}
	*c = cell{catalog.KindText, node.Value}
	switch tag := node.ShortTag(); {
	case tag == "!!bool":
		*c = cell{catalog.KindBoolean, strings.ToLower(node.Value)}
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		c.Kind = catalog.KindFloat
	}
	return nil
}

func (c *check) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		var choice struct{ Any []*cell }
		err := node.Decode(&choice)
		*c = newCheck(choice.Any...)
		return err
	}
	var only cell
	err := only.UnmarshalYAML(node)
	*c = newCheck(&only)
	return err
}
