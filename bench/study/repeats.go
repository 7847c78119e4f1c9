package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// rotated is a model whose pairs each have their rows moved on by a random time,
// round the end of the history. That keeps bursts, and removes any common change.
type rotated struct{ kpa.KPA }

func (m rotated) Simulate(seed uint64) (*kpa.Graph, error) {
	graph, err := m.KPA.Simulate(seed)
	if err != nil {
		return nil, err
	}
	random, span := rand.New(rand.NewPCG(seed, 0)), slices.Max(graph.Times)+1
	shifts := map[kpa.Edge]kpa.Tick{}
	for row, edge := range graph.Edges {
		pair := kpa.Edge{Source: min(edge.Source, edge.Target), Target: max(edge.Source, edge.Target)}
		if _, known := shifts[pair]; !known {
			shifts[pair] = kpa.Tick(random.Int64N(int64(span)))
		}
		graph.Times[row] = (graph.Times[row] + shifts[pair]) % span
	}
	return graph, nil
}

func hasChange(r *schemas.Result) bool { return len(r.ChangePoint.Changes) > 0 }

// studyRepeats judges the change test, and θ over first links, where a few pairs
// make most rows.
func studyRepeats(l *lab, trials int) (table, target) {
	t := table{
		title: "Repeated pairs",
		note: fmt.Sprintf("10,000 links with θ = 0.6 and q = 0.5, each repeated a heavy-tailed number of times. Rotating moves each pair's rows on by "+
			"a random time, which leaves no change to find. The true change is to θ = 0.3, halfway. %d trials a row.", trials),
		header: []string{"Mean repeats inside, between groups", "θ, all rows", "θ, first links", "Rotated: a change is accepted", "A true change is accepted"},
	}
	var alarms findings
	for _, repeats := range []kpa.ByKind{{Same: 2, Cross: 2}, {Same: 10, Cross: 10}, {Same: 10, Cross: 2}} {
		model := kpa.KPA{Edges: paperSteps, Theta: 0.6, Q: 0.5, P: unequal, Repeats: repeats}
		where := fmt.Sprintf("%g, %g", repeats.Same, repeats.Cross)
		steady := runTrials(l, "Repeats "+where, trials, model, "first_links")
		falseAlarms := shareOf(runTrials(l, "Rotated "+where, trials, rotated{model}, "changepoints"), hasChange)
		alarms.add("repeats of "+where, falseAlarms)
		model.Changes = []kpa.ThetaChange{{EdgesBefore: paperSteps / 2, Theta: 0.3}}
		t.add(where,
			fmt.Sprintf("%.3f", sampleOf(steady, func(r *schemas.Result) float64 { return orNaN(r.Historical.Theta.Value) }).mean()),
			fmt.Sprintf("%.3f", sampleOf(steady, func(r *schemas.Result) float64 { return orNaN(r.Historical.FirstLinks.Theta.Value) }).mean()),
			percent(falseAlarms), percent(shareOf(runTrials(l, "Changed "+where, trials, model, "changepoints"), hasChange)))
	}
	return t, alarms.judge("With busy pairs and no change, at most 5% of runs accept one", trials, 0, 0.05, percent)
}

// writtenOut gives each unit of weight a row of its own.
func writtenOut(graph kpa.Graph) *kpa.Graph {
	edges, times, ended, weights := graph.Edges, graph.Times, graph.Ended, graph.Weights
	graph.Edges, graph.Times, graph.Ended, graph.Weights = nil, nil, nil, nil
	for row, weight := range weights {
		for range weight {
			graph.Edges, graph.Times, graph.Ended = append(graph.Edges, edges[row]), append(graph.Times, times[row]), append(graph.Ended, ended[row])
		}
	}
	return &graph
}

// studyWeights compares every figure of a weighted table with that of its rows
// written out.
func studyWeights(l *lab, trials int) target {
	equal := repeat(l, "Weights", trials, func(seed uint64) (bool, error) {
		graph, err := kpa.KPA{
			Edges: 3000, Theta: 0.6, Q: 0.5, P: unequal, Directed: seed%2 == 0, Changes: []kpa.ThetaChange{{EdgesBefore: 1500, Theta: 0.2}},
			Repeats: kpa.ByKind{Same: 4, Cross: 1}, Weighted: true, EndRates: kpa.ByKind{Same: 1e-4, Cross: 3e-4},
		}.Simulate(seed)
		if err != nil {
			return false, err
		}
		var figures [2][]byte
		for i, form := range []*kpa.Graph{graph, writtenOut(*graph)} {
			results, err := runJob(form, jobs.Options{})
			if err != nil {
				return false, err
			}
			results[0].RunID, results[0].Input.Sources = "", nil
			if figures[i], err = json.Marshal(results[0]); err != nil {
				return false, err
			}
		}
		return slices.Equal(figures[0], figures[1]), nil
	})
	share := shareOf(equal, func(same bool) bool { return same })
	return target{"A weighted table gives every figure of its rows written out, to the last digit", fmt.Sprintf("%s of %d trials", percent(share), trials), share == 1}
}
