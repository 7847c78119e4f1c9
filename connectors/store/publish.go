package store

import (
	"context"
	"fmt"
	"time"

	"github.com/kindred/kindred/schemas"
)

// Switch is what [Store.Publish] did.
type Switch struct {
	Run schemas.Run `json:"run"`
	// Previous was published before; nil if no run was. If it is Run, nothing changed.
	Previous *schemas.Run `json:"previous"`
	// Accepted is whether a rejection was overruled.
	Accepted bool `json:"accepted"`
}

// Publish makes the current_ views show a complete run, whatever its date. With
// accept it also takes a rejected run, which then counts as complete. The
// reference is as for [Store.Load].
func (s *Store) Publish(ctx context.Context, ref string, accept bool) (change Switch, err error) {
	err = s.transact(ctx, exclusive, func(tx *transaction) error {
		record, err := tx.find(ref, s.focus)
		if err != nil {
			return err
		}
		if err := checkPublishable(record, accept); err != nil {
			return err
		}
		previous, err := tx.runs(`where p.graph = $1`, record.Run.Graph)
		if err != nil {
			return err
		}
		change = Switch{Run: record.Run, Accepted: record.Run.Status == schemas.Rejected}
		if len(previous) > 0 {
			change.Previous = &previous[0]
		}
		if record.Run.Published {
			return nil
		}
		change.Run.Published = true
		if change.Accepted {
			if err := tx.accept(&change.Run); err != nil {
				return err
			}
		}
		return tx.publish(&change.Run, change.Accepted)
	})
	return change, err
}

func checkPublishable(record *schemas.Record, accept bool) error {
	run := &record.Run
	switch lack := lackOfTables(record); {
	case run.Status != schemas.Complete && run.Status != schemas.Rejected:
		return fmt.Errorf("run %s cannot be published: its status is %s", run.ID, run.Status)
	case lack != "":
		return fmt.Errorf("run %s cannot be published: %s", run.ID, lack)
	case run.Status == schemas.Rejected && !accept:
		return fmt.Errorf("run %s was rejected (%s); if that change is legitimate, add --accept", run.ID, run.Reason)
	}
	return nil
}

// lackOfTables says why a run would leave the recommender without tables, or is empty.
func lackOfTables(record *schemas.Record) string {
	switch {
	case record.Run.Selected != "":
		return "it ran only --select " + record.Run.Selected + ", so some views would be empty"
	case record.Result == nil || record.Result.Tuning == nil:
		return "it has no tuning tables"
	case record.Result.Input.ScoredEdges == 0:
		return "it has no edges to score"
	}
	return ""
}

func (t *transaction) accept(run *schemas.Run) error {
	run.Status, run.Reason = schemas.Complete, "accepted despite: "+run.Reason
	return t.exec(`update runs set status = 'complete', reason = $1 where run_id = $2`, run.Reason, run.ID)
}

// publish changes the one row that all the current_ views of a graph join on.
func (t *transaction) publish(run *schemas.Run, accepted bool) error {
	err := t.exec(upsert("published", "graph", "graph", "as_of", "run_id", "published_at"),
		run.Graph, run.AsOf, run.ID, schemas.Timestamp(time.Now()))
	if err != nil {
		return err
	}
	return t.exec(`insert into publications (graph, publication, as_of, run_id, published_at, accepted)
		select graph, (select coalesce(max(publication), 0) + 1 from publications where graph = $1), as_of, run_id, published_at, $2
		from published where graph = $1`, run.Graph, accepted)
}
