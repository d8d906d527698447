//go:build linux

package e2e_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const moments = 20

// await polls until something has happened. Its deadline only keeps a broken test from hanging.
func (d *desk) await(happened func() bool) {
	d.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			d.Fatal("it never happened")
		}
	}
}

func (d *desk) start(args ...string) *exec.Cmd {
	c := d.command(args...)
	d.must(c.Start())
	return c
}

func kill(c *exec.Cmd, after time.Duration) (finished bool) {
	time.Sleep(after)
	_ = c.Process.Kill() // it may have finished
	return c.Wait() == nil
}

func TestKilledWhileLoading(t *testing.T) {
	const rows = 100_000
	d := newDesk(t)
	d.writeSales(1, rows)
	d.run("ingest", "sales.csv")
	d.writeSales(2, rows)
	began := time.Now()
	d.run("ingest", "sales.csv")
	whole, current := time.Since(began), 2
	for moment := range moments {
		next := 3 + moment
		d.writeSales(next, rows)
		finished := kill(d.start("ingest", "sales.csv"), whole*time.Duration(moment+1)/moments)
		found := d.salesVersion(rows)
		if found != next && (finished || found != current) {
			t.Fatalf("moment %d: the table is version %d, after version %d", moment, found, current)
		}
		current = found
	}
	d.writeSales(99, rows)
	d.run("ingest", "sales.csv")
	if d.salesVersion(rows) != 99 {
		t.Error("the next load did not take")
	}
	d.run("doctor")
	d.leftNothing()
}

// The first migration begins when the metadata file appears, and has ended when the data file does.
func TestKilledWhileMigrating(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 10)
	first := d.start("ingest", "sales.csv")
	d.await(d.exists(d.path(".flyquery", "metadata.sqlite")))
	began := time.Now()
	d.await(d.exists(d.path(".flyquery", "data.duckdb")))
	whole := time.Since(began)
	d.must(first.Wait())
	for moment := range moments {
		d.must(os.RemoveAll(d.path(".flyquery")))
		c := d.start("ingest", "sales.csv")
		d.await(d.exists(d.path(".flyquery", "metadata.sqlite")))
		kill(c, whole*time.Duration(moment*moment)/(moments*moments))
		d.run("tables")
		d.run("ingest", "sales.csv")
		d.salesVersion(10)
	}
}

const endless = "SELECT sum(a.range * b.range) FROM range(1e9::INT) a, range(1e9::INT) b, sales"

func (d *desk) interrupt(c *exec.Cmd) {
	d.Helper()
	d.must(c.Process.Signal(os.Interrupt))
	if err := c.Wait(); c.ProcessState.ExitCode() != 130 {
		d.Errorf("%q ended with %v", c.Args, err)
	}
	d.leftNothing()
}

func TestInterruptedInEachStage(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	d.writeSales(2, 2_000_000)
	scratch := filepath.Join(d.temp, "*")
	for _, stage := range []struct {
		name, sign string
		args       []string
	}{
		{"loading", d.path(".flyquery", "load.tmp"), []string{"ingest", "sales.csv"}},
		{"loading for --file", filepath.Join(scratch, "load.tmp"), []string{"ask", "--file", "sales.csv", "total amount"}},
		{"running", scratch, []string{"sql", endless}},
		{"exporting", filepath.Join(scratch, "rows"), []string{"sql", "FROM range(1e10::BIGINT)", "--output", "out.csv"}},
	} {
		t.Log(stage.name)
		c := d.start(stage.args...)
		d.await(d.exists(stage.sign))
		d.interrupt(c)
	}
	if d.salesVersion(10) != 1 || d.exists(d.path("*out*"))() {
		t.Error("an interrupted command left its work")
	}
}

func TestInterruptedWhileReadingStandardInput(t *testing.T) {
	for _, args := range [][]string{{"ingest", "-", "--table", "sales"}, {"ask"}} {
		d := newDesk(t)
		d.writeSales(1, 10)
		d.run("ingest", "sales.csv")
		c := d.command(args...)
		stdin, err := c.StdinPipe()
		d.must(err)
		d.must(c.Start())
		// This returns only once the command is reading, as no pipe holds so much.
		_, err = stdin.Write(bytes.Repeat([]byte("\n"), 1<<18))
		d.must(err)
		d.interrupt(c)
	}
}

func TestInterruptedWhileWaitingForAModel(t *testing.T) {
	asked := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client that left
		close(asked)
		<-r.Context().Done()
	}))
	defer server.Close()
	d := newDesk(t)
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	c := d.start("ask", "total amount", "--model", "m", "--base-url", server.URL)
	<-asked
	d.writeSales(2, 10)
	d.run("ingest", "sales.csv") // a question that waits for a model holds no lock
	d.interrupt(c)
}

func TestRunawayQueryStops(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	for _, c := range []struct {
		env         []string
		sql, raises string
	}{
		{[]string{"FLYQUERY_QUERY_TIMEOUT=300ms"}, endless, "FLYQUERY_QUERY_TIMEOUT"},
		{[]string{"FLYQUERY_MEMORY_LIMIT_MB=64"}, "SELECT len(list(range)) FROM range(1e9::INT)", "FLYQUERY_MEMORY_LIMIT_MB"},
		{[]string{"FLYQUERY_MEMORY_LIMIT_MB=128", "FLYQUERY_SPILL_LIMIT_MB=1"}, "SELECT count(DISTINCT md5(range::TEXT)) FROM range(1e9::INT)", "FLYQUERY_SPILL_LIMIT_MB"},
	} {
		d.env = append([]string{"FLYQUERY_QUERY_TIMEOUT=5m"}, c.env...)
		d.fails(c.raises, "sql", c.sql)
		d.leftNothing()
	}
}

func TestAClosedPipeIsNoError(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 100_000)
	c := d.command("sql", "--file", "sales.csv", "FROM sales")
	stdout, err := c.StdoutPipe()
	d.must(err)
	d.must(c.Start())
	_, err = stdout.Read(make([]byte, 1))
	d.must(errors.Join(err, stdout.Close(), c.Wait()))
	d.leftNothing()
}
