package jobs

import (
	"context"
	"errors"
	"slices"

	"github.com/kindred/kindred/config/secrets"
	"github.com/kindred/kindred/connectors/metrics"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/reduce"
)

// Preview is what a run would do.
type Preview struct {
	reduce.Description
	// Runs are those of each date.
	Runs []PlannedRun
	// FirstDate and LastDate are those of --as-of; empty without it.
	FirstDate, LastDate string
	Engine, Store       string
}

// PlannedRun is a graph, and the steps that it would get.
type PlannedRun struct {
	Graph string
	Steps []string
}

// Preview opens the last date's sources and store, and writes nothing.
func (j *Job) Preview(ctx context.Context) (preview Preview, err error) {
	settings, day := j.last()
	ctx, cancel := withTimeout(ctx, settings)
	defer cancel()
	preview = Preview{
		FirstDate: j.batches[0].dates[0].name, LastDate: day.name,
		Engine: secrets.Address(settings.Engine),
	}
	engine := j.engine(batch{settings, []date{day}})
	var sourceErr, storeErr, metricsErr error
	preview.Description, sourceErr = engine.Describe(ctx)
	preview.Store, storeErr = store.Probe(ctx, settings.Results)
	if j.writesMetrics(settings) {
		metricsErr = metrics.Check(settings.Metrics)
	}

	canEnd := settings.Edges.Ended != "" || preview.DeclaresEnds
	for _, template := range j.templates {
		steps := slices.DeleteFunc(template.steps(j.options.Select, settings), func(step step) bool {
			return step.needsTimes && !preview.HasTimes || step.name == "endings" && !canEnd || !step.runsOn(settings.Engine)
		})
		preview.Runs = append(preview.Runs, PlannedRun{template.run.Graph, namesOf(steps)})
	}
	return preview, errors.Join(sourceErr, storeErr, metricsErr, engine.Close())
}
