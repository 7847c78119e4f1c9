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

	"github.com/kindred/kindred/schemas"
)

const (
	// setOf is the id of the first run of a run's set.
	setOf = `coalesce(r.set_id, r.run_id)`
	// The dates of a backfill may start at the same instant. The ids of a set rise.
	newestFirst = ` order by r.started_at desc, r.as_of desc nulls last, ` + setOf + ` desc, r.run_id`
	// ofConfigGraph is true of the runs of the graph $1 and of its groupings.
	ofConfigGraph = `r.graph = cast($1 as text) || coalesce('_' || r.grouping_name, '')`
)

// Filter narrows a list of runs. Its zero value lets all through.
type Filter struct {
	// Graph lets through its own runs and those of its groupings.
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
	return t.runs(`where $1 in ('', r.graph) or `+ofConfigGraph+newestFirst+` limit $2`, filter.Graph, cmp.Or(filter.Limit, math.MaxInt))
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

// LoadSet reads one run, and the set that it is in. The reference is its id, a start or
// end of the id that no other run shares, "latest", or "" for the latest run that has
// results. Of a set, the latest is the run on the whole graph.
func (s *Store) LoadSet(ctx context.Context, ref string) (set schemas.Set, named *schemas.Record, err error) {
	err = s.transact(ctx, reading, func(tx *transaction) error {
		set, named, err = tx.findSet(ref, s.focus, resultColumn)
		return err
	})
	return set, named, err
}

func (t *transaction) findSet(ref, graph string, column documentColumn) (set schemas.Set, named *schemas.Record, err error) {
	id, err := t.resolve(ref, graph)
	if err != nil {
		return nil, nil, err
	}
	runs, err := t.runs(`where r.run_id = $1 or r.set_id = (select set_id from runs where run_id = $1) order by r.run_id`, id)
	if err != nil {
		return nil, nil, err
	}
	if set, err = t.withResults(column, runs); err != nil {
		return nil, nil, err
	}
	return set, set[slices.IndexFunc(runs, func(run schemas.Run) bool { return run.ID == id })], nil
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

// documentColumn says how much of a result to read.
type documentColumn string

const (
	resultColumn  documentColumn = "result"
	outlineColumn documentColumn = "outline"
)

func (t *transaction) withResults(column documentColumn, runs []schemas.Run) (records []*schemas.Record, err error) {
	for _, run := range runs {
		result, err := t.result(column, run.ID)
		if err != nil {
			return nil, fmt.Errorf("reading run %s: %w", run.ID, err)
		}
		records = append(records, &schemas.Record{Run: run, Result: result})
	}
	return records, nil
}

// result returns nil for a run that found nothing.
func (t *transaction) result(column documentColumn, id string) (*schemas.Result, error) {
	var document []byte
	var format int
	err := t.row(`select `+string(column)+`, coalesce(format, 1) from documents where run_id = $1`, id).Scan(&document, &format)
	if err != nil || len(document) == 0 {
		return nil, err
	}
	result, err := unpackResult(document, format)
	if err != nil || column == outlineColumn {
		return result, err
	}
	return result, t.readPairs(id, result)
}
