package read_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// dialect is one way to write a table.
type dialect struct {
	separator, lineEnd, dateLayout       string
	decimalComma, grouped, quoteAll, pad bool
	title, note, utf16                   bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomDialect(random *rand.Rand) dialect {
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	return dialect{
		separator: pick(random, ",", ";", "\t", "|"), lineEnd: pick(random, "\n", "\r\n", "\r"),
		dateLayout:   pick(random, time.DateOnly, "02/01/2006", "1/2/2006", "2.1.2006", "2 Jan 2006", "January 2, 2006"),
		decimalComma: oneIn(2), grouped: oneIn(3), quoteAll: oneIn(3), pad: oneIn(5), title: oneIn(4), note: oneIn(4), utf16: oneIn(6),
	}
}

// cell gives a random value as the dialect writes it, and as it must be read. A first cell leaves no doubt about its column.
func (d dialect) cell(random *rand.Rand, kind string, first bool) (written, want string) {
	switch kind {
	case "BIGINT":
		written = strconv.FormatInt(random.Int64()>>random.IntN(63)*pick[int64](random, 1, -1), 10)
		return written, written
	case "DECIMAL(18,2)":
		thousands, rest, cents := 1+random.IntN(999), random.IntN(1000), random.IntN(100)
		written = fmt.Sprintf("%d%s%03d.%02d", thousands, map[bool]string{true: ","}[d.grouped], rest, cents)
		if d.decimalComma {
			written = strings.NewReplacer(",", ".", ".", ",").Replace(written)
		}
		return written, fmt.Sprintf("%d%03d.%02d", thousands, rest, cents)
	case "DATE":
		day := time.Date(1990, 1, 1+random.IntN(15000), 0, 0, 0, 0, time.UTC)
		if first {
			day = time.Date(2024, 9, 23, 0, 0, 0, 0, time.UTC)
		}
		return day.Format(d.dateLayout), day.Format(time.DateOnly)
	case "BOOLEAN":
		written = pick(random, "true", "FALSE", "True")
		return written, strings.ToLower(written)
	}
	written = pick(random, "Al", "Zoë", "東京", "x")
	for range random.IntN(4) {
		written += pick(random, ",", ";", "\t", "|", `"`, "'", "\n", " ", `\`, "#", "%") + pick(random, "b", "NA", "007", "é")
	}
	return written, written
}

func (d dialect) line(cells []string) string {
	fields := slices.Clone(cells)
	for i, cell := range cells {
		if d.quoteAll || strings.ContainsAny(cell, d.separator+"\"\n") {
			fields[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		} else if d.pad && i > 0 {
			fields[i] = " " + cell
		}
	}
	return strings.Join(fields, d.separator) + d.lineEnd
}

func (d dialect) table(random *rand.Rand) (file string, kinds []string, rows [][]string) {
	var header []string
	for i := range 2 + random.IntN(6) {
		header, kinds = append(header, fmt.Sprintf("Field %c", 'A'+i)), append(kinds, pick(random, "BIGINT", "DECIMAL(18,2)", "DATE", "BOOLEAN", "VARCHAR"))
	}
	if d.title {
		file = "Stock at the end of the year" + d.lineEnd + d.lineEnd
	}
	file += d.line(header)
	for n := range 2 + random.IntN(30) {
		written, want := make([]string, len(kinds)), make([]string, len(kinds))
		for i, kind := range kinds {
			if n == 0 || i < 2 || random.IntN(8) > 0 {
				written[i], want[i] = d.cell(random, kind, n == 0)
			}
		}
		file, rows = file+d.line(written), append(rows, want)
	}
	if d.note {
		file += d.lineEnd + "Counted by the night shift" + d.lineEnd
	}
	return file, kinds, rows
}

func TestRandomTablesReadBackEqual(t *testing.T) {
	r := newReader(t)
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 1))
		d := randomDialect(random)
		file, kinds, rows := d.table(random)
		content := file
		if d.utf16 {
			content, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
		}
		outcomes, err := load(t.Context(), r, "random.csv", content, options{})
		if err == nil {
			err = outcomes[0].differsFrom(kinds, rows)
		}
		if err != nil {
			t.Errorf("seed %d, %+v: %v\n%.400q", seed, d, err, file)
		}
	}
}

func (o outcome) differsFrom(kinds []string, rows [][]string) error {
	if len(o.Columns) != len(kinds) || len(o.rows) != len(rows) {
		return fmt.Errorf("got %d rows of %d columns; want %d of %d", len(o.rows), len(o.Columns), len(rows), len(kinds))
	}
	for i, c := range o.Columns {
		for n, row := range o.rows {
			if c.Type != kinds[i] || row[i].Text != rows[n][i] {
				return fmt.Errorf("row %d of %s is the %s %q; want the %s %q", n+1, c.Name, c.Type, row[i].Text, kinds[i], rows[n][i])
			}
		}
	}
	for _, f := range o.Findings {
		if f.Doubt {
			return fmt.Errorf("needless doubt: %s", f.Message)
		}
	}
	return nil
}
