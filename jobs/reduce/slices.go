package reduce

import (
	"slices"

	"github.com/kindred/kindred/config"
)

// Baseline picks the value that a slice's others are compared with: the one that
// is set or, if that has no scored edge, the first of the largest. values are
// sorted, and edges counts each one's scored edges.
func Baseline(slice *config.Slice, values []string, edges []int64) int {
	if set := slices.Index(values, slice.Baseline); set >= 0 && edges[set] > 0 || len(values) == 0 {
		return max(set, 0)
	}
	return slices.Index(edges, slices.Max(edges))
}
