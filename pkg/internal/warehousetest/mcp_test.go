package warehousetest

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/cmd"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// assist starts flyquery mcp on a workspace, and returns a function that calls a tool and gives the text of its reply.
func assist(t *testing.T, dir string) func(tool, arguments string) string {
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	ended := make(chan int)
	go func() {
		defer replies.Close()
		ended <- cmd.Run(context.WithoutCancel(t.Context()), []string{"mcp", "--workspace", dir, "--folder", "testdata"}, requests, replies, t.Output())
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	must(t, err)
	t.Cleanup(func() { _, _ = session.Close(), <-ended })
	return func(tool, arguments string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		must(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
}

func TestMCPOnADatabase(t *testing.T) {
	t.Parallel()
	onEach(t, func(t *testing.T, d *database) {
		const byTown = `SELECT \"HomeTown\", sum(amount) AS paid FROM orders JOIN \"Clients\" c ON c.id = buyer GROUP BY 1 ORDER BY 1`
		other := d.schema(t, "CREATE TABLE orders (code INT, owner VARCHAR(20))", "INSERT INTO orders VALUES (7, 'Zqana'), (8, 'Zqben')")
		w := connect(t, d.url(d.smallShop(t), other), patient())
		_, err := w.Annotate(t.Context(), flyquery.AnnotateOptions{Name: other + "_orders.owner", Personal: new(true)})
		must(t, err)
		_, err = w.AddMetric(t.Context(), flyquery.MetricOptions{Metric: catalog.Metric{Name: "takings", Expression: "sum(amount)"}})
		must(t, err)
		call := assist(t, w.Dir())
		for _, test := range []struct{ tool, arguments, want string }{
			{"search_schema", `{}`, "SQL dialect: " + string(d.dialect)},
			{"find_values", `{"text": "li"}`, `"value":"Lima"`},
			{"run_sql", `{"sql": "` + byTown + `"}`, `[["Lima",625.00],["Oslo",625.00]]`},
			{"run_sql", `{"sql": "SELECT count(*) FROM \"Clients\" WHERE \"HomeTown\" = 'lima '"}`, `[[2]]`},
			{"query_metrics", `{"metrics": ["takings"], "filters": [{"column": "clients.hometown", "operator": "in", "values": ["Oslo"]}]}`, `[[625.00]]`},
			{"ask", `{"question": "total amount"}`, `[[1250.00]]`},
			{"chart", `{"sql": "` + byTown + `"}`, `"status":"OK"`},
			{"inspect", `{"table": "clients"}`, `"rows":3`},
			{"add_draft", `{"kind": "metric", "name": "basket", "sql": "avg(amount)"}`, "metrics publish basket"},
			{"load", `{"path": "."}`, `"kind":"refused"`},
			{"run_sql", `{"sql": "DELETE FROM orders"}`, `"kind":"refused"`},
			{"inspect", `{"table": "` + other + `_orders"}`, `"rows":2`},
			{"run_sql", `{"sql": "SELECT max(code) FROM ` + other + `_orders"}`, `[[8]]`},
			{"run_sql", `{"sql": "SELECT * FROM ` + other + `_orders"}`, "rows_withheld"},
			{"run_sql", `{"sql": "SELECT owner FROM ` + other + `.orders"}`, "rows_withheld"},
			{"run_sql", `{"sql": "SELECT ównér FROM ` + other + `_orders"}`, "rows_withheld"},
		} {
			if got := call(test.tool, test.arguments); !strings.Contains(got, test.want) || strings.Contains(got, "Zq") {
				t.Errorf("%s %s\ngave %s\nwant %s", test.tool, test.arguments, got, test.want)
			}
		}
	})
}
