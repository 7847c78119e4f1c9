package kpa

import "slices"

const degreeBins = 33

// growthNode packs into 8 bytes what one cache miss should fetch.
type growthNode struct {
	degree uint32
	// step is the last step, counted from 1, that touched the node; 0 if none.
	step uint16
	// settled is set once the node is old enough to count.
	settled bool
}

// growthCounter walks edges in time order and counts each step's bins.
type growthCounter struct {
	nodes []growthNode
	// open is the step being counted, and done the steps before it.
	open [degreeBins]GrowthBin
	done []GrowthStep
	// touched holds the settled nodes that gained in the open step, and
	// arrived the nodes first seen in it and in the step before.
	touched              []touchedNode
	arrived, arrivedLast []uint32
	walked               int
}

type touchedNode struct{ node, degree uint32 }

// steps counts the edges that earlier calls have not, and returns every step.
func (c *growthCounter) steps(edges []Edge, directed bool, ends []int) []GrowthStep {
	for _, end := range ends[len(c.done):] {
		for _, edge := range edges[c.walked:end] {
			c.add(edge, directed)
		}
		c.walked = end
		if end < len(edges) {
			c.closeStep()
		}
	}
	return append(slices.Clip(c.done), c.openStep())
}

func (c *growthCounter) add(edge Edge, directed bool) {
	step := uint16(len(c.done) + 1)
	source, target := &c.nodes[edge.Source], &c.nodes[edge.Target]
	if source.step != step {
		c.touch(edge.Source, step)
	}
	if target.step != step {
		c.touch(edge.Target, step)
	}
	target.degree++
	if !directed {
		source.degree++
	}
}

func (c *growthCounter) touch(number uint32, step uint16) {
	node := &c.nodes[number]
	if node.step == 0 {
		c.arrived = append(c.arrived, number)
	} else if node.settled {
		c.touched = append(c.touched, touchedNode{number, node.degree})
	}
	node.step = step
}

func (c *growthCounter) openStep() GrowthStep {
	bins := c.open
	for _, was := range c.touched {
		bins[DegreeBin(int64(was.degree))].Gained += int64(c.nodes[was.node].degree - was.degree)
	}
	used := degreeBins
	for used > 0 && bins[used-1].Nodes == 0 {
		used--
	}
	return GrowthStep{Bins: bins[:used]}
}

func (c *growthCounter) closeStep() {
	c.done = append(c.done, c.openStep())
	for _, was := range c.touched {
		c.move(was.degree, -1)
		c.move(c.nodes[was.node].degree, 1)
	}
	for _, number := range c.arrivedLast {
		c.nodes[number].settled = true
		c.move(c.nodes[number].degree, 1)
	}
	c.touched = c.touched[:0]
	c.arrived, c.arrivedLast = c.arrivedLast[:0], c.arrived
}

func (c *growthCounter) move(degree uint32, nodes int64) {
	bin := &c.open[DegreeBin(int64(degree))]
	bin.Nodes += nodes
	bin.Degree += nodes * int64(degree)
}
