package read

import (
	"bytes"
	"encoding/json"
)

// shape is what has been seen at one place in a JSON file, over all its records. The engine
// can find that too, but holds every record in memory while it does.
type shape struct {
	kinds                  valueKinds
	values, objects, nulls int64

	keys    []string // in the order of first sight
	members map[string]*shape
	crowded bool   // it has more keys than were kept
	items   *shape // of its arrays
}

type valueKinds uint8

const (
	kindObject valueKinds = 1 << iota
	kindArray
	kindString
	kindBoolean
	kindUnsigned
	kindNegative
	kindHuge // a whole number of more than 19 characters
	kindFloat

	kindNumbers = kindUnsigned | kindNegative | kindHuge | kindFloat
)

// see notes a value by its first byte.
func (s *shape) see(first byte) {
	s.values++
	switch first {
	case '{':
		s.kinds, s.objects = s.kinds|kindObject, s.objects+1
	case '[':
		if s.kinds |= kindArray; s.items == nil {
			s.items = &shape{}
		}
	case '"':
		s.kinds |= kindString
	case 't', 'f':
		s.kinds |= kindBoolean
	case 'n':
		s.nulls++
	case '-':
		s.kinds |= kindNegative
	case 'N', 'I': // NaN and Infinity, as Python writes them
		s.kinds |= kindFloat
	default:
		s.kinds |= kindUnsigned
	}
}

// member gives the shape under a key, which is as the file spells it. Past the most keys, it gives one that is not kept.
func (s *shape) member(key []byte, most int) (_ *shape, added bool) {
	if bytes.IndexByte(key, '\\') >= 0 {
		var plain string
		if json.Unmarshal([]byte(`"`+string(key)+`"`), &plain) == nil {
			key = []byte(plain)
		}
	}
	if known := s.members[string(key)]; known != nil {
		return known, false
	}
	if len(s.keys) > most {
		s.crowded = true
		return &shape{}, false
	}
	if s.members == nil {
		s.members = map[string]*shape{}
	}
	s.keys, s.members[string(key)] = append(s.keys, string(key)), &shape{}
	return s.members[string(key)], true
}

// plainType is the engine's type for values that are all strings, all booleans or all numbers, and otherwise "".
func (s *shape) plainType() string {
	switch {
	case s.kinds == kindString:
		return "VARCHAR"
	case s.kinds == kindBoolean:
		return "BOOLEAN"
	case s.kinds == 0 || s.kinds&^kindNumbers != 0:
		return ""
	case s.kinds&kindFloat != 0:
		return "DOUBLE"
	case s.kinds == kindUnsigned:
		return "UBIGINT"
	case s.kinds == kindNegative:
		return "BIGINT"
	default:
		return "HUGEINT"
	}
}

// nestedType is a list for plain values of one type, JSON for anything deeper, and "" for what is not always nested.
func (s *shape) nestedType() string {
	switch {
	case s.kinds == kindArray && s.items.plainType() != "":
		return s.items.plainType() + "[]"
	case s.kinds == kindArray || s.kinds == kindObject && len(s.keys) > 0:
		return "JSON"
	default:
		return ""
	}
}
