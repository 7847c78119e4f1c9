package count

import (
	"maps"
	"slices"

	"github.com/kindred/kindred/internal/network"
)

// degreeHistogram sums up the nodes of each degree: in place for the common low
// degrees, and in a map for the rest.
type degreeHistogram struct {
	low  [64]degreeSums
	high map[uint64]*degreeSums
}

// degreeSums are integers, so that they do not depend on how nodes are numbered.
type degreeSums struct {
	nodes                                int64
	crossSquares, crossSame, sameSquares uint64
	crossIn, sameIn, inSquares           uint64
}

func (s *degreeSums) addNode(cross, same, in uint64) {
	s.add(degreeSums{1, cross * cross, cross * same, same * same, cross * in, same * in, in * in})
}

func (s *degreeSums) add(more degreeSums) {
	s.nodes += more.nodes
	s.crossSquares += more.crossSquares
	s.crossSame += more.crossSame
	s.sameSquares += more.sameSquares
	s.crossIn += more.crossIn
	s.sameIn += more.sameIn
	s.inSquares += more.inSquares
}

func (h *degreeHistogram) at(degree uint64) *degreeSums {
	if degree < uint64(len(h.low)) {
		return &h.low[degree]
	}
	if h.high == nil {
		h.high = map[uint64]*degreeSums{}
	}
	if h.high[degree] == nil {
		h.high[degree] = &degreeSums{}
	}
	return h.high[degree]
}

// all yields the degrees that some node has, ascending.
func (h *degreeHistogram) all(yield func(uint64, degreeSums) bool) {
	for degree, sums := range h.low {
		if sums.nodes > 0 && !yield(uint64(degree), sums) {
			return
		}
	}
	for _, degree := range slices.Sorted(maps.Keys(h.high)) {
		if !yield(degree, *h.high[degree]) {
			return
		}
	}
}

func (h *degreeHistogram) merge(other *degreeHistogram) {
	for degree, sums := range other.all {
		h.at(degree).add(sums)
	}
}

func (h *degreeHistogram) entries() (entries []network.DegreeCount, products []network.EndProducts) {
	for degree, s := range h.all {
		entries = append(entries, network.DegreeCount{Degree: int64(degree), Nodes: s.nodes})
		products = append(products, network.EndProducts{
			CrossSquares: float64(s.crossSquares), CrossSame: float64(s.crossSame), SameSquares: float64(s.sameSquares),
			CrossIn: float64(s.crossIn), SameIn: float64(s.sameIn), InSquares: float64(s.inSquares),
		})
	}
	return entries, products
}
