package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// interrupter acts when a run is nearly written.
type interrupter struct {
	dialect
	act func(*transaction)
}

func (i interrupter) insert(tx *transaction, table schemas.Table, record *schemas.Record) error {
	if table.Name == "tuning_degrees" {
		i.act(tx)
	}
	return i.dialect.insert(tx, table, record)
}

func largeNight(id string, day, groups int) *schemas.Record {
	record := night(id, day)
	record.Result.Tuning.Pairs = schemastest.Pairs(groups)
	return record
}

func testSimultaneousRuns(t *testing.T, results config.Results) {
	var runs errgroup.Group
	var judging atomic.Int32
	for day := 1; day <= 6; day++ {
		runs.Go(func() error {
			s, err := Open(t.Context(), results, Write)
			if err != nil {
				return err
			}
			record := night(fmt.Sprint(day), day)
			err = s.Begin(t.Context(), &record.Run)
			record.Run.Status = schemas.Complete
			return errors.Join(err, s.Finish(t.Context(), schemas.Set{record}, func(_, published *schemas.Record) bool {
				if judging.Add(1) > 1 {
					t.Error("two runs were judged at once")
				}
				defer judging.Add(-1)
				time.Sleep(5 * time.Millisecond)
				return published == nil || *published.Run.AsOf <= *record.Run.AsOf
			}), s.Close())
		})
	}
	must(t, runs.Wait())
	wantStates(t, mustOpen(t, results, Read), "6 complete*, 5 complete, 4 complete, 3 complete, 2 complete, 1 complete")
}

// The reader has no busy timeout, so in SQLite any wait would be an error.
func testPollingReader(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	save(t, s, largeNight("1", 1, 1), always)
	var writer sync.WaitGroup
	var done atomic.Bool
	defer writer.Wait()
	writer.Go(func() {
		defer done.Store(true)
		for day := 2; day <= 10; day++ {
			err := s.Finish(t.Context(), schemas.Set{largeNight(fmt.Sprint(day), day, day)}, always)
			if _, pruneErr := s.Prune(t.Context(), Retention{}); err != nil || pruneErr != nil {
				t.Error(err, pruneErr)
			}
		}
	})
	for last := false; !last; {
		last = done.Load()
		var day, pairs, binsDay int
		must(t, reader.QueryRow(`select min(run_id), count(*), (select max(run_id) from current_tuning_degrees)
			from current_tuning_pairs`).Scan(&day, &pairs, &binsDay))
		if pairs != day*day || binsDay != day || last && day != 10 {
			t.Fatalf("saw %d pairs of run %d beside the bins of run %d", pairs, day, binsDay)
		}
	}
}

func testSlowReader(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	save(t, s, night("a", 1), always)
	snapshot, err := reader.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	must(t, err)
	defer func() { _ = snapshot.Rollback() }()
	seesOldRun := func() {
		var id string
		if err := snapshot.QueryRow(`select run_id from current_tuning_pairs`).Scan(&id); err != nil || id != "a" {
			t.Errorf("the open transaction saw %q, %v", id, err)
		}
	}
	seesOldRun()
	s.dialect = interrupter{s.dialect, func(*transaction) { reader.want(`select distinct run_id from current_tuning_pairs`, "a") }}
	save(t, s, night("b", 2), always)
	seesOldRun()
	reader.want(`select distinct run_id from current_tuning_pairs`, "b")
}

func testCancelledWait(t *testing.T, results config.Results) {
	s, waiting := mustOpen(t, results, Write), mustOpen(t, results, Write)
	record := night("b", 2)
	save(t, s, night("a", 1), func(_, _ *schemas.Record) bool {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if err := waiting.Finish(ctx, schemas.Set{record}, always); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the wait for the lock to time out", err)
		}
		return true
	})
	record.Run.Status, record.Result = schemas.Interrupted, nil
	must(t, waiting.Finish(t.Context(), schemas.Set{record}, nil))
	wantStates(t, s, "b interrupted, a complete*")
}

// child returns a command that runs one of the tests named TestChild... on a store.
func child(t *testing.T, test string, results config.Results) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+test+"$")
	command.Env = append(os.Environ(), "STORE_UNDER_TEST="+results.To)
	return command
}

// childStore is set only in a process that [child] started.
func childStore() (results config.Results, isChild bool) {
	results = config.Results{To: os.Getenv("STORE_UNDER_TEST"), Schema: "kindred"}
	return results, results.To != ""
}

func TestChildDiesWhileWriting(t *testing.T) {
	results, isChild := childStore()
	if !isChild {
		return
	}
	s := mustOpen(t, results, Write)
	s.dialect = interrupter{s.dialect, func(*transaction) { must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL)) }}
	save(t, s, largeNight("b", 2, 30), always)
}

func testKilled(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	first := save(t, s, night("a", 1), always)
	wantError(t, child(t, "TestChildDiesWhileWriting", results).Run(), "killed")

	wantStates(t, s, "b interrupted, a complete*")
	wantViewsToShow(t, reader, first)
	reader.want(`select distinct run_id from tuning_pairs`, "a")
	save(t, s, night("c", 3), always)
	reader.want(`select run_id, status from runs order by 1`, "a complete, b interrupted, c complete")
}

func testLapsedLease(t *testing.T, results config.Results) {
	slow, other, reader := mustOpen(t, results, Write), mustOpen(t, results, Write), newConsumer(t, results)
	must(t, slow.Begin(t.Context(), &night("a", 1).Run))
	save(t, other, night("b", 2), nil)
	wantStates(t, other, "b complete, a running")

	silence := func() {
		reader.do(`update leases set host = 'elsewhere', renewed_at = $1`, schemas.Timestamp(time.Now().Add(-leaseLength-time.Second)))
	}
	silence()
	save(t, other, night("c", 3), nil)
	wantStates(t, other, "c complete, b complete, a interrupted")
	must(t, slow.renewLeases(t.Context(), slow.heartbeat.holder))
	wantStates(t, other, "c complete, b complete, a running")

	silence()
	_, err := other.Prune(t.Context(), Retention{})
	must(t, err)
	must(t, slow.Finish(t.Context(), schemas.Set{night("a", 1)}, always))
	wantStates(t, other, "a complete*")
	reader.want(`select count(*) from leases`, "0")
}

func TestHeartbeatBeatsUntilStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var beats atomic.Int32
		var h heartbeat
		for range 2 {
			h.start(func(context.Context, string) error { beats.Add(1); return errors.New("missed") })
		}
		time.Sleep(3*renewEvery + time.Second)
		h.stop()
		time.Sleep(leaseLength)
		if beats.Load() != 3 {
			t.Errorf("got %d beats, want 3", beats.Load())
		}
	})
}
