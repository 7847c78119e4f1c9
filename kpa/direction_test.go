package kpa_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred/kindred/kpa"
)

func directedSnapshot(t *testing.T, edges string) kpa.Snapshot {
	t.Helper()
	graph := spelledGraph(edges)
	graph.Directed = true
	return kpa.FitSnapshot(summarized(t, graph))
}

// The values are those of attribute_assortativity_coefficient in NetworkX 3.7.
func TestDirectedAssortativityEqualsNetworkX(t *testing.T) {
	for edges, want := range map[string]float64{
		"b2-b2 b2-b3 a2-a3 b3-b2 a3-b2 a2-b3 b2-b1 a1-b3 a3-b1 b3-b3 a1-b3 b1-b3 b1-b3 a3-b3": 0.1428571428571428,
		"a3-a2 a2-b3 b1-b1 b2-a3 b2-b3 a2-a1 a2-b3 a3-b2 a2-b2 a1-a1 a1-b3 a2-b3 b3-b1 b2-b3": 0.10909090909090885,
		"a1-a1 b2-a3 a2-b3 b3-b1 a2-b2 b3-b1 a1-a2 a1-b3 a2-b3 b2-b1 b3-b2 b2-b3 b2-b3 b2-b3": 0.22222222222222202,
		"a3-a2 b3-b3 a2-a1 a3-a3 b2-b1 a3-a1 a1-a2 a2-a3 b3-b2 b1-a1 a2-a3 b3-b3 b3-b3 b3-b2": 0.8571428571428572,
	} {
		wantClose(t, "assortativity", directedSnapshot(t, edges).Assortativity, want, 1e-14)
	}
}

func TestAGroupsOwnThetaFollowsItsOutgoingLinks(t *testing.T) {
	// Group a receives 3 links of 8. It sends 3 of its 5 out, and b sends 1 of its 3.
	groups := directedSnapshot(t, "a1-a2 a2-a1 a1-b1 a2-b1 a3-b1 b1-b2 b2-b1 b2-a1").Groups
	wantClose(t, "θ of a", groups[0].Theta.Value, 3.0/5/(5.0/8), 1e-15)
	wantClose(t, "θ of b", groups[1].Theta.Value, 1.0/3/(3.0/8), 1e-15)

	for edges, want := range map[string][2]kpa.Status{
		"a1-b1 a1-a2":       {kpa.OutsideModel, kpa.Undefined},
		"a1-b1 b1-b2":       {kpa.AtBound, kpa.Undefined},
		"a1-a2 a1-b1 b1-b2": {kpa.OK, kpa.AtBound},
	} {
		groups := directedSnapshot(t, edges).Groups
		if got := [2]kpa.Status{groups[0].Theta.Status, groups[1].Theta.Status}; got != want {
			t.Errorf("%s: statuses %v, want %v", edges, got, want)
		}
	}
}

// Fans make nine links in ten, and ten stars receive nearly half.
func TestAGroupThatMostlyReceivesHidesNoHomophily(t *testing.T) {
	const fans, stars, theta = 2000, 10, 0.7
	random := rand.New(rand.NewPCG(1, 2))
	graph := &kpa.Graph{Directed: true, Groups: []string{"fan", "star"}, GroupOf: append(make([]uint16, fans), slices.Repeat([]uint16{1}, stars)...)}
	member := func(isStar bool) uint32 {
		if isStar {
			return fans + random.Uint32N(stars)
		}
		return random.Uint32N(fans)
	}
	for range 40_000 {
		fromStar := random.Float64() < 0.1
		toStar := random.Float64() < 0.6
		if random.Float64() >= theta {
			toStar = fromStar
		}
		graph.Edges = append(graph.Edges, kpa.Edge{Source: member(fromStar), Target: member(toStar)})
	}
	fit := kpa.FitSnapshot(summarized(t, graph))
	// A = 0.1, B = 0.7·0.6 + 0.3·0.1, and 0.7·(0.9·0.6 + 0.1·0.4) of the links cross.
	wantClose(t, "assortativity", fit.Assortativity, 1-0.406/(0.9*0.45+0.1*0.55), 0.015)
	if *fit.Theta.High > 0.95 || fit.Dispersion > 20 {
		t.Errorf("θ reaches %v, with δ = %v", *fit.Theta.High, fit.Dispersion)
	}
}

func TestDirectedHistoriesGiveTheirTheta(t *testing.T) {
	summary := modelSummary(t, kpa.KPA{Edges: 100_000, Theta: 0.7, Q: 0.5, P: threeGroups, Directed: true}, 1)
	wantClose(t, "θ", kpa.NewHistory(summary).Fit(kpa.Period{}).Theta.Value, 0.7, 0.01)
}

func TestIntervalsCoverTheTruthAmongHubs(t *testing.T) {
	const trials = 150
	for _, directed := range []bool{false, true} {
		var robust, naive float64
		for seed := range uint64(trials) {
			model := kpa.KPA{Edges: 2000, Theta: 0.5, Q: 0.1, P: threeGroups, Spread: 0.4, Directed: directed}
			theta := kpa.FitSnapshot(modelSummary(t, model, seed)).Theta
			if *theta.Low <= 0.5 && 0.5 <= *theta.High {
				robust += 1.0 / trials
			}
			if math.Abs(*theta.Value-0.5) < 1.96**theta.StdError {
				naive += 1.0 / trials
			}
		}
		if robust < 0.91 || naive > 0.6 {
			t.Errorf("directed %v: the intervals cover %.2f, and naive ones %.2f", directed, robust, naive)
		}
	}
}
