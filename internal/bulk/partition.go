package bulk

import "slices"

// Partition deals rows out to buckets in parallel, keeping their order within
// each bucket. Each worker's rows start at a multiple of [WordRows].
type Partition struct {
	// firsts[part][bucket] is where that part's first row in that bucket goes.
	firsts [][]uint32
	size   int
}

// NewPartition plans the deal. count adds the rows [from, to) to their buckets' counts.
func NewPartition(rows, buckets, workers int, count func(from, to int, counts []uint32)) Partition {
	p := Partition{make([][]uint32, workers), rows}
	SplitWords(rows, workers, func(part, from, to int) {
		p.firsts[part] = make([]uint32, buckets)
		count(from, to, p.firsts[part])
	})
	var next uint32
	for bucket := range buckets {
		for _, first := range p.firsts {
			first[bucket], next = next, next+first[bucket]
		}
	}
	return p
}

// Walk deals a column out, or gathers one back. Each of the rows [from, to) has
// its place at next[its bucket], to which move then adds 1.
func (p Partition) Walk(move func(from, to int, next []uint32)) {
	SplitWords(p.size, len(p.firsts), func(part, from, to int) { move(from, to, slices.Clone(p.firsts[part])) })
}

// Buckets is their number.
func (p Partition) Buckets() int { return len(p.firsts[0]) }

// Rows says where a bucket lies after the deal.
func (p Partition) Rows(bucket int) (from, to int) {
	if bucket+1 == p.Buckets() {
		return int(p.firsts[0][bucket]), p.size
	}
	return int(p.firsts[0][bucket]), int(p.firsts[0][bucket+1])
}
