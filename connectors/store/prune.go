package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kindred/kindred/schemas"
)

// Retention says which runs to keep. A run stays if any rule keeps it, and
// always if it is published or running. A set counts as one run of the graph that
// its config names, and stays whole.
type Retention struct {
	// Graph, or else the graph in focus, keeps all runs of other graphs.
	Graph string
	// Newest keeps that many runs of each graph.
	Newest int
	// Age keeps the runs that started less long ago.
	Age time.Duration
}

// Expired lists the runs that [Store.Prune] would remove, the newest first.
func (s *Store) Expired(ctx context.Context, keep Retention) (runs []schemas.Run, err error) {
	err = s.transact(ctx, reading, func(tx *transaction) error {
		runs, err = s.expired(tx, keep)
		return err
	})
	return runs, err
}

// Prune removes the expired runs with all their rows, and lists them.
func (s *Store) Prune(ctx context.Context, keep Retention) (runs []schemas.Run, err error) {
	err = s.transact(ctx, exclusive, func(tx *transaction) error {
		if runs, err = s.expired(tx, keep); err != nil {
			return err
		}
		for _, run := range runs {
			if err := s.remove(tx, run.ID); err != nil {
				return err
			}
		}
		return nil
	})
	return runs, err
}

func (s *Store) expired(tx *transaction, keep Retention) ([]schemas.Run, error) {
	runs, err := tx.runs(`where $1 = '' or `+ofConfigGraph+newestFirst, cmp.Or(keep.Graph, s.focus))
	setID := func(run schemas.Run) string { return cmp.Or(run.SetID, run.ID) }
	seen, kept := map[string]int{}, map[string]bool{}
	for _, run := range runs {
		if run.Grouping == "" {
			seen[run.Graph]++
		}
		recent := seen[run.ConfigGraph()] <= keep.Newest || keep.Age > 0 && time.Since(run.StartedAt) < keep.Age
		if recent || run.Published || run.Status == schemas.Running {
			kept[setID(run)] = true
		}
	}
	return slices.DeleteFunc(runs, func(run schemas.Run) bool { return kept[setID(run)] }), err
}

func (s *Store) remove(tx *transaction, id string) error {
	var tables []string
	for _, table := range schemas.ResultTables {
		tables = append(tables, s.dialect.removeFrom(table))
	}
	for _, table := range append(tables, "leases", "documents", "publications", "runs") {
		if err := tx.exec("delete from "+table+" where run_id = $1", id); err != nil {
			return err
		}
	}
	return nil
}
