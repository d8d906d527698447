//go:build linux

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestReadme runs each command in the README's console blocks, in order, and
// compares what it writes to standard output with the lines below it.
func TestReadme(t *testing.T) {
	d := newDesk(t)
	readme, err := os.ReadFile("../../README.md")
	d.must(err)
	d.must(os.CopyFS(d.path("examples"), os.DirFS("../../examples")))
	d.env = []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
	ran := 0
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
			line, want, _ := strings.Cut(step, "\n")
			c := exec.CommandContext(t.Context(), "sh", "-c", line)
			c.Dir, c.Env = d.dir, d.command().Env
			got, err := c.Output()
			if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(string(got))); err != nil || want != "" && diff != "" {
				t.Errorf("%s: %v\n%s", line, err, diff)
			}
			ran++
		}
	}
	if ran == 0 {
		t.Error("the README shows no command")
	}
}
