package kpa

import (
	"cmp"
	"fmt"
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

	// The rest leave the paper's model in the ways that real graphs do.

	// Directed draws a target's group by its in-degree, and then one of its
	// members by in-degree plus 1.
	Directed bool
	// Spread gives each node a θ of its own, uniformly within so much of the model's.
	Spread float64
	// Repeats is the mean number of times that an edge comes again, beyond Edges.
	// Repeats do not make a node more popular.
	Repeats ByKind
	// Weighted counts the repeats in each edge's weight, and not as later edges.
	Weighted bool
	// EndRates are those at which edges end: per day or, without Dates, per edge.
	EndRates ByKind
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
	case !m.fitsSpread(m.Theta):
		return fmt.Errorf("a spread of %v about a theta of %v must be 0 or more, and keep theta from 0 to 1", m.Spread, m.Theta)
	}
	earliest := 1
	for _, change := range m.Changes {
		switch {
		case !(change.Theta >= 0 && change.Theta <= 1):
			return fmt.Errorf("a change must set theta from 0 to 1, not %v", change.Theta)
		case !m.fitsSpread(change.Theta):
			return fmt.Errorf("a change to %v with a spread of %v would not keep theta from 0 to 1", change.Theta, m.Spread)
		case change.EdgesBefore < 1 || change.EdgesBefore >= m.Edges:
			return fmt.Errorf("a change must come after 1 to %d edges, not %d", m.Edges-1, change.EdgesBefore)
		case change.EdgesBefore < earliest:
			return fmt.Errorf("the change after %d edges is not later than the one before it", change.EdgesBefore)
		}
		earliest = change.EdgesBefore + 1
	}
	return cmp.Or(m.Repeats.validate("repeats"), m.EndRates.validate("rates of ending"), m.Dates.validate())
}

func (m KPA) fitsSpread(theta float64) bool {
	const rounding = 1e-12
	return m.Spread >= 0 && m.Spread <= min(theta, 1-theta)+rounding
}

// Simulate grows a graph, in time linear in its edges. A seed gives the same
// edges on every platform. Nodes are numbered in order of arrival, and each edge
// runs from the node that chose to the node that was chosen.
func (m KPA) Simulate(seed uint64) (*Graph, error) {
	shares, err := newCumulativeShares(m.P)
	if err != nil {
		return nil, err
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	random, theta := newRandomSource(seed), m.Theta
	growing := newGrowingGraph(&m, shares.names(), random)
	for _, change := range m.Changes {
		growing.growTo(change.EdgesBefore, theta, m.Q, shares)
		theta = change.Theta
	}
	growing.growTo(m.Edges, theta, m.Q, shares)

	graph := new(growing.Graph)
	m.Dates.stamp(graph)
	if m.Weighted {
		weigh(graph, m.Repeats, random)
	} else if m.Repeats != (ByKind{}) {
		if err := repeat(graph, m.Repeats, random); err != nil {
			return nil, err
		}
	}
	if m.EndRates != (ByKind{}) {
		end(graph, m.EndRates, random)
	}
	return graph, nil
}
