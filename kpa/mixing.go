package kpa

import (
	"github.com/kindred/kindred/internal/network"
)

// endsByGroup counts each group's edge ends.
func endsByGroup(mixing [][]int64) []int64 {
	degrees := make([]int64, len(mixing))
	for k, row := range mixing {
		for l, edges := range row {
			degrees[k] += edges
			degrees[l] += edges
		}
	}
	return degrees
}

// popularity is each group's degree, or its in-degree if the graph is directed.
func popularity(directed bool, mixing [][]int64) []int64 {
	if !directed {
		return endsByGroup(mixing)
	}
	inDegrees := make([]int64, len(mixing))
	for _, row := range mixing {
		for l, edges := range row {
			inDegrees[l] += edges
		}
	}
	return inDegrees
}

// linksOf counts an undirected edge once from each end.
func linksOf(directed bool, mixing [][]int64) [][]int64 {
	if directed {
		return mixing
	}
	links := network.NewMixing(len(mixing))
	for k, row := range links {
		for l := range row {
			row[l] = mixing[k][l] + mixing[l][k]
		}
	}
	return links
}
