package links_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func TestFitnessRecoversTheTruth(t *testing.T) {
	for _, process := range []links.FitnessProcess{
		{Alpha: 0, Spread: 0.7}, {Alpha: 0.5, Spread: 0.7, Directed: true}, {Alpha: 0.5, Spread: 0}, {Alpha: 1, Spread: 0, Directed: true},
	} {
		t.Run(fmt.Sprint(process), func(t *testing.T) {
			process.Edges, process.LinksPerNode = 30_000, 10
			rows, err := process.Simulate(1)
			if err != nil {
				t.Fatal(err)
			}
			fit := history(t, rows).FitFitness()
			wantNear(t, "α", fit.Alpha, process.Alpha, 0.05)
			wantNear(t, "the spread", fit.Spread, process.Spread, 0.1)
		})
	}
}

// Each newcomer takes 10 distinct targets, so the most popular are soon closed to it.
// Counting those links as their chances gives an α of 0.97.
func TestFitnessAllowsForNodesThatAreAlreadyLinked(t *testing.T) {
	rows, err := links.FitnessProcess{Edges: 30_000, LinksPerNode: 10, Alpha: 1, Directed: true}.Simulate(1)
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "α", history(t, rows).FitFitness().Alpha, 1, 0.01)
	for i, edge := range rows.Edges {
		rows.Times[i] = kpa.Tick(edge.Source)
	}
	wantNear(t, "α where a newcomer's links share a time", history(t, rows).FitFitness().Alpha, 1, 0.01)
}

func TestFitnessSettlesWithTheSpreadAtItsFloor(t *testing.T) {
	rows, err := links.FitnessProcess{Edges: 50_000, LinksPerNode: 5, Alpha: 1, Directed: true}.Simulate(51)
	if err != nil {
		t.Fatal(err)
	}
	fit := history(t, rows).FitFitness()
	if wantNear(t, "α", fit.Alpha, 1, 0.01); fit.Spread.Status != kpa.AtBound {
		t.Errorf("the spread is %+v, want it at its bound", fit.Spread)
	}
}

// Where times are missing or coarse, nodes start with the popularity that their appeal has won
// them. Taking that for luck gives an α of about 0.2.
func TestFitnessAllowsForAHeadStart(t *testing.T) {
	for name, blur := range map[string]func(kpa.Tick) kpa.Tick{
		"a third undated": func(time kpa.Tick) kpa.Tick { return max(time, 10_000) },
		"fifty times":     func(time kpa.Tick) kpa.Tick { return time / 600 },
	} {
		rows, err := links.FitnessProcess{Edges: 30_000, LinksPerNode: 10, Alpha: 0, Spread: 0.7}.Simulate(1)
		if err != nil {
			t.Fatal(err)
		}
		for row, time := range rows.Times {
			rows.Times[row] = blur(time)
		}
		wantNear(t, name+": α", history(t, rows).FitFitness().Alpha, 0, 0.08)
	}
}

// Such a graph is a Pólya urn's, so its α reads well over the true 0.
func TestFitnessIsOutsideItsModelAmongFixedMembers(t *testing.T) {
	const nodes, edges = 1000, 6000
	random := rand.New(rand.NewPCG(1, 2))
	rows := links.Rows{Directed: true, Nodes: nodes}
	for node := range uint64(nodes) {
		rows.Keys = append(rows.Keys, node)
	}
	for len(rows.Edges) < edges {
		if edge := (kpa.Edge{Source: random.Uint32N(nodes), Target: random.Uint32N(1 + random.Uint32N(nodes))}); edge.Source != edge.Target {
			rows.Edges, rows.Times = append(rows.Edges, edge), append(rows.Times, kpa.Tick(len(rows.Times)))
		}
	}
	if fit := history(t, rows).FitFitness(); fit.Alpha.Status != kpa.OutsideModel || fit.Alpha.Low != nil || fit.Spread.Status != kpa.OutsideModel {
		t.Errorf("got %+v", fit)
	}
}
