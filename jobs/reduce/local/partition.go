package local

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

// partition deals rows out to buckets in parallel, keeping their order within
// each bucket.
type partition struct {
	// firsts[part][bucket] is where that part's first row in that bucket goes.
	firsts [][]uint32
	size   int
}

// newPartition plans the deal. count adds the rows [from, to) to their buckets' counts.
func newPartition(rows, buckets, workers int, count func(from, to int, counts []uint32)) partition {
	firsts := make([][]uint32, workers)
	bulk.Split(rows, workers, func(part, from, to int) {
		firsts[part] = make([]uint32, buckets)
		count(from, to, firsts[part])
	})
	var next uint32
	for bucket := range buckets {
		for _, first := range firsts {
			first[bucket], next = next, next+first[bucket]
		}
	}
	return partition{firsts, rows}
}

// scatter deals one column. move puts each of the rows [from, to) at next[its
// bucket], and adds 1 to that.
func (p partition) scatter(move func(from, to int, next []uint32)) {
	bulk.Split(p.size, len(p.firsts), func(part, from, to int) { move(from, to, slices.Clone(p.firsts[part])) })
}

func (p partition) count() int { return len(p.firsts[0]) }

// rows says where a bucket lies after the deal.
func (p partition) rows(bucket int) (from, to int) {
	if bucket+1 == p.count() {
		return int(p.firsts[0][bucket]), p.size
	}
	return int(p.firsts[0][bucket]), int(p.firsts[0][bucket+1])
}
