//go:build linux

package e2e_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// TestMCP has the official Python client drive the server. The script says what it checks.
func TestMCP(t *testing.T) {
	python := os.Getenv("FLYQUERY_TEST_MCP_PYTHON")
	if python == "" {
		t.Skip(`the Python MCP client is absent; eval "$(.ci/install-mcp DIR)" installs it`)
	}
	t.Parallel()
	script, err := filepath.Abs("testdata/mcp_client.py")
	if err != nil {
		t.Fatal(err)
	}
	for _, scene := range []string{"tools", "personal", "schema"} {
		t.Run(scene, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.plantShop()
			c := exec.CommandContext(t.Context(), python, script, binary, scene)
			c.Dir, c.Env = d.dir, d.command().Env
			if out, err := c.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			if history := d.run("history", "--format", "json"); strings.TrimSpace(history) != "[]" {
				t.Errorf("the history holds %s", history)
			}
			d.leftNothing()
		})
	}
}

// plantShop makes a workspace in which each personal value holds "zq" or starts with 98765, and each other one "xv" or 4242.
func (d *desk) plantShop() {
	customers, orders := "id,name,email,salary,city,note\n", "id,customer_id,ordered_on,shipped_on,region,amount\n"
	for i := 1; i <= 40; i++ {
		name, note := fmt.Sprintf("Zq%c%c Zqsmith", 'a'+i%26, 'a'+i/26), []string{"zqcalm", "zqloud", "N/A"}[i%3]
		customers += fmt.Sprintf("%d,%s,zq%d@example.org,%d,%s,%s\n", i, name, i, 9876500+i, []string{"Xvoslo", "Xvlima"}[i%2], note)
	}
	for i := 1; i <= 300; i++ {
		orders += fmt.Sprintf("%d,%d,2024-%02d-27,2024-%02d-02,%s,%d\n", i, i%40+1, i%11+1, i%11+2, []string{"Xvnorth", "Xvsouth", "Xvwest"}[i%3], 424200+i%90)
	}
	d.must(os.Mkdir(d.path("inbox"), 0o700))
	for name, content := range map[string]string{
		"customers.csv":    customers,
		"orders.csv":       orders,
		"outside.csv":      "word\nzqoutside\n",
		"inbox/copy.csv":   "Prepared for Zqboss\n\n" + customers,
		"inbox/broken.csv": "a,b\n1,2\n3,4\n5,6\nzq@example.org,\"xv\n",
		"inbox/stock.csv":  "item,units\nxvbolt,4242\nxvnut,42420\n",
	} {
		d.must(os.WriteFile(d.path(name), []byte(content), 0o600))
	}
	d.must(os.Symlink("../outside.csv", d.path("inbox", "link.csv")))
	d.run("ingest", "customers.csv", "orders.csv")
	for _, column := range []string{"name", "salary", "note"} {
		d.run("tables", "annotate", "customers."+column, "--personal")
	}
	d.run("tables", "annotate", "customers.note", "--missing", "zqcalm")
	d.run("metrics", "add", "revenue", "sum(amount)")
	d.run("metrics", "add", "northern", "sum(amount) FILTER (WHERE region = 'Xvnorth')")
	d.run("metrics", "add", "payroll", "sum(salary) FILTER (WHERE salary > 9876510)")
	d.run("glossary", "add", "vip", "Only Zqba Zqsmith counts.", "--filter", "name = 'Zqba Zqsmith'")
	d.run("examples", "add", "the grid", "PIVOT (SELECT region, amount FROM orders) ON region IN (Xvnorth, Xvsouth) USING sum(amount)")
	d.run("examples", "add", "the favourite", "SELECT count(*) AS zqba_zqsmith_rows FROM customers WHERE name = 'Zqba Zqsmith' -- or Zqca")
}

// TestMCPEnds stops the server in both of the ways that clients do, while a query runs.
func TestMCPEnds(t *testing.T) {
	t.Parallel()
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_sql","arguments":{"sql":"SELECT sum(a.range * b.range) FROM range(1000000000) a, range(1000000000) b"}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"run_sql","arguments":{"sql":"SELECT count(*) FROM sales"}}}
`
	for _, signalled := range []bool{false, true} {
		d := newDesk(t)
		d.writeSales(1, 3)
		d.env = []string{"FLYQUERY_QUERY_TIMEOUT=2m"}
		c := d.command("mcp", "--file", "sales.csv")
		in, inErr := c.StdinPipe()
		out, outErr := c.StdoutPipe()
		d.must(errors.Join(inErr, outErr, c.Start()))
		fmt.Fprint(in, requests)
		replies := bufio.NewScanner(out)
		replies.Scan() // the handshake's
		if !replies.Scan() || !strings.Contains(replies.Text(), "[[3]]") {
			t.Fatalf("the quick query gave %s", replies.Text())
		}
		if signalled {
			d.must(c.Process.Signal(syscall.SIGTERM))
		} else {
			d.must(in.Close())
		}
		if rest, _ := io.ReadAll(out); strings.Contains(string(rest), "time limit") {
			t.Errorf("the query ran on: %s", rest)
		}
		if err := c.Wait(); err != nil && !signalled {
			t.Error(err)
		}
		d.leftNothing()
	}
}

// TestMCPConfig starts the server as a client would: by the printed lines, from another folder.
func TestMCPConfig(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.must(os.Mkdir(d.path("my files"), 0o700))
	d.env = []string{"FLYQUERY_SHARE=schema"}
	var config struct {
		Servers map[string]struct {
			Type, Command string
			Args          []string
		}
	}
	d.must(json.Unmarshal([]byte(d.run("mcp", "--print-config", "vscode", "--folder", "my files")), &config))
	server := config.Servers["flyquery"]
	if args := strings.Join(server.Args, " "); server.Type != "stdio" || !strings.HasSuffix(args, d.path("my files")+" --share schema") {
		t.Errorf("the lines are %+v", server)
	}
	c := exec.CommandContext(t.Context(), server.Command, server.Args...)
	c.Dir, c.Env = t.TempDir(), newDesk(t).command().Env
	if out, err := c.CombinedOutput(); err != nil || len(out) > 0 || !d.exists(d.path(".flyquery", "*"))() {
		t.Errorf("the server did not start on the workspace, and end with its input: %v: %s", err, out)
	}
	if line := d.run("mcp", "--print-config", "codex", "--folder", "my files"); !strings.Contains(line, ` --folder "`+d.path("my files")+`"`) {
		t.Errorf("the command is %s", line)
	}
	for _, args := range [][]string{{"--print-config", "abacus"}, {"--folder", "absent"}, {"--file", "-"}, {"--max-rows", "0"}} {
		if o := d.try(append([]string{"mcp"}, args...)...); o.code != 2 || o.stdout != "" {
			t.Errorf("%q gave %+v", args, o)
		}
	}
}
