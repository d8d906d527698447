package duckdb

import (
	"fmt"
	"regexp"
	"strings"

	"flyquery/pkg/catalog"
)

// maxDigits is the precision of DuckDB's widest DECIMAL.
const maxDigits = 38

// stagedColumn is a column on its way to Parquet. Its values choose its type where a server's is not one of DuckDB's.
type stagedColumn struct {
	catalog.Field
	whole, places int  // the most digits before and after the point
	strays        bool // a value is of another kind than the column
	zoned         bool
}

func (c *stagedColumn) see(v catalog.Value) {
	switch {
	case v.Kind != c.Kind:
		c.strays = true
	case v.Kind == catalog.KindDecimal || v.Kind == catalog.KindInteger:
		whole, fraction, _ := strings.Cut(strings.TrimPrefix(v.Text, "-"), ".")
		c.whole, c.places = max(c.whole, len(whole)), max(c.places, len(fraction))
	case v.Kind == catalog.KindTimestamp && !c.zoned:
		_, clock, _ := strings.Cut(v.Text, "T")
		c.zoned = strings.ContainsAny(clock, "+-")
	}
}

var ownNumber = regexp.MustCompile(`^(?:U?(?:TINYINT|SMALLINT|INTEGER|BIGINT)|(?:DECIMAL|NUMERIC)\((?:[12]?\d|3[0-8]), ?\d+\))$`)

func (c *stagedColumn) parquetType() string {
	name := strings.ToUpper(c.Type)
	switch {
	case c.Kind.Numeric():
		return c.numberType(name)
	case c.Kind == catalog.KindBoolean && c.strays: // MySQL's holds any small number
		return "VARCHAR"
	case c.Kind == catalog.KindBoolean:
		return "BOOLEAN"
	case c.Kind == catalog.KindDate || name == "TIMESTAMP_NS" || name == "UUID":
		return name
	case c.Kind == catalog.KindTimestamp && (c.zoned || strings.HasSuffix(name, "WITH TIME ZONE")):
		return "TIMESTAMPTZ"
	case c.Kind == catalog.KindTimestamp:
		return "TIMESTAMP"
	case c.Kind == catalog.KindNested:
		return "JSON"
	default:
		return "VARCHAR"
	}
}

func (c *stagedColumn) numberType(name string) string {
	const bigintDigits = 18
	switch {
	case c.Kind == catalog.KindFloat || c.strays || c.whole+c.places > maxDigits: // a stray is NaN or infinite
		return "DOUBLE"
	case ownNumber.MatchString(name):
		return name
	case name == "BIGINT UNSIGNED":
		return "UBIGINT"
	case c.Kind == catalog.KindInteger && c.whole <= bigintDigits && !strings.HasSuffix(name, "HUGEINT"):
		return "BIGINT"
	default: // Parquet would round a HUGEINT to a double
		return fmt.Sprintf("DECIMAL(%d,%d)", maxDigits, c.places)
	}
}
