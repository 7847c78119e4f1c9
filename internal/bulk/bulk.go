// Package bulk allocates and walks columns of millions of values.
package bulk

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// hugePage is the size from which a column is worth backing with huge pages.
const hugePage = 2 << 20

// Make is make([]T, n) for a column that is filled once and read at random.
// Huge pages spare it most of its page faults and TLB misses.
func Make[T comparable](n int) []T {
	column := make([]T, n)
	var value T
	if size := n * int(unsafe.Sizeof(value)); size >= 2*hugePage {
		UseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&column[0])), size))
	}
	return column
}

// Workers is how many goroutines are worth starting for n cheap items.
func Workers(n int) int {
	return max(1, min(runtime.GOMAXPROCS(0), n>>15))
}

// Split cuts [0, n) into equal parts and works on them concurrently.
func Split(n, parts int, work func(part, from, to int)) {
	Each(parts, parts, func(_, part int) { work(part, n*part/parts, n*(part+1)/parts) })
}

// Each hands the tasks [0, tasks) out in order to the workers [0, workers), and
// returns when all are done.
func Each(tasks, workers int, work func(worker, task int)) {
	var next atomic.Int64
	drain := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			work(worker, task)
		}
	}
	var running sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		running.Go(func() { drain(worker) })
	}
	drain(0)
	running.Wait()
}

// OneIf is 1 or 0, and compiles without a branch.
func OneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// Sum adds counts up.
func Sum(counts []int64) (sum int64) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// Resized returns scratch space of a length, reusing a slice if it has the room.
func Resized[T comparable](scratch []T, size int) []T { return slices.Grow(scratch[:0], size)[:size] }

// Reclaim lets the next large column reuse the memory of one just let go, which
// the collector would leave alone until the heap had doubled.
func Reclaim(rows int) {
	if rows >= 1<<20 {
		runtime.GC()
	}
}
