package links

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/kindred/kindred/internal/bulk"
)

// nearness is how a candidate stands to the source.
type nearness struct {
	// eligible is false of the source, of those it links to already, and of a node drawn twice.
	eligible bool
	// follower says that it links to the source, in a directed graph.
	follower bool
	mutuals  uint8
	// Sums over the mutual neighbours: of 1/log(links), and of the share of their links that are with it.
	adamicAdar, walkShare float32
}

// appearance locates one candidate of one choice.
type appearance struct{ choice, candidate uint32 }

const (
	// mostFinders bounds the memory, since each has a byte for every node.
	mostFinders = 8
	ranksInTask = 16
)

// findNearness fills in the candidates' nearness, for choices in time order. It goes node
// by node, and so reads even a hub's list just once however often it was drawn.
func (r *replay) findNearness(choices []*choice) {
	// ends[rank] moves from the start of the node's appearances to their end.
	ends := bulk.Make[int](len(r.nodes) + 1)
	for _, c := range choices {
		for i := range c.candidates {
			ends[c.candidates[i].rank+1]++
		}
	}
	for rank := range r.nodes {
		ends[rank+1] += ends[rank]
	}
	appearances := bulk.Make[appearance](ends[len(r.nodes)])
	for index, c := range choices {
		for i := range c.candidates {
			end := &ends[c.candidates[i].rank]
			appearances[*end] = appearance{uint32(index), uint32(i)}
			*end++
		}
	}
	finders := make([]*nearnessFinder, min(runtime.GOMAXPROCS(0), mostFinders))
	bulk.Each((len(r.nodes)+ranksInTask-1)/ranksInTask, len(finders), func(worker, task int) {
		if finders[worker] == nil {
			finders[worker] = &nearnessFinder{replay: r, choices: choices, directions: bulk.Make[directions](len(r.nodes))}
		}
		first, from := task*ranksInTask, 0
		if first > 0 {
			from = ends[first-1]
		}
		ends := ends[first:min(first+ranksInTask, len(r.nodes))]
		finders[worker].cold = appearances[from:ends[len(ends)-1]]
		for i, to := range ends {
			if to > from {
				finders[worker].visit(uint32(first+i), appearances[from:to])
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
	*replay
	choices    []*choice
	directions []directions
	// sieve is 1 at the ranks of the visited node's neighbours, modulo a size that fits the fastest cache.
	sieve [sieveSize]uint8
	// cold holds the task's appearances that have not been loaded yet, and ahead counts those that have.
	cold   []appearance
	ahead  int
	warmed uint32
}

func (f *nearnessFinder) warm() {
	f.ahead = min(len(f.cold), warmBlock)
	// Only a loop that does nothing else keeps many misses in flight.
	var wanted [2 * warmBlock]*uint32
	for i, at := range f.cold[:f.ahead] {
		c := f.choices[at.choice]
		wanted[2*i], wanted[2*i+1] = &c.candidates[at.candidate].links, &c.source
		if len(c.circle) > 0 {
			wanted[2*i+1] = &c.circle[0]
		}
	}
	var warmed uint32
	for _, value := range wanted[:2*f.ahead] {
		warmed += *value
	}
	f.cold, f.warmed = f.cold[f.ahead:], warmed
}

func (f *nearnessFinder) visit(rank uint32, appearances []appearance) {
	// Any link bars a source from choosing the node, unless it has a direction and is the node's own.
	barring := outward
	if f.directed {
		barring = inward
	}
	var list []neighbour
	for i, at := range appearances {
		if f.ahead == 0 {
			f.warm()
		}
		f.ahead--
		c := f.choices[at.choice]
		if i > 0 && at.choice == appearances[i-1].choice || c.source == rank {
			continue
		}
		node, marked := &c.candidates[at.candidate], len(list)
		list = f.list(rank, node.links)
		for _, entry := range list[marked:] {
			f.directions[entry.rank()] |= outward << (entry & inbound)
			f.sieve[entry.rank()%sieveSize] = 1
		}
		// A wrong mask of repeats must not take the target's place from it.
		if toSource := f.directions[c.source]; toSource&barring == 0 || at.candidate == 0 {
			node.nearness = f.mutuals(c)
			node.eligible, node.follower = true, f.directed && toSource&outward != 0
		}
	}
	for _, entry := range list {
		f.directions[entry.rank()], f.sieve[entry.rank()%sieveSize] = 0, 0
	}
}

// mutuals goes through the members of a source's circle that the visited node is linked with.
func (f *nearnessFinder) mutuals(c *choice) (found nearness) {
	var sifted [math.MaxUint8 + 1]uint8
	var count uint8
	for member, rank := range c.circle {
		sifted[count] = uint8(member)
		count += f.sieve[rank%sieveSize]
	}
	passed := sifted[:count]
	count = 0
	for _, member := range passed {
		sifted[count] = member
		count += uint8(bulk.OneIf(f.directions[c.circle[member]] != 0))
	}
	var adamicAdar, walkShare float64
	for _, member := range sifted[:count] {
		links := c.circleLinks[member]
		if walkShare += float64(bits.OnesCount8(uint8(f.directions[c.circle[member]]))) / float64(links); c.heldOut {
			adamicAdar += 1 / logOf(int64(links))
		}
	}
	return nearness{mutuals: count, adamicAdar: float32(adamicAdar), walkShare: float32(walkShare)}
}
