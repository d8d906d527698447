package duckdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/sqltree"
)

// report is an error as DuckDB writes it under errors_as_json.
type report struct {
	Kind     string `json:"exception_type"`
	Message  string `json:"exception_message"`
	Position string `json:"position"`
}

func reportOf(err error) (report, bool) {
	failure, ok := errors.AsType[*driver.Error](err)
	if !ok {
		return report{}, false
	}
	var r report
	if i := strings.Index(failure.Msg, `{"exception_type"`); i < 0 || json.Unmarshal([]byte(failure.Msg[i:]), &r) != nil {
		r.Kind, _, _ = strings.Cut(failure.Msg, " Error: ")
		r.Message = failure.Msg
	}
	return r, true
}

// advice matches, to the end of a message, a sentence that tells the user to change a setting or to load an extension.
var advice = regexp.MustCompile(`(?s)(\.\s|\n)[^.\n']*?(\b(SET|Set|PRAGMA) [a-z]+(_[a-z]+)+ ?(=|TO )|try installing|\bINSTALL \w+).*`)

// withoutAdvice drops what DuckDB suggests and the firewall would refuse.
func withoutAdvice(message string) string {
	return strings.TrimSpace(advice.ReplaceAllString(message, "$1"))
}

// explain turns the driver's error into one of the engine package's.
func (in *instance) explain(ctx context.Context, err error, phase engine.Phase) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	r, ok := reportOf(err)
	switch {
	case !ok:
		return err
	case r.Kind == "Out of Memory" && strings.Contains(r.Message, "max_temp_directory_size"):
		return &engine.LimitError{Limit: fmt.Sprintf("its limit of %d MB spilled to disk", in.limits.SpillLimitMB), Setting: "FLYQUERY_SPILL_LIMIT_MB"}
	case r.Kind == "Out of Memory":
		return &engine.LimitError{Limit: fmt.Sprintf("its memory limit of %d MB", in.limits.MemoryLimitMB), Setting: "FLYQUERY_MEMORY_LIMIT_MB"}
	case strings.HasSuffix(r.Message, ": No space left on device"): // DuckDB passes on only the system's text
		return &engine.DiskFullError{}
	case r.Kind == "Permission":
		return refuse("%s", withoutAdvice(r.Message))
	case r.Kind == "IO":
		return errors.New(r.Message)
	default:
		return &engine.QueryError{Phase: phase, Message: withoutAdvice(r.Message), Offset: sqltree.Offset(r.Position)}
	}
}

// explainMissing is explain for the creation of a table's view.
func (s *session) explainMissing(ctx context.Context, err error, t *catalog.Table) error {
	if r, ok := reportOf(err); ok && r.Kind == "Catalog" {
		return fmt.Errorf("snapshot %d of %s is no longer in the workspace; ask again, or run `flyquery doctor`", t.Snapshot, t.Name)
	}
	return s.explain(ctx, err, engine.Binding)
}
