package warehousetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"flyquery/pkg/internal/query"
)

// database is a PostgreSQL or MySQL server. Its superuser needs no password, and user needs theirs.
type database struct {
	dialect           query.Dialect
	scheme, superuser string
	variable          string // names its installation
	passwordVariable  string
	// running counts the statements of flyquery that hold the text %s.
	running string
	launch  func(*database) error
	// admin runs statements in a schema, past any firewall, and gives the first cell of each row.
	admin func(d *database, ctx context.Context, schema, sql string) ([]string, error)

	once      sync.Once
	err       error
	dir, port string
}

var (
	postgres = &database{
		dialect: query.PostgreSQL, scheme: "postgres", superuser: "postgres", variable: "FLYQUERY_TEST_POSTGRES", passwordVariable: "PGPASSWORD",
		running: "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid() AND query LIKE '%%%s%%'",
		launch:  (*database).launchPostgres, admin: (*database).askPostgres,
	}
	mySQL = &database{
		dialect: query.MySQL, scheme: "mysql", superuser: "root", variable: "FLYQUERY_TEST_MYSQL", passwordVariable: "MYSQL_PWD",
		running: "SELECT count(*) FROM information_schema.processlist WHERE id <> connection_id() AND info LIKE '%%%s%%'",
		launch:  (*database).launchMySQL, admin: (*database).askMySQL,
	}
	databases = []*database{postgres, mySQL}
)

// onEach runs a test on each of the servers.
func onEach(t *testing.T, test func(*testing.T, *database)) {
	for _, d := range databases {
		t.Run(string(d.dialect), func(t *testing.T) { test(t, d.started(t)) })
	}
}

func (d *database) started(t testing.TB) *database {
	t.Helper()
	if os.Getenv(d.variable) == "" {
		t.Skipf("no %s server is installed: .ci/install-databases prints %s", d.dialect, d.variable)
	}
	d.once.Do(func() { d.err = d.start() })
	must(t, d.err)
	return d
}

func (d *database) path(name string) string { return filepath.Join(d.dir, name) }

func (d *database) program(name string) string {
	return filepath.Join(os.Getenv(d.variable), "bin", name)
}

func (d *database) start() (err error) {
	if d.dir, err = os.MkdirTemp("", d.scheme+"-"); err != nil {
		return err
	}
	atExit(func() { _ = os.RemoveAll(d.dir) })
	ports, err := freePorts(1)
	if err != nil {
		return err
	}
	d.port = ports[0]
	key, certificate, err := selfSigned()
	if err := errors.Join(err, os.WriteFile(d.path("key.pem"), []byte(key), 0o600), os.WriteFile(d.path("ca.pem"), []byte(certificate), 0o600)); err != nil {
		return err
	}
	if err := d.launch(d); err != nil {
		log, _ := os.ReadFile(d.path("server.log"))
		return fmt.Errorf("%s did not start: %w\n%s", d.dialect, err, log[max(0, len(log)-4000):])
	}
	return nil
}

// boot prepares the server's folder, starts it, and runs the statements as soon as it answers.
func (d *database) boot(prepare, serve []string, statements string) error {
	preparing := exec.CommandContext(context.Background(), prepare[0], prepare[1:]...)
	preparing.Dir = d.dir
	if out, err := preparing.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	if err := supervise(d.dir, "server", choose(d, "INT", "KILL"), serve...); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	for _, err := d.admin(d, ctx, "", "SELECT 1"); err != nil; _, err = d.admin(d, ctx, "", "SELECT 1") {
		if time.Sleep(100 * time.Millisecond); ctx.Err() != nil {
			return err
		}
	}
	_, err := d.admin(d, ctx, "", statements)
	return err
}

// launchPostgres runs as nobody when the test is root, whom the server refuses.
func (d *database) launchPostgres() error {
	rules := "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
	if err := os.WriteFile(d.path("hba.conf"), []byte(rules), 0o600); err != nil {
		return err
	}
	var as []string
	if os.Geteuid() == 0 {
		as = strings.Fields("setpriv --reuid=65534 --regid=65534 --clear-groups")
		if err := exec.CommandContext(context.Background(), "chown", "-R", "65534", d.dir).Run(); err != nil {
			return err
		}
	}
	return d.boot(
		append(as[:len(as):len(as)], d.program("initdb"), "-D", "data", "-U", d.superuser, "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8"),
		append(as, d.program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", d.port, "-k", "", "-F", "--hba_file="+d.path("hba.conf"), "--timezone=Asia/Tokyo",
			"--datestyle=German", "--ssl=on", "--ssl_cert_file="+d.path("ca.pem"), "--ssl_key_file="+d.path("key.pem"), "--wal_level=minimal", "--max_wal_senders=0"),
		fmt.Sprintf("CREATE USER %s PASSWORD '%s' IN ROLE pg_read_all_data", user, password))
}

func (d *database) launchMySQL() error {
	options := []string{"--no-defaults", "--datadir=" + d.path("data"), "--innodb-flush-method=nosync", "--innodb-doublewrite=0"}
	if os.Geteuid() == 0 {
		options = append(options, "--user=root")
	}
	program := d.program("mysqld")
	prepare := append(append([]string{program}, options...), "--initialize-insecure")
	if _, err := os.Stat(d.program("mariadb-install-db")); err == nil {
		program = d.program("../sbin/mariadbd")
		prepare = append(append([]string{d.program("mariadb-install-db")}, options...), "--basedir="+os.Getenv(d.variable), "--auth-root-authentication-method=normal", "--skip-test-db")
	}
	return d.boot(prepare,
		append(append([]string{program}, options...), "--bind-address=127.0.0.1", "--port="+d.port, "--socket="+d.path("socket"), "--loose-mysqlx=0", "--skip-log-bin", "--performance-schema=0",
			"--secure-file-priv=", "--default-time-zone=+09:00", "--character-set-server=utf8mb4", "--ssl-cert="+d.path("ca.pem"), "--ssl-key="+d.path("key.pem")),
		fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'; GRANT SELECT ON *.* TO %[1]s", user, password))
}

func (d *database) askPostgres(ctx context.Context, schema, statements string) (cells []string, err error) {
	conn, err := pgconn.Connect(ctx, "postgres://postgres@127.0.0.1:"+d.port+"/postgres?sslmode=disable&datestyle=ISO&search_path="+schema)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, statements).ReadAll()
	for _, result := range results {
		for _, row := range result.Rows {
			cells = append(cells, string(row[0]))
		}
	}
	return cells, err
}

func (d *database) askMySQL(ctx context.Context, schema, statements string) (cells []string, err error) {
	config, err := mysql.ParseDSN("root@tcp(127.0.0.1:" + d.port + ")/" + schema + "?multiStatements=true&sql_mode='ANSI_QUOTES,NO_BACKSLASH_ESCAPES'")
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	rows, err := db.QueryContext(ctx, statements)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		names, _ := rows.Columns()
		targets := make([]any, len(names))
		for i := range targets {
			targets[i] = new(sql.NullString)
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		cells = append(cells, targets[0].(*sql.NullString).String)
	}
	return cells, errors.Join(rows.Err(), rows.Close())
}

// exec runs statements as the superuser, and gives the first cells of their rows.
func (d *database) exec(t testing.TB, schema string, statements ...string) string {
	t.Helper()
	cells, err := d.admin(d, t.Context(), schema, strings.Join(statements, ";\n"))
	must(t, err)
	return strings.Join(cells, "; ")
}

// schema makes a new schema, runs the statements in it, and returns its name.
func (d *database) schema(t testing.TB, statements ...string) string {
	t.Helper()
	name := "s_" + strings.ToLower(rand.Text()[:8])
	d.exec(t, "", "CREATE SCHEMA "+name)
	if len(statements) > 0 {
		d.exec(t, name, statements...)
	}
	return name
}

// url names schemas for the superuser. It ends in a parameter, so that more can follow.
func (d *database) url(schemas ...string) string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%s/%s?schema=%s", d.scheme, d.superuser, d.port, choose(d, "postgres", ""), strings.Join(schemas, ","))
}

func choose[T any](d *database, onPostgres, onMySQL T) T {
	if d.dialect == query.PostgreSQL {
		return onPostgres
	}
	return onMySQL
}

// cable stands between flyquery and a server, until it is cut.
type cable struct {
	net.Listener
	mu    sync.Mutex
	conns []net.Conn
}

func (d *database) cable(t testing.TB) *cable {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	c := &cable{Listener: listener}
	t.Cleanup(c.cut)
	go func() {
		for near, err := c.Accept(); err == nil; near, err = c.Accept() {
			far, err := new(net.Dialer).DialContext(t.Context(), "tcp", "127.0.0.1:"+d.port)
			if err != nil {
				return
			}
			c.mu.Lock()
			c.conns = append(c.conns, near, far)
			c.mu.Unlock()
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
		}
	}()
	return c
}

func (c *cable) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.Close()
	for _, conn := range c.conns {
		_ = conn.Close()
	}
}
