package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/metrics"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/checks"
	"github.com/kindred/kindred/schemas"
)

// Run makes the job's runs in date order, and passes each one that was stored
// with results, complete or rejected, to done. It stops at the first that fails.
func (j *Job) Run(ctx context.Context, done func(*schemas.Record) error) (err error) {
	settings, _ := j.last()
	ctx, cancel := withTimeout(ctx, settings)
	defer cancel()
	outcome := metrics.Outcome{Graph: j.graphName(settings), Started: time.Now()}
	for _, part := range j.batches {
		if err = j.runBatch(ctx, part, &outcome, done); err != nil {
			break
		}
	}
	if !j.writesMetrics(settings) {
		return err
	}
	// The job can end before its last run has a status of its own.
	if err != nil && !outcome.Run.Published {
		outcome.Run.Status = failureStatus(ctx)
	}
	return errors.Join(err, metrics.Write(settings.Metrics, &outcome))
}

func (j *Job) runBatch(ctx context.Context, part batch, outcome *metrics.Outcome, done func(*schemas.Record) error) (err error) {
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
			// If the store cannot say, the metrics keep the time that they have.
			outcome.LastPublished, _ = results.LastPublished(closing, outcome.Graph)
		}
		err = errors.Join(err, from.engine.Close(), results.Close())
	}()

	_, lastDay := j.last()
	for cut, day := range part.dates {
		record := &schemas.Record{Run: j.newRun(part.settings, day)}
		one := run{store: results, record: record, day: day, publish: j.options.Publish && day.name == lastDay.name}
		err := one.run(withRunID(ctx, record.Run.ID), &analysis{settings: part.settings, input: from, cut: cut}, j.options.Select)
		outcome.Run, outcome.Result = record.Run, record.Result
		if err != nil {
			return err
		}
		if err := done(record); err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) newRun(settings *config.Config, day date) schemas.Run {
	run := j.template
	run.Graph, run.Status, run.StartedAt = j.graphName(settings), schemas.Running, time.Now().UTC()
	run.ID = run.StartedAt.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
	if day.name != "" {
		run.AsOf = &day.name
	}
	return run
}

// run is one date's run, from its first record to its last.
type run struct {
	store   *store.Store
	record  *schemas.Record
	day     date
	publish bool
}

func (r *run) run(ctx context.Context, a *analysis, selected []string) (err error) {
	record := &r.record.Run
	if err := r.store.Begin(ctx, record); err != nil {
		return explainStop(ctx, err)
	}
	slog.InfoContext(ctx, "run started", "graph", record.Graph, "as_of", record.AsOf, "publish", r.publish, "version", record.Version)
	record.Timings, err = a.run(ctx, stepsFor(selected, a.settings))
	record.ReadAt = a.input.readAt
	for _, timing := range record.Timings {
		slog.InfoContext(ctx, "step done", "step", timing.Step, "seconds", timing.Seconds)
	}
	if err == nil {
		err = r.complete(ctx, a)
	}
	if err != nil {
		return r.fail(ctx, explainStop(ctx, err))
	}
	result, level := r.record.Result, slog.LevelInfo
	for _, warning := range result.Warnings {
		slog.WarnContext(ctx, warning)
	}
	if record.Status == schemas.Rejected {
		level = slog.LevelError
	}
	slog.Log(ctx, level, "run finished", "status", record.Status, "reason", record.Reason, "published", record.Published,
		"rows", result.Input.Rows, "edges", result.Input.Edges, "seconds", time.Since(record.StartedAt).Seconds())
	return nil
}

// complete checks, stores and publishes the result in one transaction, so that
// no other run can publish between the checks and the switch.
func (r *run) complete(ctx context.Context, a *analysis) error {
	record, result := &r.record.Run, &a.result
	result.RunID, result.Graph, result.AsOf = record.ID, record.Graph, record.AsOf
	r.record.Result, record.Status, record.FinishedAt = result, schemas.Complete, new(time.Now().UTC())
	return r.store.Finish(ctx, r.record, func(published *schemas.Record) bool {
		verdict := checks.Judge(checks.Candidate{Record: r.record, Cut: r.day.end, Publishing: r.publish}, published, &a.settings.Checks)
		result.Checks, result.Warnings = verdict.Checks, append(result.Warnings, verdict.Warnings...)
		if len(verdict.Faults) > 0 {
			record.Status, record.Reason = schemas.Rejected, strings.Join(verdict.Faults, "; ")
		}
		return r.publish && record.Status == schemas.Complete
	})
}

// fail records why the run ended, and returns that.
func (r *run) fail(ctx context.Context, cause error) error {
	record := &r.record.Run
	r.record.Result, record.Published = nil, false
	record.Status, record.Reason, record.FinishedAt = failureStatus(ctx), reasonToStore(cause), new(time.Now().UTC())
	slog.ErrorContext(ctx, "run finished", "status", record.Status, "reason", config.Redact(cause.Error()), "published", false)
	closing, cancel := withGracePeriod(ctx)
	defer cancel()
	if err := r.store.Finish(closing, r.record, nil); err != nil {
		return fmt.Errorf("%w\nand the failure could not be recorded: %w", cause, err)
	}
	return cause
}

func failureStatus(ctx context.Context) schemas.RunStatus {
	if ctx.Err() != nil {
		return schemas.Interrupted
	}
	return schemas.Failed
}

// reasonToStore words an error without a secret or a node's id.
func reasonToStore(err error) string { return config.Redact(schemas.WithoutQuote(err)) }

// explainStop names the signal or timeout behind an error, which says more than
// whatever it cut short.
func explainStop(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("the run was stopped: %w", context.Cause(ctx))
	}
	return err
}

// withGracePeriod gives a stopped run time to say so, well within the 30 seconds that
// Kubernetes waits before it kills.
func withGracePeriod(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
}
