package network

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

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

// WeighSteps sums some rows concurrently. add adds one step's links to a worker's
// Mixing and Pooled, and returns their number.
func WeighSteps(steps, rows, groups, pooled int, add func(step int, sums *WeighedLinks) int64) *WeighedLinks {
	// A worker's own sums must be small beside the rows that it counts.
	parts := make([]WeighedLinks, min(bulk.Workers(rows), 1+rows/(8*(groups*groups+pooled)+1)))
	for i := range parts {
		parts[i] = WeighedLinks{Mixing: NewMixing(groups), Pooled: slices.Grow([]PooledLinks(nil), pooled)[:pooled]}
	}
	all := &parts[0]
	all.Links = make([]int64, steps)
	bulk.Each(steps, len(parts), func(worker, step int) { all.Links[step] = add(step, &parts[worker]) })
	for _, part := range parts[1:] {
		for k, row := range part.Mixing {
			for l, weight := range row {
				all.Mixing[k][l] += weight
			}
		}
		for label, more := range part.Pooled {
			all.Pooled[label].Sent += more.Sent
			all.Pooled[label].Inside += more.Inside
		}
	}
	return all
}
