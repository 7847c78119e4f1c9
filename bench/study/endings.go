package main

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// survivors is a model of which only the edges that last are read.
type survivors struct{ kpa.KPA }

func (m survivors) Simulate(seed uint64) (*kpa.Graph, error) {
	graph, err := m.KPA.Simulate(seed)
	if err != nil {
		return nil, err
	}
	kept := 0
	for row, ended := range graph.Ended {
		if ended == kpa.NotEnded {
			graph.Edges[kept], graph.Times[kept] = graph.Edges[row], graph.Times[row]
			kept++
		}
	}
	graph.Edges, graph.Times, graph.Ended = graph.Edges[:kept], graph.Times[:kept], nil
	return graph, nil
}

func studyEndings(l *lab, trials int) (table, []target) {
	const ratio = 3
	t := table{
		title: "Links that end",
		note: fmt.Sprintf("A year of 100 edges a day with a steady θ = 0.5. Same-group links end at 0.001 a day, and cross-group links at 0.003. "+
			"The last column reads only the links that last. %d trials a row.", trials),
		header: []string{"Edges", "Ratio", "Its cover", "Historical θ", "Snapshot θ", "A change is accepted", "The same, among survivors"},
	}
	var alarms, ratios findings
	for _, directed := range []bool{false, true} {
		model := kpa.KPA{
			Edges: 36_500, Theta: 0.5, Q: 0.5, P: unequal, Directed: directed,
			Dates: kpa.Dates{Start: firstDay, Span: 365 * day}, EndRates: kpa.ByKind{Same: 0.001, Cross: 0.001 * ratio},
		}
		results := runTrials(l, "Endings, "+kind(directed), trials, model, "snapshot", "changepoints", "endings")
		found := mapped(results, func(r *schemas.Result) reading { return read(r.Endings.Ratio) })
		alarms.add(kind(directed), shareOf(results, hasChange))
		ratios.add(kind(directed), values(found).mean())
		t.add(kind(directed), spread(values(found), ratio), percent(cover(found, ratio)),
			fmt.Sprintf("%.3f", sampleOf(results, func(r *schemas.Result) float64 { return orNaN(r.Historical.Theta.Value) }).mean()),
			fmt.Sprintf("%.3f", sampleOf(results, func(r *schemas.Result) float64 { return orNaN(r.Snapshot.Theta.Value) }).mean()),
			percent(shareOf(results, hasChange)),
			percent(shareOf(runTrials(l, "Survivors, "+kind(directed), trials, survivors{model}, "changepoints"), hasChange)))
	}
	return t, []target{
		alarms.judge("Where cross-group links end 3 times as fast, at most 3% of runs accept a change", trials, 0, 0.03, percent),
		ratios.judge("There the mean ratio of the rates of ending is within 0.1 of 3", trials, ratio-0.1, ratio+0.1, plain),
	}
}
