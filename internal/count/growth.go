package count

import (
	"math/bits"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// growthNode packs into 8 bytes what one cache miss should fetch.
type growthNode struct {
	degree uint32
	// first and last are the steps, counted from 1, that touched the node; 0 if none.
	first, last uint16
}

// growthCounter walks edges in time order and counts each step's bins. Time
// cannot be shared out among workers, so the nodes are.
type growthCounter []*growthShare

// growthShare counts the nodes whose numbers have its bits under a mask.
type growthShare struct {
	mask, bits uint32
	nodes      []growthNode
	// open is the step being counted, and done the steps before it.
	open stepBins
	done []stepBins
	// touched holds the nodes of the open step, with their degrees before it.
	touched []touchedNode
	// arrivedLast holds the nodes first seen in the step before.
	arrivedLast []uint32
	walked      int
	// warmed keeps the compiler from dropping the loads that warm the cache.
	warmed uint32
}

type stepBins [network.DegreeBins]network.GrowthBin

type touchedNode struct{ node, degree uint32 }

func newGrowthCounter(graph *network.Graph) (counter growthCounter) {
	// Every share reads all edges, so more would gain little. Each has runs of
	// nodes that fill whole cache lines.
	const mostShares, runBits = 8, 6
	shares := uint32(1) << (bits.Len(uint(min(bulk.Workers(len(graph.Edges)), mostShares))) - 1)
	nodes := bulk.Make[growthNode](len(graph.GroupOf))
	for share := range shares {
		counter = append(counter, &growthShare{mask: (shares - 1) << runBits, bits: share << runBits, nodes: nodes})
	}
	return counter
}

// steps counts the edges that earlier calls have not, and returns every step.
func (c growthCounter) steps(edges []network.Edge, directed bool, ends []int) []network.GrowthStep {
	shares := make([][]stepBins, len(c))
	bulk.Each(len(c), len(c), func(_, i int) { shares[i] = c[i].steps(edges, directed, ends) })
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

func (c *growthShare) steps(edges []network.Edge, directed bool, ends []int) []stepBins {
	var room [2][tallyBlock]uint32
	for _, end := range ends[len(c.done):] {
		for block := range slices.Chunk(edges[c.walked:end], tallyBlock) {
			sources, targets := c.ownEnds(block, &room)
			c.add(sources, uint32(bulk.OneIf(!directed)))
			c.add(targets, 1)
		}
		c.walked = end
		if end < len(edges) {
			c.closeStep()
		}
	}
	open, _ := c.settle()
	return append(slices.Clip(c.done), open)
}

// ownEnds picks out the ends of a block of edges that are this share's.
func (c *growthShare) ownEnds(block []network.Edge, room *[2][tallyBlock]uint32) (sources, targets []uint32) {
	mask, own := c.mask, c.bits
	var sourceCount, targetCount int64
	for _, edge := range block {
		room[0][sourceCount&(tallyBlock-1)], room[1][targetCount&(tallyBlock-1)] = edge.Source, edge.Target
		sourceCount += bulk.OneIf(edge.Source&mask == own)
		targetCount += bulk.OneIf(edge.Target&mask == own)
	}
	return room[0][:sourceCount], room[1][:targetCount]
}

func (c *growthShare) step() uint16 { return uint16(len(c.done) + 1) }

// add does not branch on whether a node is new to the step, which cannot be predicted.
func (c *growthShare) add(numbers []uint32, gain uint32) {
	nodes, step, count := c.nodes, c.step(), len(c.touched)
	var warmed uint32
	for _, number := range numbers {
		warmed += nodes[number].degree
	}
	touched := slices.Grow(c.touched, len(numbers))[:count+len(numbers)]
	for _, number := range numbers {
		node := &nodes[number]
		touched[count] = touchedNode{number, node.degree}
		count += int(bulk.OneIf(node.last != step))
		node.last = step
		node.degree += gain
	}
	c.touched, c.warmed = touched[:count], warmed
}

// settle returns the open step's bins with their gains, and the bins that its
// nodes have moved to.
func (c *growthShare) settle() (step, moved stepBins) {
	// left[0] and reached[0] take the nodes in their first two steps, which do not count.
	var left, reached [2]stepBins
	nodes, settled := c.nodes, uint16(max(len(c.done), 1)-1)
	for _, was := range c.touched {
		node := nodes[was.node]
		// A first step of 0, for the open one, wraps round.
		counts := bulk.OneIf(node.first-1 < settled) & 1
		from := &left[counts][network.DegreeBin(int64(was.degree))]
		from.Nodes, from.Degree, from.Gained = from.Nodes+1, from.Degree+int64(was.degree), from.Gained+int64(node.degree-was.degree)
		reached[counts].add(node.degree)
	}
	step, moved = c.open, c.open
	for b, gone := range left[1] {
		step[b].Gained = gone.Gained
		moved[b].Nodes += reached[1][b].Nodes - gone.Nodes
		moved[b].Degree += reached[1][b].Degree - gone.Degree
	}
	return step, moved
}

func (c *growthShare) closeStep() {
	closed, moved := c.settle()
	for _, number := range c.arrivedLast {
		moved.add(c.nodes[number].degree)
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

func (b *stepBins) add(degree uint32) {
	bin := &b[network.DegreeBin(int64(degree))]
	bin.Nodes++
	bin.Degree += int64(degree)
}
