package kpa

import (
	"cmp"
	"slices"

	"github.com/kindred/kindred/internal/network"
)

// doublingBins pools a histogram by [network.DegreeBin]. There is always a bin 0.
func doublingBins(histogram []DegreeCount) []network.GrowthBin {
	bins := make([]network.GrowthBin, 1)
	for _, entry := range histogram {
		b := network.DegreeBin(entry.Degree)
		for len(bins) <= b {
			bins = append(bins, network.GrowthBin{})
		}
		bins[b].Nodes += entry.Nodes
		bins[b].Degree += entry.Nodes * entry.Degree
	}
	return bins
}

// mergedDegrees is the whole graph's histogram of degree or of in-degree.
func mergedDegrees(s *Summary, inDegrees bool) []DegreeCount {
	var entries []DegreeCount
	for k := range s.Groups {
		if inDegrees {
			entries = append(entries, s.Groups[k].InDegrees...)
		} else {
			entries = append(entries, s.Groups[k].Degrees...)
		}
	}
	return mergeEqualDegrees(entries)
}

func mergeEqualDegrees(entries []DegreeCount) []DegreeCount {
	slices.SortFunc(entries, func(a, b DegreeCount) int { return cmp.Compare(a.Degree, b.Degree) })
	merged := entries[:0]
	for _, entry := range entries {
		if last := len(merged) - 1; last >= 0 && merged[last].Degree == entry.Degree {
			merged[last].Nodes += entry.Nodes
		} else {
			merged = append(merged, entry)
		}
	}
	return merged
}
