package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// share is one worker's part of a [tally].
type share struct {
	groups int
	cells  []int64
	// Without weights, carried holds the ends that hubs' own counters had no room for.
	nodes    []packedNode
	carried  map[uint32][2]uint64
	inDegree []uint32
	// With weights, wide takes the place of those three.
	wide []nodeEnds
}

// nodeEnds counts a node's edge ends.
type nodeEnds [3]uint64

// The counts in [nodeEnds]: of same-group edges, of cross-group edges and, if the
// graph is directed, of those that come in.
const (
	sameEnds = iota
	crossEnds
	inEnds
)

// packedNode has 4 bytes, so that more nodes fit the cache and one miss serves
// all. From the low bits up, it has three fields: the group, and the counts of
// same-group and of cross-group edge ends.
type packedNode uint32

const (
	fieldBits = 10
	fieldMask = 1<<fieldBits - 1
	// hasCarried marks a node that has more ends in its share's carried.
	hasCarried = 1 << 31
)

// endsShift locates the count for sameEnds or crossEnds.
func endsShift(cross int64) uint { return uint(fieldBits+fieldBits*cross) & 31 }

// shareBytes is about what a share takes for each node.
func shareBytes(l *links) int {
	if l.weights != nil {
		return 24
	}
	return 4
}

func newShare(l *links) *share {
	// The padding keeps workers off each other's cache lines.
	const padding = 16
	groups, nodes := len(l.graph.Groups), len(l.graph.GroupOf)
	s := &share{groups: groups, cells: make([]int64, groups*groups+padding)}
	if l.weights != nil {
		s.wide = bulk.Make[nodeEnds](nodes)
		return s
	}
	s.nodes, s.carried = bulk.Make[packedNode](nodes), map[uint32][2]uint64{}
	for node, group := range l.graph.GroupOf {
		s.nodes[node] = packedNode(group & fieldMask)
	}
	if l.graph.Directed {
		s.inDegree = bulk.Make[uint32](nodes)
	}
	return s
}

// add counts a block of edges, and notes the groups at their ends.
func (s *share) add(edges []network.Edge, sources, targets []uint16) {
	nodes, cells, groups := s.nodes, s.cells, s.groups
	sources, targets = sources[:len(edges)], targets[:len(edges)]
	for i, edge := range edges {
		sources[i], targets[i] = uint16(nodes[edge.Source]&fieldMask), uint16(nodes[edge.Target]&fieldMask)
	}
	for i, edge := range edges {
		cross := bulk.OneIf(sources[i] != targets[i])
		one, full := packedNode(1)<<endsShift(cross), packedNode(fieldMask)<<endsShift(cross)
		if nodes[edge.Source] += one; nodes[edge.Source]&full == full {
			s.carry(edge.Source, cross)
		}
		if nodes[edge.Target] += one; nodes[edge.Target]&full == full {
			s.carry(edge.Target, cross)
		}
		cells[int(sources[i])*groups+int(targets[i])]++
	}
	if inDegree := s.inDegree; inDegree != nil {
		for _, edge := range edges {
			inDegree[edge.Target]++
		}
	}
}

// carry empties a count that is full.
func (s *share) carry(node uint32, cross int64) {
	carried := s.carried[node]
	carried[cross] += fieldMask
	s.carried[node], s.nodes[node] = carried, s.nodes[node]&^(fieldMask<<endsShift(cross))|hasCarried
}

// addWeighted is add for edges that each stand for several.
func (s *share) addWeighted(graph *network.Graph, edges []network.Edge, weights []int64, sources, targets []uint16) {
	for i, edge := range edges {
		sources[i], targets[i] = graph.GroupOf[edge.Source], graph.GroupOf[edge.Target]
		s.cells[int(sources[i])*s.groups+int(targets[i])] += weights[i]
	}
	wide, directed := s.wide, uint64(bulk.OneIf(graph.Directed))
	for i, edge := range edges {
		cross, weight := bulk.OneIf(sources[i] != targets[i]), uint64(weights[i])
		wide[edge.Source][cross] += weight
		wide[edge.Target][cross] += weight
		wide[edge.Target][inEnds] += weight * directed
	}
}

// addEnds adds the share's counts to those of a run of nodes.
func (s *share) addEnds(first int, nodes []nodeEnds) {
	for i := range nodes {
		at, node := &nodes[i], first+i
		if s.wide != nil {
			for kind, ends := range s.wide[node] {
				at[kind] += ends
			}
			continue
		}
		packed := s.nodes[node]
		at[sameEnds] += uint64(packed >> endsShift(sameEnds) & fieldMask)
		at[crossEnds] += uint64(packed >> endsShift(crossEnds) & fieldMask)
		if packed&hasCarried != 0 {
			carried := s.carried[uint32(node)]
			at[sameEnds], at[crossEnds] = at[sameEnds]+carried[sameEnds], at[crossEnds]+carried[crossEnds]
		}
		if s.inDegree != nil {
			at[inEnds] += uint64(s.inDegree[node])
		}
	}
}
