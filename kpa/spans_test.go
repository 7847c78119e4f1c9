package kpa_test

import (
	"slices"
	"testing"

	"github.com/kindred/kindred/kpa"
)

func TestSpansCountTheirCrossEdges(t *testing.T) {
	graph, err := kpa.KPA{Edges: 10_000, Theta: 0.8, Q: 0.3, P: []float64{0.6, 0.4}, Changes: []kpa.ThetaChange{{EdgesBefore: 6000, Theta: 0.2}}}.Simulate(1)
	if err != nil {
		t.Fatal(err)
	}
	summary, err := kpa.Summarize(graph)
	if err != nil {
		t.Fatal(err)
	}
	history := kpa.NewHistory(summary)
	fit := history.Fit(kpa.Period{})
	if fit.Recent.EdgesBefore != 7500 || fit.Recent.Edges != 2500 {
		t.Errorf("the recent span is %+v, want the last quarter", fit.Recent)
	}
	spans := append(slices.Clone(fit.Periods), *fit.Recent)
	for _, segment := range history.ChangePoints(0).Segments {
		spans = append(spans, segment.Span)
	}
	for _, span := range spans {
		var want int64
		for _, edge := range graph.Edges[span.EdgesBefore:][:span.Edges] {
			if graph.GroupOf[edge.Source] != graph.GroupOf[edge.Target] {
				want++
			}
		}
		if *span.CrossEdges != want {
			t.Errorf("after %d edges, %d cross; want %d", span.EdgesBefore, *span.CrossEdges, want)
		}
	}
}
