// Package network defines a labelled graph, its times, and the Summary that
// stands between the engines, which count, and the estimators in kpa.
package network

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Edge joins two nodes, which are numbered from 0.
type Edge struct {
	Source, Target uint32
}

// NoGroup in [Graph.GroupOf] marks a number that is no node's.
const NoGroup = ^uint16(0)

// MaxEdges is the most edges that a [Graph] may have, so that a degree fits 32
// bits unless there are weights.
const MaxEdges = 2_000_000_000

// Graph is a labelled multigraph in memory.
type Graph struct {
	Directed bool
	// Groups names the groups.
	Groups []string
	// GroupOf holds each node's index in Groups. Edges may only join nodes
	// that have one.
	GroupOf []uint16
	Edges   []Edge
	// Times holds each edge's time, ascending; nil means no history.
	Times []Tick
	Clock Clock
	// Ended holds the time at which each edge ended, or NotEnded; nil means that
	// none does.
	Ended []Tick
	// Weights is how many edges each entry of Edges stands for; nil means one.
	Weights []int64
}

// MaxEvents is the most that [Graph.Weights] may add up to, which keeps degrees
// exact in floating point.
const MaxEvents = 1_000_000_000_000_000

// WeightOf reads a column of weights, which is nil if all are 1.
func WeightOf(weights []int64, row int) int64 {
	if weights == nil {
		return 1
	}
	return weights[row]
}

// NoTime in [Graph.Times] marks an edge that comes before all that have a time.
const NoTime = Tick(math.MinInt64)

// NotEnded in [Graph.Ended] marks an edge that lasts.
const NotEnded = Tick(math.MaxInt64)

// Validate says why the graph cannot be counted, if it cannot.
func (g *Graph) Validate() error {
	switch {
	case len(g.Groups) > MaxGroups || len(g.Edges) > MaxEdges:
		return fmt.Errorf("kpa: a graph may have at most %d groups and %d edges", MaxGroups, MaxEdges)
	case g.Times != nil && (len(g.Times) != len(g.Edges) || !slices.IsSorted(g.Times)):
		return errors.New("kpa: Times must hold one time for each edge, ascending")
	case g.Ended != nil && len(g.Ended) != len(g.Edges) || g.Weights != nil && len(g.Weights) != len(g.Edges):
		return errors.New("kpa: Ended and Weights must be nil, or hold one value for each edge")
	}
	var events int64
	for i, weight := range g.Weights {
		if events += weight; weight < 1 || max(weight, events) > MaxEvents {
			return fmt.Errorf("kpa: edge %d has a weight under 1, or brings the total past %d", i, MaxEvents)
		}
	}
	for i, end := range g.Ended {
		if g.Times != nil && end < g.Times[i] {
			return fmt.Errorf("kpa: edge %d ends before it begins", i)
		}
	}
	for node, group := range g.GroupOf {
		if group != NoGroup && int(group) >= len(g.Groups) {
			return fmt.Errorf("kpa: node %d is in group %d of %d", node, group, len(g.Groups))
		}
	}
	for i, edge := range g.Edges {
		if int(max(edge.Source, edge.Target)) >= len(g.GroupOf) ||
			g.GroupOf[edge.Source] == NoGroup || g.GroupOf[edge.Target] == NoGroup {
			return fmt.Errorf("kpa: edge %d joins a node that has no group", i)
		}
	}
	return nil
}
