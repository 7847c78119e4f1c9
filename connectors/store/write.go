package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/schemas"
)

// Begin stores a run as running, and keeps showing that it is alive until it
// is finished or the store is closed.
func (s *Store) Begin(ctx context.Context, run *schemas.Run) error {
	run.Status, run.FinishedAt = schemas.Running, nil
	holder := s.heartbeat.start(s.renewLeases)
	return s.transact(ctx, writing, func(tx *transaction) error {
		if err := tx.putRun(&schemas.Record{Run: *run}); err != nil {
			return err
		}
		if err := tx.takeLease(run.ID, holder); err != nil {
			return err
		}
		return s.markAbandoned(tx, run.Graph)
	})
}

// Finish stores a run's outcome and all its tables, or else nothing. The run
// need not have been begun. To store an interrupted run, pass a context that
// has not ended.
//
// If there is a judge, it is called with the graph's published run, or nil,
// while nobody else can change that. That run's result lacks the long lists:
// the mixing matrix, the tuning pairs and labels, and each group's figures by
// degree. The judge may change the record, and says whether to publish it. If
// it says so of a run that ran only selected steps, lacks the tuning step or
// scored no edge, that run is rejected instead.
//
// Finish sets Run.Published, and Run.FinishedAt if it is nil.
func (s *Store) Finish(ctx context.Context, record *schemas.Record, judge func(published *schemas.Record) (publish bool)) error {
	run := &record.Run
	run.Published = false
	publish := false
	err := s.transact(ctx, writing, func(tx *transaction) error {
		if err := s.dialect.lockGraph(tx, run.Graph); err != nil {
			return err
		}
		if err := tx.checkUnfinished(run.ID); err != nil {
			return err
		}
		if judge != nil {
			published, err := tx.record("outline", `where p.graph = $1`, run.Graph)
			if err != nil {
				return err
			}
			publish = judge(published) && run.Status == schemas.Complete
		}
		if lack := lackOfTables(record); publish && lack != "" {
			publish, run.Status, run.Reason = false, schemas.Rejected, "it cannot be published: "+lack
		}
		if err := s.putRecord(tx, record); err != nil || !publish {
			return err
		}
		return tx.publish(run, false)
	})
	run.Published = publish && err == nil
	return err
}

// checkUnfinished protects a run whose commit went through although its
// writer, having lost the connection, takes it for failed.
func (t *transaction) checkUnfinished(id string) error {
	var status string
	err := t.row(`select status from runs where run_id = $1 and finished_at is not null`, id).Scan(&status)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("run %s is already stored as %s", id, status)
}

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
		if whole, err = packResult(record.Result); err == nil {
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
		if err := s.dialect.insert(tx, table.Stored(), record); err != nil {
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
	return t.exec(upsert("documents", "run_id", "run_id", "run"), record.Run.ID, string(run))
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
