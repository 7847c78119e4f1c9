package events

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// sortByTime orders edges by their times; ties end in any order. It is a radix
// sort from the top digit that moves one column at a time, so that it needs
// only 8 spare bytes an edge.
func sortByTime(times []network.Tick, edges []network.Edge) {
	sortRange(times, edges, bulk.Make[network.Tick](len(times)), bulk.Workers(len(times)))
}

func isSorted(times []network.Tick) bool {
	sorted := make([]bool, bulk.Workers(len(times)))
	bulk.Split(len(times), len(sorted), func(part, from, to int) { sorted[part] = slices.IsSorted(times[max(from-1, 0):to]) })
	return !slices.Contains(sorted, false)
}

// digitBits is few enough that the end of each bucket stays in the cache.
const digitBits = 11

// topDigit maps the times from low to high, in order, onto at most width bits.
type topDigit struct {
	low   network.Tick
	shift uint
}

func newTopDigit(low, high network.Tick, width int) topDigit {
	return topDigit{low, uint(max(0, bits.Len64(uint64(high-low))-width))}
}

func (d topDigit) of(t network.Tick) uint64 { return uint64(t-d.low) >> (d.shift & 63) }

func sortRange(times []network.Tick, edges []network.Edge, spare []network.Tick, workers int) {
	if len(times) <= cachedRows {
		sortCached(times, edges)
		return
	}
	low, high := bounds(times, workers)
	if low == high {
		return
	}
	// Buckets of a quarter of cachedRows are small enough.
	digit := newTopDigit(low, high, min(digitBits, bits.Len(uint(4*len(times)/cachedRows))))

	buckets := bulk.NewPartition(len(times), int(digit.of(high))+1, workers, func(from, to int, counts []uint32) {
		for _, t := range times[from:to] {
			counts[digit.of(t)]++
		}
	})
	buckets.Walk(func(from, to int, next []uint32) {
		for row, t := range times[from:to] {
			edge, place := edges[from+row], &next[digit.of(t)]
			spare[*place] = network.Tick(edge.Source) | network.Tick(edge.Target)<<32
			*place++
		}
	})
	bulk.Split(len(times), workers, func(_, from, to int) {
		for row, both := range spare[from:to] {
			edges[from+row] = network.Edge{Source: uint32(both), Target: uint32(both >> 32)}
		}
	})
	buckets.Walk(func(from, to int, next []uint32) {
		for _, t := range times[from:to] {
			place := &next[digit.of(t)]
			spare[*place] = t
			*place++
		}
	})

	// A bucket with much of the work gets all workers, after the others are done.
	isHeavy := func(from, to int) bool { return workers > 1 && to-from > len(times)/(4*workers) }
	finish := func(from, to, workers int) {
		copy(times[from:to], spare[from:to])
		if digit.shift > 0 {
			sortRange(times[from:to], edges[from:to], spare[from:to], workers)
		}
	}
	bulk.Each(buckets.Buckets(), workers, func(_, bucket int) {
		if from, to := buckets.Rows(bucket); !isHeavy(from, to) {
			finish(from, to, 1)
		}
	})
	for bucket := range buckets.Buckets() {
		if from, to := buckets.Rows(bucket); isHeavy(from, to) {
			finish(from, to, bulk.Workers(to-from))
		}
	}
}

func bounds(times []network.Tick, workers int) (low, high network.Tick) {
	lows, highs := make([]network.Tick, workers), make([]network.Tick, workers)
	bulk.Split(len(times), workers, func(part, from, to int) {
		lows[part], highs[part] = extremes(times[from:to])
	})
	return slices.Min(lows), slices.Max(highs)
}

func extremes(times []network.Tick) (low, high network.Tick) {
	low, high = math.MaxInt64, math.MinInt64
	for _, t := range times {
		low, high = min(low, t), max(high, t)
	}
	return low, high
}
