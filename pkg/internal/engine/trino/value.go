package trino

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a value names its zone, which the user's system may not know

	driver "github.com/trinodb/trino-go-client/trino"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/remote"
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
	if t.name == "NUMBER" { // which may be NaN or infinite
		return remote.Number(catalog.KindDecimal, t.text(cell))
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
		return remote.FloatText(v)
	case time.Time:
		return v.Format(isoLayouts[t.name])
	case []byte:
		return remote.BlobText(v)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = remote.JSON(t.part(0).value(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case map[string]any:
		var members []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			members = append(members, remote.JSONString(t.part(0).fromWire(key))+":"+remote.JSON(t.part(1).value(v[key])))
		}
		return "{" + strings.Join(members, ",") + "}"
	case driver.Row:
		members := make([]string, v.Len())
		for i := range members {
			members[i] = remote.JSONString(v.Name(i)) + ":" + remote.JSON(t.part(i).value(v.Value(i)))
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
			return remote.FloatText(f)
		}
	case "VARBINARY":
		if blob, err := base64.StdEncoding.DecodeString(written); err == nil {
			return remote.BlobText(blob)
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
