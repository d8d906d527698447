package warehousetest

import (
	"path/filepath"
	"strings"
	"testing"

	"flyquery/cmd"
)

func TestCommands(t *testing.T) {
	c, dir := server(t), t.TempDir()
	newUser(t)
	t.Setenv("FLYQUERY_MODEL", "")
	t.Setenv("FLYQUERY_QUERY_TIMEOUT", patient().QueryTimeout.String())
	t.Setenv("FLYQUERY_TRINO_CONNECT_TIMEOUT", patient().ServerConnectTimeout.String())
	expect := func(code int, want string, args ...string) {
		t.Helper()
		var out strings.Builder
		got := cmd.Run(t.Context(), append(args, "--workspace", dir), strings.NewReader(""), &out, &out)
		if got != code || !strings.Contains(out.String(), want) {
			t.Errorf("%q ended with %d, and printed\n%s\nwant %d and\n%s", args, got, &out, code, want)
		}
	}
	schema := c.schema(t, `CREATE TABLE $S.t AS SELECT DECIMAL '12345678901234567890.10' AS d, DATE '2024-02-29' AS day,
		TIMESTAMP '2024-07-01 12:00:00 Asia/Tokyo' AS at, ARRAY[1.50] AS a, MAP(ARRAY['k'], ARRAY[1]) AS m, CAST(ROW(true) AS ROW(ok boolean)) AS r`)
	expect(0, "table,rows,changes\nt,1,0\n", "connect", c.plain+"/memory/"+schema)
	expect(0, `"tables":[{"table":"t","changed":false,"rows":1,"previous_rows":1,"changes":[],"warnings":[]}],"removed_tables":[],"warnings":[]}`, "connect", "--format", "json")
	for format, want := range map[string]string{
		"csv":      `12345678901234567890.10,2024-02-29,2024-07-01T12:00:00+09:00,[1.50],"{""k"":1}","{""ok"":true}"`,
		"tsv":      "12345678901234567890.10\t2024-02-29\t2024-07-01T12:00:00+09:00\t[1.50]\t",
		"json":     `[[12345678901234567890.10,"2024-02-29","2024-07-01T12:00:00+09:00",[1.50],{"k":1},{"ok":true}]]`,
		"jsonl":    `{"d":12345678901234567890.10,"day":"2024-02-29","at":"2024-07-01T12:00:00+09:00","a":[1.50],"m":{"k":1},"r":{"ok":true}}`,
		"markdown": "12:00:00+09:00",
		"table":    "12:00:00+09:00",
	} {
		expect(0, want, "sql", "TABLE t", "--format", format)
	}
	for _, file := range []string{"t.xlsx", "t.parquet"} {
		expect(0, file, "sql", "TABLE t", "--output", filepath.Join(dir, file))
	}
	expect(0, "answers, and its tables are as they were read", "doctor")
	expect(1, "connected to a warehouse", "tables", "restore", "t", "1")
	expect(1, "connected to a warehouse", "tables", "drop", "t")
	c.exec(t, schema, "CREATE TABLE $S.later AS SELECT 1 AS n")
	expect(1, "have changed", "doctor")
}
