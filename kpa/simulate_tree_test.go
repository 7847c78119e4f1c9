package kpa_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/kpa"
)

// Node 2 joins 0 or 1, making it the hub of a path. With f = k², node 3 joins the
// hub with probability 4/6, and node 4 then does with 9/12, or else with 4/10.
func TestTreeDrawsInProportionToF(t *testing.T) {
	const trials = 20_000
	var third, fourth float64
	for seed := range uint64(trials) {
		edges := simulateOrFail(t, kpa.Tree{Nodes: 5, F: kpa.PowerPreference(2, 0)}, seed).Edges
		if edges[2].Target == edges[1].Target {
			third += 1.0 / trials
		}
		if edges[3].Target == edges[1].Target {
			fourth += 1.0 / trials
		}
	}
	if want := 4.0/6*9/12 + 2.0/6*4/10; math.Abs(third-4.0/6) > 0.01 || math.Abs(fourth-want) > 0.01 {
		t.Errorf("the hub draws %v and %v of the time, want %v and %v", third, fourth, 4.0/6, want)
	}
}

func TestNodesArriveWithOneToMaxLinksEdges(t *testing.T) {
	for _, maxLinks := range []int{1, 10} {
		model := kpa.Tree{Nodes: 20_000, F: kpa.PowerPreference(1.5, 0), MaxLinks: maxLinks, P: []float64{0.75, 0.25}}
		graph := simulateOrFail(t, model, 1)
		links := make([]int, model.Nodes)
		for _, edge := range graph.Edges {
			if links[edge.Source]++; edge.Target >= edge.Source {
				t.Fatalf("the edge %v runs from the older node", edge)
			}
		}
		mean := float64(len(graph.Edges)) / float64(model.Nodes)
		if least, most := slices.Min(links[1:]), slices.Max(links); least != 1 || most != maxLinks || math.Abs(mean-float64(1+maxLinks)/2) > 0.1 {
			t.Errorf("nodes bring %d to %d edges, %v on average; want 1 to %d", least, most, mean, maxLinks)
		}
		var second float64
		for _, group := range graph.GroupOf {
			second += float64(group) / float64(model.Nodes)
		}
		if math.Abs(second-0.25) > 0.015 {
			t.Errorf("%v of nodes are in the second group, want 0.25", second)
		}
		if !slices.Equal(graph.Edges, simulateOrFail(t, model, 1).Edges) {
			t.Error("one seed gave two graphs")
		}
	}
}

func TestTreeNamesTheBadSetting(t *testing.T) {
	linear := kpa.PowerPreference(1, 0)
	for want, model := range map[string]kpa.Tree{
		"needs an attachment function": {Nodes: 9},
		"nodes must be from 2":         {Nodes: 1, F: linear},
		"most links":                   {Nodes: 9, F: linear, MaxLinks: -1},
		"add up to 1":                  {Nodes: 9, F: linear, P: []float64{0.5}},
		"f(1) is 0":                    {Nodes: 9, F: kpa.PowerPreference(1, -1)},
		"is +Inf":                      {Nodes: 9000, F: kpa.PowerPreference(100, 0)},
		"overflows":                    {Nodes: 9, F: func(int64) float64 { return 1e308 }},
	} {
		if _, err := model.Simulate(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func BenchmarkSimulateTree(b *testing.B) {
	for b.Loop() {
		simulateOrFail(b, kpa.Tree{Nodes: 1_000_000, F: kpa.PowerPreference(2.0/3, 0)}, 1)
	}
}
