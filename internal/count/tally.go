package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// tally counts edges by node and by pair of groups. Each worker has a share of
// its own, since atomic counters would make hubs a bottleneck.
type tally struct {
	graph  *network.Graph
	shares []tallyShare
	// The groups of each edge's ends, kept only for a timeline.
	sourceGroups, targetGroups []uint16
}

type tallyShare struct {
	nodes []tallyNode
	// carried holds the ends that hubs' own counters had no room for.
	carried  map[uint32][2]uint64
	inDegree []uint32
	cells    []int64
}

// tallyNode packs a node into 4 bytes, so that more nodes fit the cache and one
// miss serves all. From the low bits up, it has three fields: the group, and the
// counts of same-group and of cross-group edge ends.
type tallyNode uint32

const (
	fieldBits = 10
	fieldMask = 1<<fieldBits - 1
	// hasCarried marks a node that has more ends in its share's carried.
	hasCarried = 1 << 31
)

// endsShift locates the same-group count for 0, and the cross-group count for 1.
func endsShift(cross int64) uint { return uint(fieldBits+fieldBits*cross) & 31 }

func newTally(graph *network.Graph) *tally {
	nodes, edges := len(graph.GroupOf), len(graph.Edges)
	// Beyond two, shares may take no more memory than a byte or so an edge.
	t := &tally{graph: graph, shares: make([]tallyShare, min(bulk.Workers(edges), 2+edges/(4*nodes+1)))}
	bulk.Each(len(t.shares), len(t.shares), func(_, i int) {
		share := tallyShare{
			nodes: bulk.Make[tallyNode](nodes), carried: map[uint32][2]uint64{},
			cells: make([]int64, len(graph.Groups)*len(graph.Groups)+cacheLine),
		}
		for node, group := range graph.GroupOf {
			share.nodes[node] = tallyNode(group & fieldMask)
		}
		if graph.Directed {
			share.inDegree = bulk.Make[uint32](nodes)
		}
		t.shares[i] = share
	})
	if graph.Times != nil {
		t.sourceGroups, t.targetGroups = bulk.Make[uint16](edges), bulk.Make[uint16](edges)
	}
	return t
}

// cacheLine is the padding, in counters, that keeps workers off each other's lines.
const cacheLine = 16

// tallyBlock is how many edges are counted at a time. Looking all their groups
// up first lets the cache misses overlap.
const tallyBlock = 512

func (t *tally) add(from, to int) {
	const taskEdges = 256 * tallyBlock
	bulk.Each((to-from+taskEdges-1)/taskEdges, len(t.shares), func(worker, task int) {
		var scratch [2][tallyBlock]uint16
		start := from + task*taskEdges
		for end := min(start+taskEdges, to); start < end; start += tallyBlock {
			edges := t.graph.Edges[start:min(start+tallyBlock, end)]
			sources, targets := scratch[0][:], scratch[1][:]
			if t.sourceGroups != nil {
				sources, targets = t.sourceGroups[start:], t.targetGroups[start:]
			}
			t.shares[worker].add(t.graph, edges, sources[:len(edges)], targets[:len(edges)])
		}
	})
}

func (s *tallyShare) add(graph *network.Graph, edges []network.Edge, sources, targets []uint16) {
	nodes, cells, groups := s.nodes, s.cells, len(graph.Groups)
	sources, targets = sources[:len(edges)], targets[:len(edges)]
	for i, edge := range edges {
		sources[i], targets[i] = uint16(nodes[edge.Source]&fieldMask), uint16(nodes[edge.Target]&fieldMask)
	}
	for i, edge := range edges {
		cross := bulk.OneIf(sources[i] != targets[i])
		one, full := tallyNode(1)<<endsShift(cross), tallyNode(fieldMask)<<endsShift(cross)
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
func (s *tallyShare) carry(node uint32, cross int64) {
	carried := s.carried[node]
	carried[cross] += fieldMask
	s.carried[node], s.nodes[node] = carried, s.nodes[node]&^(fieldMask<<endsShift(cross))|hasCarried
}

// ends returns a node's same-group and cross-group edge ends.
func (s *tallyShare) ends(node int) (same, cross uint64) {
	var carried [2]uint64
	packed := s.nodes[node]
	if packed&hasCarried != 0 {
		carried = s.carried[uint32(node)]
	}
	return carried[0] + uint64(packed>>endsShift(0)&fieldMask), carried[1] + uint64(packed>>endsShift(1)&fieldMask)
}

func (t *tally) mixing() [][]int64 {
	groups := len(t.graph.Groups)
	mixing := network.NewMixing(groups)
	for _, share := range t.shares {
		for cell, edges := range share.cells[:groups*groups] {
			k, l := cell/groups, cell%groups
			if !t.graph.Directed && k > l {
				k, l = l, k
			}
			mixing[k][l] += edges
		}
	}
	return mixing
}

type groupSums struct {
	isolated           int64
	degrees, inDegrees degreeHistogram
}

func (t *tally) groups() []network.Group {
	nodes := len(t.graph.GroupOf)
	parts := make([][]groupSums, bulk.Workers(nodes))
	bulk.Split(nodes, len(parts), func(part, from, to int) { parts[part] = t.sumNodes(from, to) })

	groups := make([]network.Group, len(t.graph.Groups))
	for k, name := range t.graph.Groups {
		total := &parts[0][k]
		for _, part := range parts[1:] {
			total.isolated += part[k].isolated
			total.degrees.merge(&part[k].degrees)
			total.inDegrees.merge(&part[k].inDegrees)
		}
		groups[k] = network.Group{Name: name, Isolated: total.isolated}
		groups[k].Degrees, groups[k].Products = total.degrees.entries()
		groups[k].InDegrees, _ = total.inDegrees.entries()
	}
	return groups
}

func (t *tally) sumNodes(from, to int) []groupSums {
	groups := make([]groupSums, len(t.graph.Groups))
	for node := from; node < to; node++ {
		k := t.graph.GroupOf[node]
		if k == network.NoGroup {
			continue
		}
		var same, cross, in uint64
		for i := range t.shares {
			share := &t.shares[i]
			moreSame, moreCross := share.ends(node)
			same, cross = same+moreSame, cross+moreCross
			if t.graph.Directed {
				in += uint64(share.inDegree[node])
			}
		}
		sums := &groups[k]
		if same+cross == 0 {
			sums.isolated++
			continue
		}
		sums.degrees.at(same+cross).addNode(cross, same, in)
		if t.graph.Directed {
			sums.inDegrees.at(in).nodes++
		}
	}
	return groups
}
