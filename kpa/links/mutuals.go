package links

import (
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
)

// nearness is how a candidate stands to the source.
type nearness struct {
	// eligible is false of the source and of those that it links to already.
	eligible bool
	// follower says that it links to the source, in a directed graph.
	follower bool
	mutuals  uint8
	// Sums over the mutual neighbours: of 1/log(links), and of the share of their links that are with it.
	adamicAdar, walkShare float32
}

// appearance locates a candidate and its draw in the batch. It repeats the candidate's links, which spares a cache miss.
type appearance struct{ draw, candidate, links uint32 }

const (
	// mostFinders bounds the memory, since each has a byte for every node.
	mostFinders = 8
	ranksInTask = 16
)

// findNearness fills in the candidates' nearness. It goes node by node, and so reads
// even a hub's list just once however often it was drawn.
func (b *batch) findNearness() {
	// ends[rank] moves from the start of the node's appearances to their end.
	ends := b.ends[:b.nodesSeen+1]
	clear(ends)
	for i := range b.candidates {
		ends[b.candidates[i].rank+1]++
	}
	for rank := range b.nodesSeen {
		ends[rank+1] += ends[rank]
	}
	if len(b.appearances) < len(b.candidates) {
		b.appearances = bulk.Make[appearance](cap(b.candidates))
	}
	for index := range b.draws {
		for i, to := b.draws[index].candidates.from, b.draws[index].candidates.to; i < to; i++ {
			node := &b.candidates[i]
			b.appearances[ends[node.rank]] = appearance{uint32(index), i, node.links}
			ends[node.rank]++
		}
	}
	bulk.Each((b.nodesSeen+ranksInTask-1)/ranksInTask, len(b.finders), func(worker, task int) {
		if b.finders[worker] == nil {
			b.finders[worker] = &nearnessFinder{batch: b, directions: bulk.Make[directions](len(b.nodes))}
		}
		first, from := task*ranksInTask, uint32(0)
		if first > 0 {
			from = ends[first-1]
		}
		for i, to := range ends[first:min(first+ranksInTask, b.nodesSeen)] {
			if to > from {
				b.finders[worker].visit(uint32(first+i), b.appearances[from:to])
			}
			from = to
		}
	})
}

// directions has a bit for each way in which the visited node is linked with another.
// A link without direction is outward.
type directions uint8

const (
	outward directions = 1 << iota
	inward
)

const sieveSize = 1 << 14

type nearnessFinder struct {
	*batch
	directions []directions
	// sieve is 1 at the ranks of the visited node's neighbours, modulo a size that fits the fastest cache.
	sieve [sieveSize]uint8
}

func (f *nearnessFinder) visit(rank uint32, appearances []appearance) {
	// Any link bars a source from choosing the node, unless it has a direction and is the node's own.
	barring := outward
	if f.directed {
		barring = inward
	}
	list, marked, ways := f.list(rank, appearances[len(appearances)-1].links), uint32(0), f.directions
	for _, at := range appearances {
		for _, entry := range list[marked:at.links] {
			ways[entry.rank()] |= outward + directions(entry&inbound)
			f.sieve[entry.rank()%sieveSize] = 1
		}
		marked = at.links
		d, found := &f.draws[at.draw], &f.candidates[at.candidate].nearness
		// A wrong mask of repeats must not take the target's place from it.
		toSource := ways[d.source]
		if found.eligible = d.source != rank && (toSource&barring == 0 || at.candidate == d.candidates.from); found.eligible {
			found.follower = f.directed && toSource&outward != 0
			found.mutuals, found.adamicAdar, found.walkShare = f.mutuals(d)
		}
	}
	for _, entry := range list {
		ways[entry.rank()], f.sieve[entry.rank()%sieveSize] = 0, 0
	}
}

// mutuals goes through the members of a source's circle that the visited node is linked with.
func (f *nearnessFinder) mutuals(d *draw) (count uint8, adamicAdar, walkShare float32) {
	ranks, links := f.circleOf(d)
	// This sum is rounded at its end, so that the order of its terms breaks no tie.
	var rarity float64
	for from := 0; from < len(ranks); from += 64 {
		for passed := f.sift(ranks[from:min(from+64, len(ranks))]); passed != 0; passed &= passed - 1 {
			member := from + bits.TrailingZeros64(passed)
			if ways := f.directions[ranks[member]]; ways != 0 {
				count++
				if walkShare += float32(ways&outward+ways/inward) / float32(links[member]); d.heldOut {
					rarity += 1 / logOf(int64(links[member]))
				}
			}
		}
	}
	return count, float32(rarity), walkShare
}

// sift has a bit for each of up to 64 ranks that gets through the sieve.
func (f *nearnessFinder) sift(ranks []uint32) (passed uint64) {
	at := func(rank uint32) uint64 { return uint64(f.sieve[rank%sieveSize]) }
	i := len(ranks)
	for ; i >= 4; i -= 4 {
		four := ranks[i-4 : i : i]
		passed = passed<<4 + (at(four[0]) + 2*at(four[1])) + 4*(at(four[2])+2*at(four[3]))
	}
	for ; i > 0; i-- {
		passed = passed<<1 + at(ranks[i-1])
	}
	return passed
}
