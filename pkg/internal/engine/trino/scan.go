package trino

import (
	"database/sql"
	"fmt"
	"math"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/remote"
)

// scanner turns the driver's rows into the catalog's.
type scanner struct {
	rows    *sql.Rows
	fields  []catalog.Field
	types   []dataType
	cells   []any
	targets []any
}

func newScanner(rows *sql.Rows) (*scanner, error) {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	s := &scanner{rows: rows, cells: make([]any, len(columns))}
	for i, c := range columns {
		t := parseType(c.DatabaseTypeName())
		s.fields = append(s.fields, catalog.Field{Name: c.Name(), Type: typeName(c), Kind: t.kind()})
		s.types, s.targets = append(s.types, t), append(s.targets, &s.cells[i])
	}
	remote.NameApart(s.fields)
	return s, nil
}

// typeName puts back the parameters that the driver takes off a type.
func typeName(c *sql.ColumnType) string {
	name := c.DatabaseTypeName()
	if length, ok := c.Length(); ok && length < math.MaxInt32 {
		return fmt.Sprintf("%s(%d)", name, length)
	}
	precision, scale, ok := c.DecimalSize()
	switch {
	case !ok:
		return name
	case name == "DECIMAL":
		return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
	default:
		base, _, _ := strings.Cut(name, " ")
		return fmt.Sprintf("%s(%d)%s", base, precision, name[len(base):])
	}
}

func (s *scanner) scan() (catalog.Row, error) {
	if err := s.rows.Scan(s.targets...); err != nil {
		return nil, err
	}
	row := make(catalog.Row, len(s.cells))
	for i, cell := range s.cells {
		row[i] = s.types[i].value(cell)
	}
	return row, nil
}
