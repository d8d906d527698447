package sqltree

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Serialize is the query that gives Decode its input. Its parameter is the SQL to parse.
const Serialize = `SELECT json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true, skip_default := true)::VARCHAR`

const maxDepth = 2000

// ErrNotSelect is returned for a statement of another kind than SELECT, which DuckDB does not serialise.
var ErrNotSelect = errors.New("not a SELECT")

// SyntaxError is the parser's complaint.
type SyntaxError struct {
	Message string
	Offset  int // in bytes, or -1
}

func (e *SyntaxError) Error() string { return e.Message }

// Decode reads the result of Serialize, and returns a query node for each statement.
func Decode(serialized string) ([]*Node, error) {
	var head struct {
		Failed     bool            `json:"error"`
		Kind       string          `json:"error_type"`
		Message    string          `json:"error_message"`
		Position   string          `json:"position"`
		Statements json.RawMessage `json:"statements"`
	}
	if err := json.Unmarshal([]byte(serialized), &head); err != nil {
		return nil, fmt.Errorf("reading the parse: %w", err)
	}
	switch {
	case head.Failed && head.Kind == "not implemented":
		return nil, ErrNotSelect
	case head.Failed:
		return nil, &SyntaxError{Message: head.Message, Offset: Offset(head.Position)}
	case head.Statements == nil:
		return nil, nil
	}
	d := decoder{Decoder: json.NewDecoder(strings.NewReader(string(head.Statements)))}
	d.UseNumber()
	var root Node
	err := d.value(&root, "statements", 0)
	return root.Children, err
}

// Offset reads the position in one of DuckDB's errors, giving -1 for none.
func Offset(position string) int {
	offset, err := strconv.Atoi(position)
	if err != nil {
		return -1
	}
	return offset
}

type decoder struct{ *json.Decoder }

// value reads the JSON value of parent's field.
func (d decoder) value(parent *Node, field string, depth int) error {
	if depth > maxDepth {
		return &SyntaxError{Message: "the query is nested too deeply", Offset: -1}
	}
	if field == "literal" {
		return d.Decode(&parent.Literal)
	}
	token, err := d.Token()
	if err != nil {
		return err
	}
	switch token {
	case json.Delim('{'):
		return d.object(parent, field, depth)
	case json.Delim('['):
		for d.More() {
			if err := d.value(parent, field, depth+1); err != nil {
				return err
			}
		}
		_, err := d.Token()
		return err
	default:
		parent.set(field, fmt.Sprint(token))
		return nil
	}
}

func (d decoder) object(parent *Node, field string, depth int) error {
	node := &Node{Role: field, Offset: -1}
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return err
		}
		if err := d.value(node, fmt.Sprint(key), depth+1); err != nil {
			return err
		}
	}
	parent.adopt(node)
	_, err := d.Token()
	return err
}

// adopt adds a child. An object with no type only wraps others, which take its place.
func (n *Node) adopt(child *Node) {
	switch {
	case child.Role == "qualified_name":
		n.Name = child.Name
	case child.Role == "map":
		child.Role = RoleCTE
		n.Children = append(n.Children, child)
	case child.Type != "" || child.Class != "":
		n.Children = append(n.Children, child)
	default:
		for _, wrapped := range child.Children {
			if wrapped.Role != RoleCTE {
				wrapped.Role = child.Role
			}
			n.Children = append(n.Children, wrapped)
		}
	}
}

func (n *Node) set(field, value string) {
	switch field {
	case "class":
		n.Class = value
	case "type":
		n.Type = value
	case "alias":
		n.Alias = value
	case "column_names", "path", "key", "cte_name":
		n.Name = append(n.Name, value)
	case "distinct":
		n.Distinct = value == "true"
	case "join_type":
		n.JoinType = value
	case "using_columns":
		n.Using = append(n.Using, value)
	case "query_location":
		n.Offset = Offset(value)
	case "query_location_length":
		n.Length = max(Offset(value), 0)
	}
}
