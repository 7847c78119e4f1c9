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
	// Tally may serve other counters of the grouping, which must then all be asked
	// for the same rows in turn.
	Tally   *Tally
	graph   *network.Graph
	rows    *Rows
	numbers func() *pairs.Numbers
	// counted is a number of the graph's rows.
	counted int
	// surplus, if the tally has more rows than were picked, takes those off.
	surplus share
	// The groups at each edge's ends, unless the tally's classes are just those.
	sources, targets []uint16
}

// NewCounter starts on a valid graph. Summaries get their Steps only if countGrowth is set.
func NewCounter(graph *network.Graph, countGrowth bool) *Counter {
	numbers := sync.OnceValue(func() *pairs.Numbers { return pairs.Number(graph.Edges, graph.Directed) })
	return NewRows(graph, nil, countGrowth).Counter(graph, numbers, nil)
}

// Counter counts the rows by the groups of a graph that they [Rows.Match]. numbers
// yields the pairs of all its rows, and is nil if no picked pair repeats. tally is
// one of the same grouping, to use if it is of use, or nil.
func (r *Rows) Counter(graph *network.Graph, numbers func() *pairs.Numbers, tally *Tally) *Counter {
	c := &Counter{Tally: tally, graph: graph, rows: r, numbers: numbers}
	if tally == nil || !tally.nearly(graph, r.picked) {
		c.Tally = &Tally{pass: &pass{links: r.links, classes: newClasses(graph)}}
	}
	if c.Tally.size > r.size {
		c.surplus = newWideShare(c.Tally.classes, c.Tally.grouping, graph.Directed)
	}
	if graph.Times != nil && (c.surplus != nil || len(c.Tally.classes.groupings) > 1) {
		c.sources, c.targets = bulk.Make[uint16](r.size), bulk.Make[uint16](r.size)
	}
	return c
}

// Search returns the place of the first edge at or after a time.
func (c *Counter) Search(t network.Tick) int {
	place, _ := slices.BinarySearch(c.rows.times, t)
	return place
}

// Summary describes the edges in the graph's first rows, of which those from the place
// firstScored on are scored. Neither number may fall from one call to the next. The
// Summary may share the graph's columns, and stays valid after later calls.
func (c *Counter) Summary(rows, firstScored int) *network.Summary {
	summary, edges := &network.Summary{Directed: c.graph.Directed}, c.rows.picked.Before(rows)
	var timeline *network.Timeline
	var earlier []int64
	var walking sync.WaitGroup
	if c.graph.Times != nil {
		timeline = &network.Timeline{Clock: c.graph.Clock, Times: c.rows.times[:edges], FirstScored: min(firstScored, edges)}
		if c.rows.weights != nil {
			timeline.Edges = c.rows.weights[:edges]
		}
		if c.numbers != nil {
			timeline.CountPairs = pairCounter{timeline, c.rows.picked, c.numbers}.count
		}
		walking.Go(func() { earlier = c.rows.nodesBefore(timeline.FirstScored, c.graph) })
	}
	if c.rows.growth != nil && edges > 0 {
		walking.Go(func() {
			ends := timeline.StepEnds()
			summary.Steps = timeline.ScoredSteps(c.rows.growth.steps(ends), ends)
		})
	}
	sources, targets := c.advance(rows)
	shares := c.Tally.sharesWith(c.surplus)
	summary.Groups, summary.Mixing = c.Tally.groups(c.graph, shares), c.Tally.mixing(shares)
	walking.Wait()

	if timeline != nil {
		timeline.Source, timeline.Target, timeline.Arrivals = sources[:edges], targets[:edges], make([]int64, len(summary.Groups))
		for k := range summary.Groups {
			timeline.Arrivals[k] = summary.Groups[k].Nodes() - earlier[k]
		}
		summary.Timeline = timeline
	}
	return summary
}

// advance counts the rows before a row, and returns the timeline's columns.
func (c *Counter) advance(rows int) (sources, targets []uint16) {
	from, tally := c.counted, c.Tally
	c.counted = rows
	if c.surplus != nil {
		var takingOff sync.WaitGroup
		defer takingOff.Wait()
		takingOff.Go(func() { tally.takeOff(c.surplus, c.rows.picked, from, rows) })
	}
	if tally.advance(rows); c.sources == nil {
		return tally.sourceClasses, tally.targetClasses
	}
	tally.listGroups(c.rows.picked, from, rows, c.sources, c.targets)
	return c.sources, c.targets
}
