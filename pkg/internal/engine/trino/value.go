package trino

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a value names its zone, which the user's system may not know

	driver "github.com/trinodb/trino-go-client/trino"

	"flyquery/pkg/catalog"
)

var isoLayouts = map[string]string{
	"DATE":                     time.DateOnly,
	"TIME":                     "15:04:05.999999999",
	"TIME WITH TIME ZONE":      "15:04:05.999999999-07:00",
	"TIMESTAMP":                "2006-01-02T15:04:05.999999999",
	"TIMESTAMP WITH TIME ZONE": "2006-01-02T15:04:05.999999999-07:00",
}

// value makes a Value of what the driver decoded.
func (t dataType) value(cell any) catalog.Value {
	if cell == nil {
		return catalog.Value{}
	}
	return catalog.Value{Kind: t.kind(), Text: t.text(cell)}
}

func (t dataType) text(cell any) string {
	switch v := cell.(type) {
	case string:
		return t.fromWire(v)
	case json.Number:
		return t.fromWire(v.String())
	case float64:
		return floatText(v)
	case time.Time:
		return v.Format(isoLayouts[t.name])
	case []byte:
		return blobText(v)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = t.part(0).json(item)
		}
		return "[" + strings.Join(items, ",") + "]"
	case map[string]any:
		var members []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			members = append(members, jsonString(t.part(0).fromWire(key))+":"+t.part(1).json(v[key]))
		}
		return "{" + strings.Join(members, ",") + "}"
	case driver.Row:
		members := make([]string, v.Len())
		for i := range members {
			members[i] = jsonString(v.Name(i)) + ":" + t.part(i).json(v.Value(i))
		}
		return "{" + strings.Join(members, ",") + "}"
	default:
		return fmt.Sprint(v)
	}
}

// fromWire reads a value in the server's own spelling, in which the driver
// leaves the items of arrays and maps, and in which statistics come.
func (t dataType) fromWire(written string) string {
	switch t.name {
	case "REAL", "DOUBLE":
		if f, err := strconv.ParseFloat(written, 64); err == nil {
			return floatText(f)
		}
	case "VARBINARY":
		if blob, err := base64.StdEncoding.DecodeString(written); err == nil {
			return blobText(blob)
		}
	case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE":
		if moment, err := parseTimestamp(written); err == nil {
			return moment.Format(isoLayouts[t.name])
		}
	}
	return written
}

// parseTimestamp reads "2024-03-01 09:30:00.000", which a zone's name or offset may follow.
func parseTimestamp(written string) (time.Time, error) {
	fields := strings.Fields(written)
	if len(fields) != 3 {
		return time.Parse(time.DateTime, written)
	}
	zone, err := time.LoadLocation(fields[2])
	if err != nil {
		return time.Parse(time.DateTime+" -07:00", written)
	}
	return time.ParseInLocation(time.DateTime, fields[0]+" "+fields[1], zone)
}

func (t dataType) json(cell any) string {
	v := t.value(cell)
	switch {
	case v.IsNull() || v.NonFinite():
		return "null"
	case v.Kind.Numeric() || v.Kind == catalog.KindBoolean || v.Kind == catalog.KindNested:
		return v.Text
	default:
		return jsonString(v.Text)
	}
}

func jsonString(s string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// floatText and blobText spell values as the embedded engine does, so that output does not depend on the engine.
func floatText(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(f)), "+")
	case size >= 1e16 || size < 1e-4 && f != 0:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	default:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
}

func blobText(blob []byte) string {
	var text strings.Builder
	for _, b := range blob {
		if b < ' ' || b > '~' || strings.IndexByte(`\'"`, b) >= 0 {
			fmt.Fprintf(&text, `\x%02X`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}
