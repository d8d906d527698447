package warehousetest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/internal/engine"
)

const oneTable = "CREATE TABLE $S.t AS SELECT n FROM UNNEST(sequence(1, 5000)) AS u (n)"

func TestTypes(t *testing.T) {
	c := server(t)
	t.Setenv("TZ", "Europe/Paris") // where 02:30 on 31 March 2024 never was
	w := connect(t, c.plain+"/memory/"+c.schema(t, oneTable), patient())
	cases := []struct{ expression, typeName, json string }{
		{"DECIMAL '-0.050'", "DECIMAL(3,3)", `-0.050`},
		{"TINYINT '7'", "TINYINT", `7`},
		{"CAST('a' AS char(2))", "CHAR(2)", `"a "`},
		{"CAST('a' AS varchar)", "VARCHAR", `"a"`},
		{"DATE '0001-01-01'", "DATE", `"0001-01-01"`},
		{"TIMESTAMP '2024-03-31 02:30:00.123456789'", "TIMESTAMP(9)", `"2024-03-31 02:30:00.123456789"`},
		{"TIMESTAMP '2024-07-01 12:00:00 America/New_York'", "TIMESTAMP(0) WITH TIME ZONE", `"2024-07-01T12:00:00-04:00"`},
		{"TIMESTAMP '2024-07-01 12:00:00.5 +05:30'", "TIMESTAMP(1) WITH TIME ZONE", `"2024-07-01T12:00:00.5+05:30"`},
		{"TIME '23:59:01 -08:00'", "TIME(0) WITH TIME ZONE", `"23:59:01-08:00"`},
		{"INTERVAL '3' DAY", "INTERVAL DAY TO SECOND", `"3 00:00:00.000"`},
		{"UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59'", "UUID", `"12151fd2-7586-11e9-8f9e-2a86e4085a59"`},
		{"X'6100ff'", "VARBINARY", `"a\\x00\\xFF"`},
		{`JSON '{"a": [1]}'`, "JSON", `{"a":[1]}`},
		{"NULL", "UNKNOWN", `null`},
		{"ARRAY[DECIMAL '12345678901234567890.10', NULL]", "", `[12345678901234567890.10,null]`},
		{"ARRAY[ARRAY[nan(), 1e0], ARRAY[]]", "", `[[null,1.0],[]]`},
		{"ARRAY[TIMESTAMP '2024-07-01 12:00:00 Asia/Tokyo', TIMESTAMP '2024-07-01 12:00:00 -03:00']", "", `["2024-07-01T12:00:00+09:00","2024-07-01T12:00:00-03:00"]`},
		{"ARRAY[X'61']", "", `["a"]`},
		{"MAP(ARRAY[2, 1], ARRAY['1.5', NULL])", "", `{"1":null,"2":"1.5"}`},
		{`CAST(ROW(1.5, DATE '2024-01-02', ROW(true)) AS ROW("Net, (EUR)" decimal(4,2), time date, z ROW(ok boolean)))`, "", `{"Net, (EUR)":1.50,"time":"2024-01-02","z":{"ok":true}}`},
		{"MAP(ARRAY['k'], ARRAY[ROW(TIMESTAMP '2024-07-01 12:00:00 UTC', INTERVAL '1' DAY, ARRAY[1.0])])", "", `{"k":{"field0":"2024-07-01T12:00:00+00:00","field1":"1 00:00:00.000","field2":[1.0]}}`},
	}
	var expressions []string
	for _, c := range cases {
		expressions = append(expressions, c.expression)
	}
	answer, err := runSQL(t, w, "SELECT "+strings.Join(expressions, ", "))
	must(t, err)
	for i, c := range cases {
		got, err := json.Marshal(answer.Rows[0][i])
		if typeName := answer.Columns[i].Type; err != nil || string(got) != c.json || c.typeName != "" && typeName != c.typeName {
			t.Errorf("%s\ngave %s of %s, %v; want %s of %s", c.expression, got, typeName, err, c.json, c.typeName)
		}
	}
	_, err = runSQL(t, w, "SELECT DATE '9999-12-31' + INTERVAL '1' DAY")
	wantError[*engine.QueryError](t, err, "cast it to varchar")
}

func TestRowLimitReachesTheServer(t *testing.T) {
	c := server(t)
	wire := c.relay(t)
	w := connect(t, wire.URL+"/memory/"+c.schema(t, oneTable), patient())
	answer, err := w.SQL(t.Context(), flyquery.SQLOptions{SQL: "SELECT n FROM t ORDER BY n DESC", MaxRows: 2})
	must(t, err)
	sent := wire.sent()
	if last := sent[len(sent)-1]; show(answer.Rows) != "5000; 4999" || last != "SELECT n FROM t ORDER BY n DESC\nLIMIT 3" {
		t.Errorf("got %s from %q", show(answer.Rows), last)
	}
}

// awaitState waits until the query with that text is in a state.
func (c *cluster) awaitState(t *testing.T, marked, state string) {
	t.Helper()
	query := "SELECT coalesce(max(state || ' ' || coalesce(error_code, '')), '') FROM system.runtime.queries WHERE query = '" + marked + "'"
	// The server would abandon the query by itself after five minutes.
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if got := strings.TrimSpace(c.text(t, query)); got == state {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the query is %q, want %q", got, state)
		}
	}
}

func TestStoppingCancelsOnTheServer(t *testing.T) {
	c := server(t)
	w := connect(t, c.plain+"/memory/"+c.schema(t, oneTable), patient())
	const cancelled = "FAILED USER_CANCELED"
	marked := func(items string) string { return "SELECT " + items + " AS x" + rand.Text() + " FROM t a, t b, t c" }

	t.Run("an interrupt", func(t *testing.T) {
		sql := marked("max(a.n * b.n + c.n)")
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() {
			_, err := w.SQL(ctx, flyquery.SQLOptions{SQL: sql})
			done <- err
		}()
		c.awaitState(t, sql, "RUNNING")
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		c.awaitState(t, sql, cancelled)
	})
	t.Run("the time limit", func(t *testing.T) {
		hasty := patient()
		hasty.QueryTimeout = 8 * time.Second
		sql := marked("max(a.n * b.n + c.n)")
		_, err := runSQL(t, open(t, w.Dir(), hasty), sql)
		wantError[*engine.LimitError](t, err, "time limit of 8s")
		c.awaitState(t, sql, cancelled)
	})
	t.Run("a closed pipe", func(t *testing.T) {
		sql, closed := marked("a.n"), errors.New("closed")
		err := w.Stream(t.Context(), &catalog.Answer{SQL: sql, Result: catalog.Result{Truncated: true}}, func(catalog.Row) error { return closed })
		if !errors.Is(err, closed) {
			t.Errorf("got %v", err)
		}
		c.awaitState(t, sql, cancelled)
	})
}

func TestServerLostInMidQuery(t *testing.T) {
	c := server(t)
	wire := c.relay(t)
	w := connect(t, wire.URL+"/memory/"+c.schema(t, oneTable), patient())
	wire.loseAfter("\nLIMIT")
	answer, err := w.SQL(t.Context(), flyquery.SQLOptions{SQL: "SELECT * FROM t", MaxRows: 10})
	wantError[*engine.ServerError](t, err, "was lost in mid-query")
	if answer.Status != catalog.StatusFailed {
		t.Errorf("the status is %s", answer.Status)
	}
}
