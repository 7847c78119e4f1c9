// Package count reduces a graph in memory, or the rows of it that a mask picks, to its Summary.
package count

import (
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
)

// Summarize counts all of a valid graph, and scores every edge.
func Summarize(graph *network.Graph) *network.Summary {
	summary := NewCounter(graph, true).Summary(len(graph.Edges), 0)
	if graph.Times != nil && graph.Ended != nil {
		summary.Lifetimes = Lifetimes(summary.Timeline, nil, graph.Times, graph.Ended, network.NotEnded)
	}
	return summary
}

// Counter summarizes a graph at successive points of its history, counting each
// edge only once.
type Counter struct {
	links   *links
	counted int
	tally   *tally
	numbers func() *pairs.Numbers
	// earlier marks the nodes of the edges before the first scored one.
	earlier seenNodes
	growth  growthCounter
}

// NewCounter starts on a valid graph. Summaries get their Steps only if countGrowth is set.
func NewCounter(graph *network.Graph, countGrowth bool) *Counter {
	numbers := sync.OnceValue(func() *pairs.Numbers { return pairs.Number(graph.Edges, graph.Directed) })
	return NewRows(graph, nil, countGrowth).Counter(graph, numbers)
}

// Counter counts the rows by the groups of a graph that they [Rows.Match]. numbers
// yields the pairs of all its rows, and is nil if no picked pair repeats.
func (r *Rows) Counter(graph *network.Graph, numbers func() *pairs.Numbers) *Counter {
	grouped := *r.links
	grouped.graph = graph
	return &Counter{links: &grouped, tally: newTally(&grouped), numbers: numbers, growth: r.growth}
}

// Search returns the place of the first edge at or after a time.
func (c *Counter) Search(t network.Tick) int {
	place, _ := slices.BinarySearch(c.links.times, t)
	return place
}

// Summary describes the first edges, of which those from firstScored on are
// scored. Neither number may fall from one call to the next. The Summary may share
// the graph's columns, and stays valid after later calls.
func (c *Counter) Summary(edges, firstScored int) *network.Summary {
	graph := c.links.graph
	summary := &network.Summary{Directed: graph.Directed}
	var timeline *network.Timeline
	var walking sync.WaitGroup
	if graph.Times != nil {
		timeline = &network.Timeline{
			Clock:       graph.Clock,
			Times:       c.links.times[:edges],
			Source:      c.tally.sourceGroups[:edges],
			Target:      c.tally.targetGroups[:edges],
			FirstScored: firstScored,
		}
		if c.links.weights != nil {
			timeline.Edges = c.links.weights[:edges]
		}
		if c.numbers != nil {
			timeline.CountPairs = pairCounter{timeline, c.links.picked, c.numbers}.count
		}
		walking.Go(func() { c.earlier.extend(c.links, firstScored) })
	}
	if c.growth != nil && edges > 0 {
		walking.Go(func() {
			ends := timeline.StepEnds()
			summary.Steps = timeline.ScoredSteps(c.growth.steps(ends), ends)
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
	marks    bulk.Bits
	perGroup [network.MaxGroups]int64
	edges    int
}

func (s *seenNodes) extend(l *links, edges int) {
	if s.marks == nil {
		s.marks = bulk.NewBits(len(l.graph.GroupOf))
	}
	l.eachBlock(s.edges, edges, func(_ int, block []network.Edge) {
		for _, edge := range block {
			for _, node := range [2]int{int(edge.Source), int(edge.Target)} {
				if !s.marks.Has(node) {
					s.marks.Set(node, 1)
					s.perGroup[l.graph.GroupOf[node]]++
				}
			}
		}
	})
	s.edges = edges
}
