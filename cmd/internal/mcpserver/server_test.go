package mcpserver

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// serve starts a server with a folder that holds sales.csv, and returns a function that calls a tool and gives its text.
// cmd/e2e tries the built binary with the official Python client.
func serve(t *testing.T, options Options) func(tool, arguments string) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	options.Folders, options.Settings = []string{t.TempDir()}, settings.Default()
	rows := "id,customer,amount\n"
	for i := range 300 {
		rows += fmt.Sprintf("%d,customer %03[1]d,2\n", i)
	}
	must(os.WriteFile(filepath.Join(options.Folders[0], "sales.csv"), []byte(rows), 0o600))
	w, err := flyquery.Open(t.Context(), flyquery.Options{Temporary: true})
	must(err)
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), w, options, requests, replies) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	must(err)
	t.Cleanup(func() { _, _, _ = session.Close(), <-ended, w.Close() })
	call := func(tool, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return err.Error()
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	if got := call("load", `{"path": "sales.csv"}`); !strings.Contains(got, `"rows":300`) {
		t.Fatal(got)
	}
	return call
}

func TestCallsRunSideBySide(t *testing.T) {
	t.Parallel()
	call := serve(t, Options{MaxRows: 10, MaxBytes: 4000})
	var calls sync.WaitGroup
	for i := range 3 {
		for _, test := range []struct{ tool, arguments, want string }{
			{"ask", `{"question": "total amount"}`, "[[600]]"},
			{"run_sql", `{"sql": "SELECT count(*) FROM sales"}`, "[[300]]"},
			{"load", `{"path": "."}`, `"changed":false`},
			{"add_draft", fmt.Sprintf(`{"kind": "metric", "name": "takings_%d", "sql": "sum(amount)"}`, i), `"action":"added"`},
		} {
			calls.Go(func() {
				if got := call(test.tool, test.arguments); !strings.Contains(got, test.want) {
					t.Errorf("%s gave %s", test.tool, got)
				}
			})
		}
	}
	calls.Wait()
}

func TestEveryReplyIsBoundedAndSaysSo(t *testing.T) {
	t.Parallel()
	const most = 2000
	call := serve(t, Options{MaxRows: 1000, MaxBytes: most})
	for _, test := range []struct{ tool, arguments, want string }{
		{"run_sql", `{"sql": "FROM sales", "max_rows": 300}`, `"truncated":true`},
		{"ask", `{"question": "amount by customer"}`, "rows_cut"},
		{"find_values", `{"column": "sales.customer"}`, `"truncated":true`},
		{"run_sql", `{"sql": "SELECT 1 AS ` + strings.Repeat("é", most) + `"}`, "The reply is cut here"},
		{"inspect", `{"table": "` + strings.Repeat("é", most) + `"}`, `…","remedy":"choose from sales"`},
	} {
		if got := call(test.tool, test.arguments); len(got) > most || !strings.Contains(got, test.want) {
			t.Errorf("%s gave %d bytes: %s", test.tool, len(got), got)
		}
	}
}
