package jobs

import (
	"context"
	"log/slog"
)

type runIDKey struct{}

func withRunID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, runIDKey{}, id)
}

// RunLogger adds run_id to whatever is logged with a run's context.
type RunLogger struct{ slog.Handler }

// Handle implements slog.Handler.
func (l RunLogger) Handle(ctx context.Context, record slog.Record) error {
	if id, inRun := ctx.Value(runIDKey{}).(string); inRun {
		record.AddAttrs(slog.String("run_id", id))
	}
	return l.Handler.Handle(ctx, record)
}
