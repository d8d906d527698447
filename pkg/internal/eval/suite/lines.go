package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
)

// parseLines reads JSON Lines. It ignores fields that it does not know, of which published sets have many.
func parseLines(file string, content []byte) ([]Case, error) {
	var cases []Case
	place := Place{File: file}
	for line := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		place.Line++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, &Error{place, plainJSONError(err)}
		}
		c, err := r.toCase(place)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func plainJSONError(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("%s cannot hold this %s%s", mismatch.Field, mismatch.Value, shapes)
	}
	return fmt.Errorf("each line must be one JSON object: %w", err)
}

func (c *cell) UnmarshalJSON(raw []byte) error { return (*catalog.Value)(c).UnmarshalJSON(raw) }

func (c *check) UnmarshalJSON(raw []byte) error {
	if raw[0] == '{' || raw[0] == '[' {
		var choice struct{ Any []*cell }
		err := json.Unmarshal(raw, &choice)
		*c = newCheck(choice.Any...)
		return err
	}
	var only cell
	err := only.UnmarshalJSON(raw)
	*c = newCheck(&only)
	return err
}
