// Package pgtest starts throw-away Postgres servers for tests. They listen
// on a socket in a private folder, and for TLS on loopback.
// Where the programs are missing a test skips,
// unless KINDRED_TEST_NO_SKIP is set, when it fails.
package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// PasswordRole is the one role that, once a test creates it, needs a password.
const PasswordRole = "guarded"

const (
	superuser = "postgres"
	access    = "local all " + PasswordRole + " scram-sha-256\nlocal all all trust\nlocal replication all trust\n"
)

// Server is a running Postgres. Parallel tests may share one.
type Server struct {
	folder, port string
	databases    atomic.Int64
}

// Start runs a new server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := initialise(t)
	s.start(t)
	return s
}

func initialise(t testing.TB) *Server {
	t.Helper()
	s := &Server{folder: newFolder(t), port: socketPort}
	run(t, s.folder, "initdb", "-D", "data", "-U", superuser, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	write(t, filepath.Join(s.folder, "data", "pg_hba.conf"), access)
	return s
}

func (s *Server) start(t testing.TB, options ...string) {
	t.Helper()
	arguments := append([]string{"-D", "data", "-k", s.folder, "-p", s.port, "-c", "listen_addresses=", "-F"}, options...)
	serve(t, s.folder, s.URL("postgres"), "QUIT", "postgres", arguments...)
}

// URL locates one of the server's databases, as its superuser.
func (s *Server) URL(database string) string { return socketURL(s.folder, s.port, superuser, database) }

// NewDatabase creates an empty database and returns its URL.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprintf("test%d", s.databases.Add(1))
	Exec(t, s.URL("postgres"), "create database "+name)
	return s.URL(name)
}

// Replica starts a streaming replica of the server as it is now. The options
// are those of the postgres command.
func (s *Server) Replica(t testing.TB, options ...string) *Server {
	t.Helper()
	replica := &Server{folder: newFolder(t), port: socketPort}
	run(t, replica.folder, "pg_basebackup", "-D", "data", "-d", s.URL("postgres"), "-R", "--checkpoint=fast", "--no-sync")
	replica.start(t, options...)
	return replica
}

// Bouncer puts PgBouncer, in transaction mode, before one of the server's
// databases and returns the URL that leads through it.
func (s *Server) Bouncer(t testing.TB, databaseURL string) string {
	t.Helper()
	target, err := pgconn.ParseConfig(databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	folder := newFolder(t)
	write(t, filepath.Join(folder, "pgbouncer.ini"), fmt.Sprintf(`
[databases]
* = host=%s port=%s user=%s
[pgbouncer]
unix_socket_dir = %s
listen_port = %[2]s
auth_type = any
pool_mode = transaction
`, s.folder, s.port, target.User, folder))
	through := socketURL(folder, s.port, target.User, target.Database)
	serve(t, folder, through, "KILL", "pgbouncer", "pgbouncer.ini")
	return through
}

// Exec runs one or more statements, on a connection of their own.
func Exec(t testing.TB, url, sql string) {
	t.Helper()
	if _, err := execute(url, sql); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Value returns the first value that a query yields, as text.
func Value(t testing.TB, url, query string) string {
	t.Helper()
	results, err := execute(url, query)
	if err != nil || len(results[0].Rows) == 0 {
		t.Fatalf("%s: no row: %v", query, err)
	}
	return string(results[0].Rows[0][0])
}

// execute takes no context from the test, so that cleanups can use it.
func execute(url, sql string) ([]*pgconn.Result, error) {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx) //nolint:errcheck // The results are in.
	return conn.Exec(ctx, sql).ReadAll()
}

// socketPort only names the socket, so every server can have the same.
const socketPort = "5432"

func socketURL(folder, port, user, database string) string {
	return fmt.Sprintf("postgres://%s@/%s?host=%s&port=%s", url.User(user), url.PathEscape(database), folder, port)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
