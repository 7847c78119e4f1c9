package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/kindred/kindred/connectors/metrics"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/memory"
	"github.com/kindred/kindred/schemas"
)

// Run makes the job's sets of runs in date order, and passes each one that was
// stored with results, complete or rejected, to done. It stops at the first that fails.
func (j *Job) Run(ctx context.Context, done func(schemas.Set)) (err error) {
	settings, day := j.last()
	ctx, cancel := withTimeout(ctx, settings)
	defer cancel()
	ctx, stopWatching := memory.LimitOf(settings.MemoryLimit).Watch(ctx)
	defer stopWatching()
	outcome := metrics.Outcome{Started: time.Now(), Set: j.newSet(day)}
	for _, part := range j.batches {
		if err = j.runBatch(ctx, part, &outcome, done); err != nil {
			break
		}
	}
	if !j.writesMetrics(settings) {
		return err
	}
	// The job can end before its last runs have a status of their own.
	for _, run := range outcome.Set.Runs() {
		if err != nil && !run.Published {
			run.Status = failureStatus(ctx)
		}
	}
	return errors.Join(err, metrics.Write(settings.Metrics, &outcome))
}

func (j *Job) runBatch(ctx context.Context, part batch, outcome *metrics.Outcome, done func(schemas.Set)) (err error) {
	access := store.Write
	if j.options.Publish {
		access = store.Upgrade
	}
	results, err := store.Open(ctx, part.settings.Results, access)
	if err != nil {
		return explainStop(ctx, err)
	}
	from := &input{engine: j.engine(part)}
	defer func() {
		if j.writesMetrics(part.settings) {
			closing, cancel := withGracePeriod(ctx)
			defer cancel()
			// If the store cannot say, the metrics keep the times that they have.
			outcome.LastPublished, _ = results.LastPublished(closing)
		}
		err = errors.Join(err, from.engine.Close(), results.Close())
	}()

	_, lastDay := j.last()
	for cut, day := range part.dates {
		outcome.Set = j.newSet(day)
		runs := dateRuns{
			store: results, settings: part.settings, set: outcome.Set, day: day,
			publish: j.options.Publish && day.name == lastDay.name,
		}
		err := runs.run(ctx, func(ctx context.Context, place int) error {
			template := &j.templates[place]
			a := &analysis{settings: part.settings, input: from, cut: cut, grouping: template.grouping}
			return a.fill(ctx, outcome.Set[place], template.steps(j.options.Select, part.settings))
		})
		if err != nil {
			return err
		}
		done(outcome.Set)
	}
	return nil
}
