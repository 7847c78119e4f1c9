package network

import "math/bits"

// DegreeCount is one entry of a degree histogram.
type DegreeCount struct {
	Degree int64 `json:"degree"`
	Nodes  int64 `json:"nodes"`
}

// DegreeBins is more than the [DegreeBin] of any degree.
const DegreeBins = 52

// DegreeBin is the doubling bin of a degree: 0 for 0, and b for [2^(b−1), 2^b).
func DegreeBin(degree int64) int { return bits.Len64(uint64(degree)) }

// DegreeBinRange undoes [DegreeBin].
func DegreeBinRange(bin int) (from, to int64) { return 1 << bin / 2, 1 << bin }
