package kpa

import (
	"math/bits"
	"slices"
	"sort"
)

// GrowthStep says who gained edges during one stretch of the history. Degree
// means in-degree if the graph is directed. Nodes first seen in this step or
// the one before are left out, since their own arrival is no attraction.
type GrowthStep struct {
	// Bins[b] covers the degrees of [DegreeBin] b when the step starts. The
	// last one holds a node.
	Bins []GrowthBin
}

// GrowthBin is one doubling bin of degree in one [GrowthStep].
type GrowthBin struct {
	Nodes  int64 // in the bin when the step starts
	Degree int64 // their total degree then
	Gained int64 // the degree that they gain during the step
}

// DegreeBin is the doubling bin of a degree: 0 for 0, and b for [2^(b−1), 2^b).
func DegreeBin(degree int64) int { return bits.Len64(uint64(degree)) }

// StepEnds cuts the history at timestamp boundaries into steps that each add at
// least 2% and at least 100 edges, and returns the row at which each ends. The
// last step takes what is left, so later edges never move an earlier cut.
func (tl *Timeline) StepEnds() []int {
	var ends []int
	var before int64
	for start := 0; start < len(tl.Times); {
		need := max(100, (before+49)/50)
		last := start
		if tl.Edges == nil {
			last = min(start+int(need), len(tl.Times)) - 1
		} else {
			for need -= tl.Edges[last]; need > 0 && last+1 < len(tl.Times); need -= tl.Edges[last] {
				last++
			}
		}
		later := tl.Times[last:]
		end := last + sort.Search(len(later), func(i int) bool { return later[i] > later[0] })
		before += tl.EdgesIn(start, end)
		ends = append(ends, end)
		start = end
	}
	return ends
}

// ScoredSteps keeps the steps that hold a scored edge, given all the steps of
// [Timeline.StepEnds].
func (tl *Timeline) ScoredSteps(steps []GrowthStep, ends []int) []GrowthStep {
	return steps[sort.SearchInts(ends, tl.FirstScored+1):]
}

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
