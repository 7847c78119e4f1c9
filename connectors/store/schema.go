package store

import (
	"context"
	"fmt"
	"time"

	"github.com/kindred/kindred/schemas"
)

// readySchema makes sure that the schema is at this program's version, by
// whatever means the access allows.
func (s *Store) readySchema(ctx context.Context, access Access) error {
	err := s.transactUnchecked(ctx, reading, func(tx *transaction) error { return s.findVersion(tx, access) })
	if err != nil || access == Read {
		return err
	}
	if err := s.dialect.prepare(ctx, s.db); err != nil || s.foundVersion == len(s.migrations) {
		return err
	}
	return s.transactUnchecked(ctx, exclusive, func(tx *transaction) error {
		// Another process may have migrated while this one waited for the lock.
		if err := s.findVersion(tx, access); err != nil {
			return err
		}
		return s.migrate(tx)
	})
}

// findVersion sets foundVersion, and refuses one that the access cannot use.
func (s *Store) findVersion(tx *transaction, access Access) error {
	exists, err := s.dialect.hasSchema(tx)
	switch {
	case err != nil:
		return err
	case !exists && access < Write:
		return ErrNoStore
	case !exists:
		return nil
	}
	if s.foundVersion, err = tx.schemaVersion(); err != nil {
		return err
	}
	if access == Upgrade && s.foundVersion < len(s.migrations) {
		return nil
	}
	return s.checkVersion(s.foundVersion)
}

func (t *transaction) schemaVersion() (version int, err error) {
	err = t.row(`select coalesce(max(version), 0) from kindred_migrations`).Scan(&version)
	return version, err
}

func (s *Store) checkVersion(version int) error {
	switch known := len(s.migrations); {
	case version > known:
		return fmt.Errorf("its schema is at version %d, newer than this kindred's %d; upgrade kindred", version, known)
	case version < known:
		return fmt.Errorf("its schema is at version %d, older than this kindred's %d; "+
			"run kindred migrate once every job that uses the store has this version", version, known)
	}
	return nil
}

func (s *Store) migrate(tx *transaction) error {
	if s.foundVersion == 0 {
		if err := s.dialect.createSchema(tx); err != nil {
			return err
		}
		if err := tx.exec(`create table kindred_migrations (version integer primary key, applied_at text not null)`); err != nil {
			return err
		}
	}
	for version := s.foundVersion + 1; version <= len(s.migrations); version++ {
		if err := tx.exec(s.migrations[version-1]); err != nil {
			return fmt.Errorf("migration %d: %w", version, err)
		}
		if err := tx.exec(`insert into kindred_migrations values ($1, $2)`, version, schemas.Timestamp(time.Now())); err != nil {
			return err
		}
	}
	return nil
}
