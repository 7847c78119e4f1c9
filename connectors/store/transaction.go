package store

import (
	"context"
	"database/sql"
)

// mode says what a transaction may do, and so whom it waits for.
type mode int

const (
	reading   mode = iota // sees one snapshot and waits for nobody
	writing               // may run beside other writers
	exclusive             // is the only writer
)

// transaction lives for one call, so it carries that call's context.
type transaction struct {
	ctx  context.Context
	conn *sql.Conn
	tx   *sql.Tx
}

// transact runs work in a transaction on a schema of this program's version.
// The version is checked every time, since it can change during a long run.
func (s *Store) transact(ctx context.Context, mode mode, work func(*transaction) error) error {
	return s.explain(ctx, s.transactUnchecked(ctx, mode, func(tx *transaction) error {
		version, err := tx.schemaVersion()
		if err != nil {
			return err
		}
		if err := s.checkVersion(version); err != nil {
			return err
		}
		return work(tx)
	}))
}

// transactPatiently writes, and outlasts a restart of the server. The work must be safe to repeat.
func (s *Store) transactPatiently(ctx context.Context, work func(*transaction) error) error {
	return s.dialect.retry(ctx, func() error { return s.transact(ctx, writing, work) })
}

func (s *Store) transactUnchecked(ctx context.Context, mode mode, work func(*transaction) error) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	tx, err := s.dialect.begin(ctx, conn, mode)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(&transaction{ctx, conn, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (t *transaction) exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return err
}

func (t *transaction) row(query string, args ...any) *sql.Row {
	return t.tx.QueryRowContext(t.ctx, query, args...)
}

// collect scans every row of a query.
func collect[T any](t *transaction, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func scanText(rows *sql.Rows, text *string) error { return rows.Scan(text) }
