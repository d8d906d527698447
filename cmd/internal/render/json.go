package render

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"flyquery/pkg/catalog"
)

// Value writes one JSON value on one line.
func Value[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}

// Answer writes an answer as one JSON object, with the rows of a source in
// place of its own. What follows the rows is read from the answer once they
// are written, so a source may add a warning. If the source fails, the object says so.
func Answer(w io.Writer, answer *catalog.Answer, rows Source) error {
	head, _, err := aroundRows(*answer)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	separator := ""
	_, _ = out.Write(head) // Flush reports a failed write
	rowsErr := rows(func(row catalog.Row) error {
		line, err := appendCells(append(append(out.AvailableBuffer(), separator...), '['), nil, row)
		if err != nil {
			return err
		}
		separator = ","
		_, err = out.Write(append(line, ']'))
		return err
	})
	if rowsErr != nil {
		answer.Truncated, answer.Error = true, rowsErr.Error()
	}
	_, tail, err := aroundRows(*answer)
	_, _ = out.Write(tail)
	return cmp.Or(rowsErr, err, out.Flush())
}

// query is the JSON of the sql command: the part of an answer that does not depend on a question.
type query struct {
	SQL string `json:"sql"`
	catalog.Result
	Warnings []catalog.Warning `json:"warnings"`
	Error    string            `json:"error,omitempty"`
}

// aroundRows returns the JSON of an answer before and after its rows.
func aroundRows(a catalog.Answer) (head, tail []byte, err error) {
	a.Rows, a.Columns, a.Warnings = []catalog.Row{}, listed(a.Columns), listed(a.Warnings)
	a.Assumptions, a.Clarification, a.Suggestions = listed(a.Assumptions), listed(a.Clarification), listed(a.Suggestions)
	a.Choices = listed(a.Choices)
	a.Candidates, a.Repairs, a.Usage = listed(a.Candidates), listed(a.Repairs), listed(a.Usage)
	var whole bytes.Buffer
	if a.Question == "" {
		err = Value(&whole, query{a.SQL, a.Result, a.Warnings, a.Error})
	} else {
		err = Value(&whole, a)
	}
	if err != nil {
		return nil, nil, err
	}
	const opening = `"rows":[` // within a string, its quotes would be escaped
	at := bytes.Index(whole.Bytes(), []byte(opening)) + len(opening)
	return whole.Bytes()[:at], whole.Bytes()[at:], nil
}

// listed makes an empty list [] in JSON, not null.
func listed[T any](items []T) []T { return append([]T{}, items...) }

// appendCells writes a row's values, each after its key when there are keys.
func appendCells(line []byte, keys [][]byte, row catalog.Row) ([]byte, error) {
	for i, v := range row {
		value, err := v.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if i > 0 {
			line = append(line, ',')
		}
		if keys != nil {
			line = append(append(line, keys[i]...), ':')
		}
		// A stored JSON value may be laid out on several lines; no string holds a bare line break.
		line = append(line, slices.DeleteFunc(value, func(b byte) bool { return b == '\n' || b == '\r' })...)
	}
	return line, nil
}

// keysOf numbers a repeated name, as a reader would keep only one of its values.
func keysOf(columns []catalog.Field) [][]byte {
	keys, taken := make([][]byte, len(columns)), names(columns)
	for i, c := range columns {
		if slices.Contains(taken[:i], c.Name) {
			name := c.Name
			for n := 2; slices.Contains(taken, name); n++ {
				name = fmt.Sprintf("%s_%d", c.Name, n)
			}
			taken[i] = name
		}
		keys[i], _ = json.Marshal(taken[i]) // marshalling a string cannot fail
	}
	return keys
}

func writeObject(w *bufio.Writer, before string, keys [][]byte, row catalog.Row, after string) error {
	line, err := appendCells(append(append(w.AvailableBuffer(), before...), '{'), keys, row)
	if err != nil {
		return err
	}
	_, err = w.Write(append(append(line, '}'), after...))
	return err
}

func writeObjectLines(w *bufio.Writer, columns []catalog.Field, rows Source) error {
	keys := keysOf(columns)
	return rows(func(row catalog.Row) error { return writeObject(w, "", keys, row, "\n") })
}

func writeObjectList(w *bufio.Writer, columns []catalog.Field, rows Source) error {
	keys, before, end := keysOf(columns), "[\n", "[]\n"
	err := rows(func(row catalog.Row) error {
		err := writeObject(w, before, keys, row, "")
		before, end = ",\n", "\n]\n"
		return err
	})
	if err != nil {
		return err
	}
	_, err = w.WriteString(end)
	return err
}

// WarnOfNonFinite passes on rows bound for JSON, and warns once if one holds a number that JSON cannot.
func WarnOfNonFinite(rows Source, warn func(catalog.Warning)) Source {
	return func(each func(catalog.Row) error) error {
		warned := false
		return rows(func(row catalog.Row) error {
			if !warned && slices.ContainsFunc(row, catalog.Value.NonFinite) {
				warned = true
				warn(catalog.Warning{Code: "non_finite", Message: "NaN and infinity are written as null, since JSON has neither; CSV keeps them"})
			}
			return each(row)
		})
	}
}
