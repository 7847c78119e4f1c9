package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// share is one worker's part of a [tally].
type share struct {
	groups int
	cells  []int64
	// Without weights, carried lists, by block of nodes, each time that a count has
	// overflowed: the node, above a bit for which count. full has the latest.
	nodes    []packedNode
	carried  [][]uint64
	full     [2 * blockSize]uint64
	inDegree []uint32
	// With weights, wide takes the place of all those.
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
// same-group and of cross-group edge ends. Above each count is a bit for its overflow.
type packedNode uint32

const (
	fieldBits  = 10
	fieldMask  = 1<<fieldBits - 1
	sameShift  = fieldBits
	crossShift = sameShift + fieldBits + 1
	overflow   = 1<<(sameShift+fieldBits) | 1<<(crossShift+fieldBits)
)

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
	s.nodes, s.carried = bulk.Make[packedNode](nodes), make([][]uint64, nodes/blockSize+1)
	for node, group := range l.graph.GroupOf {
		s.nodes[node] = packedNode(group & fieldMask)
	}
	if l.graph.Directed {
		s.inDegree = bulk.Make[uint32](nodes)
	}
	return s
}

// add counts a block of edges, and notes the groups at their ends. Its loops are
// functions of their own, without calls, so that each keeps to the registers.
func (s *share) add(edges []network.Edge, sources, targets []uint16) {
	s.findGroups(edges, sources, targets)
	for _, full := range s.full[:s.countEnds(edges)] {
		s.carried[full>>1/blockSize] = append(s.carried[full>>1/blockSize], full)
	}
	if inDegree := s.inDegree; inDegree != nil {
		for _, edge := range edges {
			inDegree[edge.Target]++
		}
	}
}

//go:noinline
func (s *share) findGroups(edges []network.Edge, sources, targets []uint16) {
	nodes := s.nodes
	sources, targets = sources[:len(edges)], targets[:len(edges)]
	for i, edge := range edges {
		sources[i], targets[i] = uint16(nodes[edge.Source]&fieldMask), uint16(nodes[edge.Target]&fieldMask)
	}
	cells, groups := s.cells, s.groups
	for i, source := range sources {
		cells[int(source)*groups+int(targets[i])]++
	}
}

// countEnds returns how many counts it has emptied, and listed in full.
func (s *share) countEnds(edges []network.Edge) (filled uint) {
	nodes := s.nodes
	for _, edge := range edges {
		source, target := &nodes[edge.Source], &nodes[edge.Target]
		one := packedNode(1) << sameShift
		if (*source^*target)&fieldMask != 0 {
			one = 1 << crossShift
		}
		*source += one
		if *target += one; (*source|*target)&overflow == 0 {
			continue
		}
		for _, node := range [2]uint32{edge.Source, edge.Target} {
			if nodes[node]&overflow != 0 {
				nodes[node] &^= overflow
				s.full[filled%uint(len(s.full))] = uint64(node)<<1 | uint64(one>>crossShift)
				filled++
			}
		}
	}
	return filled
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

// addEnds adds the share's counts to those of a run of nodes. It starts at a multiple of blockSize.
func (s *share) addEnds(first int, nodes []nodeEnds) {
	if s.wide != nil {
		for i, ends := range s.wide[first:][:len(nodes)] {
			nodes[i] = nodeEnds{nodes[i][0] + ends[0], nodes[i][1] + ends[1], nodes[i][2] + ends[2]}
		}
		return
	}
	for i, packed := range s.nodes[first:][:len(nodes)] {
		nodes[i][sameEnds] += uint64(packed >> sameShift & fieldMask)
		nodes[i][crossEnds] += uint64(packed >> crossShift & fieldMask)
	}
	if s.inDegree != nil {
		for i, in := range s.inDegree[first:][:len(nodes)] {
			nodes[i][inEnds] += uint64(in)
		}
	}
	for _, hub := range s.carried[first/blockSize] {
		nodes[int(hub>>1)-first][hub&1] += fieldMask + 1
	}
}
