package local

import (
	"context"
	"fmt"
	"runtime"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// reading is all that one pass over the sources leaves in memory.
type reading struct {
	sources []schemas.SourceReport
	nodes   *nodeTable
	// groupings holds each cut's.
	groupings []*reduce.Grouping
	rows      *edgeRows
	// lowestNode is the lowest node number that any edge has.
	lowestNode uint32
	// window is nil without times.
	window *reduce.Window
}

// mostExpected caps what a source's estimate of its rows may allocate up front.
const mostExpected = 1 << 25

func (e *Engine) readSources(ctx context.Context, from *sources, rules *reduce.LabelRules) (*reading, error) {
	info := from.edges.Info()
	loader := &edgeLoader{
		plan: e.plan, info: info, listed: from.nodes != nil,
		timed:  info.Layout.Has(schemas.Time) && e.plan.UsesTimes(),
		memory: &e.memory,
		nodes:  &nodeTable{firstWins: e.plan.Settings.Nodes.Conflicts == config.FirstLabelWins},
	}
	loader.budget = newBudget(e.plan.Settings.MemoryLimit, loader.timed)
	read := &reading{nodes: loader.nodes}
	if from.labelled() {
		read.nodes.labels = newLabelTable(rules)
	}

	if loader.listed {
		if err := e.readNodes(ctx, from.nodes, read.nodes, loader.budget); err != nil {
			return nil, err
		}
		// Faults in the labels show before the long read of the edges.
		if err := read.group(len(e.plan.Cuts)); err != nil {
			return nil, err
		}
	} else {
		// Gaps among ids that number themselves cost memory, so they stay under a
		// few bytes an edge.
		read.nodes.direct = schemas.Cell(min(info.Rows/4+1<<16, mostExpected))
		read.nodes.dated = len(e.plan.Cuts) > 1
	}
	if err := loader.start(); err != nil {
		return nil, err
	}
	if err := e.readAll(ctx, from.edges, loader.load); err != nil {
		return nil, err
	}
	read.sources = from.reports()
	if err := from.close(); err != nil {
		return nil, err
	}
	slots := len(read.nodes.index.slots)
	read.nodes.index = index{}
	reclaim(slots)
	if err := loader.finish(read); err != nil || loader.listed {
		return read, err
	}
	return read, read.group(len(e.plan.Cuts))
}

func (e *Engine) readNodes(ctx context.Context, source connectors.Source, nodes *nodeTable, limit budget) error {
	info := source.Info()
	nodes.expected = int(min(info.Rows, mostExpected, limit.limit/nodeBytes))
	nodes.direct = schemas.Cell(min(info.Rows+info.Rows/2+1<<16, 8*mostExpected, limit.limit/nodeBytes))
	workers := make([]scratch, runtime.GOMAXPROCS(0))
	err := e.readAll(ctx, source, func(worker int, batch *schemas.Batch) error {
		if err := limit.check(0, nodes.count()); err != nil {
			return fmt.Errorf("%s: %w", info.Report.Name, err)
		}
		w := &workers[worker]
		w.reset(batch, schemas.ID)
		return w.enter(nodes, &w.ends[0], schemas.Group)
	})
	if err != nil {
		return err
	}
	if nodes.size == 0 {
		return reduce.EmptySource(info.Report)
	}
	nodes.close()
	return nil
}

// readAll reads a source into sink, and shows how far it has come.
func (e *Engine) readAll(ctx context.Context, source connectors.Source, sink connectors.Sink) error {
	info := source.Info()
	progress := e.Progress("reading "+info.Report.Of, info.Rows)
	defer progress.Done()
	return source.Read(ctx, func(worker int, batch *schemas.Batch) error {
		if batch.Rows == 0 {
			return nil
		}
		progress.Add(batch.Rows)
		return sink(worker, batch)
	})
}

// group makes each cut's grouping. They differ only if edge rows carry the labels.
func (r *reading) group(cuts int) (err error) {
	if r.nodes.labels != nil {
		r.nodes.fit()
	}
	grouping := reduce.Ungrouped()
	for cut := range cuts {
		if r.nodes.labels != nil && (cut == 0 || r.nodes.dated) {
			if grouping, err = r.nodes.grouping(cut); err != nil {
				return err
			}
		}
		r.groupings = append(r.groupings, grouping)
	}
	return nil
}
