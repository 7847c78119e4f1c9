package count

import (
	"maps"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// degreeHistogram sums up the nodes of each degree: in place for the common low
// degrees, and in a map for the rest.
type degreeHistogram struct {
	low  []degreeSums
	high map[uint64]*degreeSums
}

// degreeSums are integers, so that they do not depend on how nodes are numbered.
type degreeSums struct {
	nodes                                int64
	crossSquares, crossSame, sameSquares bulk.ProductSum
	crossIn, sameIn, inSquares           bulk.ProductSum
}

func (s *degreeSums) addNode(at *nodeEnds) {
	same, cross, in := at.all-at.cross, at.cross, at.in
	s.nodes++
	s.crossSquares.Add(cross, cross)
	s.crossSame.Add(cross, same)
	s.sameSquares.Add(same, same)
	if in > 0 {
		s.crossIn.Add(cross, in)
		s.sameIn.Add(same, in)
		s.inSquares.Add(in, in)
	}
}

func (s *degreeSums) add(more degreeSums) {
	s.nodes += more.nodes
	s.crossSquares.Merge(more.crossSquares)
	s.crossSame.Merge(more.crossSame)
	s.sameSquares.Merge(more.sameSquares)
	s.crossIn.Merge(more.crossIn)
	s.sameIn.Merge(more.sameIn)
	s.inSquares.Merge(more.inSquares)
}

func (h *degreeHistogram) at(degree uint64) *degreeSums {
	if h.low == nil {
		h.low, h.high = make([]degreeSums, 64), map[uint64]*degreeSums{}
	}
	if degree < uint64(len(h.low)) {
		return &h.low[degree]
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
			CrossSquares: s.crossSquares.Float(), CrossSame: s.crossSame.Float(), SameSquares: s.sameSquares.Float(),
			CrossIn: s.crossIn.Float(), SameIn: s.sameIn.Float(), InSquares: s.inSquares.Float(),
		})
	}
	return entries, products
}
