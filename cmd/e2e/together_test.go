//go:build linux

package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
)

// readUntil fails if the stream ends before it has said something.
func (d *desk) readUntil(r io.Reader, said string) {
	d.Helper()
	var seen []byte
	for in := bufio.NewReader(r); !strings.HasSuffix(string(seen), said); {
		b, err := in.ReadByte()
		if err != nil {
			d.Fatalf("%v before %q: %s", err, said, seen)
		}
		seen = append(seen, b)
	}
}

func TestIngestsAndAskersAtOnce(t *testing.T) {
	const rows = 50_000
	d := newDesk(t)
	d.writeSales(1, rows)
	d.run("ingest", "sales.csv")
	d.writeSales(2, rows)
	d.must(os.WriteFile(d.path("towns.csv"), []byte("town,people\nAsh,12\n"), 0o600))
	repl := d.command("ask")
	screen, err := pty.StartWithSize(repl, &pty.Winsize{Rows: 24, Cols: 80})
	d.must(err)
	defer screen.Close()
	d.readUntil(screen, "sales")

	var everyone sync.WaitGroup
	for _, file := range []string{"sales.csv", "towns.csv"} {
		everyone.Go(func() {
			if o := d.try("ingest", file); o.code != 0 {
				t.Errorf("ingest %s: %+v", file, o)
			}
		})
	}
	for range 4 {
		everyone.Go(func() {
			for range 3 {
				o := d.try("ask", "total amount")
				if !strings.HasSuffix(o.stdout, fmt.Sprintln(rows)) && !strings.HasSuffix(o.stdout, fmt.Sprintln(2*rows)) {
					t.Errorf("ask: %+v", o)
				}
			}
		})
	}
	everyone.Wait()

	_, err = screen.WriteString("total amount\r")
	d.must(err)
	d.readUntil(screen, "100,000")
	if d.salesVersion(rows) != 2 || !strings.Contains(d.run("tables"), "towns") {
		t.Error("a load was lost")
	}
	kill(repl, 0)
}

func TestAWaitIsSaidAndCanBeInterrupted(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	d.writeSales(2, 10)
	d.env = []string{"FLYQUERY_QUERY_TIMEOUT=5m"}
	reader := d.start("sql", endless)
	d.await(d.exists(d.temp + "/*"))
	waiter := func() *exec.Cmd {
		c := d.command("ingest", "sales.csv")
		stderr, err := c.StderrPipe()
		d.must(err)
		d.must(c.Start())
		d.readUntil(stderr, "waiting for another flyquery")
		return c
	}
	impatient, patient := waiter(), waiter()
	for _, c := range []*exec.Cmd{impatient, reader} {
		d.must(c.Process.Signal(os.Interrupt))
		if err := c.Wait(); c.ProcessState.ExitCode() != 130 {
			t.Errorf("%q ended with %v", c.Args, err)
		}
	}
	d.must(patient.Wait())
	if d.salesVersion(10) != 2 {
		t.Error("the load that waited was lost")
	}
}
