package catalog

import (
	"bytes"
	"encoding/json"
)

// UnmarshalJSON keeps every digit. JSON has fewer kinds than a Value, so any
// number comes back as a float, and a date as text.
func (v *Value) UnmarshalJSON(raw []byte) error {
	switch raw[0] {
	case 'n':
		*v = Value{}
	case '"':
		v.Kind = KindText
		return json.Unmarshal(raw, &v.Text)
	case 't', 'f':
		*v = Value{KindBoolean, string(raw)}
	case '[', '{':
		var compact bytes.Buffer
		err := json.Compact(&compact, raw)
		*v = Value{KindNested, compact.String()}
		return err
	default:
		*v = Value{KindFloat, string(raw)}
	}
	return nil
}
