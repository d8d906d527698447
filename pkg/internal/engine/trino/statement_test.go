package trino

import (
	"slices"
	"testing"

	"flyquery/internal/sqllex"
)

func TestCutAfter(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT a FROM t ORDER BY a; -- done":             "SELECT a FROM t ORDER BY a\nLIMIT 11",
		"SELECT limit FROM t":                             "SELECT limit FROM t\nLIMIT 11",
		"SELECT 'LIMIT 5'":                                "SELECT 'LIMIT 5'\nLIMIT 11",
		"SELECT * FROM (TABLE t LIMIT 5)":                 "SELECT * FROM (TABLE t LIMIT 5)\nLIMIT 11",
		"TABLE t LIMIT 5":                                 "TABLE t LIMIT 5",
		"TABLE t limit /* many */ 1_000":                  "TABLE t limit            11",
		"TABLE t LIMIT 99999999999999999999":              "TABLE t LIMIT 11",
		"TABLE t LIMIT ALL":                               "TABLE t LIMIT 11",
		"TABLE t FETCH NEXT 50 ROWS ONLY":                 "TABLE t FETCH NEXT 11 ROWS ONLY",
		"TABLE t FETCH FIRST ROW ONLY":                    "TABLE t FETCH FIRST ROW ONLY",
		"TABLE t ORDER BY a FETCH NEXT 50 ROWS WITH TIES": "TABLE t ORDER BY a FETCH NEXT 11 ROWS WITH TIES",
	} {
		s, err := parseStatement(sql)
		if err != nil {
			t.Errorf("%s: %v", sql, err)
		} else if got := s.CutAfter(10); got != want {
			t.Errorf("%s\ngave %q, want %q", sql, got, want)
		}
	}
}

// FuzzStatement checks that what is accepted stays between the firewall's
// parentheses, and that no edit of it brings in a word.
func FuzzStatement(f *testing.F) {
	for _, seed := range []string{
		"SELECT a.b.c, 'it''s' FROM s.t -- )", `WITH "a""b" AS (VALUES 1.e3) TABLE "a""b" LIMIT ALL;`, "(SELECT /* ( */ 1) FETCH FIRST 20 ROWS ONLY",
		"SELECT 1 --\r)", "SELECT $$", "SELECT old FROM t, (u JOIN s . t ON true)", "select .",
	} {
		f.Add(seed)
	}
	wall := testEngine(f, "http://127.0.0.1:1").session(testTables).firewall
	f.Fuzz(func(t *testing.T, sql string) {
		s, err := parseStatement(sql)
		if err != nil {
			return
		}
		enclosed := sqllex.Trino.Tokens("(" + s.SQL + ")")
		same := func(a, b sqllex.Token) bool { return a.Kind == b.Kind && a.Lower() == b.Lower() }
		if len(enclosed) < 2 || !slices.EqualFunc(enclosed[1:len(enclosed)-1], s.Tokens, same) {
			t.Fatalf("in parentheses it reads as %v", enclosed)
		}
		opening, body := wall.enclose(s)
		if _, err := parseStatement(opening + body); err != nil || len(body) != len(s.SQL)+1 {
			t.Fatalf("enclosed as %q: %v", opening+body, err)
		}
		if _, err := parseStatement(s.CutAfter(10)); err != nil {
			t.Fatalf("cut as %q: %v", s.CutAfter(10), err)
		}
		wall.read(s, nil)
	})
}
