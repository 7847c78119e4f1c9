// Package cluster reduces a graph on an Apache Spark cluster, in SQL.
//
// Read parses each source once and caches the edges with their ends' labels, as
// the view events. Reduce then cleans and counts them for one cut and grouping.
// Whatever the rules in package reduce decide from the aggregates that come back,
// such as each label's group, goes out again as data.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Engine is the Spark [reduce.Engine].
type Engine struct {
	plan    *reduce.Plan
	columns *reduce.Columns
	// mostTimelineRows is a field so that tests can reach the limit.
	mostTimelineRows int64

	workspace
	// readViews counts the views that Read defined, which every Reduce needs.
	readViews int
	// snapshots last until Close, as Spark reads a part again if it loses a worker.
	snapshots postgres.Snapshots
	// nodes is nil if the labels are on the edge rows, or there are none.
	edges, nodes *table

	times times
	// labels has an entry for each grouping, and slices for each slice.
	labels []*labelColumn
	slices []*sliceColumn
}

// New makes an engine, which connects to the plan's cluster on first use.
func New(plan *reduce.Plan) *Engine {
	return &Engine{plan: plan, columns: plan.Columns(), mostTimelineRows: maxTimelineRows, workspace: workspace{nonce: rand.Text()[:12]}}
}

// open connects, and chooses the sources' columns.
func (e *Engine) open(ctx context.Context) (err error) {
	if err := e.checkSettings(); err != nil {
		return err
	}
	if err := e.connect(ctx, e.plan.Settings.Engine); err != nil {
		return err
	}
	if e.edges, err = e.openTable(ctx, e.columns.Edges); err != nil {
		return err
	}
	if err = e.plan.Settle(e.edges.Info); err == nil && e.timed() {
		err = e.checkResolution()
	}
	if err != nil || e.plan.Settings.Nodes.From == "" {
		return err
	}
	e.nodes, err = e.openTable(ctx, e.columns.Nodes)
	return err
}

func (e *Engine) timed() bool { return e.edges.reads(schemas.Time) }

func (e *Engine) directed() bool { return e.plan.Settings.Edges.IsDirected() }

func (e *Engine) labelled() bool { return e.nodes != nil || e.edges.Layout.Has(schemas.SourceGroup) }

func (e *Engine) tables() []*table {
	if e.nodes == nil {
		return []*table{e.edges}
	}
	return []*table{e.edges, e.nodes}
}

func (e *Engine) reports() (reports []schemas.SourceReport) {
	for _, t := range e.tables() {
		reports = append(reports, t.Report)
	}
	return reports
}

// Describe implements [reduce.Engine]. Its SQL is that of a dry run of the first cut.
func (e *Engine) Describe(ctx context.Context) (reduce.Description, error) {
	if err := e.open(ctx); err != nil {
		return reduce.Description{}, err
	}
	e.dryRun = true
	e.script[0] = "-- A run adds the labels, zone offsets and growth steps that it finds in the rows.\n" + e.script[0]
	err := e.read(ctx)
	for grouping := 0; grouping < len(e.plan.Groupings()) && err == nil; grouping++ {
		_, err = e.Reduce(ctx, 0, grouping)
	}
	return reduce.Description{Sources: e.reports(), HasTimes: e.edges.Layout.Has(schemas.Time), SQL: e.script}, err
}

// Read implements [reduce.Engine].
func (e *Engine) Read(ctx context.Context) error {
	if err := e.open(ctx); err != nil {
		return err
	}
	return e.read(ctx)
}

// Close implements [reduce.Engine].
func (e *Engine) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return errors.Join(e.disconnect(ctx), e.snapshots.Close())
}
