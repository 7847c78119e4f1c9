// Package count reduces a graph in memory to its Summary.
package count

import (
	"sync"

	"github.com/kindred/kindred/internal/network"
)

// Counter summarizes a graph at successive points of its history, counting each
// edge only once.
type Counter struct {
	graph   *network.Graph
	counted int
	tally   *tally
	// earlier marks the nodes of the edges before the first scored one.
	earlier seenNodes
	growth  growthCounter
}

// NewCounter starts on a graph that is valid. Summaries get
// their Steps only if countGrowth is set.
func NewCounter(graph *network.Graph, countGrowth bool) *Counter {
	counter := &Counter{graph: graph, tally: newTally(graph)}
	if countGrowth && graph.Times != nil {
		counter.growth = newGrowthCounter(graph)
	}
	return counter
}

// Summary describes the graph's first edges, of which those from firstScored on
// are scored. Neither number may fall from one call to the next. The Summary
// shares the graph's Times, and stays valid after later calls.
func (c *Counter) Summary(edges, firstScored int) *network.Summary {
	summary := &network.Summary{Directed: c.graph.Directed}
	var timeline *network.Timeline
	var walking sync.WaitGroup
	if c.graph.Times != nil {
		timeline = &network.Timeline{
			Clock:       c.graph.Clock,
			Times:       c.graph.Times[:edges],
			Source:      c.tally.sourceGroups[:edges],
			Target:      c.tally.targetGroups[:edges],
			FirstScored: firstScored,
		}
		walking.Go(func() { c.earlier.extend(c.graph, firstScored) })
	}
	if c.growth != nil && edges > 0 {
		walking.Go(func() {
			ends := timeline.StepEnds()
			summary.Steps = timeline.ScoredSteps(c.growth.steps(c.graph.Edges[:edges], c.graph.Directed, ends), ends)
		})
	}
	c.tally.add(c.counted, edges)
	c.counted = edges
	summary.Groups, summary.Mixing = c.tally.groups(), c.tally.mixing()
	walking.Wait()

	if timeline != nil {
		timeline.Arrivals = make([]int64, len(summary.Groups))
		for k := range summary.Groups {
			timeline.Arrivals[k] = summary.Groups[k].Nodes() - c.earlier.perGroup[k]
		}
		summary.Timeline = timeline
	}
	return summary
}

// seenNodes counts, by group, the distinct nodes in a growing prefix of edges.
type seenNodes struct {
	marks    []uint64
	perGroup [network.MaxGroups]int64
	edges    int
}

func (s *seenNodes) extend(graph *network.Graph, edges int) {
	if s.marks == nil {
		s.marks = make([]uint64, len(graph.GroupOf)/64+1)
	}
	for _, edge := range graph.Edges[s.edges:edges] {
		for _, node := range [2]uint32{edge.Source, edge.Target} {
			if word, bit := &s.marks[node/64], uint64(1)<<(node%64); *word&bit == 0 {
				*word |= bit
				s.perGroup[graph.GroupOf[node]]++
			}
		}
	}
	s.edges = edges
}
