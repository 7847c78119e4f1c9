package kpa

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
)

// KPA is the K-group preferential attachment model. Each step adds one edge.
// Its source is a new node with probability Q, and otherwise drawn by degree.
// Its target is drawn by degree; one from another group is kept with
// probability Theta, and otherwise redrawn from the source's own group.
type KPA struct {
	// Edges counts all the edges, the first [KPA.StartEdges] included.
	Edges    int
	Theta, Q float64
	// P holds the chance that a new node joins each group, and adds up to 1.
	P []float64
	// Changes are in the order of their EdgesBefore.
	Changes []ThetaChange
	Dates   Dates
}

// ThetaChange sets θ for the edges after the first EdgesBefore.
type ThetaChange struct {
	EdgesBefore int
	Theta       float64
}

// ThetaFromGamma is the θ of the paper's five-step process, in which a node
// accepts a target from another group with probability γ and, having refused
// one, is next offered its own group with probability α. Both lie in (0, 1].
//
//	θ = γ / (γ + α(1 − γ))
func ThetaFromGamma(gamma, alpha float64) (float64, error) {
	if !(gamma > 0 && gamma <= 1 && alpha > 0 && alpha <= 1) {
		return 0, fmt.Errorf("gamma and alpha must be above 0 and at most 1, not %v and %v", gamma, alpha)
	}
	// The conversion forbids a fused multiply-add, which only some platforms have.
	return gamma / (gamma + float64(alpha*(1-gamma))), nil
}

// StartEdges is how many edges join up the nodes that the model starts from.
//
// The paper starts from 10 nodes of degree one, 10·p_k of them in group k. Here
// they get that degree from 5 edges that pair them off, within a group where
// the numbers allow. More than 5 groups start from twice as many nodes as there
// are groups. At θ = 0 the nodes are doubled, so that no pair crosses groups.
func (m KPA) StartEdges() int {
	edges := max(5, len(m.P))
	if m.Theta == 0 {
		return 2 * edges
	}
	return edges
}

// startGroups lists the group of each starting node. Every group has one.
func (m KPA) startGroups() []uint16 {
	copies := 1
	if m.Theta == 0 {
		copies = 2
	}
	nodes := 2 * m.StartEdges() / copies
	extra := make([]int, len(m.P))
	shortfall := func(k int) float64 { return float64(m.P[k]*float64(nodes)) - float64(extra[k]) }
	for range nodes - len(m.P) {
		neediest := 0
		for k := range extra {
			if shortfall(k) > shortfall(neediest) {
				neediest = k
			}
		}
		extra[neediest]++
	}
	var paired, leftOver []uint16
	for k := range extra {
		members := copies * (1 + extra[k])
		for range members / 2 {
			paired = append(paired, uint16(k), uint16(k))
		}
		if members%2 == 1 {
			leftOver = append(leftOver, uint16(k))
		}
	}
	return append(paired, leftOver...)
}

func (m KPA) validate() error {
	switch {
	case m.Edges < m.StartEdges() || m.Edges > MaxEdges:
		return fmt.Errorf("edges must be from %d to %d, not %d", m.StartEdges(), MaxEdges, m.Edges)
	case !(m.Q >= 0 && m.Q <= 1):
		return fmt.Errorf("q must be from 0 to 1, not %v", m.Q)
	case !(m.Theta >= 0 && m.Theta <= 1):
		return fmt.Errorf("theta must be from 0 to 1, not %v", m.Theta)
	}
	earliest := 1
	for _, change := range m.Changes {
		switch {
		case !(change.Theta >= 0 && change.Theta <= 1):
			return fmt.Errorf("a change must set theta from 0 to 1, not %v", change.Theta)
		case change.EdgesBefore < 1 || change.EdgesBefore >= m.Edges:
			return fmt.Errorf("a change must come after 1 to %d edges, not %d", m.Edges-1, change.EdgesBefore)
		case change.EdgesBefore < earliest:
			return fmt.Errorf("the change after %d edges is not later than the one before it", change.EdgesBefore)
		}
		earliest = change.EdgesBefore + 1
	}
	return m.Dates.validate()
}

// Simulate grows a graph, in time linear in its edges. A seed gives the same
// graph on every platform. Nodes are numbered in order of arrival, and each
// edge runs from the node that chose to the node that was chosen. The graph is
// marked undirected, as the model is.
func (m KPA) Simulate(seed uint64) (*Graph, error) {
	odds, err := newCumulativeShares(m.P)
	if err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	draft := kpaDraft{
		edges:   bulk.Make[Edge](m.Edges)[:0],
		groups:  bulk.Make[[2]uint16](m.Edges)[:0],
		degrees: newGroupDegrees(len(m.P)),
	}
	for start := m.startGroups(); len(start) > 0; start = start[2:] {
		draft.add(edgeEnd{start[0], newNode}, edgeEnd{start[1], newNode})
	}
	random, theta := newRandomSource(seed), m.Theta
	for _, change := range m.Changes {
		draft.grow(change.EdgesBefore, theta, m.Q, odds, random)
		theta = change.Theta
	}
	draft.grow(m.Edges, theta, m.Q, odds, random)

	graph := &Graph{Groups: odds.names()}
	graph.Edges, graph.GroupOf = draft.numberNodes()
	m.Dates.stamp(graph)
	return graph, nil
}

// edgeEnd stands for a node by one of its edge ends: the rank-th that its group
// gained. A uniform draw of an end is thus a draw of a node by degree.
type edgeEnd struct {
	group uint16
	rank  uint32
}

// newNode is the rank of a node that has no edge end yet.
const newNode = math.MaxUint32

// kpaDraft is a graph whose edges still hold ranks in place of nodes. Looking
// the nodes up afterwards, in one loop, lets the cache misses overlap.
type kpaDraft struct {
	edges   []Edge
	groups  [][2]uint16
	degrees groupDegrees
}

func (d *kpaDraft) add(source, target edgeEnd) {
	d.edges = append(d.edges, Edge{Source: source.rank, Target: target.rank})
	d.groups = append(d.groups, [2]uint16{source.group, target.group})
	d.degrees.increment(source.group)
	d.degrees.increment(target.group)
}

func (d *kpaDraft) grow(edges int, theta, q float64, odds cumulativeShares, random *randomSource) {
	for len(d.edges) < edges {
		ends := 2 * uint64(len(d.edges))
		var source edgeEnd
		if random.uniform() < q {
			source = edgeEnd{odds.draw(random), newNode}
		} else {
			source = d.degrees.find(random.below(ends))
		}
		target := d.degrees.find(random.below(ends))
		if target.group != source.group && random.uniform() >= theta {
			target = edgeEnd{source.group, uint32(random.below(d.degrees.of(source.group)))}
		}
		d.add(source, target)
	}
}

func (d *kpaDraft) numberNodes() (edges []Edge, groupOf []uint16) {
	// owners lists the node at each edge end, group after group.
	owners := bulk.Make[uint32](2 * len(d.edges))
	var first, next [MaxGroups]uint32
	for k := 1; k < min(MaxGroups, d.degrees.leaves()); k++ {
		first[k] = first[k-1] + uint32(d.degrees.of(uint16(k-1)))
		next[k] = first[k]
	}
	number := func(group uint16, rank uint32) (node uint32) {
		if rank == newNode {
			node = uint32(len(groupOf))
			groupOf = append(groupOf, group)
		} else {
			node = owners[first[group]+rank]
		}
		owners[next[group]] = node
		next[group]++
		return node
	}
	for i, edge := range d.edges {
		d.edges[i] = Edge{Source: number(d.groups[i][0], edge.Source), Target: number(d.groups[i][1], edge.Target)}
	}
	return d.edges, groupOf
}

// groupDegrees is a binary tree whose leaves hold each group's total degree.
// Entry i is the sum of entries 2i and 2i + 1.
type groupDegrees []uint64

func newGroupDegrees(groups int) groupDegrees {
	return make(groupDegrees, 2<<bits.Len(uint(groups-1)))
}

func (t groupDegrees) leaves() int { return len(t) / 2 }

func (t groupDegrees) of(group uint16) uint64 { return t[t.leaves()+int(group)] }

func (t groupDegrees) increment(group uint16) {
	for i := t.leaves() + int(group); i > 1; i /= 2 {
		t[i]++
	}
}

// find returns the edge end at a position among all ends, listed group after group.
func (t groupDegrees) find(position uint64) edgeEnd {
	i := 1
	for i < t.leaves() {
		// Arithmetic in place of a branch that no processor could predict.
		rest, goLeft := bits.Sub64(position, t[2*i], 0)
		position = rest + t[2*i]&-goLeft
		i = 2*i + 1 - int(goLeft)
	}
	return edgeEnd{uint16(i - t.leaves()), uint32(position)}
}
