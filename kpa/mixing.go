package kpa

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

func mixingWithout(whole, part [][]int64) [][]int64 {
	rest := network.NewMixing(len(whole))
	addMixing(rest, whole, 1)
	addMixing(rest, part, -1)
	return rest
}

func addMixing(sum, more [][]int64, sign int64) {
	for k, row := range more {
		for l, edges := range row {
			sum[k][l] += sign * edges
		}
	}
}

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

// mixingFrom counts the edges from a row on by their groups, reading those rows or
// the others, whichever are fewer. If the graph is undirected, only the sum of
// the cells [k][l] and [l][k] has a meaning.
func (h *History) mixingFrom(row int) [][]int64 {
	if rows := len(h.timeline.Times); row >= rows/2 {
		return h.countMixing(row, rows)
	}
	return mixingWithout(h.summary.Mixing, h.countMixing(0, row))
}

func (h *History) countMixing(from, to int) [][]int64 {
	tl, groups, rows := h.timeline, len(h.summary.Groups), to-from
	// A worker's own matrix must be small beside the rows that it counts.
	parts := make([][][]int64, min(bulk.Workers(rows), 1+rows/(8*groups*groups)))
	bulk.Split(rows, len(parts), func(part, first, end int) {
		first, end = from+first, from+end
		mixing, targets := network.NewMixing(groups), tl.Target[first:end]
		for i, source := range tl.Source[first:end] {
			mixing[source][targets[i]] += tl.EdgesOf(first + i)
		}
		parts[part] = mixing
	})
	for _, part := range parts[1:] {
		addMixing(parts[0], part, 1)
	}
	return parts[0]
}
