package kpa

import (
	"cmp"
	"math/bits"
	"slices"
)

// DegreeCount is one entry of a degree histogram.
type DegreeCount struct {
	Degree int64 `json:"degree"`
	Nodes  int64 `json:"nodes"`
}

// DegreeBin is the doubling bin of a degree: 0 for 0, and b for [2^(b−1), 2^b).
func DegreeBin(degree int64) int { return bits.Len64(uint64(degree)) }

// degreeBinRange undoes [DegreeBin].
func degreeBinRange(bin int) (from, to int64) { return 1 << bin / 2, 1 << bin }

// doublingBins pools a histogram by [DegreeBin]. There is always a bin 0.
func doublingBins(histogram []DegreeCount) []GrowthBin {
	bins := make([]GrowthBin, 1)
	for _, entry := range histogram {
		b := DegreeBin(entry.Degree)
		for len(bins) <= b {
			bins = append(bins, GrowthBin{})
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

// degreeHistogram counts the common low degrees in place and lists the rest.
type degreeHistogram struct {
	low  [256]int64
	high []uint64
}

func (h *degreeHistogram) add(degree uint64) {
	if degree < uint64(len(h.low)) {
		h.low[degree]++
	} else {
		h.high = append(h.high, degree)
	}
}

func (h *degreeHistogram) merge(other *degreeHistogram) {
	for degree, nodes := range other.low {
		h.low[degree] += nodes
	}
	h.high = append(h.high, other.high...)
}

func (h *degreeHistogram) entries() (entries []DegreeCount) {
	for degree, nodes := range h.low {
		if nodes > 0 {
			entries = append(entries, DegreeCount{int64(degree), nodes})
		}
	}
	slices.Sort(h.high)
	for i, degree := range h.high {
		if i == 0 || degree != h.high[i-1] {
			entries = append(entries, DegreeCount{Degree: int64(degree)})
		}
		entries[len(entries)-1].Nodes++
	}
	return entries
}
