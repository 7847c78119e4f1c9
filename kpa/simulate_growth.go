package kpa

import (
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
)

// growingGraph is a graph of the [KPA] model as it grows.
type growingGraph struct {
	Graph
	random *randomSource
	// ends lists, by group, the node at each edge end, and degrees counts them. A
	// uniform draw of an end is a draw of a node by degree.
	ends    [][]uint32
	degrees groupDegrees
	// In a directed graph, targets lists each node once and again for each edge
	// that it has received, and inDegrees counts those edges, from 1 in each group.
	targets   [][]uint32
	inDegrees groupDegrees
	// offsets holds each node's θ less the model's, if they differ.
	spread  float64
	offsets []float32
}

// member is a node with its group, which spares a look-up.
type member struct {
	group uint16
	node  uint32
}

func newGrowingGraph(m *KPA, groups []string, random *randomSource) *growingGraph {
	g := &growingGraph{
		Graph:  Graph{Directed: m.Directed, Groups: groups, Edges: bulk.Make[Edge](m.Edges)[:0]},
		random: random, spread: m.Spread,
		ends: make([][]uint32, len(groups)), degrees: newGroupDegrees(len(groups)),
		targets: make([][]uint32, len(groups)), inDegrees: newGroupDegrees(len(groups)),
	}
	for k := range groups {
		g.ends[k] = bulk.Make[uint32](int(2.2 * m.P[k] * float64(m.Edges)))[:0]
		g.inDegrees.increment(uint16(k))
	}
	for start := m.startGroups(); len(start) > 0; start = start[2:] {
		source, target := g.newMember(start[0]), g.newMember(start[1])
		g.admit(source)
		g.admit(target)
		g.link(source, target)
	}
	return g
}

func (g *growingGraph) newMember(group uint16) member {
	g.GroupOf = append(g.GroupOf, group)
	if g.spread > 0 {
		g.offsets = append(g.offsets, float32(g.spread*(2*g.random.uniform()-1)))
	}
	return member{group, uint32(len(g.GroupOf) - 1)}
}

// admit lets a new node of a directed graph be a target.
func (g *growingGraph) admit(newcomer member) {
	if g.Directed {
		g.targets[newcomer.group] = append(g.targets[newcomer.group], newcomer.node)
	}
}

func (g *growingGraph) link(source, target member) {
	g.Edges = append(g.Edges, Edge{Source: source.node, Target: target.node})
	for _, end := range [...]member{source, target} {
		g.ends[end.group] = append(g.ends[end.group], end.node)
		g.degrees.increment(end.group)
	}
	if g.Directed {
		g.targets[target.group] = append(g.targets[target.group], target.node)
		g.inDegrees.increment(target.group)
	}
}

// growTo adds edges until there are so many.
func (g *growingGraph) growTo(edges int, theta, q float64, shares cumulativeShares) {
	for len(g.Edges) < edges {
		var source member
		arrives := g.random.uniform() < q
		if arrives {
			source = g.newMember(shares.draw(g.random))
		} else {
			source = g.drawByDegree()
		}
		own := theta
		if g.spread > 0 {
			own += float64(g.offsets[source.node])
		}
		target := g.drawTarget()
		if target.group != source.group && g.random.uniform() >= own {
			target = g.drawTargetIn(source.group)
		}
		if arrives {
			g.admit(source)
		}
		g.link(source, target)
	}
}

func (g *growingGraph) drawByDegree() member {
	group, rank := g.degrees.find(g.random.below(2 * uint64(len(g.Edges))))
	return member{group, g.ends[group][rank]}
}

func (g *growingGraph) drawTarget() member {
	if !g.Directed {
		return g.drawByDegree()
	}
	group, _ := g.inDegrees.find(g.random.below(uint64(len(g.Edges) + len(g.Groups))))
	return g.drawTargetIn(group)
}

func (g *growingGraph) drawTargetIn(group uint16) member {
	nodes := g.ends[group]
	if g.Directed {
		nodes = g.targets[group]
	}
	return member{group, nodes[g.random.below(uint64(len(nodes)))]}
}

// groupDegrees is a binary tree whose leaves hold each group's total degree.
// Entry i is the sum of entries 2i and 2i + 1.
type groupDegrees []uint64

func newGroupDegrees(groups int) groupDegrees {
	return make(groupDegrees, 2<<bits.Len(uint(groups-1)))
}

func (t groupDegrees) leaves() int { return len(t) / 2 }

func (t groupDegrees) increment(group uint16) {
	for i := t.leaves() + int(group); i > 1; i /= 2 {
		t[i]++
	}
}

// find returns the edge end at a position among all ends, listed group after group.
func (t groupDegrees) find(position uint64) (group uint16, rank uint64) {
	i := 1
	for i < t.leaves() {
		// Arithmetic in place of a branch that no processor could predict.
		rest, goLeft := bits.Sub64(position, t[2*i], 0)
		position = rest + t[2*i]&-goLeft
		i = 2*i + 1 - int(goLeft)
	}
	return uint16(i - t.leaves()), position
}
