package local

import (
	"context"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// Progress shows how far a task has come. Add is called concurrently.
type Progress interface {
	Add(rows int)
	Done()
}

// watched is a source that shows how far it has been read.
type watched struct {
	connectors.Source
	start func(task string, total int64) Progress
}

func (e *Engine) watch(source connectors.Source) connectors.Source {
	if source == nil || e.Progress == nil {
		return source
	}
	return watched{source, e.Progress}
}

func (w watched) Read(ctx context.Context, sink connectors.Sink) error {
	info := w.Info()
	progress := w.start("reading "+info.Report.Of, info.Rows)
	defer progress.Done()
	return w.Source.Read(ctx, func(worker int, batch *schemas.Batch) error {
		progress.Add(batch.Rows)
		return sink(worker, batch)
	})
}
