package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/kindred/kindred/connectors"
)

// Snapshots holds one read-only, repeatable-read snapshot of each database, so
// that edges and nodes agree. Its sources share connections: use them one at a
// time. The zero value is ready, and is ready again after Close.
type Snapshots struct {
	open []*snapshot
}

// snapshot is a connection and its one transaction.
type snapshot struct {
	conn *pgx.Conn
	url  string
	// database reads like "database social at db:5432".
	database string
	replica  bool
}

// Open finds the table, view or query that the request names, and chooses its
// columns. The source can be read until the snapshots are closed.
func (s *Snapshots) Open(ctx context.Context, request connectors.Request) (connectors.Source, error) {
	if request.Table == "" && request.Query == "" {
		return nil, fmt.Errorf("%[1]s.from is a Postgres URL, so set %[1]s.table or %[1]s.query", request.Of)
	}
	snapshot, err := s.of(ctx, request.From)
	if err != nil {
		return nil, fmt.Errorf("%s.from: %w", request.Of, err)
	}
	return snapshot.open(ctx, request)
}

// Close ends the snapshots, which hold back vacuum for as long as they last.
func (s *Snapshots) Close() error {
	var failures []error
	for _, snapshot := range s.open {
		failures = append(failures, snapshot.close())
	}
	s.open = nil
	return errors.Join(failures...)
}

// of returns the snapshot for a URL, starting it if need be.
func (s *Snapshots) of(ctx context.Context, url string) (*snapshot, error) {
	if i := slices.IndexFunc(s.open, func(earlier *snapshot) bool { return earlier.url == url }); i >= 0 {
		return s.open[i], nil
	}
	settings, err := ConnConfig(url)
	if err != nil {
		return nil, err
	}
	settings.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		return pgproto3.NewFrontend(bufio.NewReaderSize(r, readSize), w)
	}
	next := &snapshot{url: url}
	if next.conn, err = pgx.ConnectConfig(ctx, settings); err != nil {
		return nil, next.explain(ctx, err)
	}
	servers := Servers(&settings.Config)
	if len(servers) > 1 {
		servers[0] = next.conn.PgConn().Conn().RemoteAddr().String()
	}
	next.database = fmt.Sprintf("database %s at %s", cmp.Or(settings.Database, settings.User), servers[0])

	// Another URL for the same database may mean another role, so it gets its
	// own connection, which adopts the first one's snapshot.
	var exported string
	if i := slices.IndexFunc(s.open, func(earlier *snapshot) bool { return earlier.database == next.database }); i >= 0 {
		if err := s.open[i].conn.QueryRow(ctx, "select pg_export_snapshot()").Scan(&exported); err != nil {
			return nil, errors.Join(s.open[i].explain(ctx, err), next.close())
		}
	}
	if err := next.begin(ctx, exported); err != nil {
		return nil, errors.Join(next.explain(ctx, err), next.close())
	}
	s.open = append(s.open, next)
	return next, nil
}

// readSize is the most that one read takes from the socket; pgx alone takes 8 KiB.
const readSize = 256 << 10

// begin starts the transaction. Its settings are local, so that none outlives it
// in a pool. The transaction sits idle while another source is read, and a scan
// that joined another's midway would lose the table's order, often that of time.
func (s *snapshot) begin(ctx context.Context, exported string) error {
	statements := "begin isolation level repeatable read, read only;"
	if exported != "" {
		statements += "set transaction snapshot '" + exported + "';"
	}
	statements += "set local idle_in_transaction_session_timeout = 0; set local synchronize_seqscans = off"
	if _, err := s.conn.Exec(ctx, statements); err != nil {
		return err
	}
	return s.conn.QueryRow(ctx, "select pg_is_in_recovery()").Scan(&s.replica)
}

// rewritten names a relation that the transaction has used, and whose storage
// is not the one that the snapshot knows. Oids under 16384 are the catalog's.
const rewritten = `
	select min(relation::regclass::text)
	from pg_locks left join pg_class known on known.oid = relation
	where pid = pg_backend_pid() and relation >= 16384
	  and pg_relation_filenode(relation) <> coalesce(known.relfilenode, 0)`

// checkStorage guards the one gap in a snapshot: a table or partition that is
// truncated and reloaded, swapped or rewritten before it is locked reads as empty.
func (s *snapshot) checkStorage(ctx context.Context) error {
	var name *string
	if err := s.conn.QueryRow(ctx, rewritten).Scan(&name); err != nil {
		return s.explain(ctx, err)
	}
	if name != nil {
		return transientError{fmt.Errorf("%s was truncated or replaced after the snapshot was taken", *name)}
	}
	return nil
}

func (s *snapshot) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
	defer cancel()
	// PgBouncer discards a server connection that is left in a transaction. If
	// this fails the connection is gone, and the transaction with it.
	_, _ = s.conn.Exec(ctx, "rollback")
	err := s.conn.Close(ctx)
	// After a read that was abandoned, pgx cancels the query in the background.
	select {
	case <-s.conn.PgConn().CleanupDone():
	case <-ctx.Done():
	}
	return err
}
