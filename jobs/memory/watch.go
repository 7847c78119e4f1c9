package memory

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// outsideHeap is what the collector does not count: mostly the program's own code.
	outsideHeap = 48 << 20
	// fastestGrowth, in bytes a millisecond, says how soon to look again.
	fastestGrowth = 8 << 20
)

// Watch returns a context that ends, with the limit as its cause, when the process
// holds all but a twentieth of it. That part is for recording the failure.
func (l Limit) Watch(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, max(l.Bytes/8*7-outsideHeap, l.Bytes/4)))
	room := func() int64 { return l.Bytes - l.Bytes/20 - resident() }
	// look returns the time until the next look.
	look := func() time.Duration {
		if room() < 0 {
			debug.FreeOSMemory()
		}
		left := room()
		if left < 0 {
			cancel(l)
		}
		return time.Duration(min(1+left/fastestGrowth, 100)) * time.Millisecond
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

// Reached reports whether a context from [Limit.Watch] ended for want of memory.
func Reached(ctx context.Context) bool { return errors.As(context.Cause(ctx), new(Limit)) }
