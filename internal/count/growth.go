package count

import (
	"math/bits"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// degree needs 64 bits only with weights.
type degree interface{ uint32 | uint64 }

// growthNode packs together what one cache miss should fetch.
type growthNode[D degree] struct {
	degree D
	// first and last are the steps, counted from 1, that touched the node; 0 if none.
	first, last uint16
}

// growthCounter walks edges in time order and counts each step's bins. Time
// cannot be shared out among workers, so the nodes are.
type growthCounter []interface{ steps(ends []int) []stepBins }

// growthShare counts the nodes whose numbers have its bits under a mask.
type growthShare[D degree] struct {
	*links
	mask, bits uint32
	nodes      []growthNode[D]
	// open is the step being counted, and done the steps before it.
	open stepBins
	done []stepBins
	// touched holds the nodes of the open step, with their degrees before it.
	touched []nodeDegree[D]
	// arrivedLast holds the nodes first seen in the step before.
	arrivedLast []uint32
	walked      int
	// warmed keeps the compiler from dropping the loads that warm the cache.
	warmed D
}

type stepBins [network.DegreeBins]network.GrowthBin

type nodeDegree[D degree] struct {
	node   uint32
	degree D
}

func newGrowthCounter(l *links) growthCounter {
	if l.weights != nil {
		return newGrowthShares[uint64](l)
	}
	return newGrowthShares[uint32](l)
}

func newGrowthShares[D degree](l *links) (counter growthCounter) {
	// Every share reads all edges, so more would gain little. Each has runs of
	// nodes that fill whole cache lines.
	const mostShares, runBits = 8, 6
	shares := uint32(1) << (bits.Len(uint(min(bulk.Workers(l.size), mostShares))) - 1)
	nodes := bulk.Make[growthNode[D]](len(l.graph.GroupOf))
	for share := range shares {
		counter = append(counter, &growthShare[D]{links: l, mask: (shares - 1) << runBits, bits: share << runBits, nodes: nodes})
	}
	return counter
}

// steps counts the edges that earlier calls have not, and returns every step.
func (c growthCounter) steps(ends []int) []network.GrowthStep {
	shares := make([][]stepBins, len(c))
	bulk.Each(len(c), len(c), func(_, i int) { shares[i] = c[i].steps(ends) })
	steps := make([]network.GrowthStep, len(shares[0]))
	for step := range steps {
		var bins stepBins
		used := 0
		for _, share := range shares {
			for b, bin := range share[step] {
				bins[b] = network.GrowthBin{Nodes: bins[b].Nodes + bin.Nodes, Degree: bins[b].Degree + bin.Degree, Gained: bins[b].Gained + bin.Gained}
				if bin.Nodes > 0 {
					used = max(used, b+1)
				}
			}
		}
		steps[step].Bins = bins[:used]
	}
	return steps
}

func (c *growthShare[D]) steps(ends []int) []stepBins {
	var room [2 * blockSize]nodeDegree[D]
	for _, end := range ends[len(c.done):] {
		c.eachBlock(c.walked, end, func(first int, block []network.Edge) { c.add(c.ownGains(first, block, &room)) })
		c.walked = end
		if end < ends[len(ends)-1] {
			c.closeStep()
		}
	}
	open, _ := c.settle()
	return append(slices.Clip(c.done), open)
}

// ownGains lists what this share's nodes gain from a block of edges.
func (c *growthShare[D]) ownGains(first int, block []network.Edge, room *[2 * blockSize]nodeDegree[D]) []nodeDegree[D] {
	mask, own, weights, sourceGains := c.mask, c.bits, c.weights, D(bulk.OneIf(!c.graph.Directed))
	var count uint64
	for i, edge := range block {
		gain := D(network.WeightOf(weights, first+i))
		room[count%(2*blockSize)] = nodeDegree[D]{edge.Source, gain * sourceGains}
		count += uint64(bulk.OneIf(edge.Source&mask == own))
		room[count%(2*blockSize)] = nodeDegree[D]{edge.Target, gain}
		count += uint64(bulk.OneIf(edge.Target&mask == own))
	}
	return room[:count]
}

func (c *growthShare[D]) step() uint16 { return uint16(len(c.done) + 1) }

// add does not branch on whether a node is new to the step, which cannot be predicted.
func (c *growthShare[D]) add(gains []nodeDegree[D]) {
	nodes, step, count := c.nodes, c.step(), len(c.touched)
	var warmed D
	for _, gain := range gains {
		warmed += nodes[gain.node].degree
	}
	touched := slices.Grow(c.touched, len(gains))[:count+len(gains)]
	for _, gain := range gains {
		node := &nodes[gain.node]
		touched[count] = nodeDegree[D]{gain.node, node.degree}
		count += int(bulk.OneIf(node.last != step))
		node.last = step
		node.degree += gain.degree
	}
	c.touched, c.warmed = touched[:count], warmed
}

// settle returns the open step's bins with their gains, and the bins that its
// nodes have moved to.
func (c *growthShare[D]) settle() (step, moved stepBins) {
	// left[0] and reached[0] take the nodes in their first two steps, which do not count.
	var left, reached [2]stepBins
	nodes, settled := c.nodes, uint16(max(len(c.done), 1)-1)
	var fetched [blockSize]growthNode[D]
	for i, was := range c.touched {
		// Fetching a block ahead lets the cache misses overlap.
		if i%blockSize == 0 {
			for j, ahead := range c.touched[i:min(i+blockSize, len(c.touched))] {
				fetched[j] = nodes[ahead.node]
			}
		}
		node := fetched[i%blockSize]
		// A first step of 0, for the open one, wraps round.
		counts := bulk.OneIf(node.first-1 < settled) & 1
		from := &left[counts][network.DegreeBin(int64(was.degree))]
		from.Nodes, from.Degree, from.Gained = from.Nodes+1, from.Degree+int64(was.degree), from.Gained+int64(node.degree-was.degree)
		reached[counts].add(int64(node.degree))
	}
	step, moved = c.open, c.open
	for b, gone := range left[1] {
		step[b].Gained = gone.Gained
		moved[b].Nodes += reached[1][b].Nodes - gone.Nodes
		moved[b].Degree += reached[1][b].Degree - gone.Degree
	}
	return step, moved
}

func (c *growthShare[D]) closeStep() {
	closed, moved := c.settle()
	for _, number := range c.arrivedLast {
		moved.add(int64(c.nodes[number].degree))
	}
	c.arrivedLast = c.arrivedLast[:0]
	for _, was := range c.touched {
		// The test of the degree spares most nodes a look-up.
		if was.degree == 0 && c.nodes[was.node].first == 0 {
			c.nodes[was.node].first, c.arrivedLast = c.step(), append(c.arrivedLast, was.node)
		}
	}
	c.open, c.done, c.touched = moved, append(c.done, closed), c.touched[:0]
}

func (b *stepBins) add(degree int64) {
	bin := &b[network.DegreeBin(degree)]
	bin.Nodes++
	bin.Degree += degree
}
