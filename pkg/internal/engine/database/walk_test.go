package database

import (
	"strings"
	"testing"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine/remote"
)

// FuzzWalk checks that any text is walked to its end, and that the names of its tables do not overlap.
// The tests with real servers are in warehousetest.
func FuzzWalk(f *testing.F) {
	for _, seed := range []string{"WITH RECURSIVE a (b) AS (TABLE c) SELECT f(x) FROM a, (d JOIN e.f g ON true)", "WITH", "WITH a AS", "SELECT FROM", "TABLE a.", "SELECT (FROM lateral"} {
		f.Add(seed)
	}
	language := remote.Language{Syntax: sqllex.PostgreSQL, Symbols: "-+*/<>=:,.()[]"}
	f.Fuzz(func(t *testing.T, sql string) {
		s, err := language.Parse(sql)
		if err != nil {
			return
		}
		end := -1
		for _, r := range walkStatement(s).tables {
			if r.first <= end || !s.At(r.last).Identifier() {
				t.Fatalf("%q has a table at %+v", strings.TrimSpace(sql), r)
			}
			end = r.last
		}
	})
}
