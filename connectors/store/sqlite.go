package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/kindred/kindred/migrations"
)

// lockPatience is how long to wait for another writer of an SQLite file.
const lockPatience = 2 * time.Minute

var errForeignFile = errors.New("the file is not a Kindred results database, and was left as it is; set results.to to another")

// sqliteDialect keeps a write-ahead log, so that readers and the one writer
// never wait for each other.
type sqliteDialect struct{ path string }

func newSQLite(path string) (dialect, error) {
	// The log lies beside the file itself, not beside a link to it.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, err := filepath.Abs(path)
	return sqliteDialect{path}, err
}

func (d sqliteDialect) name() string      { return d.path }
func (d sqliteDialect) scripts() []string { return migrations.SQLite() }

func (sqliteDialect) retry(_ context.Context, attempt func() error) error { return attempt() }

func (d sqliteDialect) connect(access Access) (*sql.DB, error) {
	info, err := os.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if access < Write {
			return nil, ErrNoStore
		}
		if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
			return nil, err
		}
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file; set results.to to a file such as kindred.db, or to a postgres:// URL")
	}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(200)", "foreign_keys(on)"}}
	readOnly := d.checkWritable()
	switch {
	case access != Read && readOnly != nil:
		return nil, readOnly
	case access == Read && readOnly == nil:
		// Unlike mode=ro, this removes the log's files when it is done.
		options.Add("_pragma", "query_only(on)")
	case access == Read:
		options.Set("mode", "ro")
		// With no log there is no writer. A reader that made the log's files,
		// if it could, would own them and lock the writer out.
		if _, err := os.Stat(d.path + "-wal"); err != nil {
			options.Set("immutable", "1")
		}
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: d.path, RawQuery: options.Encode()}).String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// checkWritable needs the folder too, which holds the log.
func (d sqliteDialect) checkWritable() error {
	folder := filepath.Dir(d.path)
	for errors.Is(unix.Access(folder, unix.F_OK), fs.ErrNotExist) {
		folder = filepath.Dir(folder)
	}
	for _, path := range []string{d.path, folder} {
		if err := unix.Access(path, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is read-only (%w); make it writable, or set results.to to a place that is", path, err)
		}
	}
	return nil
}

func (d sqliteDialect) probe(context.Context, *sql.DB) error { return d.checkWritable() }

func (sqliteDialect) prepare(ctx context.Context, db *sql.DB) error {
	return whileLocked(func() error {
		_, err := db.ExecContext(ctx, `pragma journal_mode = wal`)
		return err
	})
}

func (sqliteDialect) begin(ctx context.Context, conn *sql.Conn, mode mode) (tx *sql.Tx, err error) {
	err = whileLocked(func() error {
		if tx, err = conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: mode == reading}); err != nil {
			return err
		}
		// A reader takes its lock with its first statement.
		if _, err := tx.ExecContext(ctx, `pragma schema_version`); err != nil {
			_ = tx.Rollback()
			return err
		}
		return nil
	})
	return tx, err
}

// whileLocked repeats an attempt that met another's lock. SQLite's own wait is
// kept short because a context cannot end it, and some locks skip it.
func whileLocked(attempt func() error) error {
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if err := attempt(); sqliteCode(err) != sqlite3.SQLITE_BUSY || time.Since(start) > lockPatience {
			return err
		}
	}
}

func (sqliteDialect) hasSchema(tx *transaction) (bool, error) {
	var ours, all int
	err := tx.row(`select count(*) filter (where name = 'kindred_migrations'), count(*) from sqlite_schema`).Scan(&ours, &all)
	if err == nil && ours == 0 && all > 0 {
		return false, errForeignFile
	}
	return ours > 0, err
}

// The file is the schema, and its one writer holds every lock.
func (sqliteDialect) createSchema(*transaction) error      { return nil }
func (sqliteDialect) lockGraph(*transaction, string) error { return nil }

// sqliteCode returns an error's primary result code, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (sqliteDialect) advice(err error) string {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_NOTADB:
		return errForeignFile.Error()
	case sqlite3.SQLITE_CORRUPT:
		return "the file is damaged; restore it from a backup, or set results.to to a new one"
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return "the disk may be full; earlier runs are intact, so free some space and run again"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return "check the permissions of the file, of its folder and of any -wal and -shm file beside it"
	case sqlite3.SQLITE_BUSY:
		return fmt.Sprintf("another program has kept it locked for %v", lockPatience)
	}
	return ""
}
