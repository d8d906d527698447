//go:build unix

package confine_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"flyquery/pkg/internal/ingest/confine"
)

func TestResolve(t *testing.T) {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	at := func(path string) string { return filepath.Join(root, path) }
	for _, file := range []string{"in/a.csv", "in/sub/b.csv", "in/.env", "in/space/metadata.sqlite", "in/leaky/c.csv", "in-too/d.csv", "more/e.csv", "out/secret.csv"} {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(at(file)), 0o700), os.WriteFile(at(file), nil, 0o600))
	}
	for link, target := range map[string]string{
		"inbox": "in", "in/near.csv": "sub/b.csv", "in/far.csv": "../out/secret.csv", "in/door": "../out",
		"in/leaky/far.csv": "../../out/secret.csv", "in/env.csv": ".env", "in/sub/.far": "../../out",
	} {
		err = errors.Join(err, os.Symlink(target, at(link)))
	}
	if err = errors.Join(err, syscall.Mkfifo(at("in/pipe.csv"), 0o600)); err != nil {
		t.Fatal(err)
	}
	const outside = "outside the named folders"
	for path, want := range map[string]string{
		"a.csv": at("in/a.csv"), at("inbox/a.csv"): at("in/a.csv"), at("in/a.csv"): at("in/a.csv"), "sub/../a.csv": at("in/a.csv"),
		"near.csv": at("in/sub/b.csv"), "sub": at("in/sub"), "e.csv": at("more/e.csv"),

		"../out/secret.csv": outside, "../out/absent.csv": outside, at("out/secret.csv"): outside, at("in-too/d.csv"): outside, "..": outside,
		"far.csv": outside, "door/secret.csv": outside, "door": outside, "leaky": outside,
		"door/../out/secret.csv": "unknown file", "-": "unknown file", "absent.csv": "choose from a.csv",
		".env": "is hidden", "env.csv": "is hidden", "space/metadata.sqlite": "part of the workspace", "pipe.csv": "not an ordinary file",
	} {
		got, err := confine.Resolve(path, []string{at("inbox"), at("more")}, at("in/space"))
		if allowed := filepath.IsAbs(want); allowed && (err != nil || got != want) || !allowed && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %q and %v, want %s", path, got, err, want)
		}
	}
}
