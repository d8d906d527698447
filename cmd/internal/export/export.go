// Package export writes an answer's rows, or its chart, to a file.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"flyquery/cmd/internal/chart"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

var textFormats = map[string]render.Format{".csv": render.CSV, ".tsv": render.TSV, ".json": render.JSON, ".jsonl": render.JSONL, ".md": render.Markdown}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckRowsPath says why rows could not be written to a path, before any work is spent on them.
func CheckRowsPath(path string) error {
	if ext := extension(path); textFormats[ext] == "" && ext != ".parquet" && ext != ".xlsx" {
		return fmt.Errorf("cannot tell a format from %q; end the name with .csv, .tsv, .json, .jsonl, .md, .parquet or .xlsx", path)
	}
	return CheckFolder(path)
}

// IsImage reports whether a path names a chart file.
func IsImage(path string) bool { return extension(path) == ".svg" || extension(path) == ".png" }

// CheckChartPath is CheckRowsPath for a chart.
func CheckChartPath(path string) error {
	if !IsImage(path) {
		return fmt.Errorf("cannot tell an image format from %q; end the name with .svg or .png", path)
	}
	return CheckFolder(path)
}

// CheckFolder fails if the folder of a path does not exist.
func CheckFolder(path string) error {
	_, err := os.Stat(filepath.Dir(path))
	return cannotWrite(path, err)
}

// Written reports an export.
type Written struct {
	Path     string
	Rows     int64
	Warnings []catalog.Warning
	// uncounted says that the engine wrote the rows, and there were more than Rows.
	uncounted bool
}

func (w Written) String() string {
	if w.uncounted {
		return "wrote every row to " + w.Path
	}
	return "wrote " + style.Count(w.Rows, "row") + " to " + w.Path
}

// Rows writes every row of an answer, in the format that the path's extension names.
func Rows(ctx context.Context, w *flyquery.Workspace, answer *catalog.Answer, path string, formatted bool) (written Written, err error) {
	written.Path = path
	if err := CheckRowsPath(path); err != nil {
		return written, err
	}
	if extension(path) == ".parquet" {
		written.Rows, written.uncounted = int64(len(answer.Rows)), answer.Truncated
		return written, replace(path, func(draft string) error { return w.WriteParquet(ctx, answer, draft) })
	}
	rows := func(each func(catalog.Row) error) error {
		return w.Stream(ctx, answer, func(row catalog.Row) error {
			written.Rows++
			return each(row)
		})
	}
	format, isText := textFormats[extension(path)]
	if format == render.JSON || format == render.JSONL {
		rows = render.WarnOfNonFinite(rows, func(w catalog.Warning) { written.Warnings = append(written.Warnings, w) })
	}
	err = WriteFile(path, func(file io.Writer) error {
		if format == render.Markdown && formatted {
			return render.FormattedMarkdown(file, answer, rows)
		} else if isText {
			return render.Rows(file, format, answer.Columns, rows)
		}
		return writeWorkbook(file, answer, formatted, rows)
	})
	return written, err
}

// Chart draws an answer in an SVG or PNG file. Present gives the answer every row for it, up to a limit.
func Chart(ctx context.Context, answer *catalog.Answer, path string, limits settings.Terminal) error {
	if err := CheckChartPath(path); err != nil {
		return err
	}
	drawn, err := Arrange(answer, limits)
	if err != nil {
		return fmt.Errorf("no chart for %s: %w", path, err)
	}
	picture := drawn.Picture(chart.FileFrame)
	if extension(path) == ".png" {
		return WriteFile(path, func(w io.Writer) error { return picture.WritePNG(ctx, w) })
	}
	return WriteFile(path, picture.WriteSVG)
}

// Arrange makes an answer's chart, within the limits of a file.
func Arrange(answer *catalog.Answer, limits settings.Terminal) (*chart.Chart, error) {
	if rows := cmp.Or(answer.Plot, &answer.Result); len(rows.Rows) > limits.ChartFileRows || answer.Plot == nil && answer.Truncated {
		return nil, fmt.Errorf("the result has more than the %s that FLYQUERY_CHART_FILE_ROWS allows; group it first", style.Count(limits.ChartFileRows, "row"))
	}
	return chart.Of(answer, chart.Options{MaxBars: limits.ChartFileBars, Setting: "FLYQUERY_CHART_FILE_BARS"})
}
