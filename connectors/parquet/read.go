package parquet

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

const (
	batchRows = 4096
	// spansAhead are opened before a worker is free, to hide a bucket's latency.
	spansAhead = 8
)

func (s *source) Read(ctx context.Context, sink connectors.Sink) error {
	workers, roles := runtime.GOMAXPROCS(0), s.request.Decoded(s.info.Layout)
	spans, opened := s.spans(int64(workers)), make(chan *span, spansAhead)
	group, running := errgroup.WithContext(ctx)
	for number := range min(workers, len(spans)) {
		group.Go(func() error {
			w := s.newWorker(number, roles, sink)
			for span := range opened {
				if err := w.read(running, span); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for _, span := range spans {
		if running.Err() != nil {
			break
		}
		if err := span.fetch.start(running, span, roles); err != nil {
			group.Go(func() error { return err })
			break
		}
		select {
		case opened <- span:
		case <-running.Done():
		}
	}
	close(opened)
	err := group.Wait()
	for _, span := range spans {
		span.fetch.close()
	}
	return cmp.Or(context.Cause(ctx), err)
}

// worker keeps its buffers from span to span.
type worker struct {
	number  int
	sink    connectors.Sink
	roles   []schemas.Role
	columns []columnReader
	batch   schemas.Batch
	steps   [batchRows]uint32
}

func (s *source) newWorker(number int, roles []schemas.Role, sink connectors.Sink) *worker {
	w := &worker{number: number, sink: sink, roles: roles, batch: s.request.NewBatch()}
	for _, role := range roles {
		if kind := s.request.Fields[role].Kind; kind == schemas.Times {
			w.columns = append(w.columns, newColumn[kpa.Tick](role, schemas.NoTime, newTickConverter(s.request.TimeRulesOf(role)), newTickConverter(s.request.TimeRulesOf(role))))
		} else {
			w.columns = append(w.columns, newColumn[schemas.Cell](role, schemas.Null, &cellConverter{asked: kind}, &cellConverter{asked: kind}))
		}
	}
	return w
}

func (w *worker) read(ctx context.Context, span *span) error {
	defer span.fetch.close()
	if err := span.fetch.requests.Wait(); err != nil {
		return err
	}
	for i, column := range w.columns {
		column.start(span, span.fetch.streams[w.roles[i]])
	}
	for row, offset := span.from, span.offset; row < span.to; offset += int64(w.batch.Rows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows, err := w.fill(span, row)
		if w.batch.Offset = offset; err == nil && w.batch.Rows > 0 {
			err = w.sink(w.number, &w.batch)
		}
		if row += int64(rows); err != nil {
			return err
		}
	}
	return nil
}

// fill makes a batch from a row on, and returns how many rows it passed. It stops
// where any column's page ends, so that each column can lend the text of one page.
func (w *worker) fill(span *span, row int64) (rows int, err error) {
	rows = int(min(span.to-row, batchRows))
	for _, column := range w.columns {
		ready, err := column.ready()
		if err != nil {
			return 0, err
		}
		rows = min(rows, ready)
	}
	steps := span.part.liveSteps(w.steps[:0], span.inPart+row, rows)
	if w.batch.Rows = len(steps); steps == nil {
		w.batch.Rows = rows
	}
	w.batch.Origin = schemas.Origin{Name: span.part.file.Path, Part: span.part.number, First: span.inPart + row + 1, Steps: steps}
	for _, column := range w.columns {
		if err := column.fill(&w.batch, rows); err != nil {
			return 0, err
		}
	}
	return rows, nil
}
