package duckdb

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/internal/engine"
)

func TestWorkThatIgnoresItsInterruptIsLeftBehind(t *testing.T) {
	t.Parallel()
	e, released, resume := newEngine(t), make(chan bool, 1), make(chan bool)
	e.Share = func(context.Context) (func() error, error) { return func() error { released <- true; return nil }, nil }
	e.Limits.QueryTimeout, e.Pool = time.Millisecond, &Pool{}
	opened, err := e.Open(t.Context(), orders)
	must(t, err)
	_, err = onTime(t.Context(), opened.(*borrowed).session, func(context.Context) (bool, error) { return <-resume, nil })
	if _, limited := errors.AsType[*engine.LimitError](err); !limited {
		t.Errorf("got %v, want the time limit", err)
	}
	if _, again := opened.Run(t.Context(), "SELECT 1", 0); !errors.Is(again, err) {
		t.Errorf("the busy session gave %v", again)
	}
	must(t, opened.Close())
	if len(released) > 0 || e.Pool.take() != nil {
		t.Error("the file was let go, or the session kept for reuse, while it was still being read")
	}
	close(resume)
	<-released
}

func TestNoErrorAdvisesAStatementThatCannotBeRun(t *testing.T) {
	t.Parallel()
	s := open(t, newEngine(t))
	advice := regexp.MustCompile(`(?i)\b(SET|INSTALL|LOAD|PRAGMA) `)
	for sql, cause := range map[string]string{
		"SELECT (SELECT id FROM orders)":        "More than one row",
		"SELECT id FROM orders ORDER BY 'a'":    "has no effect",
		"SELECT '1.1.1.1'::INET":                "inet",
		"SELECT 1" + strings.Repeat("+1", 1200): "depth",
	} {
		_, err := s.Run(t.Context(), sql, 0)
		if err == nil || advice.MatchString(err.Error()) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40s: %v", sql, err)
		}
	}
	if _, err := s.Run(t.Context(), "SELECT 'SET max_depth=1'::INT", 0); err == nil || !strings.Contains(err.Error(), "SET max_depth=1") {
		t.Errorf("a value was taken for advice: %v", err)
	}
}
