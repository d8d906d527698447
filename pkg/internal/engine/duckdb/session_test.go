package duckdb

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

func TestCellsLoseNothing(t *testing.T) {
	e := newEngine(t)
	s := open(t, e)
	for sql, want := range map[string]string{
		"SELECT 170141183460469231731687303715884105727, -0.50::DECIMAL(2,2), 0.1::DOUBLE, 'inf'::DOUBLE, true": "170141183460469231731687303715884105727,-0.50,0.1,inf,true",
		"SELECT DATE '2024-02-29', TIMESTAMP '2024-02-29 01:02:03.5', TIMESTAMPTZ '2024-02-29 01:00:00+02'":     "2024-02-29,2024-02-29T01:02:03.5,2024-02-28T23:00:00+00:00",
		"SELECT [1, NULL], {'a': 'x'}, MAP {'k': 1}, NULL::INT[]":                                               `[1,null],{"a":"x"},{"k":1},∅`,
		"SELECT NULL, '', 'a:\"b\",é' || chr(13) || chr(10), 1 AS x, 2 AS x":                                    "∅,,a:\"b\",é\r\n,1,2",
		"SELECT id FROM orders ORDER BY amount NULLS FIRST":                                                     "3;2;1",
		"SELECT total FROM orders WHERE id = 1":                                                                 "10.5",
		"FROM orders WHERE id = 1":                                                                              "1,North,10.5",
	} {
		result, err := s.Run(t.Context(), sql, 0)
		must(t, err)
		var streamed []catalog.Row
		must(t, e.Stream(t.Context(), orders, sql, func(row catalog.Row) error { streamed = append(streamed, row); return nil }))
		if flat(result.Rows) != want || flat(streamed) != want {
			t.Errorf("%s\nran      %q\nstreamed %q\nwant     %q", sql, flat(result.Rows), flat(streamed), want)
		}
	}
}

func TestLimitKeepsOrderAndSaysSo(t *testing.T) {
	s := open(t, newEngine(t))
	cut, err := s.Run(t.Context(), "FROM range(500000) ORDER BY 1 DESC", 2)
	must(t, err)
	whole, err := s.Run(t.Context(), "FROM range(2)", 2)
	must(t, err)
	if flat(cut.Rows) != "499999;499998" || !cut.Truncated || whole.Truncated {
		t.Errorf("cut = %+v, whole = %+v", cut, whole)
	}
}

func TestErrorsGiveTheirPlace(t *testing.T) {
	s := open(t, newEngine(t))
	for _, c := range []struct {
		sql, at string
		phase   engine.Phase
	}{
		{"SELECT 'é''s', FROM WHERE", "WHERE", engine.Parsing},
		{"SELECT 'é''s', nope FROM orders", "nope", engine.Binding},
		{"SELECT 'é' FROM nope", "nope", engine.Binding},
		{"FROM hidden", "hidden", engine.Binding},
		{"SELECT 'é', nope(1)", "nope", engine.Binding},
		{"SELECT CAST(region AS INT) FROM orders", "CAST", engine.Running},
	} {
		_, err := s.Run(t.Context(), c.sql, 0)
		failure, ok := errors.AsType[*engine.QueryError](err)
		if !ok || failure.Phase != c.phase || failure.Offset != strings.Index(c.sql, c.at) {
			t.Errorf("%s: got %#v", c.sql, err)
		}
	}
}

func TestDigest(t *testing.T) {
	s := open(t, newEngine(t))
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{"VALUES (1, 'a'), (2, 'b')", "VALUES ('b', 2.0), ('a', 1.0)", true},
		{"SELECT 0.1::DOUBLE + 0.2::DOUBLE", "SELECT 0.3", true},
		{"SELECT DATE '2024-01-01'", "SELECT TIMESTAMP '2024-01-01'", true},
		{"VALUES (1, 'a'), (2, 'b')", "VALUES (1, 'b'), (2, 'a')", false},
		{"VALUES (1, 2), (1, 2)", "VALUES (1, 2), (2, 1)", false},
		{"VALUES (1), (1), (2)", "VALUES (1), (2), (2)", false},
		{"SELECT 12345678901234567", "SELECT 12345678901234568", false},
		{"SELECT NULL", "SELECT ''", false},
	} {
		a, err := s.Digest(t.Context(), c.a)
		must(t, err)
		b, err := s.Digest(t.Context(), c.b)
		must(t, err)
		if (a == b) != c.equal {
			t.Errorf("%s against %s: %v and %v", c.a, c.b, a, b)
		}
	}
}

func TestRunawayQueriesStop(t *testing.T) {
	for _, c := range []struct {
		sql, setting string
		tighten      func(*Engine)
	}{
		{"SELECT sum(a.range * b.range) FROM range(1e9::INT) a, range(1e9::INT) b", "QUERY_TIMEOUT", func(e *Engine) { e.Limits.QueryTimeout = 200 * time.Millisecond }},
		{"SELECT len(list(range)) FROM range(1e9::INT)", "MEMORY_LIMIT_MB", func(e *Engine) { e.Limits.MemoryLimitMB = 64 }},
		{"SELECT count(DISTINCT md5(range::TEXT)) FROM range(1e9::INT)", "SPILL_LIMIT_MB", func(e *Engine) { e.Limits.MemoryLimitMB, e.Limits.SpillLimitMB = 128, 1 }},
		{"SELECT " + strings.Repeat("1,", 60000), "MAX_SQL_BYTES", func(*Engine) {}},
	} {
		e := newEngine(t)
		e.Limits.QueryTimeout = 5 * time.Minute
		c.tighten(&e)
		_, err := open(t, e).Run(t.Context(), c.sql, 0)
		if limit, ok := errors.AsType[*engine.LimitError](err); !ok || limit.Setting != "FLYQUERY_"+c.setting {
			t.Errorf("%s: got %v", c.setting, err)
		}
	}
}

func TestCancellingLeavesNoFiles(t *testing.T) {
	e, temp := newEngine(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, cancel := context.WithCancel(t.Context())
	err := e.Stream(ctx, orders, "FROM range(1000)", func(catalog.Row) error { cancel(); return nil })
	left, _ := os.ReadDir(temp)
	if !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and left %v", err, left)
	}
}
