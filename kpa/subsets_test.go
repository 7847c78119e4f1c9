package kpa

import (
	"math"
	"slices"
	"testing"
)

func TestSubsetsAddUpToTheWholeHistory(t *testing.T) {
	for _, directed := range []bool{false, true} {
		graph, err := KPA{Edges: 3000, Theta: 0.5, Q: 0.3, P: []float64{0.6, 0.3, 0.1}}.Simulate(1)
		if err != nil {
			t.Fatal(err)
		}
		graph.Directed = directed
		for i := range graph.Times {
			graph.Times[i] /= Tick(1 + i/1000*20)
		}
		slices.Sort(graph.Times)
		summary, err := Summarize(graph)
		if err != nil {
			t.Fatal(err)
		}
		h := NewHistory(summary)
		want, _ := h.newReplay().likelihood(h.start(), h.end()).slope(0.3)
		parts := h.subsetLikelihoods([]int64{1500, 1500}, slices.Repeat([]uint8{1, 2}, 1500))
		even, _ := parts[0].slope(0.3)
		odd, _ := parts[1].slope(0.3)
		if math.Abs(even+odd-want) > 1e-8 {
			t.Errorf("directed %v: scores %v + %v, want %v", directed, even, odd, want)
		}
	}
}
