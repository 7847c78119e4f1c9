package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// SourcesByValue holds the sources of some edges, sorted by a slice's value.
type SourcesByValue struct {
	graph *network.Graph
	// Edges counts each value's edges.
	Edges []int64
	// lists has each value's same-group edges, and then its cross-group ones.
	lists []sourceList
}

// sourceList has no weights if the graph has none.
type sourceList struct {
	nodes   []uint32
	weights []int64
}

// SortSources takes the picked rows in [from, to). codeOf gives a row's value,
// counted from 1, or 0 if it has none.
func SortSources(graph *network.Graph, picked *bulk.Mask, from, to, values int, codeOf func(row int) uint8) *SourcesByValue {
	s := &SourcesByValue{graph, make([]int64, values), make([]sourceList, 2*values)}
	for row := from; row < to; row++ {
		value, edge := int(codeOf(row))-1, graph.Edges[row]
		if value < 0 || !picked.Has(row) {
			continue
		}
		list, edges := &s.lists[2*value+int(bulk.OneIf(graph.GroupOf[edge.Source] != graph.GroupOf[edge.Target]))], int64(1)
		if list.nodes = append(list.nodes, edge.Source); graph.Weights != nil {
			edges = graph.Weights[row]
			list.weights = append(list.weights, edges)
		}
		s.Edges[value] += edges
	}
	return s
}

// sourceEdges counts a source's edges of one value, and those of them that cross groups.
type sourceEdges struct{ all, cross int64 }

// tally adds a value's edges to their sources, and lists those.
func (s *SourcesByValue) tally(value int, byNode []sourceEdges) (sources []uint32) {
	for cross, list := range s.lists[2*value:][:2] {
		for i, node := range list.nodes {
			own, edges := &byNode[node], int64(1)
			if list.weights != nil {
				edges = list.weights[i]
			}
			if own.all == 0 {
				sources = append(sources, node)
			}
			own.all, own.cross = own.all+edges, own.cross+edges*int64(cross)
		}
	}
	return sources
}

// Sums describes the sources of each value beside their edges of the baseline.
func (s *SourcesByValue) Sums(baseline int) (sums []network.SourceSums) {
	if len(s.Edges) == 0 {
		return nil
	}
	base, byNode := bulk.Make[sourceEdges](len(s.graph.GroupOf)), bulk.Make[sourceEdges](len(s.graph.GroupOf))
	s.tally(baseline, base)
	places := map[network.SourceKey]int{}
	var products [][2]bulk.ProductSum
	for value := range s.Edges {
		for _, node := range s.tally(value, byNode) {
			own, other := byNode[node], base[node]
			byNode[node] = sourceEdges{}
			key := network.SourceKey{Value: value, Group: int(s.graph.GroupOf[node]), Edges: own.all, BaselineEdges: other.all}
			place, known := places[key]
			if !known {
				place, places[key] = len(sums), len(sums)
				sums, products = append(sums, network.SourceSums{SourceKey: key}), append(products, [2]bulk.ProductSum{})
			}
			sum := &sums[place]
			sum.Sources, sum.Cross, sum.BaselineCross = sum.Sources+1, sum.Cross+own.cross, sum.BaselineCross+other.cross
			products[place][0].Add(uint64(own.cross), uint64(own.cross))
			products[place][1].Add(uint64(own.cross), uint64(other.cross))
		}
	}
	for i := range sums {
		sums[i].CrossSquares, sums[i].CrossBoth = products[i][0].Float(), products[i][1].Float()
	}
	return sums
}
