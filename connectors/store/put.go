package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/schemas"
)

func (s *Store) putRecord(tx *transaction, record *schemas.Record) error {
	if record.Run.FinishedAt == nil {
		record.Run.FinishedAt = new(time.Now().UTC())
	}
	if err := tx.putRun(record); err != nil {
		return err
	}
	var whole, outline []byte
	var packing errgroup.Group
	packing.Go(func() (err error) {
		if whole, err = packResult(withoutPairs(record.Result)); err == nil {
			outline, err = packResult(outlineOf(record.Result))
		}
		return err
	})
	if err := cmp.Or(s.putTables(tx, record), packing.Wait()); err != nil {
		return err
	}
	if err := tx.exec(`update documents set result = $1, outline = $2 where run_id = $3`, whole, outline, record.Run.ID); err != nil {
		return err
	}
	return tx.exec(`delete from leases where run_id = $1`, record.Run.ID)
}

func (s *Store) putTables(tx *transaction, record *schemas.Record) error {
	for _, table := range schemas.ResultTables {
		if err := s.dialect.insert(tx, table, record); err != nil {
			return fmt.Errorf("writing %s: %w", table.Name, err)
		}
	}
	return nil
}

// putRun adds or replaces a run's row and its document.
func (t *transaction) putRun(record *schemas.Record) error {
	var cells []any
	for row := range schemas.RunsTable.Rows(record) {
		cells = append(cells, row...)
	}
	if err := t.exec(upsert("runs", "run_id", schemas.RunsTable.FieldNames()...), cells...); err != nil {
		return err
	}
	run, err := json.Marshal(record.Run)
	if err != nil {
		return err
	}
	return t.exec(upsert("documents", "run_id", "run_id", "run", "format"), record.Run.ID, string(run), documentFormat)
}

// upsert spells a statement that takes one argument for each column.
func upsert(table, key string, columns ...string) string {
	var values, updates []string
	for i, column := range columns {
		values = append(values, fmt.Sprintf("$%d", i+1))
		if column != key {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	return fmt.Sprintf("insert into %s (%s) values (%s) on conflict (%s) do update set %s",
		table, strings.Join(columns, ", "), strings.Join(values, ", "), key, strings.Join(updates, ", "))
}
