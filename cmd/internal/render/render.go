// Package render writes rows in the formats that programs read.
package render

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"strings"

	"flyquery/pkg/catalog"
)

// Format is a value of --format.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
)

// Source passes each row of a result to a function.
type Source func(each func(catalog.Row) error) error

// Of is the source of rows that are in memory.
func Of(rows []catalog.Row) Source {
	return func(each func(catalog.Row) error) error {
		for _, row := range rows {
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	}
}

// Rows writes a result as CSV, TSV, JSON Lines or Markdown.
func Rows(w io.Writer, format Format, columns []catalog.Field, rows Source) error {
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case JSONL:
		err = rows(func(row catalog.Row) error { return writeObject(out, columns, row) })
	case Markdown:
		err = writeMarkdown(out, columns, rows)
	case TSV:
		err = writeSeparated(out, '\t', columns, rows)
	default:
		err = writeSeparated(out, ',', columns, rows)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func names(columns []catalog.Field) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.Name
	}
	return all
}

func texts(row catalog.Row) []string {
	all := make([]string, len(row))
	for i, v := range row {
		all[i] = v.Text
	}
	return all
}

func writeSeparated(w io.Writer, separator rune, columns []catalog.Field, rows Source) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	if err := out.Write(names(columns)); err != nil {
		return err
	}
	if err := rows(func(row catalog.Row) error { return out.Write(texts(row)) }); err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}

func writeObject(w io.Writer, columns []catalog.Field, row catalog.Row) error {
	line := []byte{'{'}
	for i, v := range row {
		key, _ := json.Marshal(columns[i].Name)
		value, err := v.MarshalJSON()
		if err != nil {
			return err
		}
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(append(line, key...), ':'), value...)
	}
	_, err := w.Write(append(line, '}', '\n'))
	return err
}

func writeMarkdown(w io.Writer, columns []catalog.Field, rows Source) error {
	escape := strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", "\r\n", "<br>", "\n", "<br>")
	line := func(cells []string) error {
		for i := range cells {
			cells[i] = escape.Replace(cells[i])
		}
		_, err := io.WriteString(w, "| "+strings.Join(cells, " | ")+" |\n")
		return err
	}
	if err := line(names(columns)); err != nil {
		return err
	}
	if _, err := io.WriteString(w, strings.Repeat("| --- ", len(columns))+"|\n"); err != nil {
		return err
	}
	return rows(func(row catalog.Row) error { return line(texts(row)) })
}

// Value writes one JSON value on one line.
func Value[T any](w io.Writer, value T) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(value)
}
