// Package render writes rows in the formats that programs read.
package render

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"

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

// Rows writes a result as CSV, TSV, Markdown, or objects in a JSON list or in JSON Lines.
func Rows(w io.Writer, format Format, columns []catalog.Field, rows Source) error {
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case JSONL:
		err = writeObjectLines(out, columns, rows)
	case JSON:
		err = writeObjectList(out, columns, rows)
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
		all[i] = v.String()
	}
	return all
}

func writeSeparated(w *bufio.Writer, separator rune, columns []catalog.Field, rows Source) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	if err := out.Write(names(columns)); err != nil {
		return err
	}
	err := rows(func(row catalog.Row) error {
		if len(row) > 1 || row[0].Text != "" {
			return out.Write(texts(row))
		}
		// Most readers skip a blank line, which would lose this row.
		out.Flush()
		_, err := w.WriteString("\"\"\n")
		return err
	})
	out.Flush()
	return cmp.Or(err, out.Error())
}
