package links

import (
	"runtime"

	"github.com/kindred/kindred/internal/bulk"
)

// batch holds the draws for successive choices, until they are turned into features.
type batch struct {
	*replay
	draws []draw
	// members has the ranks in the draws' circles, and memberLinks their counts of links.
	members, memberLinks []uint32
	candidates           []candidate
	// size is the count of candidates at which the batch is full.
	size int
	// pass numbers the lists of ranks that were checked for doubles.
	pass uint32

	// The rest is room that is used again.
	ranks       []uint32
	ends        []uint32
	appearances []appearance
	finders     []*nearnessFinder
}

// newBatch makes it small enough to stay in the cache, unless the graph is large,
// since each batch reads the neighbours of its candidates afresh.
func newBatch(h *History) *batch {
	size := min(max(len(h.links), 1<<14), 1<<20)
	return &batch{
		replay: newReplay(h), size: size, candidates: bulk.Make[candidate](size + size/16)[:0],
		members: bulk.Make[uint32](size)[:0], memberLinks: bulk.Make[uint32](size)[:0],
		ends: bulk.Make[uint32](len(h.numbers) + 1), finders: make([]*nearnessFinder, min(runtime.GOMAXPROCS(0), mostFinders)),
	}
}

// add gives a choice its alternatives, at the latest when the batch is flushed. Choices must come in time order.
func (b *batch) add(c *choice, draws int, popular []uint32) {
	b.advance(c.clock)
	if b.drawFor(c, draws, popular); len(b.candidates) >= b.size {
		b.flush()
	}
}

func (b *batch) flush() {
	b.findNearness()
	terms := len(b.termNames())
	bulk.Split(len(b.draws), runtime.GOMAXPROCS(0), func(_, from, to int) {
		for i := from; i < to; i++ {
			b.tabulate(&b.draws[i], terms)
		}
	})
	b.draws, b.members, b.memberLinks, b.candidates = b.draws[:0], b.members[:0], b.memberLinks[:0], b.candidates[:0]
}

func (b *batch) circleOf(d *draw) (ranks, links []uint32) {
	return b.members[d.circle.from:d.circle.to], b.memberLinks[d.circle.from:d.circle.to]
}
