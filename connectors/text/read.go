package text

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/kindred/kindred/connectors"
)

// pace says how the work is shared out. It changes no row.
type pace struct{ workers, chunkSize int }

func defaultPace() pace { return pace{workers: runtime.GOMAXPROCS(0), chunkSize: 256 << 10} }

// A reading is one pass over a source's files.
//
// Files are read in lanes. A worker takes a lane, cuts a chunk from its file,
// and gives the lane back before it parses, so that reading overlaps parsing.
// Plain files share one lane, which keeps their rows in order; compressed files
// get one for each worker. Either way, the next few are opened ahead.
type reading struct {
	*source
	sink connectors.Sink

	// lanes holds the open table of each idle lane, or nil between files.
	lanes     chan *table
	openLanes atomic.Int64
	nextPart  atomic.Int64
	// opens[i] opens file i, once, into tables[i].
	opens   []func() error
	tables  []*table
	openers sync.WaitGroup
	offsets offsets

	mutex   sync.Mutex
	failure error
	failed  place
}

// A place orders the chunks of all files.
type place struct {
	part int
	line int64
}

func (p place) before(other place) bool {
	return p.part < other.part || p.part == other.part && p.line < other.line
}

// Read implements [connectors.Source]. After an error, the sink's included, it
// finishes the rows that come before, so that the earliest is always reported.
func (s *source) Read(ctx context.Context, sink connectors.Sink) error {
	defer context.AfterFunc(ctx, s.first.stream.interrupt)()
	lanes := 1
	if s.first.stream.compression != "" {
		lanes = min(s.pace.workers, len(s.files))
	}
	r := &reading{source: s, sink: sink}
	r.run(ctx, lanes)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if r.failure != nil {
		return blameDamage(ctx, s.files[r.failed.part], r.failure)
	}
	for _, table := range r.tables {
		if table == nil {
			continue
		}
		if err := cmp.Or(r.settleCountLine(table), table.checkSize(), table.checkLastRow()); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) run(ctx context.Context, lanes int) {
	ctx, stop := context.WithCancel(ctx)
	r.tables, r.opens = make([]*table, len(r.files)), make([]func() error, len(r.files))
	r.tables[r.first.part] = r.first
	for part := range r.files {
		r.opens[part] = sync.OnceValue(func() (err error) {
			if part > r.first.part {
				r.tables[part], err = r.openPart(ctx, part)
			}
			return err
		})
	}
	r.lanes, r.offsets.ordered = make(chan *table, lanes), lanes == 1
	r.openLanes.Store(int64(lanes))
	for range lanes {
		r.lanes <- nil
	}

	var workers sync.WaitGroup
	for worker := range r.pace.workers {
		workers.Go(func() { r.work(ctx, worker) })
	}
	workers.Wait()
	stop()
	r.openers.Wait()
	for _, table := range r.tables {
		if table != nil {
			table.close()
		}
	}
}

func (r *reading) work(ctx context.Context, worker int) {
	parser := newParser(&r.request, worker, r.sink, &r.offsets)
	var buffer []byte
	for table := range r.lanes {
		table, cut := r.cut(ctx, table, buffer)
		if table == nil {
			if r.openLanes.Add(-1) == 0 {
				close(r.lanes)
			}
			continue
		}
		room := r.offsets.reserve(cut.lines)
		r.lanes <- table
		if err := parser.parse(table, cut, room); err != nil {
			r.fail(place{table.part, cut.line}, err)
		}
		buffer = cut.text
	}
}

// cut returns a lane's next chunk and the table that it is from, or nil once
// the lane has nothing more to read.
func (r *reading) cut(ctx context.Context, current *table, buffer []byte) (*table, chunk) {
	for ; ; current = nil {
		if current == nil {
			if current = r.openNext(ctx); current == nil {
				return nil, chunk{}
			}
		}
		if at := (place{current.part, current.chunker.line}); r.wants(ctx, at) {
			cut, err := current.chunker.next(buffer, r.pace.chunkSize)
			if err == nil {
				return current, cut
			}
			if !errors.Is(err, io.EOF) {
				r.fail(at, current.errorAt(at.line, err))
			}
		}
		current.close()
	}
}

// openNext opens the next file that is not empty, or returns nil.
func (r *reading) openNext(ctx context.Context) *table {
	for {
		part := int(r.nextPart.Add(1) - 1)
		if part >= len(r.files) || !r.wants(ctx, place{part: part}) {
			return nil
		}
		if ahead := part + r.pace.workers; ahead < len(r.files) {
			r.openers.Go(func() { _ = r.opens[ahead]() }) // Its turn will get the error.
		}
		if err := r.opens[part](); err != nil {
			r.fail(place{part: part}, err)
		} else if r.tables[part] != nil {
			return r.tables[part]
		}
	}
}

// wants reports whether what comes at a place can still change the outcome.
func (r *reading) wants(ctx context.Context, at place) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return ctx.Err() == nil && (r.failure == nil || at.before(r.failed))
}

func (r *reading) fail(at place, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.failure == nil || at.before(r.failed) {
		r.failure, r.failed = err, at
	}
	if at.part == r.first.part {
		r.first.stream.interrupt()
	}
}

// offsets hands out the ranges of [schemas.Batch.Offset].
//
// To keep the files' order, a chunk reserves a place for each of its lines. A
// line that is no row leaves a gap; once those add up, order is given up, and
// each batch claims just what it needs.
type offsets struct {
	ordered    bool
	next, gaps atomic.Int64
}

const (
	unreserved = -1
	mostGaps   = 1 << 16
)

func (o *offsets) reserve(lines int64) int64 {
	if !o.ordered || o.gaps.Load() > mostGaps {
		return unreserved
	}
	return o.claim(lines)
}

func (o *offsets) claim(rows int64) int64 { return o.next.Add(rows) - rows }
