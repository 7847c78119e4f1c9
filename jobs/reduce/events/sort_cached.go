package events

import (
	"math/bits"
	"sync"

	"github.com/kindred/kindred/internal/network"
)

const (
	// cachedRows is the longest range that sortCached takes.
	cachedRows = 1<<16 - 1
	// insertionLimit is the length up to which insertion sort is faster.
	insertionLimit = 32
)

// sortRoom is the scratch space of one [sortCached].
type sortRoom struct {
	next  [cachedRows + 1]uint16
	times [cachedRows + 1]network.Tick
	edges [cachedRows + 1]network.Edge
}

var sortRooms = sync.Pool{New: func() any { return new(sortRoom) }}

// sortCached orders a range that fits the cache. It deals the rows out to about
// as many buckets, which leaves an insertion sort next to nothing to do.
func sortCached(times []network.Tick, edges []network.Edge) {
	if len(times) > insertionLimit {
		low, high := extremes(times)
		digit := newTopDigit(low, high, bits.Len(uint(len(times))))
		room := sortRooms.Get().(*sortRoom)
		crowded := room.deal(times, edges, digit, int(digit.of(high))+1)
		sortRooms.Put(room)
		if digit.shift == 0 {
			return
		}
		for _, bucket := range crowded {
			sortCached(times[bucket.from:][:bucket.rows], edges[bucket.from:][:bucket.rows])
		}
	}
	insertionSort(times, edges)
}

// deal orders the rows by a digit, and returns the buckets too long for an insertion sort.
func (r *sortRoom) deal(times []network.Tick, edges []network.Edge, digit topDigit, buckets int) (crowded []span) {
	clear(r.next[:buckets])
	for _, t := range times {
		r.next[uint16(digit.of(t))]++
	}
	var first uint16
	for bucket, rows := range r.next[:buckets] {
		if rows > insertionLimit {
			crowded = append(crowded, span{int(first), int(rows)})
		}
		r.next[bucket], first = first, first+rows
	}
	for row, edge := range edges[:len(times)] {
		place := &r.next[uint16(digit.of(times[row]))]
		r.times[*place], r.edges[*place] = times[row], edge
		*place++
	}
	copy(times, r.times[:])
	copy(edges, r.edges[:])
	return crowded
}

func insertionSort(times []network.Tick, edges []network.Edge) {
	for row := 1; row < len(times); row++ {
		if times[row-1] <= times[row] {
			continue
		}
		t, edge, place := times[row], edges[row], row
		for ; place > 0 && times[place-1] > t; place-- {
			times[place], edges[place] = times[place-1], edges[place-1]
		}
		times[place], edges[place] = t, edge
	}
}
