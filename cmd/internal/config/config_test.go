package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"flyquery/pkg/settings"
)

// files clears the environment of settings, writes the two files, and returns the workspace.
func files(t *testing.T, user, workspace string) string {
	t.Helper()
	for _, e := range Entries(new(settings.Settings)) {
		t.Setenv(e.Variable(), "")
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	base, _ := os.UserConfigDir()
	dir := t.TempDir()
	for folder, content := range map[string]string{filepath.Join(base, "flyquery"): user, dir: workspace} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, fileName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestEachLayerBeatsTheOneBelow(t *testing.T) {
	dir := files(t,
		"query_timeout: 20s\nmemory_limit_mb: 900\nmax_sql_bytes: 900\nterminal_rows: 900",
		"memory_limit_mb: 800\nmax_sql_bytes: 800\nterminal_rows: 800")
	t.Setenv("FLYQUERY_MAX_SQL_BYTES", "950")
	t.Setenv("FLYQUERY_TERMINAL_ROWS", "950")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Int("terminal-rows", 0, "")
	flags.Int("memory-limit-mb", 1, "")
	if err := flags.Parse([]string{"--terminal-rows=7"}); err != nil {
		t.Fatal(err)
	}
	s, ignored, err := Load(flags, dir)
	if err != nil || len(ignored) > 0 || s.KeepSnapshots != 5 || s.QueryTimeout != 20*time.Second || s.MemoryLimitMB != 800 || s.MaxSQLBytes != 950 || s.TerminalRows != 7 {
		t.Errorf("got %+v, %v, %v", s.Limits, ignored, err)
	}
}

func TestAWorkspaceCanOnlyTighten(t *testing.T) {
	dir := files(t, "share: schema", "model: m\nbase_url: http://127.0.0.1:1\nshare: values\nquery_timeout: 1h\nmax_sql_bytes: 0\nrequire_join_approval: true")
	s, ignored, err := Load(new(pflag.FlagSet), dir)
	want := settings.Default()
	want.Share, want.RequireJoinApproval = "schema", true
	if err != nil || s != want || len(ignored) != 5 {
		t.Errorf("got %+v, %q, %v", s, ignored, err)
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"brain: m":            `there is no setting "brain"`,
		"query_timeout: 30":   `query_timeout cannot be "30": write a time`,
		"keep_snapshots: -1":  "not negative",
		"share: all":          "choose from values, schema",
		"a: 1\n b: [unclosed": "line 2",
	} {
		if _, _, err := Load(new(pflag.FlagSet), files(t, content, "")); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), fileName) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestEverySettingIsDocumentedAndReadsItsDefault(t *testing.T) {
	seen := map[string]bool{}
	for _, e := range Entries(new(settings.Default())) {
		if e.Key == "" || e.Help == "" || seen[e.Key] {
			t.Errorf("%+v needs a key of its own, and help", e)
		}
		seen[e.Key] = true
		if err := e.Set(e.String()); err != nil && e.String() != "" {
			t.Errorf("%s: %v", e.Key, err)
		}
	}
}
