// Package store keeps runs and their results in SQLite or Postgres, and says
// which run of each graph is published.
//
// A set of runs calls [Store.Begin] when it starts and [Store.Finish] however it ends.
// Every method is one transaction, and the SQL is the same for both databases
// apart from what a dialect does.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// Access says what [Open] may do to a store.
type Access int

// The kinds of access. All refuse a schema newer than this program's, and all
// but Upgrade refuse an older one.
const (
	Read    Access = iota // creates and writes nothing
	Amend                 // writes to a store that exists
	Write                 // also creates the store
	Upgrade               // also migrates an older schema
)

// ErrNoStore means that nothing has been stored at a location yet.
var ErrNoStore = errors.New("no run has been stored here yet; start one with kindred run, or check results.to")

// Store is an open results database. It is safe for concurrent use.
type Store struct {
	db         *sql.DB
	dialect    dialect
	migrations []string
	// foundVersion is that of the schema before Open changed it.
	foundVersion int
	heartbeat    heartbeat
	focus        string
}

// dialect is what differs between the databases.
type dialect interface {
	name() string
	scripts() []string
	connect(access Access) (*sql.DB, error)
	// prepare readies a database that is ours, or empty, for writing.
	prepare(ctx context.Context, db *sql.DB) error
	// probe reports why a run could not write, without writing.
	probe(ctx context.Context, db *sql.DB) error

	begin(ctx context.Context, conn *sql.Conn, mode mode) (*sql.Tx, error)
	// hasSchema reports whether the table kindred_migrations is there.
	hasSchema(tx *transaction) (bool, error)
	// createSchema makes the place that the tables go in.
	createSchema(tx *transaction) error
	// lockGraph waits until no other transaction can change what a graph has published.
	lockGraph(tx *transaction, graph string) error
	// insert writes a record's rows of one table, in bulk.
	insert(tx *transaction, table schemas.Table, record *schemas.Record) error
	// retry repeats a transaction for as long as a server is restarting.
	retry(ctx context.Context, attempt func() error) error
	// removeFrom names what to delete a run from, for its rows to leave a result table.
	removeFrom(table schemas.Table) string
	// advice says what might cure an error, or is empty.
	advice(err error) string
}

func dialectFor(results config.Results) (dialect, error) {
	if config.IsPostgres(results.To) {
		return newPostgres(results)
	}
	return newSQLite(results.To)
}

// Open connects to a store. Its error wraps [ErrNoStore] if there is none and
// the access does not create one.
func Open(ctx context.Context, results config.Results, access Access) (*Store, error) {
	d, err := dialectFor(results)
	if err != nil {
		return nil, fmt.Errorf("results.to: %w", err)
	}
	return open(ctx, d, d.scripts(), access)
}

func open(ctx context.Context, d dialect, migrations []string, access Access) (_ *Store, err error) {
	s := &Store{dialect: d, migrations: migrations}
	if s.db, err = d.connect(access); err != nil {
		return nil, s.explain(ctx, err)
	}
	if err := s.readySchema(ctx, access); err != nil {
		_ = s.db.Close()
		return nil, s.explain(ctx, err)
	}
	return s, nil
}

// Probe finds out whether a run could be stored, and describes the store. It
// writes nothing.
func Probe(ctx context.Context, results config.Results) (description string, err error) {
	d, err := dialectFor(results)
	if err != nil {
		return "", fmt.Errorf("results.to: %w", err)
	}
	s := &Store{dialect: d, migrations: d.scripts()}
	if s.db, err = d.connect(Read); err == nil {
		defer func() { _ = s.db.Close() }()
		err = s.transactUnchecked(ctx, reading, func(tx *transaction) error { return s.findVersion(tx, Upgrade) })
	}
	if errors.Is(err, ErrNoStore) {
		err = nil
	}
	switch description = fmt.Sprintf("%s, at schema version %d", d.name(), s.foundVersion); {
	case s.foundVersion == 0:
		description = d.name() + ", which the first run will create"
	case s.foundVersion < len(s.migrations):
		description += fmt.Sprintf("; run --publish or migrate upgrades it to %d, and until then other commands refuse it", len(s.migrations))
	}
	if err == nil {
		err = d.probe(ctx, s.db)
	}
	if err != nil {
		return "", s.explain(ctx, err)
	}
	return description, nil
}

// Name says where the store is, with no secret in it.
func (s *Store) Name() string { return s.dialect.name() }

// Versions returns the schema's version as Open found it, 0 if there was no
// store, and as it is now.
func (s *Store) Versions() (found, now int) { return s.foundVersion, len(s.migrations) }

// Close releases the store. A run that was begun and not finished will come to
// count as interrupted.
func (s *Store) Close() error {
	s.heartbeat.stop()
	return s.explain(context.Background(), s.db.Close())
}

// explain names the store in an error, and adds what might cure it.
func (s *Store) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		// Each driver has its own words for being cancelled.
		err = context.Cause(ctx)
	} else if advice := s.dialect.advice(err); advice != "" {
		err = fmt.Errorf("%w; %s", err, advice)
	}
	return fmt.Errorf("results store %s: %w", s.Name(), err)
}
