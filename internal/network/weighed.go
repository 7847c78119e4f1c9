package network

import "slices"

// WeightStep gives a weight to the links from a time on, until the next step.
// Weights are whole numbers, so that their sums do not depend on any order.
type WeightStep struct {
	From   Tick
	Weight int64
}

// WeighedLinks holds what the tuning tables are fitted to: sums over first links,
// the organic ones if any are named, under a list of [WeightStep] in time order.
// Links before the first step do not count. Without times there is one step.
type WeighedLinks struct {
	// Links counts the links of each step.
	Links []int64
	// Mixing sums their weights by group. In an undirected graph only the sum of
	// the cells [k][l] and [l][k] has a meaning.
	Mixing [][]int64
	// Pooled has an entry for each label of the pooled group.
	Pooled []PooledLinks
}

// PooledLinks holds the sums for one label that was pooled with others, after
// any merging.
type PooledLinks struct {
	// Sent is the weight of the links from its nodes, and Inside of those among
	// them. An undirected edge is a link each way.
	Sent, Inside int64
	// Popularity is its nodes' degree (in-degree, if directed) over all first links,
	// whatever the steps, organic or not.
	Popularity int64
}

// StepRows returns the rows [from, to) of some sorted times that a step covers.
func StepRows(times []Tick, steps []WeightStep, step int) (from, to int) {
	from, _ = slices.BinarySearch(times, steps[step].From)
	if to = len(times); step+1 < len(steps) {
		to, _ = slices.BinarySearch(times, steps[step+1].From)
	}
	return from, to
}

// AddMixing adds one matrix to another.
func AddMixing(sum, more [][]int64) {
	for k, row := range more {
		for l, edges := range row {
			sum[k][l] += edges
		}
	}
}
