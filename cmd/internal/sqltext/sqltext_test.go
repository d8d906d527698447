package sqltext

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/cmd/internal/style"
)

func TestLinesBreakAtOuterClausesOnly(t *testing.T) {
	got := Lines(`select left(a, 1), 'x from y', extract(year from d) from t left outer join u on a is distinct from b where "order by" > 1 order by 1`)
	want := `select left(a, 1), 'x from y', extract(year from d)
from t
left outer join u on a is distinct from b
where "order by" > 1
order by 1`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHighlightTellsKeywordsFromStrings(t *testing.T) {
	want := style.Accent.Render("select") + " " + style.Call.Render("sum") + "(x), " + style.Good.Render(`'select\x1b'`)
	if got := Highlight("select sum(x), 'select\x1b'"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDiffMarksTheChangedClause(t *testing.T) {
	got := ansi.Strip(Diff("SELECT a FROM t WHERE b = 'x' LIMIT 3", "SELECT a FROM t WHERE b = 'X' LIMIT 3", 80))
	if want := "  SELECT a\n  FROM t\n- WHERE b = 'x'\n+ WHERE b = 'X'\n  LIMIT 3"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func FuzzHighlightKeepsTheText(f *testing.F) {
	for _, seed := range []string{"select 'a''b' -- c\nfrom \"t", "/* open", "select 1.5e3 from (select 2) order by 1", "\x1b[2J\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		if got, want := ansi.Strip(Highlight(sql)), style.EscapeLines(Lines(sql)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got, want := strings.Join(strings.Fields(Lines(sql)), " "), strings.Join(strings.Fields(sql), " "); got != want {
			t.Errorf("Lines changed %q to %q", want, got)
		}
	})
}
