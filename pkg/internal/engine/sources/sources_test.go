package sources

import (
	"os"
	"strings"
	"testing"

	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/settings"
)

func TestURLsAreStoredInOneFormWithNoSecret(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PGHOST", "usual.example")
	t.Setenv("PGPASSWORD", "hunter2")
	for url, want := range map[string]string{
		"postgresql+psycopg2://ana@DB.example:6432/shop/sales?schema=hr": "postgres://ana@db.example:6432/shop?schema=hr,sales",
		"postgres:///shop?sslmode=require":                               "postgres:///shop?host=usual.example&sslmode=require",
		"mariadb://ana@db.example/shop?schema=hr":                        "mysql://ana@db.example/shop,hr",
		"postgres://ana:hunter2@db.example/shop":                         "belongs in PGPASSWORD",
		"postgres://ana:hunter2/@db.example/shop":                        "belongs in PGPASSWORD",
		"postgres://db.example/shop?password=hunter2":                    "belongs in PGPASSWORD",
		"postgres://db.example/shop?passfile=hunter2":                    "has a parameter other than",
		"postgres://db.example/shop?schema=pg_catalog":                   "a schema of the system",
		"postgres://db.example":                                          "must name a database",
		"mysql://ana:hunter2@db.example/shop":                            "belongs in MYSQL_PWD",
		"mysql://db.example/shop?ssl-mode=maybe":                         "an ssl-mode other than",
		"mysql://db.example":                                             "must name a host and a database",
		"oracle://ana:hunter2@db.example/shop":                           "for PostgreSQL, MySQL or Trino",
	} {
		var got string
		if source, err := Open(url, remote.Options{Settings: settings.Default(), NamedByUser: true}); err != nil {
			got = err.Error()
		} else {
			got = source.Location().URL
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s gave %s, want %s", url, got, want)
		}
	}
}
