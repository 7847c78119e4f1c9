package network

import "sort"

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

// MeanDegree is that of the nodes in the bin, if it has any.
func (b GrowthBin) MeanDegree() float64 { return float64(b.Degree) / float64(b.Nodes) }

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
		end := EndOfTie(tl.Times, last)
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
