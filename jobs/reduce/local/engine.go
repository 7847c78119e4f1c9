// Package local reduces a graph in this process's memory: it has package events
// load a table, package view mask its rows, and package count sum them up.
package local

import (
	"context"
	"errors"
	"io"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/audit"
	"github.com/kindred/kindred/jobs/reduce/events"
	"github.com/kindred/kindred/jobs/reduce/view"
	"github.com/kindred/kindred/schemas"
)

// Engine is the local [reduce.Engine].
type Engine struct {
	// Progress, if set, starts showing a long task of about total rows, 0 if unknown.
	Progress func(task string, total int64) Progress

	plan    *reduce.Plan
	stdin   io.Reader
	audit   *audit.Audit
	reports []schemas.SourceReport
	// reducers is by grouping.
	reducers map[int]*reducer
}

// New makes an engine. stdin is what the source "-" reads.
func New(plan *reduce.Plan, stdin io.Reader) *Engine {
	return &Engine{plan: plan, stdin: stdin, audit: audit.New(plan)}
}

// Describe implements [reduce.Engine].
func (e *Engine) Describe(ctx context.Context) (description reduce.Description, err error) {
	err = e.withSources(ctx, func(opened *sources) error {
		layout := opened.edges.Info().Layout
		description = reduce.Description{Sources: opened.reports(), HasTimes: layout.Has(schemas.Time), DeclaresEnds: layout.Has(schemas.Sign)}
		return nil
	})
	return description, err
}

// Read implements [reduce.Engine].
func (e *Engine) Read(ctx context.Context) (err error) {
	var loader *events.Loader
	attempt := func() error {
		return e.withSources(ctx, func(opened *sources) (err error) {
			edges, nodes := e.audit.Watch(opened.edges, opened.nodes)
			loader, err = events.Read(ctx, e.plan, opened.asked, opened.rules, e.watch(edges), e.watch(nodes))
			e.reports = opened.reports()
			return err
		})
	}
	// A second attempt would get only what the first left in a pipe.
	if settings := e.plan.Settings; location.IsPipe(settings.Edges.From) || location.IsPipe(settings.Nodes.From) {
		err = attempt()
	} else {
		for err = postgres.Retry(ctx, attempt); errors.As(err, new(audit.RereadError)); {
			err = postgres.Retry(ctx, attempt)
		}
	}
	if err != nil {
		return err
	}
	table, err := loader.Finish()
	if err != nil {
		return err
	}
	edges := &e.plan.Settings.Edges
	pairs, latest := view.NewPairs(table, edges.IsDirected()), &latestRows{}
	e.reducers = map[int]*reducer{}
	var inOrder []*reducer
	for grouping := reduce.WholeGraph; grouping < len(e.plan.Groupings()); grouping++ {
		e.reducers[grouping] = &reducer{plan: e.plan, grouping: grouping, series: view.NewSeries(pairs, edges, e.reports[0].Name, grouping), latest: latest}
		inOrder = append(inOrder, e.reducers[grouping])
	}
	if e.plan.HasWholeGraph() {
		shareTallies(inOrder)
	}
	return nil
}

// Reduce implements [reduce.Engine].
func (e *Engine) Reduce(ctx context.Context, cut, grouping int) (*reduce.Reduction, error) {
	reduction, err := e.reducers[grouping].reduce(ctx, cut, e.reports)
	if err == nil {
		reduction.Examples = e.audit.Examples
	}
	return reduction, err
}

// Close implements [reduce.Engine].
func (e *Engine) Close() error { return nil }
