package jobs

import (
	"context"
	"errors"
	"testing"

	"github.com/kindred/kindred/jobs/memory"
	"github.com/kindred/kindred/schemas"
)

func TestAStepThatOutgrowsTheMemoryIsNotWaitedFor(t *testing.T) {
	job := nightlyJob(t, "graph=g")
	part, limit := job.batches[0], memory.LimitOf(1<<20)
	ctx, cancel := context.WithCancelCause(t.Context())
	endless := step{name: "totals", run: func(*analysis, context.Context) error {
		cancel(limit)
		<-t.Context().Done()
		return nil
	}}
	a := &analysis{settings: part.settings, input: &input{engine: job.engine(part)}}
	if err := a.fill(ctx, &schemas.Record{}, []step{endless}); !errors.Is(err, limit) || failureStatus(ctx) != schemas.Failed {
		t.Errorf("got %v and the status %s, want a failure by the limit", err, failureStatus(ctx))
	}
}
