package kpa_test

import (
	"fmt"
	"log"
	"math"

	"github.com/kindred/kindred/kpa"
)

func ExampleKPA_Simulate() {
	model := kpa.KPA{
		Edges: 100_000, Theta: 0.8, Q: 0.5, P: []float64{0.5, 0.3, 0.2},
		Changes: []kpa.ThetaChange{{EdgesBefore: 50_000, Theta: 0.2}},
	}
	graph, err := model.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	var crossing [2]int
	for i, edge := range graph.Edges {
		if graph.GroupOf[edge.Source] != graph.GroupOf[edge.Target] {
			crossing[i/50_000]++
		}
	}
	fmt.Println(len(graph.GroupOf), "nodes in groups", graph.Groups)
	fmt.Println("edges between groups, before and after the change:", crossing)
	// Output:
	// 49973 nodes in groups [A B C]
	// edges between groups, before and after the change: [25065 6186]
}

// One snapshot of a tree is enough to recover its attachment function.
func ExampleFitAttachment() {
	graph, err := kpa.Tree{Nodes: 200_000, F: kpa.PowerPreference(0.5, 0)}.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	summary, err := kpa.Summarize(graph)
	if err != nil {
		log.Fatal(err)
	}
	fit := kpa.FitAttachment(summary)
	fmt.Printf("better fit: %s, with α = %.2f\n", fit.BetterFit, *fit.Alpha.Value)
	fmt.Printf("f(4)/f(1) = %.1f\n", *fit.Ratios[3].Relative)
	// Output:
	// better fit: power, with α = 0.50
	// f(4)/f(1) = 2.0
}

// Where nodes arrive with several edges, only the history gives the true α.
func ExampleFitAttachment_history() {
	graph, err := kpa.Tree{Nodes: 20_000, F: kpa.PowerPreference(0.6, 0), MaxLinks: 10}.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	summary, err := kpa.Summarize(graph)
	if err != nil {
		log.Fatal(err)
	}
	fit := kpa.FitAttachment(summary)
	fmt.Printf("from the snapshot: %.1f (%s)\n", *fit.Alpha.Value, fit.Alpha.Status)
	fmt.Printf("from the history: %.1f (%s)\n", *fit.HistoricalAlpha.Value, fit.HistoricalAlpha.Status)
	// Output:
	// from the snapshot: -0.3 (outside_model)
	// from the history: 0.6 (ok)
}

func ExampleNewDegreeLaw() {
	law, err := kpa.NewDegreeLaw(func(k int64) float64 { return math.Pow(float64(k), 2.0/3) })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("λ* = %.5f, and %.1f%% of nodes are leaves\n", law.Lambda, 100*law.Share(1, 2))
	// Output: λ* = 1.48675, and 59.8% of nodes are leaves
}
