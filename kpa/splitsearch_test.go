package kpa

import (
	"testing"

	"github.com/kindred/kindred/internal/count"
)

// The bounds matter most on long, untied histories, where a literal search is too
// slow. So here the search meets its own fit, tried at every boundary.
func TestBoundsNeverRuleOutTheBestSplit(t *testing.T) {
	const edges, minEdges = 6000, 20
	for seed, model := range []KPA{
		{Theta: 0.5, P: []float64{0.5, 0.3, 0.2}},
		{Theta: 1, P: []float64{0.9, 0.099, 0.001}},
		{Theta: 0.002, P: []float64{0.5, 0.5}},
		{Theta: 0.95, P: []float64{0.7, 0.29, 0.01}, Changes: []ThetaChange{{EdgesBefore: 5000, Theta: 1}}},
	} {
		model.Edges, model.Q = edges, 0.9
		graph, err := model.Simulate(uint64(seed))
		if err != nil {
			t.Fatal(err)
		}
		h := NewHistory(count.NewCounter(graph, false).Summary(edges, 0))
		got, _ := bestSplit(h.newReplays(), h.start(), h.end(), h.atLeast(minEdges), h.atMost(edges-minEdges), 0)

		r := h.newReplay()
		worker := splitWorker{replay: r, splitSearch: newSplitSearch(r, h.start(), h.end())}
		at := &mark{}
		for before := int64(minEdges); before <= edges-minEdges; before++ {
			at = worker.advance(at, h.atLeast(before))
			for m := at; m != nil; m = m.previous {
				r.pool.addBins(m.bins, 1)
			}
			at.bins, at.previous = r.pool.drain(nil), nil
			fit := worker.fit(at, at)
			if _, high := worker.quickGain(at, at); fit.gain > high+1e-9 {
				t.Fatalf("%+v: after %d edges the gain %v passes its bound %v", model, before, fit.gain, high)
			}
			if fit != got && !losesTo(&got, fit.gain, fit.row) {
				t.Fatalf("%+v: found %+v, but %+v is better", model, got, fit)
			}
		}
	}
}
