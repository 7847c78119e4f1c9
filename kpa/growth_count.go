package kpa

import "slices"

const degreeBins = 33

// growthNode packs into 8 bytes what one cache miss should fetch.
type growthNode struct {
	degree uint32
	// first and last are the steps, counted from 1, that touched the node; 0 if none.
	first, last uint16
}

// growthCounter walks edges in time order and counts each step's bins.
type growthCounter struct {
	nodes []growthNode
	// open is the step being counted, and done the steps before it.
	open [degreeBins]GrowthBin
	done []GrowthStep
	// touched holds the nodes of the open step, with their degrees before it.
	touched []touchedNode
	// arrivedLast holds the nodes first seen in the step before.
	arrivedLast, spare []uint32
	walked             int
	// warmed keeps the compiler from dropping the loads that warm the cache.
	warmed uint32
}

type touchedNode struct{ node, degree uint32 }

// steps counts the edges that earlier calls have not, and returns every step.
func (c *growthCounter) steps(edges []Edge, directed bool, ends []int) []GrowthStep {
	for _, end := range ends[len(c.done):] {
		for block := range slices.Chunk(edges[c.walked:end], tallyBlock) {
			c.add(block, uint32(oneIf(!directed)))
		}
		c.walked = end
		if end < len(edges) {
			c.closeStep()
		}
	}
	return append(slices.Clip(c.done), c.openStep())
}

func (c *growthCounter) step() uint16 { return uint16(len(c.done) + 1) }

// add does not branch on whether a node is new to the step, which cannot be predicted.
func (c *growthCounter) add(edges []Edge, sourceGain uint32) {
	nodes, step, count := c.nodes, c.step(), len(c.touched)
	var warmed uint32
	for _, edge := range edges {
		warmed += nodes[edge.Source].degree + nodes[edge.Target].degree
	}
	touched := slices.Grow(c.touched, 2*len(edges))[:count+2*len(edges)]
	touch := func(number, gain uint32) {
		node := &nodes[number]
		touched[count] = touchedNode{number, node.degree}
		count += int(oneIf(node.last != step))
		node.last = step
		node.degree += gain
	}
	for _, edge := range edges {
		touch(edge.Source, sourceGain)
		touch(edge.Target, 1)
	}
	c.touched, c.warmed = touched[:count], warmed
}

// weight is 1 if a node counts, which it does not in its first two steps, and else 0.
func (c *growthCounter) weight(node growthNode) int64 {
	return oneIf(node.first != 0) & oneIf(node.first+1 < c.step())
}

func (c *growthCounter) openStep() GrowthStep {
	bins := c.open
	for _, was := range c.touched {
		node := c.nodes[was.node]
		bins[DegreeBin(int64(was.degree))].Gained += c.weight(node) * int64(node.degree-was.degree)
	}
	used := degreeBins
	for used > 0 && bins[used-1].Nodes == 0 {
		used--
	}
	return GrowthStep{Bins: bins[:used]}
}

func (c *growthCounter) closeStep() {
	closed, arrived := c.openStep(), c.spare[:0]
	for _, was := range c.touched {
		node := &c.nodes[was.node]
		weight := c.weight(*node)
		c.move(was.degree, -weight)
		c.move(node.degree, weight)
		if node.first == 0 {
			node.first, arrived = c.step(), append(arrived, was.node)
		}
	}
	for _, number := range c.arrivedLast {
		c.move(c.nodes[number].degree, 1)
	}
	c.done, c.touched = append(c.done, closed), c.touched[:0]
	c.arrivedLast, c.spare = arrived, c.arrivedLast
}

func (c *growthCounter) move(degree uint32, nodes int64) {
	bin := &c.open[DegreeBin(int64(degree))]
	bin.Nodes += nodes
	bin.Degree += nodes * int64(degree)
}
