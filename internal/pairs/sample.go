package pairs

import (
	"math"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Sample holds all the rows of a few pairs, chosen by hash. It spares most tables a [Scan].
type Sample struct {
	edges   []network.Edge
	weights []int64
	// oneIn is the inverse of a pair's chance to be chosen.
	oneIn uint64
	rows  []uint32
}

// NewSample samples undirected rows. A small table has no sample, since its scan costs little.
func NewSample(edges []network.Edge, weights []int64) *Sample {
	const sampleRows = 1 << 14
	s := &Sample{edges: edges, weights: weights, oneIn: uint64(len(edges) / sampleRows)}
	if s.oneIn < 8 {
		return s
	}
	limit, parts := math.MaxUint64/s.oneIn, make([][]uint32, bulk.Workers(len(edges)))
	bulk.Split(len(edges), len(parts), func(part, from, to int) {
		for row, edge := range edges[from:to] {
			if Hash(edge, false) < limit {
				parts[part] = append(parts[part], uint32(from+row))
			}
		}
	})
	s.rows = slices.Concat(parts...)
	return s
}

// MirroredUnder reports whether it is beyond doubt that, of the edges in the picked
// rows before a row, less than a share pair off with an opposite one. No pair counts
// for more than a few average rows, so one busy pair cannot sway it, and the margin
// of 7 standard deviations fails less than once in 10⁹ runs.
func (s *Sample) MirroredUnder(share float64, picked *bulk.Mask, rows int) bool {
	const mostRowsAPair, margin = 4, 7
	nets := map[uint64]int64{}
	for _, row := range s.rows {
		if edge := s.edges[row]; int(row) < rows && picked.Has(int(row)) && edge.Source != edge.Target {
			nets[Hash(edge, false)] += (1 - 2*int64(isBackward(edge))) * network.WeightOf(s.weights, int(row))
		}
	}
	edges := bulk.Total(picked, s.weights, rows)
	most := mostRowsAPair * edges / int64(max(picked.Before(rows), 1))
	var unmatched float64
	for _, net := range nets {
		unmatched += float64(min(max(net, -net), most))
	}
	return (unmatched-margin*math.Sqrt(float64(most)*unmatched))*float64(s.oneIn) > (1-share)*float64(edges)
}
