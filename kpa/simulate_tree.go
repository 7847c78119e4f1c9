package kpa

import (
	"errors"
	"fmt"
	"math"

	"github.com/kindred/kindred/internal/bulk"
)

// Tree is the preferential attachment tree of Gao and others. It starts from
// two joined nodes. Each later node joins one earlier node, which it draws in
// proportion to F of its degree.
type Tree struct {
	Nodes int
	F     Preference
	// MaxLinks above 1 grows a graph that is no tree: each node arrives with
	// from 1 to MaxLinks edges, all counts equally likely, and may draw a
	// target twice.
	MaxLinks int
	// P holds the chance that a node joins each group; nil means one group.
	// Groups have no bearing on who links to whom.
	P     []float64
	Dates Dates
	// Directed takes a node's degree to be its in-degree plus 1.
	Directed bool
}

func (m Tree) validate() error {
	switch {
	case m.F == nil:
		return errors.New("a tree needs an attachment function")
	case m.MaxLinks < 0 || m.MaxLinks > MaxEdges/2:
		return fmt.Errorf("a node's most links must be from 1 to %d, not %d", MaxEdges/2, m.MaxLinks)
	case m.Nodes < 2 || m.Nodes > MaxEdges/max(1, m.MaxLinks):
		return fmt.Errorf("nodes must be from 2 to %d, not %d", MaxEdges/max(1, m.MaxLinks), m.Nodes)
	}
	return m.Dates.validate()
}

// Simulate grows a graph, in O(log d) time an edge for a top degree of d. Nodes
// are numbered in order of arrival, and each edge runs from the later node.
func (m Tree) Simulate(seed uint64) (*Graph, error) {
	if m.P == nil {
		m.P = []float64{1}
	}
	shares, err := newCumulativeShares(m.P)
	if err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	random := newRandomSource(seed)
	graph := &Graph{Directed: m.Directed, Groups: shares.names(), GroupOf: make([]uint16, m.Nodes)}
	if graph.Edges, err = m.grow(random); err != nil {
		return nil, err
	}
	for node := range graph.GroupOf {
		graph.GroupOf[node] = shares.draw(random)
	}
	m.Dates.stamp(graph)
	return graph, nil
}

func (m Tree) grow(random *randomSource) ([]Edge, error) {
	edges := make([]Edge, 0, m.Nodes-1)
	urn := newDegreeUrn(m.F)
	urn.put(0, 1+int(bulk.OneIf(m.Directed)))
	urn.put(1, 1)
	edges = append(edges, Edge{Source: 1, Target: 0})
	for node := uint32(2); node < uint32(m.Nodes); node++ {
		links := 1 + int(random.below(uint64(max(1, m.MaxLinks))))
		for range links {
			if urn.err != nil {
				return nil, urn.err
			}
			target, degree := urn.take(random)
			urn.put(target, degree+1)
			edges = append(edges, Edge{Source: node, Target: target})
		}
		if m.Directed {
			links = 1
		}
		urn.put(node, links)
	}
	return edges, urn.err
}

// degreeUrn draws nodes in proportion to f of their degree: first a degree,
// then any of its nodes.
type degreeUrn struct {
	f Preference
	// The nodes of each degree, and its f; 0 until a node reaches it.
	nodes      [][]uint32
	preference []float64
	// weights is a binary tree whose leaves hold each degree's total
	// preference. Entry i is the sum of entries 2i and 2i + 1.
	weights []float64
	// err is set once f gives a value that cannot be used.
	err error
}

func newDegreeUrn(f Preference) *degreeUrn {
	return &degreeUrn{f: f, nodes: make([][]uint32, 1), preference: make([]float64, 1), weights: make([]float64, 2)}
}

func (u *degreeUrn) put(node uint32, degree int) {
	for degree >= len(u.nodes) {
		u.double()
	}
	if u.preference[degree] == 0 && u.err == nil {
		u.preference[degree], u.err = u.f.at(int64(degree))
	}
	u.nodes[degree] = append(u.nodes[degree], node)
	u.reweigh(degree)
	if math.IsInf(u.weights[1], 0) {
		u.err = fmt.Errorf("the attachment function overflows at degree %d", degree)
	}
}

func (u *degreeUrn) take(random *randomSource) (node uint32, degree int) {
	position, i := random.uniform()*u.weights[1], 1
	for i < len(u.nodes) {
		// Rounding must never lead into an empty half.
		if i *= 2; position >= u.weights[i] && u.weights[i+1] > 0 {
			position -= u.weights[i]
			i++
		}
	}
	degree = i - len(u.nodes)
	nodes := u.nodes[degree]
	drawn, last := random.below(uint64(len(nodes))), len(nodes)-1
	node, nodes[drawn] = nodes[drawn], nodes[last]
	u.nodes[degree] = nodes[:last]
	u.reweigh(degree)
	return node, degree
}

// reweigh sums afresh, since adding differences would let rounding errors pile up.
func (u *degreeUrn) reweigh(degree int) {
	i := len(u.nodes) + degree
	u.weights[i] = float64(len(u.nodes[degree])) * u.preference[degree]
	for i /= 2; i >= 1; i /= 2 {
		u.weights[i] = u.weights[2*i] + u.weights[2*i+1]
	}
}

// double makes room for twice as many degrees.
func (u *degreeUrn) double() {
	degrees := len(u.nodes)
	u.nodes = append(u.nodes, make([][]uint32, degrees)...)
	u.preference = append(u.preference, make([]float64, degrees)...)
	u.weights = make([]float64, 4*degrees)
	for degree := range degrees {
		u.reweigh(degree)
	}
}
