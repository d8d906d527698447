package warehousetest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/x509"
	"crypto/x509/pkix"
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/trinodb/trino-go-client/trino"
)

const user, password = "analyst", "open sesame 4711"

// cluster is a coordinator with the tpch and memory catalogs. It takes anyone
// on its plain port, and asks for the password on its TLS port. With FLYQUERY_TEST_TRINO_WORKER
// set, a separate worker runs the queries. FLYQUERY_TEST_TRINO_JVM adds options for Java.
type cluster struct {
	dir, plain, tls string
	admin           *sql.DB // passes no firewall
}

var (
	shared      cluster
	startShared = sync.OnceValue(shared.start)
)

func server(t testing.TB) *cluster {
	t.Helper()
	if os.Getenv("FLYQUERY_TEST_TRINO") == "" {
		t.Skip("no Trino server is installed: .ci/install-trino prints FLYQUERY_TEST_TRINO")
	}
	must(t, startShared())
	return &shared
}

func (c *cluster) caFile() string { return filepath.Join(c.dir, "ca.pem") }

func (c *cluster) start() (err error) {
	if c.dir, err = os.MkdirTemp("", "trino-"); err != nil {
		return err
	}
	atExit(func() { _ = os.RemoveAll(c.dir) })
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	c.plain, c.tls = "http://127.0.0.1:"+ports[0], "https://"+user+"@127.0.0.1:"+ports[1]
	if err := c.writeFiles(); err != nil {
		return err
	}
	separate := os.Getenv("FLYQUERY_TEST_TRINO_WORKER") != ""
	err = c.launch("coordinator", "coordinator=true", "http-server.http.port="+ports[0],
		fmt.Sprint("node-scheduler.include-coordinator=", !separate),
		"http-server.https.enabled=true", "http-server.https.port="+ports[1], "http-server.https.keystore.path=server.pem",
		"http-server.authentication.type=PASSWORD", "http-server.authentication.allow-insecure-over-http=true")
	if err == nil && separate {
		err = c.launch("worker", "coordinator=false", "http-server.http.port="+ports[2])
	}
	if err != nil {
		return err
	}
	if c.admin, err = sql.Open("trino", "http://admin@127.0.0.1:"+ports[0]+"?request_retry_max_attempts=1"); err != nil {
		return err
	}
	return c.await()
}

func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // held until all are chosen, so that they differ
		_, port, _ := strings.Cut(listener.Addr().String(), ":")
		ports = append(ports, port)
	}
	return ports, nil
}

func installed(path ...string) string {
	return filepath.Join(append([]string{os.Getenv("FLYQUERY_TEST_TRINO")}, path...)...)
}

func (c *cluster) writeFiles() error {
	key, certificate, keyErr := selfSigned()
	hash, hashErr := pbkdf2.Key(sha1.New, password, []byte("salt"), 1000, sha1.Size)
	errs := []error{keyErr, hashErr, os.MkdirAll(filepath.Join(c.dir, "etc", "catalog"), 0o700), os.Mkdir(filepath.Join(c.dir, "plugin"), 0o700)}
	for name, content := range map[string]string{
		"ca.pem":                                certificate,
		"server.pem":                            key + certificate,
		"passwords":                             fmt.Sprintf("%s:1000:%x:%x\n", user, "salt", hash),
		"etc/password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=passwords\n",
		"etc/catalog/tpch.properties":           "connector.name=tpch\n",
		"etc/catalog/memory.properties":         "connector.name=memory\n",
	} {
		errs = append(errs, os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o600))
	}
	for _, plugin := range []string{"tpch", "memory", "password-authenticators"} {
		errs = append(errs, os.Symlink(installed("opt", "trino-server", "plugin", plugin), filepath.Join(c.dir, "plugin", plugin)))
	}
	return errors.Join(errs...)
}

func selfSigned() (key, certificate string, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", "", err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "127.0.0.1"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private)
	encoded, encodeErr := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})),
		string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), errors.Join(signErr, encodeErr)
}

func (c *cluster) launch(node string, properties ...string) error {
	properties = append(properties, "node.environment=test", "node.id="+node, "node.bind-ip=127.0.0.1", "node.internal-address=127.0.0.1",
		"plugin.dir=plugin", "discovery.uri="+c.plain, "http-server.log.enabled=false", "internal-communication.shared-secret="+filepath.Base(c.dir))
	if err := os.WriteFile(filepath.Join(c.dir, node+".properties"), []byte(strings.Join(properties, "\n")), 0o600); err != nil {
		return err
	}
	args := []string{installed("bin", "java"), "-cp", installed("opt", "trino-server", "lib", "*"), "-Xmx3G", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=" + node + ".properties"}
	args = append(args, strings.Fields(os.Getenv("FLYQUERY_TEST_TRINO_JVM"))...)
	return supervise(c.dir, node, "KILL", append(args, "io.trino.server.TrinoServer")...)
}

// await waits until a node can scan a table.
func (c *cluster) await() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	for {
		var name string
		err := c.admin.QueryRowContext(ctx, "SELECT max(name) FROM tpch.tiny.region").Scan(&name)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			log, _ := os.ReadFile(filepath.Join(c.dir, "coordinator.log"))
			return fmt.Errorf("the server did not start: %w\n%s", err, log[max(0, len(log)-4000):])
		}
		time.Sleep(time.Second)
	}
}
