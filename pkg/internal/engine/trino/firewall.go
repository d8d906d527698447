package trino

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
)

// firewall lets through one query that reads only the session's tables.
//
// EXPLAIN (TYPE IO) alone would not do: it lists neither views nor tables that
// the optimiser prunes, and it takes SHOW and DESCRIBE for queries. So the
// server analyses the statement as a subquery, where only a query parses, with
// no default catalog or schema, where a short name finds only the tables that
// a WITH clause hands it. Names with a catalog, which find a table even so,
// are refused beforehand. The plan's inputs and output are checked last.
type firewall struct {
	*Engine
	tables []catalog.Table
	known  []string // their names
}

// passed is a statement that may run.
type passed struct {
	statement
	reads []string
}

const explainIO = "EXPLAIN (TYPE IO, FORMAT JSON) "

func (f firewall) pass(ctx context.Context, sql string) (passed, error) {
	if err := remote.CheckLength(sql, f.settings.MaxSQLBytes); err != nil {
		return passed{}, err
	}
	s, err := parseStatement(sql)
	if err != nil {
		return passed{}, err
	}
	if err := f.checkCatalogs(ctx, s); err != nil {
		return passed{}, err
	}
	opening, body := f.enclose(s)
	inputs, err := f.inputs(ctx, opening+body)
	if c, ok := errors.AsType[*complaint](err); ok {
		return passed{}, f.judge(c, s, max(c.offset(explainIO+opening+body)-len(explainIO+opening), -1))
	} else if err != nil {
		return passed{}, err
	}
	reads := f.read(s, inputs)
	if err := f.checkInputs(ctx, reads, inputs); err != nil {
		return passed{}, err
	}
	s, err = f.withFormerNames(s, reads)
	return passed{s, reads}, err
}

// own reports whether a name is one of the tables, in full.
func (f firewall) own(name []sqllex.Token) bool {
	return len(name) == 3 && name[0].Lower() == f.address.catalog && name[1].Lower() == f.address.schema && slices.Contains(f.known, name[2].Lower())
}

// checkCatalogs refuses a.b.c where a is a catalog. Otherwise it is a field of a row.
func (f firewall) checkCatalogs(ctx context.Context, s statement) error {
	long := slices.DeleteFunc(s.dottedNames(), func(name []sqllex.Token) bool { return len(name) < 3 || f.own(name[:3]) })
	if len(long) == 0 {
		return nil
	}
	catalogs, err := f.texts(ctx, "SHOW CATALOGS")
	if err != nil {
		return whileRunning(err)
	}
	for _, name := range long {
		if slices.Contains(catalogs, name[0].Lower()) {
			return f.unknownTable(s, name)
		}
	}
	return nil
}

// unknownTable takes a bare name for a slip, which a repair may mend.
func (f firewall) unknownTable(s statement, name []sqllex.Token) error {
	if len(name) == 1 {
		unknown := &catalog.NotFoundError{Kind: "table", Name: name[0].Lower(), Known: f.known}
		return &engine.QueryError{Phase: engine.Binding, Message: unknown.Error(), Offset: name[0].Start}
	}
	written := s.SQL[name[0].Start:name[len(name)-1].End()]
	return remote.Refuse(written + " is not one of the workspace's tables, which are those of " + f.address.Schema())
}

// enclose makes a subquery of the statement, with its tables defined before
// it. In body, each token keeps its offset.
func (f firewall) enclose(s statement) (opening, body string) {
	bare := []byte(s.SQL)
	var definitions []string
	for _, name := range s.dottedNames() {
		table := name[len(name)-1]
		i := slices.Index(f.known, table.Lower())
		if i < 0 || len(name) > 2 || len(name) == 2 && name[0].Lower() != f.address.schema {
			continue
		}
		// schema.table would need a default catalog.
		copy(bare[name[0].Start:], strings.Repeat(" ", table.Start-name[0].Start))
		definition, _ := f.define(f.tables[i], s)
		definitions = append(definitions, definition)
	}
	if len(definitions) > 0 {
		slices.Sort(definitions)
		opening = "WITH " + strings.Join(slices.Compact(definitions), ", ") + " "
	}
	return opening + "SELECT * FROM (", string(bare) + ")"
}

// judge says what the server's objection to the enclosed statement means for the statement itself.
func (f firewall) judge(c *complaint, s statement, offset int) error {
	switch c.name {
	case "MISSING_SCHEMA_NAME", "MISSING_CATALOG_NAME", "CATALOG_NOT_FOUND":
		for _, name := range s.dottedNames() {
			if name[0].Start >= offset && offset >= 0 && !name[0].Is("table") {
				return f.unknownTable(s, name)
			}
		}
		return remote.Refuse(c.message)
	case "TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND":
		return f.serverError("has changed ("+c.message+")", "run flyquery connect to read its schema again")
	case "SYNTAX_ERROR":
		if offset >= len(s.SQL) {
			return remote.SyntaxError(len(s.SQL), "the query ends too soon")
		}
		return remote.SyntaxError(offset, c.message)
	default:
		return &engine.QueryError{Phase: engine.Binding, Message: c.message, Offset: offset}
	}
}

// planTable is a table in the JSON of EXPLAIN (TYPE IO).
type planTable struct {
	Catalog     string `json:"catalog"`
	SchemaTable struct {
		Schema string `json:"schema"`
		Table  string `json:"table"`
	} `json:"schemaTable"`
}

// inputs gives the tables that the server would scan, as Address.qualify writes them.
func (f firewall) inputs(ctx context.Context, sql string) ([]string, error) {
	rows, err := f.texts(ctx, explainIO+sql)
	if err != nil {
		return nil, err
	}
	var plan struct {
		Inputs []struct {
			Table planTable `json:"table"`
		} `json:"inputTableColumnInfos"`
		Output *planTable `json:"outputTable"`
	}
	if len(rows) != 1 || json.Unmarshal([]byte(rows[0]), &plan) != nil || plan.Inputs == nil {
		return nil, remote.Refuse("the server's analysis of the query could not be read")
	}
	if plan.Output != nil {
		return nil, remote.Refuse("it writes to " + plan.Output.SchemaTable.Table)
	}
	tables := make([]string, len(plan.Inputs))
	for i, input := range plan.Inputs {
		t := input.Table
		tables[i] = Address{catalog: t.Catalog, schema: t.SchemaTable.Schema}.qualify(t.SchemaTable.Table)
	}
	return tables, nil
}

// read lists the session's tables that a statement reads, views and pruned tables included.
func (f firewall) read(s statement, inputs []string) []string {
	sources, names := s.sources(), s.dottedNames()
	return slices.DeleteFunc(slices.Clone(f.known), func(table string) bool {
		named := slices.ContainsFunc(names, func(name []sqllex.Token) bool { return name[len(name)-1].Lower() == table })
		return !named || !slices.Contains(sources, table) && !slices.Contains(inputs, f.address.qualify(table))
	})
}

// checkInputs allows the tables that a query reads, and what lies beneath
// those that are views: the schema's owner has published that.
func (f firewall) checkInputs(ctx context.Context, reads, inputs []string) error {
	for _, table := range reads {
		inputs = slices.DeleteFunc(inputs, func(input string) bool { return input == f.address.qualify(table) })
	}
	for _, table := range reads {
		if len(inputs) == 0 {
			break
		}
		beneath, err := f.inputs(ctx, "SELECT * FROM "+f.address.qualify(table))
		if err != nil {
			return whileRunning(err)
		}
		inputs = slices.DeleteFunc(inputs, func(input string) bool { return slices.Contains(beneath, input) })
	}
	if len(inputs) > 0 {
		return remote.Refuse("it reads " + inputs[0] + ", which is not a table of this workspace")
	}
	return nil
}
