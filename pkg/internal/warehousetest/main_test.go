// Package warehousetest holds every test that needs a server, so that one of
// each kind does for them all. FLYQUERY_TEST_POSTGRES, FLYQUERY_TEST_MYSQL
// (.ci/install-databases) and FLYQUERY_TEST_TRINO (.ci/install-trino) name their installations.
package warehousetest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

var exits struct {
	sync.Mutex
	steps []func()
}

func atExit(step func()) {
	exits.Lock()
	defer exits.Unlock()
	exits.steps = append(exits.steps, step)
}

// TestMain keeps the user's own logins from the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "PG") || strings.HasPrefix(name, "MYSQL_") || strings.HasPrefix(name, "FLYQUERY_TRINO_") {
			_ = os.Unsetenv(name)
		}
	}
	home, err := os.MkdirTemp("", "home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": home, "PGPASSFILE": home + "/.pgpass"} {
		_ = os.Setenv(name, value)
	}
	m.Run()
	for _, step := range slices.Backward(exits.steps) {
		step()
	}
}

// supervise starts a server under a shell that kills it when its input closes, so that it
// dies even with a test that panics. It logs to NAME.log.
func supervise(dir, name, signal string, command ...string) error {
	script := `"$@" >"$0.log" 2>&1 & read -r _; kill -` + signal + ` $!; wait`
	process := exec.CommandContext(context.Background(), "sh", append([]string{"-c", script, name}, command...)...)
	process.Dir = dir
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	atExit(func() { _, _ = input.Close(), process.Wait() })
	return process.Start()
}
