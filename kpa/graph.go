package kpa

import (
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
)

// Graph is a labelled multigraph in memory. Groups names the groups, GroupOf
// holds each node's index in them, and Edges joins the nodes. For a history, add
// each edge's time, ascending, in Times, and their meaning in Clock.
type Graph = network.Graph

// Edge joins a Source to a Target. Nodes are numbered from 0.
type Edge = network.Edge

// The limits of a [Graph], and its marks for what is missing.
const (
	MaxEdges  = network.MaxEdges
	MaxGroups = network.MaxGroups
	NoGroup   = network.NoGroup  // a number that is no node's
	NotEnded  = network.NotEnded // an edge that lasts
)

// Times, as a [Graph] holds them and as results report them.
type (
	// Tick is a point in a history. Ticks sort as the times do.
	Tick = network.Tick
	// Scale is the meaning of a Tick.
	Scale = network.Scale
	// Clock is a Scale, and the Zone in which days begin.
	Clock = network.Clock
	// Moment is a time as text: RFC 3339, or the number that the input gave.
	Moment = network.Moment
)

// The scales.
const (
	WholeNumbers = network.WholeNumbers // the tick is the number
	Fractions    = network.Fractions    // the tick is a float64, coded by [FractionTick]
	Instants     = network.Instants     // the tick is nanoseconds since 1970 UTC
)

// FractionTick codes a finite number so that ticks sort as the numbers do.
func FractionTick(x float64) Tick { return network.FractionTick(x) }

// Summary is all that the estimators need to know about a graph.
type Summary = network.Summary

// The plain counts that a [Summary] lists.
type (
	// GroupTotals counts one group's nodes and edges.
	GroupTotals = network.GroupTotals
	// MixingCell counts the edges from one group to another.
	MixingCell = network.MixingCell
	// DegreeCount counts the nodes of one degree.
	DegreeCount = network.DegreeCount
)

// Summarize reduces a whole graph, scoring every edge.
func Summarize(graph *Graph) (*Summary, error) {
	if err := graph.Validate(); err != nil {
		return nil, err
	}
	return count.Summarize(graph), nil
}
