package mysql

import (
	"database/sql"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/remote"
)

func kindOf(typeName string) catalog.Kind {
	base, _, _ := strings.Cut(strings.Replace(typeName, "(", " ", 1), " ")
	switch base {
	case "CHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT", "ENUM", "SET":
		return catalog.KindText
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "YEAR", "BIT":
		return catalog.KindInteger
	case "DECIMAL":
		return catalog.KindDecimal
	case "FLOAT", "DOUBLE":
		return catalog.KindFloat
	case "DATE":
		return catalog.KindDate
	case "DATETIME", "TIMESTAMP":
		return catalog.KindTimestamp
	case "JSON":
		return catalog.KindNested
	default:
		return catalog.KindOther
	}
}

// Column leaves out the labels of an ENUM, which are data. TINYINT(1) is how the server keeps a BOOLEAN.
func (*driver) Column(name, typeName, comment string) catalog.Column {
	c := remote.NewColumn(name, typeName, kindOf(typeName), comment)
	switch base, _, _ := strings.Cut(typeName, "("); {
	case typeName == "TINYINT(1)":
		c.Kind = catalog.KindBoolean
	case base == "ENUM" || base == "SET":
		c.Type = base
	case base == "TIMESTAMP":
		c.Notation.Zoned = true
	}
	return c
}

// scanner turns the client's rows into the catalog's.
type scanner struct {
	rows    *sql.Rows
	fields  []catalog.Field
	cells   []sql.NullString
	targets []any
}

func newScanner(rows *sql.Rows, booleans []string) (*scanner, error) {
	columns, err := rows.ColumnTypes()
	s := &scanner{rows: rows, cells: make([]sql.NullString, len(columns))}
	for i, c := range columns {
		f := catalog.Field{Name: c.Name(), Type: c.DatabaseTypeName()}
		if base, unsigned := strings.CutPrefix(f.Type, "UNSIGNED "); unsigned {
			f.Type = base + " UNSIGNED"
		}
		if precision, scale, _ := c.DecimalSize(); f.Type == "DECIMAL" {
			f.Type = fmt.Sprintf("DECIMAL(%d,%d)", precision, scale)
		}
		if f.Kind = kindOf(f.Type); f.Type == "TINYINT" && slices.Contains(booleans, strings.ToLower(f.Name)) {
			f.Kind = catalog.KindBoolean
		}
		s.fields, s.targets = append(s.fields, f), append(s.targets, &s.cells[i])
	}
	return s, err
}

func (s *scanner) scan() (catalog.Row, error) {
	if err := s.rows.Scan(s.targets...); err != nil {
		return nil, err
	}
	row := make(catalog.Row, len(s.cells))
	for i, cell := range s.cells {
		if cell.Valid {
			row[i] = value(s.fields[i], cell.String)
		}
	}
	return row, nil
}

func value(f catalog.Field, cell string) catalog.Value {
	switch {
	case f.Kind.Temporal():
		return moment(f, cell)
	case f.Kind == catalog.KindBoolean && cell != "0" && cell != "1": // a TINYINT(1) holds any small number
		return catalog.Value{Kind: catalog.KindInteger, Text: cell}
	case f.Kind == catalog.KindBoolean:
		cell = strconv.FormatBool(cell == "1")
	case f.Type == "BIT":
		cell = new(big.Int).SetBytes([]byte(cell)).String()
	case f.Kind == catalog.KindDecimal && len(cell) > 1 && cell[0] == '0' && cell[1] != '.': // ZEROFILL
		return value(f, cell[1:])
	case f.Kind.Numeric():
		return remote.Number(f.Kind, cell)
	case f.Kind == catalog.KindNested:
		cell = remote.CompactJSON(cell)
	case f.Type == "TIME":
		cell = withoutIdleZeros(cell)
	case f.Kind == catalog.KindOther:
		cell = remote.BlobText([]byte(cell))
	}
	return catalog.Value{Kind: f.Kind, Text: cell}
}

// moment takes a date whose month or day is zero for a missing one. A TIMESTAMP is an instant, which the session shows in UTC.
func moment(f catalog.Field, cell string) catalog.Value {
	if strings.Contains(cell, "-00") {
		return catalog.Value{}
	}
	cell = withoutIdleZeros(strings.Replace(cell, " ", "T", 1))
	if f.Type == "TIMESTAMP" {
		cell += "+00:00"
	}
	return catalog.Value{Kind: f.Kind, Text: cell}
}

func withoutIdleZeros(time string) string {
	if !strings.Contains(time, ".") {
		return time
	}
	return strings.TrimSuffix(strings.TrimRight(time, "0"), ".")
}
