// Package cluster reduces a graph on an Apache Spark cluster, in SQL.
//
// Read parses each source once and caches the edges with their ends' labels.
// Reduce then cleans and counts them for one cut. Only aggregates come back, and
// whatever the rules in package reduce decide from those, such as each label's
// group, goes out again as data.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Engine is the Spark [reduce.Engine].
type Engine struct {
	plan  *reduce.Plan
	rules *reduce.LabelRules
	// mostTimelineRows is a field so that tests can reach the limit.
	mostTimelineRows int64

	workspace
	// snapshots last until Close, as Spark reads a part again if it loses a worker.
	snapshots postgres.Snapshots
	// nodes is nil if the labels are on the edge rows, or there are none.
	edges, nodes *table

	times times
	// labels is by label number, and groupings by cut.
	labels    []reduce.Label
	groupings []*reduce.Grouping
}

// New makes an engine, which connects to the plan's cluster on first use.
func New(plan *reduce.Plan) *Engine {
	return &Engine{plan: plan, mostTimelineRows: maxTimelineRows, workspace: workspace{nonce: rand.Text()}}
}

// open connects, and chooses the sources' columns.
func (e *Engine) open(ctx context.Context) (err error) {
	settings := e.plan.Settings
	if e.rules, err = reduce.NewLabelRules(&settings.Groups); err != nil {
		return err
	}
	if err := e.checkSettings(); err != nil {
		return err
	}
	if err := e.connect(ctx, settings.Engine); err != nil {
		return err
	}
	request := connectors.EdgeRequest(settings)
	request.SkipTimes = !e.plan.UsesTimes()
	if e.edges, err = e.openTable(ctx, request); err != nil {
		return err
	}
	if !e.edges.Layout.Has(schemas.Time) {
		err = e.plan.CheckUntimed()
	} else if e.timed() {
		err = e.checkResolution()
	}
	switch {
	case err != nil:
	case settings.Nodes.From != "":
		e.nodes, err = e.openTable(ctx, connectors.NodeRequest(settings.Nodes))
	case !e.labelled():
		err = e.rules.CheckUnlabelled()
	}
	return err
}

func (e *Engine) timed() bool { return e.edges.request.Reads(e.edges.Layout, schemas.Time) }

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

// Read implements [reduce.Engine].
func (e *Engine) Read(ctx context.Context) error {
	if err := e.open(ctx); err != nil {
		return err
	}
	for _, t := range e.tables() {
		if err := e.checkFiles(ctx, t); err != nil {
			return t.explain(err)
		}
	}
	if e.nodes != nil {
		// Faults in the labels show before the long read of the edges.
		if err := e.readLabels(ctx, e.nodes); err != nil {
			return err
		}
	}
	if err := e.readEdges(ctx); err != nil {
		return e.edges.explain(err)
	}
	switch {
	case !e.labelled():
		e.labels = []reduce.Label{""}
		for range e.plan.Cuts {
			e.groupings = append(e.groupings, reduce.Ungrouped())
		}
	case e.nodes == nil:
		if err := e.readLabels(ctx, e.edges); err != nil {
			return err
		}
	}
	if err := e.define(ctx, e.labelledEdges()); err != nil || e.nodes == nil {
		return err
	}
	// The join is done, so its inputs need no room.
	return e.run(ctx, "UNCACHE TABLE edge_rows", "UNCACHE TABLE nodes", "UNCACHE TABLE node_rows")
}

// readEdges scans the edges, and settles what their times mean.
func (e *Engine) readEdges(ctx context.Context) error {
	if err := e.define(ctx, e.edgeRows()); err != nil {
		return err
	}
	if err := e.surveyTimes(ctx); err != nil {
		return err
	}
	if err := e.define(ctx, e.timedEdges()); err != nil {
		return err
	}
	return e.checkIDs(ctx, e.edges, schemas.Source, schemas.Target)
}

// Reduce implements [reduce.Engine].
func (e *Engine) Reduce(ctx context.Context, cut, _ int) (*reduce.Reduction, error) {
	shared, grouping := len(e.views), e.groupings[cut]
	input := schemas.Input{Sources: e.reports()}
	kept, err := e.clean(ctx, cut, &input)
	if err != nil {
		return nil, err
	}
	summary := &kpa.Summary{Directed: e.plan.Settings.Edges.IsDirected(), Groups: make([]network.Group, len(grouping.Names))}
	for k, name := range grouping.Names {
		summary.Groups[k].Name = name
	}
	span, err := e.countMixing(ctx, summary)
	if err != nil {
		return nil, err
	}
	input.Dropped.Repeat = kept - span.edges
	var past history
	if e.timed() {
		if past, err = e.fetchTimeline(ctx, span); err != nil {
			return nil, err
		}
		summary.Timeline = past.Timeline
		past.FirstScored = past.Search(e.times.window.FirstScored(cut, span.newest))
		if span.newest != schemas.NoTime {
			input.NewestEdge = past.Clock.Moment(span.newest)
		}
	}
	if err := e.countNodes(ctx, summary, past); err != nil {
		return nil, err
	}
	return reduce.NewReduction(summary, grouping, input), e.release(ctx, shared)
}

// Close implements [reduce.Engine].
func (e *Engine) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return errors.Join(e.disconnect(ctx), e.snapshots.Close())
}

// checkSettings refuses what Spark cannot honour, whatever the sources hold.
func (e *Engine) checkSettings() error {
	settings := e.plan.Settings
	var faults []error
	refuse := func(wrong bool, setting, instead string) {
		if wrong {
			faults = append(faults, fmt.Errorf("the Spark engine cannot honour %s; %s, or set engine: local", setting, instead))
		}
	}
	for _, request := range []connectors.Request{connectors.EdgeRequest(settings), connectors.NodeRequest(settings.Nodes)} {
		of := request.Of
		refuse(request.From == "-", of+".from: - (standard input)", "name a path that the cluster can read")
		refuse(!slices.Contains([]config.Format{"", config.CSV, config.TSV, config.Parquet}, request.Format), of+".format: "+string(request.Format), "use csv, tsv or parquet")
		refuse(request.Version != nil, of+".version", "export that version to plain Parquet")
		refuse(request.Delimiter == "space" || request.Delimiter == " ", of+".delimiter: space", "use a file with one character between fields")
		refuse(request.Comment != "" && request.Comment != "none", of+".comment", "remove the comment lines")
	}
	refuse(settings.Nodes.Conflicts == config.FirstLabelWins, "nodes.conflicts: first, since its rows have no order", "give each node one label")
	refuse(settings.MemoryLimit != 0, "memory_limit", "size the cluster's executors")
	refuse(settings.Edges.TimeFormat != "" && e.plan.UsesTimes(), "edges.time_format", "write the times as timestamps, numbers or ISO 8601 text")
	if request := connectors.EdgeRequest(settings); request.Names(schemas.Time) && e.plan.UsesTimes() {
		faults = append(faults, e.checkResolution())
	}
	if err := errors.Join(faults...); err != nil {
		return reduce.SettingsErrorf("%w", err)
	}
	return nil
}

func (e *Engine) checkResolution() error {
	if e.plan.Settings.History.Resolution.IsSet() {
		return nil
	}
	return reduce.SettingsErrorf("the Spark engine groups the edges' times, so it needs history.resolution, such as 1h; or set edges.time: none")
}
