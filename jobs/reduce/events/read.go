package events

import (
	"context"
	"runtime"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/memory"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Loader makes a [Table]: call Read, and then Finish, before which the sources may be closed.
type Loader struct {
	plan  *reduce.Plan
	asked *reduce.Columns
	info  connectors.Info
	// memoryLimit caps what a source's estimate of its rows may allocate.
	memoryLimit int64
	// listed is set if the nodes have a source of their own.
	listed bool

	nodes   nodeLoader
	slices  []sliceLoader
	rows    columns
	workers []edgeWorker
}

// sliceLoader has a dictionary and a column for a slice of the edges, or else an attribute.
type sliceLoader struct {
	*attribute
	codes *column[uint8]
}

const useSpark = "use the Spark engine (engine: sc://host:15002)"

// An edge takes at least edgeBytes, and a node about nodeBytes.
const edgeBytes, nodeBytes = 8, 64

// mostExpected caps what a source's estimate of its rows may allocate for nodes.
const mostExpected = 1 << 25

// Read reads the sources, which were opened with the requests in asked. nodes may be nil.
func Read(ctx context.Context, plan *reduce.Plan, asked *reduce.Columns, rules []*reduce.GroupingRules, edges, nodes connectors.Source) (*Loader, error) {
	l := &Loader{plan: plan, asked: asked, info: edges.Info(), listed: nodes != nil, workers: make([]edgeWorker, runtime.GOMAXPROCS(0))}
	l.memoryLimit = memory.LimitOf(plan.Settings.MemoryLimit).Bytes
	l.nodes.rules = rules
	l.prepare()
	if l.listed {
		if err := l.readNodes(ctx, nodes); err != nil {
			return nil, err
		}
	} else {
		// Gaps among ids that number themselves cost memory, so they stay under a
		// few bytes an edge.
		l.nodes.direct, l.nodes.dated = schemas.Cell(min(l.info.Rows/4+1<<16, mostExpected)), len(plan.Cuts) > 1 && l.nodes.labels != nil
	}
	return l, edges.Read(ctx, l.loadEdges)
}

// reads reports whether the edges' batches hold a role.
func (l *Loader) reads(role schemas.Role) bool {
	return role != reduce.NotRead && l.asked.Edges.Reads(l.info.Layout, role)
}

// prepare sets up the columns and attributes that the plan asks for.
func (l *Loader) prepare() {
	settings, nodes := l.plan.Settings, &l.nodes
	nodes.firstWins = settings.Nodes.Conflicts == config.FirstLabelWins
	nodes.summed = len(settings.Slices) > 0 && !settings.Edges.IsDirected()
	if l.asked.Exclude != reduce.NotRead {
		nodes.exclude = nodes.addAttribute(l.asked.Exclude, excludeRules{})
	}
	if l.listed || l.reads(schemas.SourceGroup) {
		for i, rules := range nodes.rules {
			nodes.labels = append(nodes.labels, nodes.addAttribute(l.asked.Groupings[i], rules))
		}
	}

	// Room that is never written takes no memory.
	rows := &l.rows
	rows.expected = int(min(l.info.Rows+l.info.Rows/4, l.memoryLimit/edgeBytes, network.MaxEdges))
	addColumn(rows, &rows.edges, true)
	addColumn(rows, &rows.times, l.reads(schemas.Time))
	addColumn(rows, &rows.ended, l.reads(l.asked.Ended))
	addColumn(rows, &rows.weights, l.reads(l.asked.Weight))
	addColumn(rows, &rows.deletes, l.reads(schemas.Sign))
	l.slices = make([]sliceLoader, len(settings.Slices))
	for i, slice := range settings.Slices {
		role, rules := l.asked.Slices[i], sliceRules(slice.Name)
		if addColumn(rows, &l.slices[i].codes, slice.Node == ""); slice.Node == "" {
			l.slices[i].attribute = &attribute{dictionary: newDictionary(rules), role: role}
		} else {
			l.slices[i].attribute = nodes.addAttribute(role, rules)
		}
	}
}

func (l *Loader) readNodes(ctx context.Context, source connectors.Source) error {
	info, nodes, most := source.Info(), &l.nodes, l.memoryLimit/nodeBytes
	nodes.expected = int(min(info.Rows, mostExpected, most))
	nodes.direct = schemas.Cell(min(info.Rows+info.Rows/2+1<<16, 8*mostExpected, most))
	workers := make([]nodeWorker, len(l.workers))
	err := source.Read(ctx, func(worker int, batch *schemas.Batch) error {
		if batch.Rows == 0 {
			return nil
		}
		return nodes.load(&workers[worker], batch)
	})
	if err != nil {
		return err
	}
	if nodes.size == 0 {
		return reduce.EmptySource(info.Report)
	}
	nodes.closeList()
	// Faults in the labels show before the long read of the edges.
	return nodes.group(len(l.plan.Cuts))
}
