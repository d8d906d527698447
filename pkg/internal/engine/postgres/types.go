package postgres

import (
	"context"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/remote"
)

// dataType is one of the server's types.
type dataType struct {
	name      string // in upper case, without a size
	kind      catalog.Kind
	element   *dataType // of an array
	delimiter byte      // between an array's items
	places    int       // of money, which the server's locale sets
}

var (
	kinds = map[string]catalog.Kind{
		"SMALLINT": catalog.KindInteger, "INTEGER": catalog.KindInteger, "BIGINT": catalog.KindInteger,
		"NUMERIC": catalog.KindDecimal, "MONEY": catalog.KindDecimal, "REAL": catalog.KindFloat, "DOUBLE PRECISION": catalog.KindFloat,
		"TEXT": catalog.KindText, "CHARACTER VARYING": catalog.KindText, "CHARACTER": catalog.KindText, "BPCHAR": catalog.KindText,
		"NAME": catalog.KindText, "CITEXT": catalog.KindText, "ENUM": catalog.KindText,
		"BOOLEAN": catalog.KindBoolean, "DATE": catalog.KindDate, "JSON": catalog.KindNested, "JSONB": catalog.KindNested,
		"TIMESTAMP WITHOUT TIME ZONE": catalog.KindTimestamp, "TIMESTAMP WITH TIME ZONE": catalog.KindTimestamp,
	}
	// commonTypes have the same ids on every server, which spares a query for each.
	commonTypes = map[uint32]string{
		16: "BOOLEAN", 19: "NAME", 20: "BIGINT", 21: "SMALLINT", 23: "INTEGER", 25: "TEXT", 700: "REAL", 701: "DOUBLE PRECISION",
		1042: "CHARACTER", 1043: "CHARACTER VARYING", 1082: "DATE", 1114: "TIMESTAMP WITHOUT TIME ZONE", 1184: "TIMESTAMP WITH TIME ZONE", 1700: "NUMERIC",
	}
	size = regexp.MustCompile(`\(.*\)`)
)

func kindOf(name string) catalog.Kind {
	if strings.HasSuffix(name, "[]") {
		return catalog.KindNested
	}
	if kind, ok := kinds[size.ReplaceAllString(name, "")]; ok {
		return kind
	}
	return catalog.KindOther
}

func (*driver) Column(name, typeName, comment string) catalog.Column {
	return remote.NewColumn(name, typeName, kindOf(typeName), comment)
}

const typeQuery = `SELECT CASE WHEN t.typtype = 'e' THEN 'enum' WHEN t.typname = 'citext' THEN 'citext' ELSE format_type(t.oid, NULL) END, t.typbasetype,
	CASE WHEN t.typoutput = 'array_out'::regproc THEN t.typelem ELSE 0 END, t.typdelim, scale(0::money::numeric) FROM pg_catalog.pg_type t WHERE t.oid = %d`

func (c *conn) typeOf(ctx context.Context, id uint32) (*dataType, error) {
	if name, ok := commonTypes[id]; ok {
		return &dataType{name: name, kind: kinds[name]}, nil
	}
	if known, ok := c.types.Load(id); ok {
		return known.(*dataType), nil
	}
	result := c.pg.ExecParams(ctx, fmt.Sprintf(typeQuery, id), nil, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) == 0 {
		return &dataType{kind: catalog.KindOther}, result.Err
	}
	row := result.Rows[0]
	number := func(i int) uint32 {
		n, _ := strconv.ParseUint(string(row[i]), 10, 32)
		return uint32(n)
	}
	name := strings.ToUpper(string(row[0]))
	t := &dataType{name: name, kind: kindOf(name), delimiter: row[3][0], places: int(number(4))}
	var err error
	if base := number(1); base != 0 { // of a domain
		t, err = c.typeOf(ctx, base)
	} else if element := number(2); element != 0 {
		t.element, err = c.typeOf(ctx, element)
	}
	if err == nil {
		c.types.Store(id, t)
	}
	return t, err
}

// sized adds a NUMERIC's precision and scale, which a modifier holds in its two halves.
func (t *dataType) sized(modifier int32) string {
	const header, scaleBits = 4, 11
	if t.name != "NUMERIC" || modifier < header {
		return t.name
	}
	modifier -= header
	return fmt.Sprintf("NUMERIC(%d,%d)", modifier>>16, modifier<<(32-scaleBits)>>(32-scaleBits))
}

// value reads a cell as the server writes it under the settings of begin.
func (t *dataType) value(cell string) catalog.Value {
	switch {
	case t.element != nil:
		// Bounds, as in [0:1]={a,b}, have no place in JSON.
		cell, _ = t.array(cell[max(strings.IndexByte(cell, '{'), 0):])
	case t.name == "MONEY":
		cell = amount(cell, t.places)
	case t.kind.Numeric():
		return remote.Number(t.kind, cell)
	case t.kind == catalog.KindBoolean:
		cell = strconv.FormatBool(cell == "t")
	case t.kind == catalog.KindTimestamp:
		cell = strings.Replace(strings.Replace(cell, " ", "T", 1), "+00", "+00:00", 1)
	case t.kind == catalog.KindNested:
		cell = remote.CompactJSON(cell)
	case t.name == "CHARACTER":
		cell = strings.TrimRight(cell, " ") // the padding, which the server's comparisons ignore
	case t.name == "INTERVAL":
		cell = strings.Replace(cell, " mon", " month", 1)
	case t.name == "BYTEA":
		blob, _ := hex.DecodeString(strings.TrimPrefix(cell, `\x`))
		cell = remote.BlobText(blob)
	}
	return catalog.Value{Kind: t.kind, Text: cell}
}

// amount reads money in any locale: every digit counts, and a sign or a bracket makes it negative.
func amount(cell string, places int) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, cell)
	if whole := len(digits) - places; places > 0 && whole > 0 {
		digits = digits[:whole] + "." + digits[whole:]
	}
	if strings.ContainsAny(cell, "-(") {
		return "-" + digits
	}
	return digits
}

// array writes as JSON the array with which text starts, such as {1,NULL,"a \"b\""}, and returns what follows it.
func (t *dataType) array(text string) (json, rest string) {
	var items []string
	for rest = strings.TrimPrefix(text, "{"); rest != "" && rest[0] != '}'; rest = strings.TrimPrefix(rest, string(t.delimiter)) {
		var item string
		if rest[0] == '{' {
			item, rest = t.array(rest)
		} else {
			item, rest = t.item(rest)
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ",") + "]", strings.TrimPrefix(rest, "}")
}

func (t *dataType) item(text string) (json, rest string) {
	var item []byte
	i, quoted := 0, false
	for ; i < len(text) && (quoted || text[i] != t.delimiter && text[i] != '}'); i++ {
		if text[i] == '"' {
			quoted = !quoted
			continue
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		item = append(item, text[i])
	}
	if text[:i] == "NULL" {
		return "null", text[i:]
	}
	return remote.JSON(t.element.value(string(item))), text[i:]
}
