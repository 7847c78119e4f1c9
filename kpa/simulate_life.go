package kpa

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// ByKind holds one number for same-group links and one for cross-group links.
type ByKind struct {
	Same, Cross float64
}

func (b ByKind) of(graph *Graph, edge Edge) float64 {
	if graph.GroupOf[edge.Source] == graph.GroupOf[edge.Target] {
		return b.Same
	}
	return b.Cross
}

func (b ByKind) validate(name string) error {
	const most = 1e6
	if !(b.Same >= 0 && b.Same <= most && b.Cross >= 0 && b.Cross <= most) {
		return fmt.Errorf("%s must be from 0 to %.0f, not %v and %v", name, most, b.Same, b.Cross)
	}
	return nil
}

// drawRepeats draws a count with this mean from Lomax's law of shape 3/2, whose
// tail is so heavy that a few pairs make much of the total.
func drawRepeats(mean float64, random *randomSource) int64 {
	const most = 1e12
	repeats := mean / 2 * (math.Pow(1-random.uniform(), -2.0/3) - 1)
	return int64(min(repeats, most) + random.uniform())
}

// weigh gives each edge the weight of itself and its repeats.
func weigh(graph *Graph, repeats ByKind, random *randomSource) {
	graph.Weights = make([]int64, len(graph.Edges))
	for i, edge := range graph.Edges {
		graph.Weights[i] = 1 + drawRepeats(repeats.of(graph, edge), random)
	}
}

// repeat adds each edge's repeats, at the times of edges that follow it. A pair
// stays busy for up to a tenth of the history, which cuts the last ones short.
func repeat(graph *Graph, repeats ByKind, random *randomSource) error {
	type row struct{ place, edge int32 }
	edges := len(graph.Edges)
	rows := make([]row, 0, edges)
	for i, edge := range graph.Edges {
		more, busy := drawRepeats(repeats.of(graph, edge), random), 1+random.below(uint64(edges/10+1))
		if int64(len(rows)+edges-i)+more > MaxEdges {
			return fmt.Errorf("the repeats make more than %d edges", MaxEdges)
		}
		rows = append(rows, row{int32(i), int32(i)})
		for range more {
			if place := i + 1 + int(random.below(busy)); place < edges {
				rows = append(rows, row{int32(place), int32(i)})
			}
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.edge, b.edge)) })
	links, times := graph.Edges, graph.Times
	graph.Edges, graph.Times = make([]Edge, len(rows)), make([]Tick, len(rows))
	for i, row := range rows {
		graph.Edges[i], graph.Times[i] = links[row.edge], times[row.place]
	}
	return nil
}

// end gives each edge an exponential lifetime, rounded up to a whole second or
// edge. One that would outlive the history lasts.
func end(graph *Graph, rates ByKind, random *randomSource) {
	step, stepsPerUnit := Tick(1), 1.0
	if graph.Clock.Scale == Instants {
		step, stepsPerUnit = Tick(time.Second), (24 * time.Hour).Seconds()
	}
	last := graph.Times[len(graph.Times)-1]
	graph.Ended = slices.Repeat([]Tick{NotEnded}, len(graph.Edges))
	for i, edge := range graph.Edges {
		life := math.Ceil(-math.Log1p(-random.uniform()) / rates.of(graph, edge) * stepsPerUnit)
		if life <= float64(last/step-graph.Times[i]/step) {
			graph.Ended[i] = graph.Times[i] + Tick(life)*step
		}
	}
}
