//go:build linux

package e2e_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestManual runs each command in a page's console blocks, in order, and
// compares its output with the lines below it. Rows are shown as on a terminal.
func TestManual(t *testing.T) {
	for _, name := range []string{"README.md", "docs/tutorial.md", "docs/asking.md", "docs/why.md"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			page, err := os.ReadFile("../../" + name)
			d.must(err)
			d.must(os.CopyFS(d.path("examples"), os.DirFS("../../examples")))
			d.env = []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"), "FLYQUERY_FORMAT=table"}
			steps := consoleSteps(string(page))
			if len(steps) == 0 {
				t.Fatal("the page shows no command")
			}
			dir := d.dir
			for _, step := range steps {
				line, shown, _ := strings.Cut(step, "\n")
				if folder, ok := strings.CutPrefix(line, "cd ~/"); ok {
					dir = d.path(folder)
					continue
				}
				d.checkStep(dir, line, shown)
			}
		})
	}
}

// consoleSteps lists the commands of a page's console blocks, each followed by its output.
func consoleSteps(page string) (steps []string) {
	for _, block := range regexp.MustCompile("(?sm)^```console\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		steps = append(steps, regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:]...)
	}
	return steps
}

// checkStep runs a command. A page may show any of the lines on standard error, and
// the rest of what it shows must be all of standard output. If it shows nothing, the command need only succeed.
func (d *desk) checkStep(dir, line, shown string) {
	const askedBack = 3
	var stdout, stderr bytes.Buffer
	c := exec.CommandContext(d.Context(), "sh", "-c", line)
	c.Dir, c.Env, c.Stdout, c.Stderr = dir, d.command().Env, &stdout, &stderr
	if err := c.Run(); err != nil && (shown == "" || c.ProcessState.ExitCode() != askedBack) {
		d.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	rows := slices.DeleteFunc(filledLines(shown), func(shownLine string) bool {
		return shownLine != "…" && slices.ContainsFunc(filledLines(stderr.String()), elided(shownLine).MatchString)
	})
	if shown != "" && !elided(strings.Join(rows, "\n")).MatchString(strings.Join(filledLines(stdout.String()), "\n")) {
		d.Errorf("%s\nthe page shows:\n%s\nstandard output:\n%s\nstandard error:\n%s", line, shown, &stdout, &stderr)
	}
}

// elided matches a text in which … stands for anything.
func elided(text string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(text), "…", ".*") + `$`)
}

func filledLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
