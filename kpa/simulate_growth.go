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
	// waiting has the edges that are counted but not yet listed. targetCounts is the
	// length that each of targets will have with them.
	waiting      [][2]member
	targetCounts []uint64
	// warmed keeps the compiler from dropping the loads that warm the cache.
	warmed uint32
	// offsets holds each node's θ less the model's, if they differ.
	spread  float64
	offsets []float32
}

// member is a node by its place in its group's list or, if it is new, by its number.
type member struct {
	group uint16
	isNew bool
	place uint32
}

func (m member) in(lists [][]uint32) (node uint32) {
	if m.isNew {
		return m.place
	}
	return lists[m.group][m.place]
}

// peek brings the member's place into the cache, if its list is that long yet.
func (m member) peek(lists [][]uint32) uint32 {
	if list := lists[m.group]; int(m.place) < len(list) {
		return list[m.place]
	}
	return 0
}

func newGrowingGraph(m *KPA, groups []string, random *randomSource) *growingGraph {
	g := &growingGraph{
		Graph:  Graph{Directed: m.Directed, Groups: groups, Edges: bulk.Make[Edge](m.Edges)[:0]},
		random: random, spread: m.Spread,
		ends: make([][]uint32, len(groups)), degrees: newGroupDegrees(len(groups)),
		targets: make([][]uint32, len(groups)), inDegrees: newGroupDegrees(len(groups)), targetCounts: make([]uint64, len(groups)),
	}
	for k := range groups {
		g.ends[k] = bulk.Make[uint32](int(2.2 * m.P[k] * float64(m.Edges)))[:0]
		g.inDegrees.increment(uint16(k))
	}
	for start := m.startGroups(); len(start) > 0; start = start[2:] {
		g.link(g.newMember(start[0]), g.newMember(start[1]))
	}
	g.lookUpWaiting()
	return g
}

func (g *growingGraph) newMember(group uint16) member {
	g.GroupOf = append(g.GroupOf, group)
	if g.spread > 0 {
		g.offsets = append(g.offsets, float32(g.spread*(2*g.random.uniform()-1)))
	}
	return member{group, true, uint32(len(g.GroupOf) - 1)}
}

// link counts an edge at once, and leaves its nodes to be looked up with others, so
// that the cache misses overlap.
func (g *growingGraph) link(source, target member) {
	const mostWaiting = 1024
	g.degrees.increment(source.group)
	g.degrees.increment(target.group)
	if g.Directed {
		g.inDegrees.increment(target.group)
		g.targetCounts[source.group] += uint64(bulk.OneIf(source.isNew))
		g.targetCounts[target.group] += uint64(bulk.OneIf(target.isNew)) + 1
	}
	if g.waiting = append(g.waiting, [2]member{source, target}); len(g.waiting) == mostWaiting {
		g.lookUpWaiting()
	}
}

func (g *growingGraph) lookUpWaiting() {
	targets := g.ends
	if g.Directed {
		targets = g.targets
	}
	for _, ends := range g.waiting {
		g.warmed += ends[0].peek(g.ends) + ends[1].peek(targets)
	}
	for _, ends := range g.waiting {
		nodes := [2]uint32{ends[0].in(g.ends), ends[1].in(targets)}
		g.Edges = append(g.Edges, Edge{Source: nodes[0], Target: nodes[1]})
		for i, end := range ends {
			if g.ends[end.group] = append(g.ends[end.group], nodes[i]); g.Directed && end.isNew {
				targets[end.group] = append(targets[end.group], nodes[i])
			}
		}
		if g.Directed {
			targets[ends[1].group] = append(targets[ends[1].group], nodes[1])
		}
	}
	g.waiting = g.waiting[:0]
}

func (g *growingGraph) size() int { return len(g.Edges) + len(g.waiting) }

// growTo adds edges until there are so many.
func (g *growingGraph) growTo(edges int, theta, q float64, shares cumulativeShares) {
	for g.size() < edges {
		var source member
		if g.random.uniform() < q {
			source = g.newMember(shares.draw(g.random))
		} else {
			source = g.drawByDegree()
		}
		own := theta
		if g.spread > 0 {
			g.lookUpWaiting()
			own += float64(g.offsets[source.in(g.ends)])
		}
		target := g.drawTarget()
		if target.group != source.group && g.random.uniform() >= own {
			target = g.drawTargetIn(source.group)
		}
		g.link(source, target)
	}
	g.lookUpWaiting()
}

func (g *growingGraph) drawByDegree() member {
	group, rank := g.degrees.find(g.random.below(2 * uint64(g.size())))
	return member{group: group, place: uint32(rank)}
}

func (g *growingGraph) drawTarget() member {
	if !g.Directed {
		return g.drawByDegree()
	}
	group, _ := g.inDegrees.find(g.random.below(uint64(g.size() + len(g.Groups))))
	return g.drawTargetIn(group)
}

func (g *growingGraph) drawTargetIn(group uint16) member {
	places := g.degrees[g.degrees.leaves()+int(group)]
	if g.Directed {
		places = g.targetCounts[group]
	}
	return member{group: group, place: uint32(g.random.below(places))}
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
