package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// The dates of a backfill may start at the same instant.
const newestFirst = ` order by r.started_at desc, r.as_of desc nulls last, r.run_id desc`

// Filter narrows a list of runs. Its zero value lets all through.
type Filter struct {
	Graph string
	Limit int
}

// Runs lists runs, the newest first.
func (s *Store) Runs(ctx context.Context, filter Filter) (runs []schemas.Run, err error) {
	err = s.transact(ctx, reading, func(tx *transaction) error {
		runs, err = tx.list(filter)
		return err
	})
	return runs, err
}

func (t *transaction) list(filter Filter) ([]schemas.Run, error) {
	return t.runs(`where $1 in ('', r.graph)`+newestFirst+` limit $2`, filter.Graph, cmp.Or(filter.Limit, math.MaxInt))
}

// runs reads the runs that the end of a query picks. What can change after a
// run was stored comes from the tables, and the rest from its document.
func (t *transaction) runs(clauses string, args ...any) ([]schemas.Run, error) {
	abandoned, err := t.abandoned()
	if err != nil {
		return nil, err
	}
	return collect(t, func(rows *sql.Rows, run *schemas.Run) error {
		var document []byte
		var now schemas.Run
		if err := rows.Scan(&document, &now.Status, &now.Reason, &now.Published); err != nil {
			return err
		}
		if err := json.Unmarshal(document, run); err != nil {
			return err
		}
		run.Status, run.Reason, run.Published = now.Status, now.Reason, now.Published
		if slices.Contains(abandoned, run.ID) {
			run.Status, run.Reason = schemas.Interrupted, abandonReason
		}
		return nil
	}, `select d.run, r.status, coalesce(r.reason, ''), p.run_id is not null
		from runs r join documents d on d.run_id = r.run_id left join published p on p.run_id = r.run_id `+clauses, args...)
}

// Load reads one run. The reference is its id, a start or end of the id that no
// other run shares, "latest", or "" for the latest run that has results.
func (s *Store) Load(ctx context.Context, ref string) (record *Record, err error) {
	err = s.transact(ctx, reading, func(tx *transaction) error {
		record, err = tx.find(ref, s.focus)
		return err
	})
	return record, err
}

func (t *transaction) find(ref, graph string) (*Record, error) {
	id, err := t.resolve(ref, graph)
	if err != nil {
		return nil, err
	}
	return t.record("result", `where r.run_id = $1`, id)
}

// Focus makes the references "latest" and "" mean the latest run of one graph,
// and limits pruning to it. Call it before sharing the store.
func (s *Store) Focus(graph string) { s.focus = graph }

func (t *transaction) latest(graph string, needResults bool) (id string, err error) {
	query, sought := `select run_id from runs r where $1 in ('', graph)`, "run"
	if graph != "" {
		sought += fmt.Sprintf(" of graph %q", graph)
	}
	if needResults {
		query, sought = query+` and edges is not null`, sought+" with results"
	}
	if err = t.row(query+newestFirst+` limit 1`, graph).Scan(&id); errors.Is(err, sql.ErrNoRows) {
		return "", fmt.Errorf("there is no %s; kindred runs lists all runs", sought)
	}
	return id, err
}

func (t *transaction) resolve(ref, graph string) (id string, err error) {
	if ref == "" || ref == "latest" {
		return t.latest(graph, ref == "")
	}
	ids, err := collect(t, scanText, `select run_id from runs r`+newestFirst)
	if err != nil || slices.Contains(ids, ref) {
		return ref, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, ref) && !strings.HasSuffix(id, ref) })
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("no run matches %q; kindred runs lists them", ref)
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q matches %d runs, such as %s and %s; give more of the id", ref, len(ids), ids[0], ids[1])
}

// record reads the one run that a where clause picks; nil if there is none.
// Its result comes from the given column of documents.
func (t *transaction) record(column, where, arg string) (*Record, error) {
	runs, err := t.runs(where, arg)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	record := &Record{Run: runs[0]}
	var document []byte
	if err := t.row(`select `+column+` from documents where run_id = $1`, record.Run.ID).Scan(&document); err != nil {
		return nil, err
	}
	if record.Result, err = unpackResult(document); err != nil {
		return nil, fmt.Errorf("reading run %s: %w", record.Run.ID, err)
	}
	return record, nil
}

// LastPublished returns when a graph's published run last changed, or the zero
// time if it has none.
func (s *Store) LastPublished(ctx context.Context, graph string) (when time.Time, err error) {
	err = s.transact(ctx, reading, func(tx *transaction) error {
		times, err := collect(tx, scanText, `select published_at from published where graph = $1`, graph)
		if err == nil && len(times) > 0 {
			when, err = time.Parse(time.RFC3339Nano, times[0])
		}
		return err
	})
	return when, err
}

// Night is the run that was last published for one day.
type Night struct {
	// AsOf is the day, as 2006-01-02.
	AsOf  string
	RunID string
	// These are θ from the snapshot, from the history and over the tuning
	// span. One that the run lacks is Undefined.
	Snapshot, Historical, Tuning kpa.Estimate
}

// Nights lists a graph's published days in order, as far as their runs are
// still stored.
func (s *Store) Nights(ctx context.Context, graph string) (nights []Night, err error) {
	theta := func(table, alias, condition string) (columns, join string) {
		return fmt.Sprintf(`, %[1]s.value, %[1]s.std_error, %[1]s.robust_std_error, %[1]s.low, %[1]s.high,
				coalesce(%[1]s.status, 'undefined'), coalesce(%[1]s.reason, '')`, alias),
			fmt.Sprintf(` left join %s %s on %[2]s.run_id = p.run_id %s`, table, alias, condition)
	}
	snapshot, joinSnapshot := theta("estimates", "s", `and s.method = 'snapshot' and s.parameter = 'theta' and s.group_name is null`)
	history, joinHistory := theta("estimates", "h", `and h.method = 'historical' and h.parameter = 'theta' and h.group_name is null`)
	tuning, joinTuning := theta("tuning", "t", "")
	query := `select p.as_of, p.run_id` + snapshot + history + tuning + ` from publications p` + joinSnapshot + joinHistory + joinTuning + `
		where p.graph = $1 and p.publication in (
			select max(publication) from publications where graph = $1 and as_of is not null group by as_of)
		order by p.as_of`
	err = s.transact(ctx, reading, func(tx *transaction) error {
		nights, err = collect(tx, scanNight, query, graph)
		return err
	})
	return nights, err
}

func scanNight(rows *sql.Rows, night *Night) error {
	cells := []any{&night.AsOf, &night.RunID}
	for _, e := range []*kpa.Estimate{&night.Snapshot, &night.Historical, &night.Tuning} {
		cells = append(cells, &e.Value, &e.StdError, &e.RobustStdError, &e.Low, &e.High, &e.Status, &e.Reason)
	}
	err := rows.Scan(cells...)
	night.AsOf, _, _ = strings.Cut(night.AsOf, "T") // A Postgres date arrives as its midnight.
	return err
}
