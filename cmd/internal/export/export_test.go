package export

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/resulttest"
	"flyquery/cmd/internal/style"
	"flyquery/pkg/catalog"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.csv")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := WriteFile(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return broken
	})
	kept, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, broken) || string(kept) != "old" || len(entries) != 1 {
		t.Errorf("got %v, a file of %d bytes and %d entries", err, len(kept), len(entries))
	}
}

func TestAReplacedFileStaysPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), WriteFile(path, func(io.Writer) error { return nil })); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v (%v)", info.Mode(), err)
	}
}

func TestAWorkbookHoldsNoFormulaAndLosesNoDigit(t *testing.T) {
	cases := []struct {
		kind, value string
		text        bool
	}{
		{"=sum(a1):text", `=HYPERLINK("x")`, true},
		{"t:text", "+1-2", true},
		{"t:text", "007", true},
		{"t:text", "a\x1b<b> _x0041_ 東京 ", true},
		{"n:integer", "9007199254740993", true},
		{"n:decimal", "1234567890123.456", true},
		{"n:float", "inf", true},
		{"d:date", "1850-01-01", true},
		{"d:timestamp", "2024-02-29T13:14:15+02:00", true},
		{"n:integer", "-123456789012", false},
		{"n:decimal", "1200.5", false},
		{"d:date", "2024-02-29", false},
	}
	for _, c := range cases {
		result := resulttest.Of(c.kind, c.value)
		var file bytes.Buffer
		if err := writeWorkbook(&file, &catalog.Answer{Result: result}, false, render.Of(result.Rows)); err != nil {
			t.Fatal(err)
		}
		book, err := excelize.OpenReader(&file)
		if err != nil {
			t.Fatal(err)
		}
		cells, _ := book.GetCols(sheetName)
		kind, _ := book.GetCellType(sheetName, "A2")
		inHeader, _ := book.GetCellFormula(sheetName, "A1")
		inCell, _ := book.GetCellFormula(sheetName, "A2")
		if !slices.Equal(cells[0], []string{result.Columns[0].Name, style.Escape(c.value)}) || inHeader+inCell != "" || (kind == excelize.CellTypeInlineString) != c.text {
			t.Errorf("%q came back as %q, of type %v, with the formula %q", c.value, cells, kind, inHeader+inCell)
		}
	}
}

func TestAWorkbookRefusesWhatItCannotHold(t *testing.T) {
	long := resulttest.Of("note:text", strings.Repeat("x", excelize.TotalCellChars+1))
	if err := writeWorkbook(io.Discard, &catalog.Answer{Result: long}, false, render.Of(long.Rows)); err == nil || !strings.Contains(err.Error(), "row 1 of note") {
		t.Errorf("got %v", err)
	}
	book := excelize.NewFile()
	defer book.Close()
	s, err := newSheet(&styles{file: book}, sheetName, &catalog.Answer{Result: long}, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	s.rows = excelize.TotalRows - 1
	if err := s.add(catalog.Row{{}}); err != nil {
		t.Errorf("the last row was refused: %v", err)
	}
	if err := s.add(catalog.Row{{}}); err == nil || !strings.Contains(err.Error(), "1,048,575 rows") || !strings.Contains(err.Error(), ".csv") {
		t.Errorf("got %v", err)
	}
}
