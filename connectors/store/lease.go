package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/kindred/kindred/schemas"
)

// A killed run cannot say that it ended, so an unfinished run holds a lease
// that its process keeps renewing. A lease is no lock and blocks nothing. A run
// that is wrongly taken for dead comes back when it next renews, or finishes.
const (
	renewEvery    = 20 * time.Second
	leaseLength   = 2 * time.Minute
	abandonReason = "its process ended without storing an outcome"
)

// heartbeat renews the leases of all the runs begun through one Store.
type heartbeat struct {
	once   sync.Once
	holder string
	cancel context.CancelFunc
	done   sync.WaitGroup
}

// start begins renewing, unless it already has, and returns the holder's token.
func (h *heartbeat) start(renew func(ctx context.Context, holder string) error) string {
	h.once.Do(func() {
		ctx, cancel := context.WithCancel(context.Background())
		h.holder, h.cancel = rand.Text(), cancel
		h.done.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-time.After(renewEvery):
					_ = renew(ctx, h.holder) // A later beat makes up for a missed one.
				}
			}
		})
	})
	return h.holder
}

func (h *heartbeat) stop() {
	if h.cancel != nil {
		h.cancel()
		h.done.Wait()
	}
}

func (t *transaction) takeLease(id, holder string) error {
	return t.exec(`insert into leases (run_id, holder, host, pid, renewed_at) values ($1, $2, $3, $4, $5)`,
		id, holder, hostname(), os.Getpid(), schemas.Timestamp(time.Now()))
}

func (s *Store) renewLeases(ctx context.Context, holder string) error {
	return s.transact(ctx, writing, func(tx *transaction) error {
		// Runs come before leases, as in Finish, so that the two cannot deadlock.
		err := tx.exec(`update runs set status = 'running', reason = null
			where finished_at is null and run_id in (select run_id from leases where holder = $1)`, holder)
		if err != nil {
			return err
		}
		return tx.exec(`update leases set renewed_at = $1 where holder = $2`, schemas.Timestamp(time.Now()), holder)
	})
}

type lease struct {
	runID, host, renewedAt string
	pid                    int
}

// lapsed tells at once on the run's own machine, and elsewhere in time.
func (l lease) lapsed() bool {
	if l.host == hostname() && errors.Is(syscall.Kill(l.pid, 0), syscall.ESRCH) {
		return true
	}
	renewed, err := time.Parse(time.RFC3339Nano, l.renewedAt)
	return err != nil || time.Since(renewed) > leaseLength
}

func hostname() string {
	name, _ := os.Hostname()
	return name
}

// abandoned lists the runs that are stored as running but show no sign of life.
func (t *transaction) abandoned() (ids []string, err error) {
	leases, err := collect(t, func(rows *sql.Rows, l *lease) error { return rows.Scan(&l.runID, &l.host, &l.pid, &l.renewedAt) },
		`select l.run_id, host, pid, renewed_at from leases l join runs r on r.run_id = l.run_id where status = 'running'`)
	for _, l := range leases {
		if l.lapsed() {
			ids = append(ids, l.runID)
		}
	}
	return ids, err
}

// markAbandoned writes down, for those who read the runs table by SQL, what
// the store's own readers work out for themselves.
func (s *Store) markAbandoned(tx *transaction, begun []*schemas.Run) error {
	ids, err := tx.abandoned()
	if err != nil || len(ids) == 0 {
		return err
	}
	if err := s.lockGraphs(tx, begun); err != nil {
		return err
	}
	for _, id := range ids {
		err := tx.exec(`update runs as r set status = 'interrupted', reason = $2 where run_id = $3 and status = 'running' and `+ofConfigGraph,
			begun[0].Graph, abandonReason, id)
		if err != nil {
			return err
		}
	}
	return nil
}
