package contextfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/catalog"
)

// File is a context file that has been read.
type File struct {
	// Partial lets the file speak of tables and columns that the workspace lacks; what needs them is left out.
	Partial bool

	name string
	root yaml.Node
	document
}

// Error is a fault at a line of a context file.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s, line %d: %v", e.File, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Parse reads a context file, whose name is for errors. It fails with an *Error.
func Parse(name string, data []byte) (*File, error) {
	f := &File{name: name}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(&f.document)
	if err == nil {
		err = yaml.Unmarshal(data, &f.root)
	}
	var second yaml.Node
	switch {
	case errors.Is(err, io.EOF), err == nil && f.root.Content[0].Kind != yaml.MappingNode:
		// A failed `context export > FILE` leaves such a file, which must not erase what it was to hold.
		return nil, &Error{name, 1, fmt.Errorf("the file is empty; one that means to remove everything says `version: %d`", version)}
	case err != nil:
		return nil, yamlError(name, err)
	case !errors.Is(decoder.Decode(&second), io.EOF):
		return nil, &Error{name, max(second.Line, 1), errors.New("a context file holds one YAML document, but another follows")}
	case f.Version > version:
		return nil, f.fault(fmt.Errorf("version %d is from a newer flyquery", f.Version), "version")
	}
	for _, table := range slices.Sorted(maps.Keys(f.Tables)) {
		if err := f.Tables[table].Load.Validate(); err != nil {
			return nil, f.fault(err, "tables", table, "load")
		}
	}
	return f, nil
}

var (
	linePrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	plainer    = strings.NewReplacer("contextfile.", "", "catalog.LoadOptions", "load", "not found in type", "is unknown in a", "cannot unmarshal", "cannot read")
)

// yamlError takes the line from the library's message, the only place where it gives one.
func yamlError(name string, err error) error {
	message := err.Error()
	if typeErr, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typeErr.Errors[0]
	}
	prefix := linePrefix.FindStringSubmatch(message)
	line, _ := strconv.Atoi(prefix[1]) // it gives none for the first
	return &Error{name, max(line, 1), errors.New(plainer.Replace(message[len(prefix[0]):]))}
}

// fault places an error at the deepest of these keys and list positions that the file has.
func (f *File) fault(err error, path ...string) error {
	node := f.root.Content[0]
	line := node.Line
	for _, step := range path {
		key, value := child(node, step)
		if key == nil {
			break
		}
		line, node = key.Line, value
	}
	return &Error{f.name, line, err}
}

func child(node *yaml.Node, step string) (key, value *yaml.Node) {
	for i, item := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode && strconv.Itoa(i) == step:
			return item, item
		case node.Kind == yaml.MappingNode && i%2 == 0 && item.Value == step:
			return item, node.Content[i+1]
		}
	}
	return nil, nil
}

// Choices gives each table's load choices.
func (f *File) Choices() map[string]catalog.LoadOptions {
	choices := map[string]catalog.LoadOptions{}
	for name, t := range f.Tables {
		choices[strings.ToLower(name)] = t.Load
	}
	return choices
}
