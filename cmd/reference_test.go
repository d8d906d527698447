package cmd

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md, and record new promises")

// commands yields every command and help topic, parents first.
func commands() iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for queue := []*cobra.Command{newRoot(&app{})}; len(queue) > 0 && yield(queue[0]); {
			queue = slices.Concat(queue[0].Commands(), queue[1:])
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../docs/reference.md"
	var page strings.Builder
	page.WriteString("# Reference\n\nThis page is made from the commands' help by `go test ./cmd -run Reference -update`.\n")
	for c := range commands() {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n", c.CommandPath())
		var parts []string
		if c.Runnable() {
			parts = append(parts, strings.TrimSuffix(c.UseLine(), " [flags]"))
		}
		parts = append(parts, cmp.Or(c.Long, c.Short), c.Example, c.LocalFlags().FlagUsagesWrapped(110))
		for i := range parts {
			parts[i] = strings.TrimRight(parts[i], "\n")
		}
		page.WriteString(strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n") + "\n```\n")
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || string(stored) != page.String() {
		t.Errorf("%s is stale; run go test ./cmd -run Reference -update", path)
	}
}
