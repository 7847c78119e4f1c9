package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/checks"
	"github.com/kindred/kindred/jobs/memory"
	"github.com/kindred/kindred/schemas"
)

// dateRuns takes one date's set of runs from their first record to their last.
type dateRuns struct {
	store    *store.Store
	settings *config.Config
	set      schemas.Set
	day      date
	publish  bool
}

// run calls analyse for each record in turn, with its place in the set.
func (d *dateRuns) run(ctx context.Context, analyse func(ctx context.Context, place int) error) error {
	if err := d.store.Begin(ctx, d.set.Runs()...); err != nil {
		return explainStop(ctx, err)
	}
	for place, run := range d.set.Runs() {
		ctx := withRunID(ctx, run.ID)
		slog.InfoContext(ctx, "run started", "graph", run.Graph, "as_of", run.AsOf, "publish", d.publish, "version", run.Version)
		err := analyse(ctx, place)
		for _, timing := range run.Timings {
			slog.InfoContext(ctx, "step done", "step", timing.Step, "seconds", timing.Seconds)
		}
		if err != nil {
			return d.fail(ctx, explainStop(ctx, err))
		}
	}
	if err := d.complete(ctx); err != nil {
		return d.fail(ctx, explainStop(ctx, err))
	}
	for _, record := range d.set {
		logOutcome(withRunID(ctx, record.Run.ID), record)
	}
	return nil
}

// complete checks, stores and publishes the results in one transaction, so that
// no other run can publish between the checks and the switch.
func (d *dateRuns) complete(ctx context.Context) error {
	finished, warnings := time.Now().UTC(), map[*schemas.Record][]string{}
	for _, record := range d.set {
		run, result := &record.Run, record.Result
		result.RunID, result.Graph, result.AsOf = run.ID, run.Graph, run.AsOf
		run.FinishedAt, warnings[record] = &finished, result.Warnings
		recordInput(record)
	}
	// The store may ask again, if it has to repeat the transaction.
	return d.store.Finish(ctx, d.set, func(record, published *schemas.Record) bool {
		verdict := checks.Judge(checks.Candidate{Record: record, Cut: d.day.end, Publishing: d.publish}, published, &d.settings.Checks)
		record.Result.Checks, record.Result.Warnings = verdict.Checks, append(slices.Clone(warnings[record]), verdict.Warnings...)
		record.Run.Status, record.Run.Reason = schemas.Complete, strings.Join(verdict.Faults, "; ")
		if len(verdict.Faults) > 0 {
			record.Run.Status = schemas.Rejected
		}
		return d.publish
	})
}

func logOutcome(ctx context.Context, record *schemas.Record) {
	run, result, level := &record.Run, record.Result, slog.LevelInfo
	for _, warning := range result.Warnings {
		slog.WarnContext(ctx, warning)
	}
	if run.Status == schemas.Rejected {
		level = slog.LevelError
	}
	slog.Log(ctx, level, "run finished", "status", run.Status, "reason", run.Reason, "published", run.Published,
		"rows", result.Input.Rows, "edges", result.Input.Edges, "seconds", time.Since(run.StartedAt).Seconds())
}

// fail records why the runs ended, and returns that.
func (d *dateRuns) fail(ctx context.Context, cause error) error {
	for _, record := range d.set {
		run := &record.Run
		record.Result, run.Published = nil, false
		run.Status, run.Reason, run.FinishedAt = failureStatus(ctx), reasonToStore(cause), new(time.Now().UTC())
		slog.ErrorContext(withRunID(ctx, run.ID), "run finished", "status", run.Status, "reason", config.Redact(cause.Error()), "published", false)
	}
	closing, cancel := withGracePeriod(ctx)
	defer cancel()
	if err := d.store.Finish(closing, d.set, nil); err != nil {
		return fmt.Errorf("%w\nand the failure could not be recorded: %w", cause, err)
	}
	return cause
}

func failureStatus(ctx context.Context) schemas.RunStatus {
	if ctx.Err() != nil && !memory.Reached(ctx) {
		return schemas.Interrupted
	}
	return schemas.Failed
}

// reasonToStore words an error without a secret or a node's id.
func reasonToStore(err error) string { return config.Redact(schemas.WithoutQuote(err)) }

// explainStop names the signal, timeout or limit behind an error, which says more than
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
