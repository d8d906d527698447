//go:build linux

package e2e_test

import (
	"archive/zip"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	_ "github.com/mattn/go-sqlite3"
)

// onOwnDisk runs the test again in a mount namespace of its own, where the
// workspace is a file system of 8 MB. It returns nil in the outer run.
func onOwnDisk(t *testing.T) *desk {
	const inside = "FLYQUERY_TEST_IN_NAMESPACE"
	if os.Getenv(inside) != "" {
		d := newDesk(t)
		d.must(os.Mkdir(d.path(".flyquery"), 0o700))
		if err := syscall.Mount("tmpfs", d.path(".flyquery"), "tmpfs", 0, "size=8m"); err != nil {
			t.Skipf("cannot mount: %v", err)
		}
		t.Cleanup(func() { d.must(syscall.Unmount(d.path(".flyquery"), syscall.MNT_DETACH)) })
		return d
	}
	c := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	c.Env = []string{inside + "=1", binaryVariable + "=" + binary}
	c.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := c.CombinedOutput()
	switch {
	case c.ProcessState == nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("this system gives a test no file system of its own: %v %s", err, out)
	case err != nil:
		t.Fatalf("%s", out)
	}
	return nil
}

// fill leaves only so many bytes free.
func (d *desk) fill(free int64) (undo func()) {
	ballast := d.path(".flyquery", "ballast")
	if err := os.WriteFile(ballast, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.Fatalf("the disk did not fill: %v", err)
	}
	info, err := os.Stat(ballast)
	d.must(err)
	d.must(os.Truncate(ballast, max(info.Size()-free, 0)))
	return func() { d.must(os.Remove(ballast)) }
}

func TestFullDisk(t *testing.T) {
	d := onOwnDisk(t)
	if d == nil {
		return
	}
	const rows = 5000
	current, failures := 1, 0
	for moment := range moments {
		for _, name := range []string{"metadata.sqlite", "data.duckdb", "data.duckdb.wal", "metadata.sqlite-wal"} {
			d.must(os.RemoveAll(d.path(".flyquery", name)))
		}
		d.writeSales(current, rows)
		d.run("ingest", "sales.csv")
		d.writeSales(current+1, rows)
		undo := d.fill(int64(moment*moment) * 6 << 10)
		o := d.try("ingest", "sales.csv")
		undo()
		want := current + 1
		if o.code != 0 {
			want, failures = current, failures+1
			if o.code != 1 || !strings.Contains(o.stderr, "disk is full") {
				t.Errorf("moment %d: exit %d: %s", moment, o.code, o.stderr)
			}
		}
		if found := d.salesVersion(rows); found != want {
			t.Errorf("moment %d: exit %d, and the table is version %d: %s", moment, o.code, found, o.stderr)
		}
		d.run("ingest", "sales.csv")
		d.run("doctor")
	}
	if failures == 0 {
		t.Error("no load met a full disk")
	}
}

func TestAFailedLoadGivesItsSpaceBack(t *testing.T) {
	d := onOwnDisk(t)
	if d == nil {
		return
	}
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	var noise strings.Builder
	for i := range 400_000 {
		fmt.Fprintf(&noise, "n%x\n", sha256.Sum256(fmt.Append(nil, i)))
	}
	d.must(os.WriteFile(d.path("noise.csv"), []byte("noise\n"+noise.String()), 0o600))
	d.fails("disk is full", "ingest", "noise.csv")
	if info, err := os.Stat(d.path(".flyquery", "data.duckdb")); err != nil || info.Size() > 2<<20 {
		t.Errorf("the failed load kept its space: %+v, %v", info, err)
	}
	d.writeSales(2, 10)
	d.run("ingest", "sales.csv")
	defer d.fill(64 << 10)()
	if o := d.try("doctor"); !strings.Contains(o.stdout+o.stderr, "disk") {
		t.Errorf("doctor says nothing of a full disk: %s%s", o.stdout, o.stderr)
	}
}

func TestReadOnlyWorkspaceAnswers(t *testing.T) {
	d := onOwnDisk(t)
	if d == nil {
		return
	}
	d.writeSales(7, 10)
	d.run("ingest", "sales.csv")
	d.must(syscall.Mount("", d.path(".flyquery"), "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	if got := d.run("ask", "total amount"); !strings.HasSuffix(got, "\n70\n") {
		t.Errorf("got %q", got)
	}
	d.fails("read-only", "ingest", "sales.csv")
	d.fails("read-only", "metrics", "add", "takings", "sum(amount)")
}

func TestReadOnlyWorkspaceOfTheFirstFormatGetsItsFacts(t *testing.T) {
	d := onOwnDisk(t)
	if d == nil {
		return
	}
	archive, err := zip.OpenReader("../../pkg/flyquery/testdata/formats/1.zip")
	d.must(err)
	d.must(errors.Join(os.CopyFS(d.path(".flyquery"), archive), archive.Close()))
	d.must(syscall.Mount("", d.path(".flyquery"), "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	if got := d.run("ask", "takings in February 2024"); !strings.HasSuffix(got, "\n6.75\n") {
		t.Errorf("got %q", got)
	}
	if got := d.run("inspect", "sales"); !strings.Contains(got, "one for each sale, told apart by id") {
		t.Errorf("got %q", got)
	}
	d.fails("read-only", "tables", "annotate", "sales", "--row", "receipt")
	d.leftNothing()
}

func TestDamagedWorkspaceIsRefusedUntouched(t *testing.T) {
	for _, name := range []string{"metadata.sqlite", "data.duckdb"} {
		d := newDesk(t)
		d.writeSales(1, 10)
		d.run("ingest", "sales.csv")
		d.writeSales(2, 10)
		garbage := strings.Repeat("not a database ", 2000)
		d.must(os.WriteFile(d.path(".flyquery", name), []byte(garbage), 0o600))
		d.fails("flyquery doctor", "ask", "total amount")
		d.fails("flyquery doctor", "ingest", "sales.csv")
		d.fails("ingest", "doctor")
		if now, err := os.ReadFile(d.path(".flyquery", name)); err != nil || string(now) != garbage {
			t.Errorf("%s was changed: %v", name, err)
		}
	}
}

func TestNewerWorkspaceIsRefused(t *testing.T) {
	d := newDesk(t)
	d.writeSales(1, 10)
	d.run("ingest", "sales.csv")
	db, err := sql.Open("sqlite3", d.path(".flyquery", "metadata.sqlite"))
	d.must(err)
	_, err = db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)")
	d.must(errors.Join(err, db.Close()))
	d.fails("newer", "ingest", "sales.csv")
	d.fails("pgrade", "doctor")
}

func TestHelpOpensNoDatabase(t *testing.T) {
	d := newDesk(t)
	d.must(os.Mkdir(d.path(".flyquery"), 0o700))
	d.must(os.WriteFile(d.path(".flyquery", "metadata.sqlite"), []byte(strings.Repeat("damaged", 999)), 0o600))
	d.run("--help")
	d.run("ask", "--help")
	d.run("--version")
}
