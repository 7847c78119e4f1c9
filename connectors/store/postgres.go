package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/zeebo/xxh3"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/migrations"
	"github.com/kindred/kindred/schemas"
)

// postgresDialect leaves no setting, lock or prepared statement behind a
// transaction, so it works through PgBouncer.
type postgresDialect struct {
	settings *pgx.ConnConfig
	schema   string
}

func newPostgres(results config.Results) (dialect, error) {
	settings, err := postgres.ConnConfig(results.To)
	if err != nil {
		return nil, err
	}
	// Binary results do not depend on the server's DateStyle or extra_float_digits.
	settings.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	return postgresDialect{settings, results.Schema}, nil
}

func (d postgresDialect) name() string {
	return fmt.Sprintf("Postgres schema %s of database %q at %s",
		d.quotedSchema(), cmp.Or(d.settings.Database, d.settings.User), strings.Join(postgres.Servers(&d.settings.Config), " or "))
}

func (postgresDialect) retry(ctx context.Context, attempt func() error) error {
	return postgres.RetryWrite(ctx, attempt)
}

func (d postgresDialect) quotedSchema() string { return pgx.Identifier{d.schema}.Sanitize() }

func (postgresDialect) scripts() []string { return migrations.Postgres() }

func (d postgresDialect) connect(Access) (*sql.DB, error) {
	// A connection sits idle for most of a run, and may not survive that.
	alwaysPing := stdlib.OptionShouldPing(func(context.Context, stdlib.ShouldPingParams) bool { return true })
	return stdlib.OpenDB(*d.settings, alwaysPing), nil
}

func (d postgresDialect) prepare(ctx context.Context, db *sql.DB) error { return d.probe(ctx, db) }

func (d postgresDialect) probe(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var encoding string
	var readOnly, allowed bool
	err = tx.QueryRowContext(ctx, `
		select current_setting('server_encoding'), current_setting('transaction_read_only')::boolean, coalesce(
			(select has_table_privilege(c.oid, 'insert') from pg_catalog.pg_class c
				join pg_catalog.pg_namespace n on n.oid = c.relnamespace where nspname = $1::name and relname = 'runs'),
			(select has_schema_privilege(oid, 'create') from pg_catalog.pg_namespace where nspname = $1::name),
			has_database_privilege(current_database(), 'create'))`, d.schema).Scan(&encoding, &readOnly, &allowed)
	switch {
	case err != nil:
		return err
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return fmt.Errorf("its encoding is %s, which cannot hold every label and reason; "+
			"use a database made with: create database NAME encoding 'UTF8' template template0", encoding)
	case readOnly:
		return errors.New("it is read-only; " + usePrimary)
	case !allowed:
		return errors.New("permission denied; " + d.rightsAdvice())
	}
	return nil
}

func (d postgresDialect) begin(ctx context.Context, conn *sql.Conn, mode mode) (*sql.Tx, error) {
	// A writer must see what was committed while it waited for a lock.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	if mode == reading {
		options = &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	// The timeout frees the locks of a client that vanished without a word.
	setUp := `select set_config('search_path', $1, true), set_config('idle_in_transaction_session_timeout', '5min', true)`
	switch mode {
	case writing:
		setUp += fmt.Sprintf(", pg_advisory_xact_lock_shared(%d)", d.lockKey(""))
	case exclusive:
		setUp += fmt.Sprintf(", pg_advisory_xact_lock(%d)", d.lockKey(""))
	}
	if _, err := tx.ExecContext(ctx, setUp, d.quotedSchema()); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// lockKey names the advisory lock of one thing in the schema, or of all of it.
func (d postgresDialect) lockKey(thing string) int64 {
	return int64(xxh3.HashString("kindred\x00"+d.schema+"\x00"+thing) >> 1)
}

func (d postgresDialect) lockGraph(tx *transaction, graph string) error {
	return tx.exec(`select pg_advisory_xact_lock($1)`, d.lockKey("graph "+graph))
}

func (d postgresDialect) hasSchema(tx *transaction) (bool, error) {
	var usable, exists bool
	err := tx.row(`
		select has_schema_privilege(n.oid, 'usage'),
			exists (select from pg_catalog.pg_class where relnamespace = n.oid and relname = 'kindred_migrations')
		from pg_catalog.pg_namespace n where nspname = $1::name`, d.schema).Scan(&usable, &exists)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err == nil && !usable {
		return false, errors.New("permission denied; " + d.rightsAdvice())
	}
	return exists, err
}

func (d postgresDialect) createSchema(tx *transaction) error {
	// "if not exists" would need a right on the database even where the schema exists.
	var exists bool
	err := tx.row(`select exists (select from pg_catalog.pg_namespace where nspname = $1::name)`, d.schema).Scan(&exists)
	if err != nil || exists {
		return err
	}
	return tx.exec("create schema " + d.quotedSchema())
}

func (postgresDialect) removeFrom(table schemas.Table) string { return table.Name }

func (d postgresDialect) insert(tx *transaction, table schemas.Table, record *schemas.Record) error {
	table = table.Stored()
	next, stop := iter.Pull(table.Rows(record))
	defer stop()
	row, more := next()
	if !more {
		return nil
	}
	var cells []any
	source := pgx.CopyFromFunc(func() ([]any, error) {
		if !more {
			return nil, nil
		}
		cells = append(cells[:0], row...)
		row, more = next()
		return cells, nil
	})
	return tx.conn.Raw(func(conn any) error {
		_, err := conn.(*stdlib.Conn).Conn().CopyFrom(tx.ctx, pgx.Identifier{d.schema, table.Name}, table.FieldNames(), source)
		return err
	})
}

const usePrimary = "point results.to at a primary server that takes writes"

func (d postgresDialect) rightsAdvice() string {
	return fmt.Sprintf("the role needs rights on the schema, for example by: create schema %s authorization %s",
		d.quotedSchema(), pgx.Identifier{d.settings.User}.Sanitize())
}

func (d postgresDialect) advice(err error) string {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return ""
	}
	switch failure.Code {
	case "42501": // insufficient_privilege
		return d.rightsAdvice()
	case "25006": // read_only_sql_transaction
		return usePrimary
	case "25P04": // transaction_timeout
		return "raise transaction_timeout for this role with ALTER ROLE"
	case "53100": // disk_full
		return "the server's disk is full; earlier runs are intact, so free some space and run again"
	case "42P07": // duplicate_table
		return "the schema holds other tables, which were left as they are; set results.schema to one of Kindred's own"
	case "54000": // program_limit_exceeded
		return "a label is too long for an index; check that the group column holds labels"
	}
	return ""
}
