package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// Begin stores the runs of a set as running, and keeps showing that they are
// alive until they are finished or the store is closed.
func (s *Store) Begin(ctx context.Context, runs ...*schemas.Run) error {
	holder := s.heartbeat.start(s.renewLeases)
	return s.transactPatiently(ctx, func(tx *transaction) error {
		for _, run := range runs {
			run.Status, run.FinishedAt = schemas.Running, nil
			if err := tx.putRun(&schemas.Record{Run: *run}); err != nil {
				return err
			}
			if err := tx.takeLease(run.ID, holder); err != nil {
				return err
			}
		}
		return s.markAbandoned(tx, runs)
	})
}

// Judge checks a record, which it may change, against the published run of its
// graph, or nil, and says whether to publish it. That run's result lacks the long
// lists: the mixing matrix, the tuning pairs and labels, the periods, and each
// group's figures by degree.
type Judge func(record, published *schemas.Record) (publish bool)

// Finish stores the outcomes of a set's runs and all their tables, or else
// nothing. The runs need not have been begun. To store interrupted runs, pass a
// context that has not ended.
//
// If there is a judge, it sees each run while nobody else can change what is
// published, and the set is published if it says so of all. A run that would leave
// a graph without tables, or break up another set, is rejected instead. One
// rejected run has the others rejected too.
//
// Finish sets each Run.Published, and Run.FinishedAt if it is nil.
func (s *Store) Finish(ctx context.Context, set schemas.Set, judge Judge) error {
	publish, written := false, false
	err := s.transactPatiently(ctx, func(tx *transaction) error {
		if err := s.lockGraphs(tx, set.Runs()); err != nil {
			return err
		}
		// A commit can go through although its writer loses the connection.
		switch status, err := tx.finishedAs(set[0].Run.ID); {
		case err != nil:
			return err
		case written && status == set[0].Run.Status:
			return nil
		case status != "":
			return fmt.Errorf("run %s is already stored as %s", set[0].Run.ID, status)
		}
		var before published
		if judge != nil {
			var err error
			if before, err = tx.publishedBeside(set); err != nil {
				return err
			}
			publish = judgeSet(set, before, judge)
		}
		for _, record := range set {
			record.Run.Published = false
			if err := s.putRecord(tx, record); err != nil {
				return err
			}
		}
		if written = true; !publish {
			return nil
		}
		return tx.publish(set, before, false)
	})
	for _, run := range set.Runs() {
		run.Published = publish && err == nil
	}
	return err
}

// lockGraphs goes by name, so that sets that share graphs cannot deadlock.
func (s *Store) lockGraphs(tx *transaction, runs []*schemas.Run) error {
	for _, run := range slices.SortedFunc(slices.Values(runs), func(a, b *schemas.Run) int { return strings.Compare(a.Graph, b.Graph) }) {
		if err := s.dialect.lockGraph(tx, run.Graph); err != nil {
			return err
		}
	}
	return nil
}

func judgeSet(set schemas.Set, before published, judge Judge) (publish bool) {
	publish = true
	var faults []string
	for _, record := range set {
		run := &record.Run
		wanted := judge(record, before.of(run.Graph))
		if objection := before.objection(set, record); wanted && objection != "" {
			run.Status, run.Reason = schemas.Rejected, strings.TrimPrefix(run.Reason+"; "+objection, "; ")
		}
		if run.Status == schemas.Rejected {
			faults = append(faults, run.Graph+": "+run.Reason)
		}
		publish = publish && wanted && run.Status == schemas.Complete
	}
	for _, run := range set.Runs() {
		if len(faults) > 0 && run.Status != schemas.Rejected {
			run.Status, run.Reason = schemas.Rejected, "held back with "+strings.Join(faults, "; and with ")
		}
	}
	return publish
}

// finishedAs returns a run's status, or nothing if it is not finished.
func (t *transaction) finishedAs(id string) (status schemas.RunStatus, err error) {
	err = t.row(`select status from runs where run_id = $1 and finished_at is not null`, id).Scan(&status)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return status, err
}
