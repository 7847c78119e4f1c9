package kpa_test

import (
	"slices"
	"testing"
	"time"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
)

var plainModel = kpa.KPA{Edges: 20_000, Theta: 0.5, Q: 0.5, P: threeGroups}

func crosses(graph *kpa.Graph, row int) int {
	source, target := groupsOf(graph, graph.Edges[row])
	return int(bulk.OneIf(source != target))
}

func TestRepeatsFollowTheEdgesOfThePlainModel(t *testing.T) {
	model := plainModel
	model.Repeats = kpa.ByKind{Same: 3}
	plain, graph := simulateOrFail(t, plainModel, 1), simulateOrFail(t, model, 1)
	next := 0
	for row, edge := range graph.Edges {
		if next < len(plain.Edges) && edge == plain.Edges[next] && graph.Times[row] == plain.Times[next] {
			next++
		} else if crosses(graph, row) == 1 {
			t.Fatalf("row %d repeats a cross-group edge", row)
		}
	}
	if next != len(plain.Edges) || !slices.IsSorted(graph.Times) || len(graph.Edges) < 2*len(plain.Edges) {
		t.Errorf("%d rows hold %d of the %d plain edges", len(graph.Edges), next, len(plain.Edges))
	}
}

func TestWeightsHaveTheMeanAskedFor(t *testing.T) {
	model := plainModel
	model.Repeats, model.Weighted = kpa.ByKind{Same: 8, Cross: 2}, true
	graph := simulateOrFail(t, model, 1)
	var edges, weights [2]float64
	for row, weight := range graph.Weights {
		edges[crosses(graph, row)]++
		weights[crosses(graph, row)] += float64(weight)
	}
	wantClose(t, "same-group weight", new(weights[0]/edges[0]), 9, 1.5)
	wantClose(t, "cross-group weight", new(weights[1]/edges[1]), 3, 0.5)
}

func TestEdgesEndAtTheRatesAskedFor(t *testing.T) {
	model := plainModel
	model.Dates = kpa.Dates{Start: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), Span: 100 * 24 * time.Hour}
	model.EndRates = kpa.ByKind{Same: 0.01, Cross: 0.03}
	graph := simulateOrFail(t, model, 1)
	last := slices.Max(graph.Times)
	var endings, days [2]float64
	for row, ended := range graph.Ended {
		days[crosses(graph, row)] += time.Duration(min(ended, last)-graph.Times[row]).Hours() / 24
		endings[crosses(graph, row)] += float64(bulk.OneIf(ended != kpa.NotEnded))
	}
	wantClose(t, "same-group rate", new(endings[0]/days[0]), 0.01, 0.0005)
	wantClose(t, "cross-group rate", new(endings[1]/days[1]), 0.03, 0.0015)
}
