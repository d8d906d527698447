package database

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

// digester adds hashes up, along each row and down each column, since a sum does not depend on order.
type digester struct {
	rows    int64
	across  uint64
	columns []uint64
}

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

func (d *digester) add(row catalog.Row) error {
	if d.rows++; d.columns == nil {
		d.columns = make([]uint64, len(row))
	}
	var along uint64
	for i, v := range row {
		cell := hash(comparableText(v))
		along += cell
		d.columns[i] += cell
	}
	d.across += hash(strconv.FormatUint(along, 16))
	return nil
}

func (d *digester) digest() engine.Digest {
	if d.rows == 0 {
		return engine.Digest{}
	}
	slices.Sort(d.columns)
	return engine.Digest{Rows: d.rows, Hash: fmt.Sprintf("%x", hash(fmt.Sprint(d.across, d.columns)))}
}

// comparableText writes a cell so that 2 equals 2.0, a date equals its
// midnight, and sums that differ only by the order of adding are equal.
func comparableText(v catalog.Value) string {
	switch v.Kind {
	case catalog.KindNull:
		return "\x00"
	case catalog.KindDecimal, catalog.KindFloat:
		f, _ := strconv.ParseFloat(v.Text, 64)
		if math.Abs(f) < 1e18 && f == math.Trunc(f) {
			return strconv.FormatInt(int64(f), 10)
		}
		return strconv.FormatFloat(f, 'g', 10, 64)
	case catalog.KindTimestamp:
		return strings.TrimSuffix(strings.TrimSuffix(v.Text, "+00:00"), "T00:00:00")
	default:
		return v.Text
	}
}
