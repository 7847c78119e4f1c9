package events

import (
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Finish packs and sorts what was read, and finds the cuts in it.
func (l *Loader) Finish() (*Table, error) {
	var spans []span
	var events int64
	lowest := uint32(math.MaxUint32)
	for i := range l.workers {
		if w := &l.workers[i]; w.spans != nil {
			spans, events, lowest = append(spans, w.spans...), events+w.events, min(lowest, w.lowestNode)
		}
	}
	if spans == nil {
		return nil, reduce.EmptySource(l.info.Report)
	}
	if events > network.MaxEvents {
		return nil, fmt.Errorf("%s: %w", l.info.Report.Name, reduce.ErrTooManyEvents)
	}
	if !l.listed {
		if err := l.nodes.group(len(l.plan.Cuts)); err != nil {
			return nil, err
		}
	}
	table, rows := &Table{Nodes: l.nodes.finish(l.plan.NodeKeys)}, &l.rows
	table.Nodes.Lowest = lowest
	if rows.times != nil {
		scale, err := l.unifyScales()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.info.Report.Name, err)
		}
		if table.Window, err = l.plan.Window(scale); err != nil {
			return nil, err
		}
	}
	if rows.pack(spans); rows.times != nil {
		rows.sort()
	}
	for row, end := range rows.ended.get() {
		if end == schemas.NoTime {
			rows.ended.values[row] = network.NotEnded
		}
	}
	deletions := rows.applyDeletions(l.plan.Settings.Edges.IsDirected())

	table.Edges, table.Times, table.Ended, table.Weights = rows.edges.get(), rows.times.get(), rows.ended.get(), rows.weights.get()
	if table.Window != nil {
		table.Rounded = rounded(table.Times, table.Window)
	}
	for _, slice := range l.slices {
		if slice.codes != nil {
			table.Slices = append(table.Slices, newSlice(slice.dictionary, slice.codes.values))
		} else {
			table.Slices = append(table.Slices, newSlice(slice.dictionary, slice.of[:table.Nodes.Size]).ofSources(table.Edges))
		}
	}
	for cut := range l.plan.Cuts {
		table.Cuts = append(table.Cuts, l.findCut(table, cut, deletions))
	}
	return table, nil
}

// findCut takes the times of the deletions, ascending.
func (l *Loader) findCut(table *Table, cut int, deletions []network.Tick) Cut {
	rows, deleted := len(table.Edges), len(deletions)
	if table.Window != nil {
		rows, _ = slices.BinarySearch(table.Times, table.Window.Ends[cut])
		deleted, _ = slices.BinarySearch(deletions, table.Window.Ends[cut])
	}
	dropped := schemas.Dropped{Deletion: int64(deleted), AfterWindow: int64(len(deletions) - deleted)}
	if table.Weights != nil {
		dropped.AfterWindow += bulk.Sum(table.Weights[rows:])
	} else {
		dropped.AfterWindow += int64(len(table.Edges) - rows)
	}
	for i := range l.workers {
		if w := &l.workers[i]; w.spans != nil {
			dropped.MissingTime += w.undated
			dropped.AfterWindow += w.late + bulk.Sum(w.weightless[cut+1:])
			dropped.ZeroWeight += bulk.Sum(w.weightless[:cut+1])
		}
	}
	return Cut{rows, dropped}
}
