package local

import (
	"math/bits"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/bulk"
)

// sortByTime orders edges by their times; ties end in any order. It is a radix
// sort from the top digit that moves one column at a time, so that it needs
// only 8 spare bytes an edge.
func sortByTime(times []kpa.Tick, edges []kpa.Edge) {
	workers := bulk.Workers(len(times))
	if !isSorted(times, workers) {
		sortRange(times, edges, bulk.Make[kpa.Tick](len(times)), workers)
	}
}

func isSorted(times []kpa.Tick, workers int) bool {
	sorted := make([]bool, workers)
	bulk.Split(len(times), workers, func(part, from, to int) { sorted[part] = slices.IsSorted(times[max(from-1, 0):to]) })
	return !slices.Contains(sorted, false)
}

const (
	digitBits = 11
	// insertionLimit is the length up to which insertion sort is faster.
	insertionLimit = 48
)

func sortRange(times []kpa.Tick, edges []kpa.Edge, spare []kpa.Tick, workers int) {
	if len(times) <= insertionLimit {
		insertionSort(times, edges)
		return
	}
	low, high := bounds(times, workers)
	if low == high {
		return
	}
	width := min(digitBits, bits.Len(uint(len(times)))-1)
	shift := uint(max(0, bits.Len64(uint64(high-low))-width))
	digit := func(t kpa.Tick) uint64 { return uint64(t-low) >> (shift & 63) }

	buckets := newPartition(len(times), int(digit(high))+1, workers, func(from, to int, counts []uint32) {
		for _, t := range times[from:to] {
			counts[digit(t)]++
		}
	})
	buckets.scatter(func(from, to int, next []uint32) {
		for row, t := range times[from:to] {
			edge, place := edges[from+row], &next[digit(t)]
			spare[*place] = kpa.Tick(edge.Source) | kpa.Tick(edge.Target)<<32
			*place++
		}
	})
	bulk.Split(len(times), workers, func(_, from, to int) {
		for row, both := range spare[from:to] {
			edges[from+row] = kpa.Edge{Source: uint32(both), Target: uint32(both >> 32)}
		}
	})
	buckets.scatter(func(from, to int, next []uint32) {
		for _, t := range times[from:to] {
			place := &next[digit(t)]
			spare[*place] = t
			*place++
		}
	})

	// A bucket with much of the work gets all workers, after the others are done.
	isHeavy := func(from, to int) bool { return workers > 1 && to-from > len(times)/(4*workers) }
	finish := func(from, to, workers int) {
		copy(times[from:to], spare[from:to])
		if shift > 0 {
			sortRange(times[from:to], edges[from:to], spare[from:to], workers)
		}
	}
	bulk.Each(buckets.count(), workers, func(_, bucket int) {
		if from, to := buckets.rows(bucket); !isHeavy(from, to) {
			finish(from, to, 1)
		}
	})
	for bucket := range buckets.count() {
		if from, to := buckets.rows(bucket); isHeavy(from, to) {
			finish(from, to, bulk.Workers(to-from))
		}
	}
}

func bounds(times []kpa.Tick, workers int) (low, high kpa.Tick) {
	lows, highs := make([]kpa.Tick, workers), make([]kpa.Tick, workers)
	bulk.Split(len(times), workers, func(part, from, to int) {
		lows[part], highs[part] = slices.Min(times[from:to]), slices.Max(times[from:to])
	})
	return slices.Min(lows), slices.Max(highs)
}

func insertionSort(times []kpa.Tick, edges []kpa.Edge) {
	for row := 1; row < len(times); row++ {
		t, edge, place := times[row], edges[row], row
		for ; place > 0 && times[place-1] > t; place-- {
			times[place], edges[place] = times[place-1], edges[place-1]
		}
		times[place], edges[place] = t, edge
	}
}
