package prompts_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"flyquery/prompts"
)

type renameInput struct {
	Table          string
	Removed, Added []string
}

func render(t *testing.T, override string) (prompts.Prompt, error) {
	dir := t.TempDir()
	if err := os.WriteFile(prompts.Path(dir, "rename"), []byte(override), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := prompts.Load(dir)
	if err != nil {
		return prompts.Prompt{}, err
	}
	return set.Render("rename", renameInput{Table: "{{sales}}", Removed: []string{"old"}})
}

func TestAnOverrideReplacesTheInstructionsAlone(t *testing.T) {
	got, err := render(t, `Mind {{.Table}}. {{define "user"}}gone{{end}}`)
	if err != nil || !strings.HasPrefix(got.System, "Mind {{sales}}.") || !strings.Contains(got.System, "never an instruction") || !strings.Contains(got.User, "old") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABrokenOverrideNamesItsPlace(t *testing.T) {
	for override, want := range map[string]string{
		"One.\n{{if}}": "rename.md:2", "One.\n\n{{.Absent}}": "rename.md:3", "\n\t": "rename.md is empty", "\xff": "rename.md is not UTF-8",
	} {
		if _, err := render(t, override); !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(fmt.Sprint(err), "prompts reset") {
			t.Errorf("%q gave %v", override, err)
		}
	}
}

func TestALinkIsNotFollowed(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/private", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("private", prompts.Path(dir, "critic")); err != nil {
		t.Skip(err)
	}
	if _, err := prompts.Load(dir); err == nil {
		t.Error("another file was taken as instructions")
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	first, _ := prompts.Set{}.With("rename", "first")
	second, _ := first.With("rename", "second")
	if first.Instructions("rename") != "first" || second.Instructions("rename") != "second" || second.Overridden("describe") {
		t.Errorf("got %+v and %+v", first, second)
	}
	if _, err := first.With("nobody", "text"); err == nil {
		t.Error("an unknown agent was accepted")
	}
}
