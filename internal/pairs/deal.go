// Package pairs finds the rows that join the same two nodes, exactly and in linear time.
package pairs

import (
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Hash is one to one on pairs, which are ordered only if the graph is directed.
func Hash(edge network.Edge, directed bool) uint64 {
	// Turning the pair round by a rotation takes no branch, which could not be predicted.
	turn := isBackward(edge) & uint64(bulk.OneIf(!directed))
	hash := bits.RotateLeft64(uint64(edge.Target)<<32|uint64(edge.Source), int(32*turn)) * 0x9e3779b97f4a7c15
	return (hash ^ hash>>32) * 0xd6e8feb86659fd93
}

// isBackward is 1 for one of the two ways round a pair, and 0 for the other and for a loop.
func isBackward(edge network.Edge) uint64 { return uint64(bulk.OneIf(edge.Source > edge.Target)) }

// deal has the rows in buckets by pair, each small enough for the cache.
type deal struct {
	edges    []network.Edge
	directed bool
	// width is how many of a hash's top bits are its bucket.
	width   uint
	buckets bulk.Partition
	// entries holds, for each row, the rest of its hash above its [isBackward].
	entries []uint64
}

func newDeal(edges []network.Edge, directed bool) *deal {
	bulk.Reclaim(len(edges))
	width := uint(min(max(bits.Len(uint(len(edges)>>14)), 1), 12))
	d := &deal{edges: edges, directed: directed, width: width, entries: bulk.Make[uint64](len(edges))}
	d.buckets = bulk.NewPartition(len(edges), 1<<width, bulk.Workers(len(edges)), func(from, to int, counts []uint32) {
		for _, edge := range edges[from:to] {
			counts[Hash(edge, directed)>>(-width%64)]++
		}
	})
	entries := d.entries
	d.buckets.Walk(func(from, to int, next []uint32) {
		for _, edge := range edges[from:to] {
			hash := Hash(edge, directed)
			place := &next[hash>>(-width%64)]
			entries[*place] = hash<<(width%64) | isBackward(edge)
			*place++
		}
	})
	return d
}

// places moves on through rows, as [bulk.Partition.Walk] asks, and notes where each was dealt to.
func (d *deal) places(from int, next, places []uint32) {
	directed, shift := d.directed, -d.width%64
	for i, edge := range d.edges[from:][:len(places)] {
		place := &next[Hash(edge, directed)>>shift]
		places[i] = *place
		*place++
	}
}

// eachWord hands visit the places of a word's rows at a time, concurrently.
func (d *deal) eachWord(visit func(first int, places []uint32)) {
	d.buckets.Walk(func(from, to int, next []uint32) {
		var room [bulk.WordRows]uint32
		for ; from < to; from += len(room) {
			places := room[:min(len(room), to-from)]
			d.places(from, next, places)
			visit(from, places)
		}
	})
}

// bucket is one worker's current bucket. Its entries are in the rows' order, and
// each is now its pair's index in counts, above its [isBackward].
type bucket struct {
	from    int
	entries []uint64
	// counts has two zeros for each pair.
	counts [][2]int64

	slots  []uint32
	hashes []uint64
}

// eachBucket lets work, concurrently, replace the entries with what it finds.
func (d *deal) eachBucket(work func(*bucket)) {
	workers := make([]bucket, bulk.Workers(len(d.edges)))
	bulk.Each(d.buckets.Buckets(), len(workers), func(worker, i int) {
		b := &workers[worker]
		from, to := d.buckets.Rows(i)
		b.from, b.entries = from, d.entries[from:to]
		b.indexPairs()
		work(b)
	})
}

func (b *bucket) indexPairs() {
	width := bits.Len(uint(2*len(b.entries) + 1))
	// A slot holds a pair's index plus 1.
	slots, hashes := bulk.Resized(b.slots, 1<<width), b.hashes[:0]
	clear(slots)
	for i, entry := range b.entries {
		hash, place := entry&^1, int(entry>>(uint(-width)%64))
		for slots[place] != 0 && hashes[slots[place]-1] != hash {
			place = (place + 1) & (len(slots) - 1)
		}
		if slots[place] == 0 {
			hashes = append(hashes, hash)
			slots[place] = uint32(len(hashes))
		}
		b.entries[i] = uint64(slots[place]-1)<<1 | entry&1
	}
	b.slots, b.hashes, b.counts = slots, hashes, bulk.Resized(b.counts, len(hashes))
	clear(b.counts)
}
