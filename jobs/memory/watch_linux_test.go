package memory

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/kindred/kindred/config"
)

func TestOnlyWhatIsHeldCounts(t *testing.T) {
	const room, piece = 128 << 20, 1 << 20
	before := debug.SetMemoryLimit(-1)
	ctx, stop := LimitOf(config.Bytes(resident() + room)).Watch(t.Context())
	held := make([][]byte, 1)
	for range 2 * room / piece {
		held[0] = bytes.Repeat([]byte{1}, piece)
	}
	if ctx.Err() != nil {
		t.Fatal("garbage counted against the limit")
	}
	for len(held) < room/piece && ctx.Err() == nil {
		held = append(held, bytes.Repeat([]byte{1}, piece))
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
	}
	if !Reached(ctx) {
		t.Errorf("%d MiB are held, and the context has not ended", len(held))
	}
	runtime.KeepAlive(held)
	if stop(); debug.SetMemoryLimit(-1) != before {
		t.Error("the collector's limit was not put back")
	}
}
