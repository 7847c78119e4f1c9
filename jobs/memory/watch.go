package memory

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// fastestGrowth, in bytes a millisecond, says how soon to look again.
const fastestGrowth = 8 << 20

// Watch returns a context that ends, with the limit as its cause, when the process
// holds all but a twentieth of it. That part is for recording the failure.
func (l Limit) Watch(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	before := debug.SetMemoryLimit(-1)
	most := l.Bytes - l.Bytes/20
	// look returns the time until the next look.
	look := func() time.Duration {
		held := resident()
		if held > most && held <= l.Bytes {
			debug.FreeOSMemory()
			held = resident()
		}
		if held > most {
			cancel(l)
		}
		// The collector counts neither the program's code nor SQLite's memory.
		uncounted := max(0, held-heldByRuntime())
		debug.SetMemoryLimit(min(before, max(0, l.Bytes/8*7-uncounted)))
		return time.Duration(min(1+(most-held)/fastestGrowth, 100)) * time.Millisecond
	}
	timer := time.NewTimer(look())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-timer.C:
				timer.Reset(look())
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watcher.Wait()
		debug.SetMemoryLimit(before)
	}
}

func heldByRuntime() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// Reached reports whether a context from [Limit.Watch] ended for want of memory.
func Reached(ctx context.Context) bool { return errors.As(context.Cause(ctx), new(Limit)) }
