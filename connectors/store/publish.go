package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kindred/kindred/schemas"
)

// Switch is what [Store.Publish] did.
type Switch struct {
	Run schemas.Run `json:"run"`
	// Previous was published for its graph before; nil if no run was.
	Previous *schemas.Run `json:"previous"`
	// Accepted is whether a rejection was overruled.
	Accepted bool `json:"accepted"`
	// Others are the other runs of its set, which are published with it.
	Others []schemas.Run `json:"others,omitempty"`
	// Withdrawn were published for groupings that its set lacks.
	Withdrawn []schemas.Run `json:"withdrawn,omitempty"`
	// Changed is false if all this was so already.
	Changed bool `json:"-"`
}

// Publish makes the current_ views show a complete run and the rest of its set,
// whatever their date. With accept it also takes a rejected set, which then
// counts as complete. The reference is as for [Store.LoadSet].
func (s *Store) Publish(ctx context.Context, ref string, accept bool) (change Switch, err error) {
	err = s.transact(ctx, exclusive, func(tx *transaction) error {
		set, named, err := tx.findSet(ref, s.focus, outlineColumn)
		if err != nil {
			return err
		}
		before, err := tx.publishedBeside(set)
		if err != nil {
			return err
		}
		if err := checkPublishable(set, before, accept); err != nil {
			return err
		}
		change = Switch{Accepted: named.Run.Status == schemas.Rejected, Withdrawn: before.withdrawnBy(set)}
		change.Changed = len(change.Withdrawn) > 0 || slices.ContainsFunc(set, func(r *schemas.Record) bool { return !r.Run.Published })
		if previous := before.of(named.Run.Graph); previous != nil {
			change.Previous = &previous.Run
		}
		if err := tx.publish(set, before, change.Accepted); err != nil {
			return err
		}
		for _, run := range set.Runs() {
			if run.Published = true; run != &named.Run {
				change.Others = append(change.Others, *run)
			}
		}
		change.Run = named.Run
		return nil
	})
	return change, err
}

func checkPublishable(set schemas.Set, before published, accept bool) error {
	for _, record := range set {
		run := &record.Run
		switch lack := lackOfTables(record); {
		case run.Status != schemas.Complete && run.Status != schemas.Rejected:
			return fmt.Errorf("run %s cannot be published: its status is %s", run.ID, run.Status)
		case lack != "":
			return fmt.Errorf("run %s cannot be published: %s", run.ID, lack)
		case run.Status == schemas.Rejected && !accept:
			return fmt.Errorf("run %s was rejected (%s); if that change is legitimate, add --accept", run.ID, run.Reason)
		case before.clash(run) != "" && !accept:
			return fmt.Errorf("run %s would break up a set: %s; to replace that run alone, add --accept", run.ID, before.clash(run))
		}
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

// publish changes the one row that all the current_ views of a graph join on,
// for each graph of the set, and removes it for each that the set has lost.
func (t *transaction) publish(set schemas.Set, before published, accepted bool) error {
	for _, run := range before.withdrawnBy(set) {
		if err := t.exec(`delete from published where run_id = $1`, run.ID); err != nil {
			return err
		}
	}
	now := schemas.Timestamp(time.Now())
	for _, run := range set.Runs() {
		if run.Published {
			continue
		}
		if accepted {
			run.Status, run.Reason = schemas.Complete, "accepted despite: "+run.Reason
			if err := t.exec(`update runs set status = 'complete', reason = $1 where run_id = $2`, run.Reason, run.ID); err != nil {
				return err
			}
		}
		if err := t.exec(upsert("published", "graph", "graph", "as_of", "run_id", "published_at"), run.Graph, run.AsOf, run.ID, now); err != nil {
			return err
		}
		err := t.exec(`insert into publications (graph, publication, as_of, run_id, published_at, accepted)
			select graph, (select coalesce(max(publication), 0) + 1 from publications where graph = $1), as_of, run_id, published_at, $2
			from published where graph = $1`, run.Graph, accepted)
		if err != nil {
			return err
		}
	}
	return nil
}
