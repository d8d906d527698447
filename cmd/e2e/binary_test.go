//go:build linux

// Package e2e_test tries the built binary: under faults, and against its promises.
package e2e_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// binaryVariable hands the binary to a test that runs again in a namespace of its own.
const binaryVariable = "FLYQUERY_TEST_BINARY"

var binary = os.Getenv(binaryVariable)

func TestMain(m *testing.M) {
	if binary == "" {
		dir, err := os.MkdirTemp("", "flyquery-test-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "flyquery")
		if out, err := exec.Command("go", "build", "-o", binary, "flyquery").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, out))
		}
	}
	m.Run()
}

// desk is a user's folder, with no settings or keys, and a temporary folder of its own.
type desk struct {
	*testing.T
	dir, temp string
	env       []string
}

func newDesk(t *testing.T) *desk { return &desk{T: t, dir: t.TempDir(), temp: t.TempDir()} }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name ...string) string { return filepath.Join(d.dir, filepath.Join(name...)) }

func (d *desk) command(args ...string) *exec.Cmd {
	c := exec.CommandContext(d.Context(), binary, args...)
	c.Dir, c.Env = d.dir, append([]string{"HOME=" + d.dir, "TMPDIR=" + d.temp, "TZ=UTC", "TERM=xterm-256color"}, d.env...)
	return c
}

type outcome struct {
	code           int
	stdout, stderr string
}

func (d *desk) try(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	c := d.command(args...)
	c.Stdout, c.Stderr = &stdout, &stderr
	if err := c.Run(); c.ProcessState == nil {
		return outcome{code: -1, stderr: err.Error()}
	}
	return outcome{c.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (d *desk) run(args ...string) string {
	d.Helper()
	o := d.try(args...)
	if o.code != 0 {
		d.Fatalf("%q: exit %d: %s", args, o.code, o.stderr)
	}
	return o.stdout
}

func (d *desk) fails(said string, args ...string) {
	d.Helper()
	if o := d.try(args...); o.code != 1 || !strings.Contains(o.stdout+o.stderr, said) {
		d.Errorf("%q: exit %d, want 1 and %q: %s%s", args, o.code, said, o.stdout, o.stderr)
	}
}

// writeSales writes a version of sales.csv, which has that number as every amount.
func (d *desk) writeSales(version, rows int) {
	file, err := os.Create(d.path("sales.csv"))
	d.must(err)
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "id,customer,amount")
	for i := range rows {
		fmt.Fprintf(out, "%d,customer %x,%d\n", i+1, uint64(i+version)*0x9e3779b97f4a7c15, version)
	}
	d.must(out.Flush())
	d.must(file.Close())
}

// salesVersion fails unless the table is the whole of one version.
func (d *desk) salesVersion(rows int) (version int) {
	d.Helper()
	var count, versions int
	printed := d.run("sql", "SELECT count(*) AS n, count(DISTINCT amount) AS d, max(amount) AS v FROM sales")
	if _, err := fmt.Sscanf(printed, "n,d,v\n%d,%d,%d", &count, &versions, &version); err != nil || count != rows || versions != 1 {
		d.Fatalf("the table is not whole: %s", printed)
	}
	return version
}

func (d *desk) leftNothing() {
	d.Helper()
	for _, pattern := range []string{filepath.Join(d.temp, "*"), d.path(".flyquery", "*.tmp")} {
		if left, _ := filepath.Glob(pattern); len(left) > 0 {
			d.Errorf("left %v", left)
		}
	}
}

func (d *desk) exists(pattern string) func() bool {
	return func() bool {
		found, _ := filepath.Glob(pattern)
		return len(found) > 0
	}
}
