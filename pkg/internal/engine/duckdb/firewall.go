package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/sqltree"
)

// reference is a workspace table under the name that a query calls it.
type reference struct {
	spelling string
	table    *catalog.Table
}

// inspection is the firewall's first layer: an allow-list on DuckDB's own parse.
type inspection struct {
	known      catalog.Catalog
	references []reference
	columns    []*sqltree.Node
	aliases    []string
}

// inspect allows a SELECT that reads only the given tables, and reports what it names.
func inspect(tree *sqltree.Node, tables []catalog.Table) (*inspection, error) {
	in := &inspection{known: catalog.Catalog{Tables: tables}}
	if err := in.visit(tree, nil); err != nil {
		return nil, err
	}
	return in, in.checkSessionWords()
}

func refuse(format string, args ...any) error {
	return &engine.RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// visit checks a node and all below it. A CTE is in scope only after its own
// body, or in the recursive half of that body: before then its name means
// whatever DuckDB has by that name, which may be a system view.
func (in *inspection) visit(n *sqltree.Node, ctes []string) error {
	if err := in.allow(n, ctes); err != nil {
		return err
	}
	for _, cte := range n.In(sqltree.RoleCTE) {
		for _, body := range cte.Children {
			if err := in.visit(body, ctes); err != nil {
				return err
			}
		}
		ctes = append(slices.Clip(ctes), fold(cte.Last()))
	}
	for _, child := range n.Children {
		scope := ctes
		switch {
		case child.Role == sqltree.RoleCTE:
			continue
		case n.Type == "RECURSIVE_CTE_NODE" && child.Role == "right":
			scope = append(slices.Clip(ctes), fold(n.Last()))
		}
		if err := in.visit(child, scope); err != nil {
			return err
		}
	}
	return nil
}

func (in *inspection) allow(n *sqltree.Node, ctes []string) error {
	in.aliases = append(in.aliases, fold(n.Alias))
	switch {
	case n.Class != "":
		return in.allowExpression(n)
	case n.Type == "BASE_TABLE":
		return in.allowTable(n, ctes)
	case n.Type == "SHOW_REF":
		return refuse("SHOW, DESCRIBE and SUMMARIZE are not queries; `flyquery tables show NAME` describes a table")
	case !slices.Contains(nodeTypes, n.Type):
		return refuse("only SELECT is allowed, at every depth, and this holds a %s", n.Type)
	}
	return nil
}

func (in *inspection) allowExpression(n *sqltree.Node) error {
	name := fold(n.Last())
	switch {
	case !slices.Contains(expressionClasses, n.Class):
		return refuse("an expression of the kind %s is not allowed", n.Class)
	case n.Class == "COLUMN_REF":
		in.columns = append(in.columns, n)
	case n.Role == "function":
		if len(n.Name) != 1 || !slices.Contains(generators, name) {
			return refuse("the table function %s is not allowed; a query reads only the workspace's tables", name)
		}
	case (n.Class == "FUNCTION" || n.Class == "WINDOW") && !harmless(name):
		return &unlistedFunction{name: name, offset: n.Offset}
	}
	return nil
}

// unlistedFunction is a call of a function that is either forbidden or misspelt.
type unlistedFunction struct {
	name   string
	offset int
}

func (e *unlistedFunction) Error() string { return "the function " + e.name + " is not allowed" }

func (in *inspection) allowTable(n *sqltree.Node, ctes []string) error {
	name := n.Last()
	if len(n.Name) != 1 {
		return refuse("%s is outside the workspace; name a table without a schema", strings.Join(n.Name, "."))
	}
	if slices.Contains(ctes, fold(name)) {
		return nil
	}
	table, err := in.known.FindTable(name)
	switch {
	case err == nil:
		in.references = append(in.references, reference{spelling: name, table: table})
		return nil
	case strings.ContainsAny(name, `./\`):
		return refuse("a query cannot read the file %q; load it with `flyquery ingest` or --file", name)
	case slices.ContainsFunc([]string{"pg_", "duckdb_", "sqlite_", "pragma_"}, func(p string) bool { return strings.HasPrefix(fold(name), p) }):
		return refuse("%s is not one of the workspace's tables", name)
	default:
		return &engine.QueryError{Phase: engine.Binding, Message: err.Error(), Offset: n.Offset}
	}
}

func (in *inspection) checkSessionWords() error {
	for _, column := range in.columns {
		name := fold(column.Last())
		has := func(r reference) bool { return r.table.Column(name) != nil }
		if len(column.Name) == 1 && slices.Contains(sessionWords, name) &&
			!slices.Contains(in.aliases, name) && !slices.ContainsFunc(in.references, has) {
			return refuse("%s is no column here, and the function of that name is not allowed", name)
		}
	}
	return nil
}

// names reports whether the query mentions a column by that name.
func (in *inspection) names(column string) bool {
	return slices.ContainsFunc(in.columns, func(n *sqltree.Node) bool { return fold(n.Last()) == fold(column) })
}

// fold lowers ASCII letters only, as DuckDB does when it compares names.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
