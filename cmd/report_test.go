package cmd

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTheBookstoreReportRuns(t *testing.T) {
	t.Parallel()
	const shop = "../examples/bookstore/"
	dir := t.TempDir()
	run := func(args ...string) string {
		var out, notes bytes.Buffer
		if code := Run(t.Context(), append(args, "--file", shop+"data", "--workspace", dir+"/none"), nil, &out, &notes); code != 0 || strings.Contains(notes.String(), "no pin") {
			t.Fatalf("exit %d: %s", code, &notes)
		}
		return out.String()
	}
	pagePath, bookPath := filepath.Join(dir, "report.html"), filepath.Join(dir, "report.xlsx")
	run("report", "run", shop+"report.md", "--param", "month=2025-07", "-o", pagePath, "-o", bookPath)
	revenue := "$" + strings.Fields(run("sql", "--format", "table", `SELECT sum(unit_price * quantity) AS revenue
		FROM order_items JOIN orders ON id = order_id WHERE strftime(order_date, '%Y-%m') = '2025-07'`))[2]

	page, _ := os.ReadFile(pagePath)
	for _, want := range []string{"<title>Bookstore sales, July 2025</title>", "<dd>" + revenue + "</dd>", "Revenue by genre, July 2025", "<svg", `class="totals"`, "<code>SELECT"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if bytes.Contains(page, []byte("<script")) || bytes.Contains(page, []byte(`src="http`)) {
		t.Error("the page is not self-contained")
	}

	book, err := excelize.OpenFile(bookPath)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	if got, _ := book.GetCellValue("Revenue", "A4"); got != revenue || !slices.Contains(book.GetSheetList(), "Revenue by genre, July 2025") {
		t.Errorf("the workbook has the revenue %q, and the sheets %q", got, book.GetSheetList())
	}
	archive, err := zip.OpenReader(bookPath)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/charts/chart4.xml" }) {
		t.Error("the workbook has fewer than four charts of its own")
	}
}
