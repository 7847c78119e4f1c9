package count

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Rows hold what does not depend on groups: the picked rows' times, their growth
// and their nodes. Counters that share them must take turns, and none may ask for fewer
// edges than another has.
type Rows struct {
	*links
	growth growthCounter
	// seen marks the nodes of the first seenEdges edges.
	seen      bulk.Bits
	seenEdges int
}

// NewRows picks rows of a valid graph. Summaries get their Steps only if countGrowth is set.
func NewRows(graph *network.Graph, picked *bulk.Mask, countGrowth bool) *Rows {
	r := &Rows{links: &links{graph, picked, picked.Before(len(graph.Edges)), timesOf(graph, picked), bulk.Picked(picked, graph.Weights)}}
	if countGrowth && graph.Times != nil {
		r.growth = newGrowthCounter(r.links)
	}
	return r
}

// Match reports whether another grouping of the same table picks and weighs the same rows.
func (r *Rows) Match(graph *network.Graph, picked *bulk.Mask) bool {
	return r != nil && r.picked.Equal(picked) && (r.weights == nil) == (graph.Weights == nil)
}

// nodesBefore counts, by a graph's groups, the distinct nodes in the first edges.
func (r *Rows) nodesBefore(edges int, graph *network.Graph) []int64 {
	perGroup := make([]int64, len(graph.Groups))
	if edges == 0 {
		return perGroup
	}
	if r.seen == nil {
		r.seen = bulk.NewBits(len(graph.GroupOf))
	}
	r.eachBlock(r.seenEdges, edges, func(_ int, block []network.Edge) {
		for _, edge := range block {
			r.seen.Set(int(edge.Source), 1)
			r.seen.Set(int(edge.Target), 1)
		}
	})
	r.seenEdges = edges
	for node, group := range graph.GroupOf {
		if r.seen.Has(node) {
			perGroup[group]++
		}
	}
	return perGroup
}

// links are the picked rows of a graph. The rest of this package counts by their
// places, not by the graph's rows.
type links struct {
	graph  *network.Graph
	picked *bulk.Mask
	size   int
	// times and weights are by place, as a Timeline needs them.
	times   []network.Tick
	weights []int64
}

// blockSize is how many edges are counted at a time. Looking all their nodes up
// first lets the cache misses overlap.
const blockSize = 512

// eachBlock hands over the edges at the places [from, to), with the first one's place.
func (l *links) eachBlock(from, to int, use func(first int, edges []network.Edge)) {
	room := make([]network.Edge, blockSize)
	for ; from < to; from += blockSize {
		use(from, bulk.Pick(l.picked, l.graph.Edges, from, min(from+blockSize, to), room))
	}
}

// timesOf returns the picked rows' times, with the undated just before the rest.
func timesOf(graph *network.Graph, picked *bulk.Mask) []network.Tick {
	times := bulk.Picked(picked, graph.Times)
	undated, _ := slices.BinarySearch(times, network.NoTime+1)
	if undated > 0 && picked == nil {
		times = slices.Clone(times)
	}
	var first network.Tick
	if undated < len(times) {
		first = times[undated] - 1
	}
	for place := range undated {
		times[place] = first
	}
	return times
}
