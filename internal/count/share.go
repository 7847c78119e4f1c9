package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// share is one worker's part of a [Tally].
type share interface {
	// add counts a block of edges, and notes the classes at their ends.
	add(edges []network.Edge, weights []int64, sources, targets []uint16)
	// addEnds adds one grouping's counts to those of a run of nodes, which starts
	// at a multiple of blockSize.
	addEnds(grouping, first int, nodes []nodeEnds)
	// cells counts the edges by their source's class, and within that by their target's.
	cells() []int64
}

// nodeEnds counts a node's edge ends: all of them, those of cross-group edges and,
// if the graph is directed, those that come in.
type nodeEnds struct{ all, cross, in uint64 }

type classCells []int64

func newClassCells(c *classes) classCells {
	// The padding keeps workers off each other's cache lines.
	const padding = 16
	return make(classCells, c.size*c.size+padding)
}

func (c classCells) cells() []int64 { return c }

// wideShare counts for one grouping, and takes any weights, even negative ones.
type wideShare struct {
	classCells
	classes  *classes
	groups   *classGroups
	directed uint64
	nodes    []nodeEnds
}

const wideNodeBytes = 24

func newWideShare(c *classes, grouping int, directed bool) *wideShare {
	return &wideShare{newClassCells(c), c, &c.groupings[grouping], uint64(bulk.OneIf(directed)), bulk.Make[nodeEnds](len(c.of))}
}

func (s *wideShare) add(edges []network.Edge, weights []int64, sources, targets []uint16) {
	classOf, nodes := s.classes.of, s.nodes
	for i, edge := range edges {
		sources[i], targets[i] = classOf[edge.Source], classOf[edge.Target]
		s.classCells[int(sources[i])*s.classes.size+int(targets[i])] += weights[i]
	}
	for i, edge := range edges {
		source, target, weight := &nodes[edge.Source], &nodes[edge.Target], uint64(weights[i])
		cross := weight * uint64(bulk.OneIf(s.groups.of[sources[i]%classSlots] != s.groups.of[targets[i]%classSlots]))
		source.all, source.cross = source.all+weight, source.cross+cross
		target.all, target.cross, target.in = target.all+weight, target.cross+cross, target.in+weight*s.directed
	}
}

func (s *wideShare) addEnds(_, first int, nodes []nodeEnds) {
	for i, ends := range s.nodes[first:][:len(nodes)] {
		nodes[i] = nodeEnds{nodes[i].all + ends.all, nodes[i].cross + ends.cross, nodes[i].in + ends.in}
	}
}
