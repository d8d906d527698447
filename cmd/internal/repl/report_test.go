package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnswersAreLaidOutAndSavedOnce(t *testing.T) {
	u := sitDown(t, bookstore(t, "books"))
	path := filepath.Join(t.TempDir(), "shelf.md")
	u.enters("average price by genre")
	u.enters("/top 2")
	u.enters("/total")
	u.reads("Other", "Total")
	u.enters("/save " + path)
	u.reads("added 1 answer")
	u.enters("SELECT count(*) FROM books")
	u.enters("/new number of books by format")
	u.enters("/save all")
	u.reads("added 2 answers")
	saved, _ := os.ReadFile(path)
	const want = "# Shelf\n\n```ask\naverage price by genre\ntop: 2\ntotal: yes\n```\n\n```sql run\nSELECT count(*) FROM books\n```\n\n```ask\nnumber of books by format\n```\n"
	if !strings.HasPrefix(string(saved), want) || strings.Count(string(saved), `{"question":`) != 3 {
		t.Errorf("the report is\n%s", saved)
	}
}
