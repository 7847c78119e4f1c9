package kpa_test

import (
	"fmt"
	"log"
	"time"

	"github.com/kindred/kindred/kpa"
)

func ExampleFitSnapshot() {
	summary, err := kpa.Summarize(&kpa.Graph{
		Groups:  []string{"north", "south"},
		GroupOf: []uint16{0, 0, 1, 1},
		Edges:   []kpa.Edge{{Source: 0, Target: 1}, {Source: 2, Target: 3}, {Source: 0, Target: 2}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fit := kpa.FitSnapshot(summary)
	fmt.Printf("θ = %.3f, assortativity = %.3f\n", *fit.Theta.Value, *fit.Assortativity)
	// Output: θ = 0.667, assortativity = 0.333
}

// springOfChange simulates 1,000 edges a day, with θ falling on 1 March.
func springOfChange() *kpa.Summary {
	graph, err := kpa.KPA{
		Edges: 90_000, Theta: 0.6, Q: 0.5, P: []float64{0.7, 0.3},
		Changes: []kpa.ThetaChange{{EdgesBefore: 59_000, Theta: 0.3}},
		Dates:   kpa.Dates{Start: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), Span: 90 * 24 * time.Hour},
	}.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	summary, err := kpa.Summarize(graph)
	if err != nil {
		log.Fatal(err)
	}
	return summary
}

func ExampleHistory_Fit() {
	fit := kpa.NewHistory(springOfChange()).Fit(kpa.Period{Unit: kpa.Month})
	for _, month := range fit.Periods {
		fmt.Printf("%.7s: θ = %.2f (%.2f to %.2f)\n", month.From, *month.Theta.Value, *month.Theta.Low, *month.Theta.High)
	}
	// Output:
	// 2025-01: θ = 0.60 (0.59 to 0.62)
	// 2025-02: θ = 0.60 (0.59 to 0.61)
	// 2025-03: θ = 0.30 (0.29 to 0.31)
}

func ExampleHistory_ChangePoints() {
	for _, change := range kpa.NewHistory(springOfChange()).ChangePoints(0).Changes {
		fmt.Printf("%s: θ from %.2f to %.2f\n", change.Time, *change.ThetaBefore, *change.ThetaAfter)
	}
	// Output:
	// 2025-02-28T22:46:33Z: θ from 0.60 to 0.30
}

func ExampleTune() {
	summary := springOfChange()
	history := kpa.NewHistory(summary)
	changes := history.ChangePoints(0)
	tuning := kpa.Tune(summary, kpa.TuningOptions{Low: 0.01, High: 100, History: history, Changes: &changes})
	for _, pair := range tuning.Pairs {
		fmt.Printf("%s to %s: ×%.1f\n", pair.SourceGroup, pair.TargetGroup, pair.Multiplier)
	}
	fmt.Printf("log-loss %.2f, against %.2f for popularity alone\n", *tuning.Backtest.Table, *tuning.Backtest.Popularity)
	// Output:
	// A to A: ×1.1
	// A to B: ×0.6
	// B to A: ×0.6
	// B to B: ×1.5
	// log-loss 0.46, against 0.61 for popularity alone
}
