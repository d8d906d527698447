package read

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	_ "github.com/mattn/go-sqlite3" // the driver

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

const sqliteMagic = "SQLite format 3\x00"

var databaseExtensions = []string{".sqlite", ".sqlite3", ".db"}

// sqliteJournals are the endings of the files beside a database that may hold its latest changes.
var sqliteJournals = []string{"-wal", "-journal"}

// ForeignKey says that a column of a part refers to one of another table in the same file.
type ForeignKey struct{ Column, ToTable, ToColumn string }

func (r *Reader) sqlite(ctx context.Context, f *File, choices Choices) ([]*Part, error) {
	db, err := r.openSQLite(ctx, f)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tables, err := sqliteTexts(ctx, db, `SELECT name, type FROM pragma_table_list AS t WHERE schema = 'main' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND type <> 'shadow'
		ORDER BY (SELECT rowid FROM sqlite_schema AS s WHERE s.name = t.name)`)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole SQLite database: %w", err)
	}
	var names, others []string
	for _, t := range tables {
		if t[1] == "table" {
			names = append(names, t[0])
		} else {
			others = append(others, t[0])
		}
	}
	if wanted := choices("", "").Sheet; wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
		if i < 0 {
			return nil, &catalog.NotFoundError{Kind: "table", Name: wanted, Known: names}
		}
		names, others = names[i:i+1], nil
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%w of tables", ErrEmpty)
	}
	parts := make([]*Part, len(names))
	for i, name := range names {
		if parts[i], err = r.sqlitePart(ctx, f, db, name); err != nil {
			return nil, fmt.Errorf("table %s: %w", finding.Quote(name), err)
		}
	}
	if len(others) > 0 {
		noting(parts, []finding.Finding{finding.Note("views_left_out", "left out %s, as only ordinary tables are loaded", finding.List(others))})
	}
	return parts, nil
}

// openSQLite writes nothing beside the user's file. One that has a journal is copied with it, so that the copy can be brought up to date.
func (r *Reader) openSQLite(ctx context.Context, f *File) (*sql.DB, error) {
	path, mode := f.content, "immutable=1&mode=ro"
	for _, ending := range sqliteJournals {
		journal, err := r.section(ctx, f.content+ending, 0, math.MaxInt64)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			path, err = r.section(ctx, f.content, 0, math.MaxInt64)
		}
		if err != nil {
			return nil, err
		}
		if err := os.Rename(journal, path+ending); err != nil {
			return nil, err
		}
		mode = "mode=rw"
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: mode + "&_query_only=1"}
	return sql.Open("sqlite3", address.String())
}

// sqliteTexts runs a query of the schema.
func sqliteTexts(ctx context.Context, db *sql.DB, query string, args ...any) (all [][]string, _ error) {
	err := sqliteEach(ctx, db, query, args, func(row []any) error {
		texts := make([]string, len(row))
		for i, value := range row {
			texts[i] = fmt.Sprint(value)
		}
		all = append(all, texts)
		return nil
	})
	return all, err
}

func sqliteEach(ctx context.Context, db *sql.DB, query string, args []any, each func(row []any) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	row, cells := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		cells[i] = &row[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(cells...); err == nil {
			err = each(row)
		}
	}
	return errors.Join(err, rows.Err())
}

// sqliteColumn is what a column's values have been. SQLite lets each be of any type.
type sqliteColumn struct {
	boolean                        bool // by its declaration
	numbers, texts, blobs, garbled bool
}

func (r *Reader) sqlitePart(ctx context.Context, f *File, db *sql.DB, table string) (*Part, error) {
	declared, err := sqliteTexts(ctx, db, "SELECT name, upper(type) FROM pragma_table_xinfo(?)", table)
	if err != nil || len(declared) == 0 {
		return nil, cmp.Or(err, errors.New("it has no columns"))
	}
	seen := make([]sqliteColumn, len(declared))
	for i, d := range declared {
		seen[i].boolean = strings.HasPrefix(d[1], "BOOL")
	}
	// The plus sign keeps the driver from converting a value by its declared type, which turns an odd date into year 1.
	query := "SELECT " + joinEach(len(declared), func(i int) string { return "+" + text.QuoteName(declared[i][0]) }) + " FROM " + text.QuoteName(table)
	copied := &File{}
	err = r.generate(ctx, copied, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		return errors.Join(sqliteEach(ctx, db, query, nil, func(row []any) error { return r.writeRow(out, f, row, seen) }), out.Flush())
	})
	if err != nil {
		return nil, err
	}
	p := &Part{Table: table, mayHoldNUL: copied.nul}
	cells := joinEach(len(declared), func(i int) string {
		p.Columns = append(p.Columns, seen[i].column(declared[i][0]))
		if seen[i].garbled {
			p.findings = append(p.findings, finding.Doubt("characters_lost", "some bytes of %s are not UTF-8, and became \ufffd", finding.Quote(declared[i][0])))
		}
		if p.Columns[i].typed() {
			return fmt.Sprintf("unhex(c%d) AS c%[1]d", i)
		}
		return cellName(i)
	})
	longest := min(int64(r.Limits.MaxRowMB)<<20, copied.size) + 16
	p.rows = sound(fmt.Sprintf(`SELECT %s FROM read_csv(%s, columns = {%s, row_end: 'VARCHAR'}, auto_detect = false, header = false, hive_partitioning = false,
		new_line = '\n', escape = '"', allow_quoted_nulls = false, max_line_size = %d, buffer_size = %d)`,
		cells, literalPath(copied.content), joinEach(len(declared), func(i int) string { return cellName(i) + ": 'VARCHAR'" }), longest, 2*longest))
	p.ForeignKeys, err = foreignKeys(ctx, db, table)
	return p, err
}

// writeRow quotes every value, so that only NULL is bare, and ends each with a comma, so that no row is a blank line.
func (r *Reader) writeRow(out *bufio.Writer, f *File, row []any, seen []sqliteColumn) error {
	var line []byte
	for i, value := range row {
		if value != nil {
			line = append(append(append(line, '"'), strings.ReplaceAll(seen[i].show(value), `"`, `""`)...), '"')
		}
		line = append(line, ',')
	}
	if len(line) >= r.Limits.MaxRowMB<<20 {
		return fmt.Errorf("a row is longer than %d MB; FLYQUERY_MAX_ROW_MB raises the limit", r.Limits.MaxRowMB)
	}
	_, err := out.Write(append(line, '\n'))
	return cmp.Or(err, f.cells.spend(int64(len(line))))
}

func (c *sqliteColumn) show(value any) string {
	switch v := value.(type) {
	case int64:
		if c.numbers = true; c.boolean && (v == 0 || v == 1) {
			return strconv.FormatBool(v == 1)
		}
		return strconv.FormatInt(v, 10)
	case float64:
		c.numbers = true
		if size := math.Abs(v); size >= 1e15 || size < 1e-9 && size > 0 {
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []byte:
		c.blobs = true
		return hex.EncodeToString(v)
	default:
		written := fmt.Sprint(v)
		valid := strings.ToValidUTF8(written, "\ufffd")
		c.texts, c.garbled = true, c.garbled || valid != written
		return valid
	}
}

func (c *sqliteColumn) column(header string) Column {
	switch {
	case c.blobs && !c.texts && !c.numbers:
		return Column{Header: header, sqlType: "BLOB"}
	case !c.numbers && !c.boolean:
		return Column{Header: header, stored: infer.AsString}
	case c.texts || c.blobs:
		return Column{Header: header, stored: infer.AsEither}
	default:
		return Column{Header: header, stored: infer.AsNumber}
	}
}

// foreignKeys lists those of one column. A key that names no column refers to the primary key.
func foreignKeys(ctx context.Context, db *sql.DB, table string) ([]ForeignKey, error) {
	declared, err := sqliteTexts(ctx, db, `SELECT "from", "table", coalesce("to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = 1), '')
		FROM pragma_foreign_key_list(?) AS k GROUP BY id HAVING count(*) = 1`, table)
	keys := make([]ForeignKey, len(declared))
	for i, d := range declared {
		keys[i] = ForeignKey{Column: Name(d[0]), ToTable: d[1], ToColumn: Name(d[2])}
	}
	return keys, err
}
