package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// JSON writes a value as an item of a nested one.
func JSON(v catalog.Value) string {
	switch {
	case v.IsNull() || v.NonFinite():
		return "null"
	case v.Kind.Numeric() || v.Kind == catalog.KindBoolean || v.Kind == catalog.KindNested:
		return v.Text
	default:
		return JSONString(v.Text)
	}
}

// Number makes a Value of a server's spelling of a number. A decimal that is NaN or infinite becomes a float.
func Number(kind catalog.Kind, written string) catalog.Value {
	if kind == catalog.KindFloat || strings.ContainsAny(written, "NI") {
		if f, err := strconv.ParseFloat(written, 64); err == nil {
			return catalog.Value{Kind: catalog.KindFloat, Text: FloatText(f)}
		}
	}
	return catalog.Value{Kind: kind, Text: written}
}

// CompactJSON drops the spaces that a server puts in a document.
func CompactJSON(document string) string {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(document)) != nil {
		return document
	}
	return compact.String()
}

// JSONString writes text as JSON.
func JSONString(s string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// FloatText spells a number as the embedded engine does, so that output does not depend on the engine.
func FloatText(f float64) string {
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

// BlobText spells bytes as the embedded engine does.
func BlobText(blob []byte) string {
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
