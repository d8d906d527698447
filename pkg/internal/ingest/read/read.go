// Package read turns files into typed tables in the engine, and says what it
// left out or doubts.
//
// Each format presents its rows as a Part: SQL whose columns are text, unless the
// format has types of its own. Load then converts one or more parts in a single
// statement, which checks every value against the type that a sample suggested.
package read

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// Reader reads files into one engine.
type Reader struct {
	Engine  *duckdb.Writer
	Scratch string // a folder for converted copies, which the caller removes
	Limits  settings.Loading
	Events  event.Sink

	macros   map[string]string // the name of each conversion that the engine has been given
	watchers int               // how many progress functions the engine has been given
}

// Part is one table within a file.
type Part struct {
	File *File
	// Table is its own name, if it has one, as a table of a database does. Otherwise it is named after its file.
	Table       string
	ForeignKeys []ForeignKey
	// Section names the sheet or the list of records, when the file has several.
	Section string
	// Secondary says that it stands above, below or beside the main table of its file or sheet.
	Secondary bool
	Columns   []Column

	rows        rows
	separator   string // between its fields, if it is delimited text or a sheet
	firstColumn int    // of its file or sheet, from 0
	mayHoldNUL  bool
	lacks       infer.Lacks
	findings    []finding.Finding
}

// Column is a column of a part.
type Column struct {
	Name, Header string
	stored       infer.Stored
	sqlType      string // set if it has a type already, and is not text to be converted
	description  string
}

func (c Column) typed() bool { return c.sqlType != "" }

// storedAs is what is known of the column's values once they are written as text.
func (c Column) storedAs() infer.Stored {
	if duckdb.KindOf(c.sqlType).Numeric() {
		return infer.AsNumber
	}
	return c.stored
}

// rows are a part's data.
type rows interface {
	// query is SQL for the rows, with columns c0, c1 and so on. It may raise an error until mend has been called.
	query() string
	// mend examines the rows after a failure. It makes query pass over what it can, or says why the rows cannot be read.
	mend(ctx context.Context, r *Reader) ([]finding.Finding, error)
}

// Place names the part in a message.
func (p *Part) Place() string {
	if p.within() == "" {
		return p.File.Name
	}
	return p.File.Name + ", " + finding.Quote(p.within())
}

// within names the part among those of its file.
func (p *Part) within() string {
	if p.File.Member != "" && p.Table == Stem(p.File.Member) {
		return p.Section
	}
	return p.Table + p.Section
}

// Origin names the part among all that came from one path: by its file in an archive, and its sheet or table.
func (p *Part) Origin() []string {
	return slices.DeleteFunc([]string{p.File.Member, p.within()}, func(name string) bool { return name == "" })
}

// Names lists the part's columns.
func (p *Part) Names() []string { return names(p.Columns) }

func names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// Choices gives the options for a Part's Table and Section, or for the whole file when both are empty.
type Choices func(table, section string) catalog.LoadOptions

func (c Choices) withoutSheet() Choices {
	return func(table, section string) catalog.LoadOptions {
		o := c(table, section)
		o.Sheet = ""
		return o
	}
}

const compoundMagic = "\xd0\xcf\x11\xe0" // of Office's files before 2007, and of encrypted ones

var (
	jsonExtensions = []string{".json", ".jsonl", ".ndjson", ".geojson"}
	markupOpening  = regexp.MustCompile(`(?i)^\s*<(?:meta|link|form|span|center|h\d|caption|workbook|\?mso-)[^>]*>\s*<`)
	jsonOpening    = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:`)
)

// ErrEmpty says that a file holds no table at all.
var ErrEmpty = errors.New("the file is empty")

// Find returns the tables in a file. There is at least one.
func (r *Reader) Find(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	parts, err := r.parts(ctx, f, choices)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	for _, p := range parts {
		if p.File = cmp.Or(p.File, f); len(p.Columns) > r.Limits.MaxColumns {
			return nil, fmt.Errorf("%s: %w", p.Place(), r.columnsError(len(p.Columns)))
		}
		nameColumns(p.Columns)
	}
	return parts, nil
}

func (r *Reader) columnsError(columns int) error {
	return fmt.Errorf("it has %d columns, and the limit is %d; FLYQUERY_MAX_COLUMNS raises it", columns, r.Limits.MaxColumns)
}

func (r *Reader) parts(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	switch {
	case f.size == 0:
		return nil, ErrEmpty
	case bytes.HasPrefix(f.start, []byte("PAR1")) && !isText(f.start):
		return r.parquet(ctx, f)
	case bytes.HasPrefix(f.start, []byte("PK\x03\x04")):
		return r.zipped(ctx, f, choices)
	case bytes.HasPrefix(f.start, []byte(compoundMagic)):
		return r.oldWorkbook(ctx, f, choices)
	case bytes.HasPrefix(f.start, []byte(sqliteMagic)):
		return r.sqlite(ctx, f, choices)
	}
	findings, err := r.decode(ctx, f, choices("", "").Encoding)
	if err != nil {
		return nil, err
	}
	parts, err := r.textParts(ctx, f, choices)
	return noting(parts, findings), err
}

func (r *Reader) textParts(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	start := bytes.TrimPrefix(f.start, []byte(byteOrderMark))
	kind, _, _ := strings.Cut(http.DetectContentType(start), ";")
	switch {
	case !isText(start) || kind == "application/pdf":
		return nil, errors.New("it is binary, and not a workbook, Parquet, SQLite, gzip or zip; if it is text, name its encoding with --encoding")
	case kind == "text/html" || kind == "text/xml" || markupOpening.Match(start):
		return r.oldWorkbook(ctx, f, choices)
	case slices.Contains(jsonExtensions, Extension(f.Name)) || jsonOpening.Match(start):
		return r.json(ctx, f, choices("", ""))
	}
	if err := r.evenLineEnds(ctx, f); err != nil {
		return nil, err
	}
	o := choices("", "")
	ruling, ruled := layout.FindRuling(strings.TrimPrefix(string(f.start), byteOrderMark))
	if !ruled || o.Delimiter != "" {
		return r.tables(ctx, f, o)
	}
	findings, err := r.unrule(ctx, f, ruling)
	if err != nil {
		return nil, err
	}
	o.Delimiter, o.Quote = ",", layout.DoubleQuotes
	parts, err := r.tables(ctx, f, o)
	return noting(parts, findings), err
}

// noting puts findings about a whole file before those of its first part.
func noting(parts []*Part, findings []finding.Finding) []*Part {
	if len(parts) > 0 && parts[0] != nil {
		parts[0].findings = append(findings, parts[0].findings...)
	}
	return parts
}

// isText allows a few stray control characters, as exports leave them.
func isText(start []byte) bool {
	controls := 0
	for _, b := range start {
		if b < '\t' || b > '\r' && b < '\x1a' {
			controls++
		}
	}
	return controls*40 <= len(start) || controls == 1 && len(start) > 16
}

// literalPath quotes a path so that the engine does not read it as a pattern.
func literalPath(path string) string {
	return text.QuoteString(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path))
}

func cellName(i int) string { return fmt.Sprintf("c%d", i) }

// joinEach writes SQL for each of n things, with commas between.
func joinEach(n int, sql func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = sql(i)
	}
	return strings.Join(items, ", ")
}
