package local

import (
	"slices"
	"sort"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// countedGraph is the final edges and their count so far.
type countedGraph struct {
	rows *edgeRows
	// newest holds the time of each cut's last edge, before rounding.
	newest  []kpa.Tick
	counter *count.Counter
}

func (e *Engine) startCounting(cut int) *countedGraph {
	cleaned := e.cleaned
	repeats := cleaned.repeats[cut]
	rows := cleaned.rows.take(slices.ContainsFunc(cleaned.repeats[cut:], func(later config.Repeats) bool { return later != repeats }))
	if repeats == config.CollapseRepeats {
		cleaned.pairs.collapse(rows)
	}
	counted := &countedGraph{rows: rows, newest: slices.Repeat([]kpa.Tick{schemas.NoTime}, len(rows.ends))}
	graph := &kpa.Graph{
		Directed: e.plan.Settings.Edges.IsDirected(), Groups: cleaned.grouping.Names,
		GroupOf: cleaned.groupOf, Edges: rows.edges, Times: rows.times,
	}
	if window := e.read.window; window != nil {
		for cut, end := range rows.ends {
			if end > 0 {
				counted.newest[cut] = rows.times[end-1]
			}
		}
		settleTimes(rows.times, window)
		graph.Clock = window.Clock
	}
	reclaim(len(rows.edges))
	counted.counter = count.NewCounter(graph, e.plan.Growth)
	return counted
}

// settleTimes rounds sorted times, and puts the undated just before the rest.
func settleTimes(times []kpa.Tick, window *reduce.Window) {
	undated, _ := slices.BinarySearch(times, schemas.NoTime+1)
	dated := times[undated:]
	if window.Rounds() {
		bulk.Split(len(dated), bulk.Workers(len(dated)), func(_, from, to int) { roundSorted(dated[from:to], window) })
	}
	var first kpa.Tick
	if len(dated) > 0 {
		first = dated[0] - 1
	}
	for row := range undated {
		times[row] = first
	}
}

// roundSorted gallops to the end of each run that rounds alike, since rounding
// by the calendar is too slow to do for every row.
func roundSorted(times []kpa.Tick, window *reduce.Window) {
	for len(times) > 0 {
		rounded, reach := window.Round(times[0]), 1
		for reach < len(times) && window.Round(times[reach]) == rounded {
			reach *= 2
		}
		known := reach/2 + 1
		end := known + sort.Search(min(reach, len(times))-known, func(i int) bool { return window.Round(times[known+i]) != rounded })
		for row := range end {
			times[row] = rounded
		}
		times = times[end:]
	}
}
