package kpa

import (
	"cmp"
	"slices"
)

// MostDistinctCells bounds [DistinctPairs.Mixing]. It holds every cell of 32 groups.
const MostDistinctCells = 1024

// DistinctPairs describes the groups with each pair of members counted once, so
// that a few busy pairs cannot speak for a group.
type DistinctPairs struct {
	// Edges counts the first links, scored or not.
	Edges    int64      `json:"edges"`
	Exposure []Exposure `json:"exposure"`
	// Mixing has the cells with the most of those links, from the largest down.
	// Sent and Received count each group's, with an undirected edge as a link each way.
	Mixing   []MixingCell `json:"mixing"`
	Sent     []int64      `json:"sent"`
	Received []int64      `json:"received"`
}

// CountDistinctPairs describes a graph that holds only first links.
func CountDistinctPairs(first *Summary) *DistinctPairs {
	cells := first.MixingCells()
	slices.SortStableFunc(cells, func(a, b MixingCell) int { return cmp.Compare(b.Edges, a.Edges) })
	pairs := &DistinctPairs{
		Edges: first.Edges(), Exposure: FitExposure(first, first), Mixing: append([]MixingCell{}, cells[:min(len(cells), MostDistinctCells)]...),
		Sent: endsByGroup(first.Mixing), Received: popularity(first.Directed, first.Mixing),
	}
	if first.Directed {
		for k, received := range pairs.Received {
			pairs.Sent[k] -= received
		}
	}
	return pairs
}
