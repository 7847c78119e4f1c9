package parquet

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

const (
	batchRows = 4096
	// minSpanRows makes a span worth decoding the dictionary again.
	minSpanRows = 1 << 16
)

// span is the rows [from, to) of a row group: what one worker reads at a time.
type span struct {
	part     *part
	group    int
	from, to int64
	// inPart and inSource count the rows before the row group.
	inPart, inSource int64
}

// spans cuts up the row groups that are too large a share of the work. None is
// cut more ways than there are workers: if it is a single page, every piece has
// to decompress all of it.
func (s *source) spans(workers int64) (spans []span) {
	share := max(s.info.Rows/(4*workers), minSpanRows)
	var inSource int64
	for _, part := range s.parts {
		var inPart int64
		for i, group := range part.groups {
			pieces := min(max(group.Rows/share, 1), workers, group.Rows)
			for piece := range pieces {
				spans = append(spans, span{part, i, group.Rows * piece / pieces, group.Rows * (piece + 1) / pieces, inPart, inSource})
			}
			inPart += group.Rows
			inSource += group.Rows
		}
	}
	return spans
}

func (s *source) Read(ctx context.Context, sink connectors.Sink) error {
	workers := runtime.GOMAXPROCS(0)
	spans := s.spans(int64(workers))
	var taken atomic.Int64
	group, running := errgroup.WithContext(ctx)
	for number := range min(workers, len(spans)) {
		group.Go(func() error {
			w := s.newWorker(number, sink)
			for i := taken.Add(1); i <= int64(len(spans)); i = taken.Add(1) {
				if err := w.read(running, &spans[i-1]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// worker keeps its buffers from span to span, and has one file open at most.
type worker struct {
	number  int
	sink    connectors.Sink
	columns []columnReader
	batch   schemas.Batch
}

func (s *source) newWorker(number int, sink connectors.Sink) *worker {
	w := &worker{number: number, sink: sink, batch: s.request.NewBatch()}
	for _, role := range s.request.Decoded(s.info.Layout) {
		if s.request.Fields[role].Kind == schemas.Times {
			w.columns = append(w.columns, newColumn[kpa.Tick](role, schemas.NoTime, newTickConverter(s.request.Times), newTickConverter(s.request.Times)))
		} else {
			w.columns = append(w.columns, newColumn[schemas.Cell](role, schemas.Null, &cellConverter{}, &cellConverter{}))
		}
	}
	return w
}

func (w *worker) read(ctx context.Context, span *span) error {
	for _, column := range w.columns {
		file := span.part.file.ReaderAt(ctx)
		defer file.Close() //nolint:errcheck // only read
		if err := column.start(file, span); err != nil {
			return err
		}
	}
	for row := span.from; row < span.to; row += int64(w.batch.Rows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.fill(int(min(span.to-row, batchRows))); err != nil {
			return err
		}
		w.batch.Offset = span.inSource + row
		w.batch.Origin = schemas.Origin{Name: span.part.path, Part: span.part.number, First: span.inPart + row + 1}
		if err := w.sink(w.number, &w.batch); err != nil {
			return err
		}
	}
	return nil
}

// fill ends the batch where any column's page ends, so that each column can lend
// the text of one page.
func (w *worker) fill(rows int) error {
	for _, column := range w.columns {
		ready, err := column.ready()
		if err != nil {
			return err
		}
		rows = min(rows, ready)
	}
	w.batch.Rows = rows
	for _, column := range w.columns {
		if err := column.fill(&w.batch); err != nil {
			return err
		}
	}
	return nil
}
