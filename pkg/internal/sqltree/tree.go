// Package sqltree gives DuckDB's parse of a query as Go types.
//
// Every object in the parse becomes a node, whatever field it hangs from, so
// that a walk misses nothing that a later DuckDB adds.
package sqltree

import "iter"

// Node is an expression, a table reference, a query or a modifier.
type Node struct {
	// Role is the field of the parent that holds the node, such as
	// "select_list", "where_clause", "arguments" or "left"; or RoleCTE.
	Role string
	// Class is set for expressions: "COLUMN_REF", "FUNCTION", "CONSTANT" and so on.
	Class string
	// Type is "SELECT_NODE", "BASE_TABLE", "COMPARE_EQUAL" and so on.
	Type string
	// Name is that of a column, table, function, type or CTE, after its qualifiers.
	Name  []string
	Alias string
	// Literal is set for a constant.
	Literal  Literal
	Distinct bool     // of an aggregate
	JoinType string   // "INNER", "LEFT" and so on
	Using    []string // the columns of a USING clause
	// Offset and Length place the node in the query, in bytes. Offset is -1
	// when DuckDB gives none, and an infix operator may cover only itself.
	Offset, Length int
	Children       []*Node
}

// RoleCTE marks a node that holds one CTE: its Name, and its query as a child.
const RoleCTE = "cte"

// Literal is a constant as it was written.
type Literal struct {
	Kind string `json:"kind"` // "STRING", "INTEGER" and so on
	Text string `json:"text"`
}

// Last is the node's name without its qualifiers.
func (n *Node) Last() string {
	if len(n.Name) == 0 {
		return ""
	}
	return n.Name[len(n.Name)-1]
}

// Child returns the first child in a role, or nil.
func (n *Node) Child(role string) *Node {
	if found := n.In(role); len(found) > 0 {
		return found[0]
	}
	return nil
}

// In returns the children in a role.
func (n *Node) In(role string) []*Node {
	var found []*Node
	for _, child := range n.Children {
		if child.Role == role {
			found = append(found, child)
		}
	}
	return found
}

// All yields the node and everything below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}
