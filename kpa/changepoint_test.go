package kpa_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/kpa"
)

// wantBruteForceSplit fits both sides of every boundary that is allowed.
func wantBruteForceSplit(t rapid.TB, graph *kpa.Graph, unscored, minEdges int) {
	t.Helper()
	summary := count.NewCounter(graph, false).Summary(len(graph.Edges), unscored)
	got := kpa.NewHistory(summary).ChangePoints(int64(minEdges))
	edges, times := literalHistory(graph)[unscored:], graph.Times[unscored:]
	_, whole := edges.maximum()
	best, bestRatio := 0, -1.0
	for at := minEdges; at <= len(edges)-minEdges; at++ {
		if times[at] != times[at-1] {
			_, before := edges[:at].maximum()
			_, after := edges[at:].maximum()
			if ratio := 2 * (before + after - whole); ratio > bestRatio+1e-9 {
				best, bestRatio = at, ratio
			}
		}
	}
	if best == 0 || kpa.FitSnapshot(summary).Theta.Status == kpa.Undefined {
		if got.Status != kpa.Undefined || got.EdgesBefore != nil || got.Reason == "" {
			t.Errorf("got %+v, want no split", got.Split)
		}
		return
	}
	wantClose(t, "likelihood ratio", got.LikelihoodRatio, bestRatio, 1e-7)
	if *got.EdgesBefore != int64(best) || got.Time != graph.Clock.Moment(times[best]) {
		t.Fatalf("split after %d edges, at %s; want %d", *got.EdgesBefore, got.Time, best)
	}
	before, _ := edges[:best].maximum()
	after, _ := edges[best:].maximum()
	wantClose(t, "θ before", got.ThetaBefore, before, 1e-10)
	wantClose(t, "θ after", got.ThetaAfter, after, 1e-10)
}

func TestChangePointEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := drawHistory(t, 2, 5, 12, 40, 120, 300)
		unscored, _ := slices.BinarySearch(graph.Times, graph.Times[len(graph.Times)*rapid.IntRange(0, 1).Draw(t, "unscored")/4])
		wantBruteForceSplit(t, graph, unscored, rapid.IntRange(1, len(graph.Edges)/2).Draw(t, "minEdges"))
	})
}

func TestChangePointEqualsBruteForceAcrossBlocks(t *testing.T) {
	for seed, thetas := range [][]float64{{0.5}, {1}, {0.5, 0.5, 0.46}} {
		wantBruteForceSplit(t, randomHistory(uint64(seed), 13_000, 4, 2, 400, thetas), 0, 100)
	}
}

func TestPValueFollowsMillerAndSiegmund(t *testing.T) {
	const total, minEdges = 5000, 500
	// Short swings in θ are bursts, which must widen the variance.
	graph := randomHistory(3, total, 3, 1, 1, append(slices.Repeat([]float64{0.3, 0.6}, 30), slices.Repeat([]float64{0.45, 0.7}, 20)...))
	got := kpa.NewHistory(summarized(t, graph)).ChangePoints(0)
	edges := literalHistory(graph)
	theta, _ := edges.maximum()
	var z []float64
	for from := 0; from+100 <= total; from += 50 {
		u, i := edges[from : from+50].slope(theta)
		nextU, nextI := edges[from+50 : from+100].slope(theta)
		step := nextU/nextI - u/i
		z = append(z, step*step/(1/i+1/nextI))
	}
	slices.Sort(z)
	var burstiness float64
	for _, value := range z[:98] {
		burstiness += value / 98
	}
	b, c := math.Sqrt(*got.LikelihoodRatio/burstiness), float64(minEdges)/total
	density := math.Exp(-b*b/2) / math.Sqrt(2*math.Pi)
	want := density*(b-1/b)*math.Log((1-c)*(1-c)/(c*c)) + 4*density/b
	if burstiness < 2 || want > 0.9 {
		t.Fatalf("δ_t = %v and p = %v test too little", burstiness, want)
	}
	wantClose(t, "p-value", got.PValue, want, 1e-7*want)
}

func TestSteadyHistoriesSeldomShowAChange(t *testing.T) {
	const trials = 100
	alarms := 0
	for seed := range uint64(trials) {
		if kpa.NewHistory(modelSummary(t, kpa.KPA{Edges: 3000, Theta: 0.5, Q: 0.5, P: threeGroups}, seed)).ChangePoints(0).Accepted {
			alarms++
		}
	}
	if alarms > trials*3/100 {
		t.Errorf("%d false alarms in %d trials", alarms, trials)
	}
}

func TestATinyShiftIsReportedButNotAccepted(t *testing.T) {
	got := kpa.NewHistory(summarized(t, randomHistory(1, 200_000, 3, 1, 1, []float64{0.1, 0.112}))).ChangePoints(0)
	if *got.PValue > 0.001 || got.Accepted || len(got.Changes) != 0 || len(got.Segments) != 1 {
		t.Errorf("p = %v, accepted: %v, %d changes", *got.PValue, got.Accepted, len(got.Changes))
	}
}

func TestAChangeBeyondTheLimitIsFlagged(t *testing.T) {
	history := kpa.NewHistory(summarized(t, randomHistory(1, 5000, 3, 1, 50, []float64{0.1, 0.1, 0.1, 0.1, 0.9})))
	for minEdges, want := range map[int64]kpa.Status{500: kpa.OK, 1500: kpa.AtBound, 2501: kpa.Undefined, math.MaxInt64: kpa.Undefined} {
		if got := history.ChangePoints(minEdges).Status; got != want {
			t.Errorf("with %d edges on each side the status is %s, want %s", minEdges, got, want)
		}
	}
}

func TestSeveralChangesGiveSegments(t *testing.T) {
	thetas := []float64{0.2, 0.5, 0.9, 0.4}
	graph := randomHistory(1, 40_000, 3, 2, 3, thetas)
	got := kpa.NewHistory(summarized(t, graph)).ChangePoints(0)
	if len(got.Changes) != 3 || len(got.Segments) != 4 {
		t.Fatalf("%d changes and %d segments", len(got.Changes), len(got.Segments))
	}
	for i, segment := range got.Segments {
		wantClose(t, "start", new(float64(segment.EdgesBefore)), float64(10_000*i), 150)
		wantClose(t, "θ", segment.Theta.Value, thetas[i], 0.03)
		if i > 0 {
			wantClose(t, "θ after the change", got.Changes[i-1].ThetaAfter, *segment.Theta.Value, 0)
		}
		shares := make([]float64, 3)
		for _, edge := range graph.Edges[segment.EdgesBefore:][:segment.Edges] {
			source, target := groupsOf(graph, edge)
			shares[source] += 0.5 / float64(segment.Edges)
			shares[target] += 0.5 / float64(segment.Edges)
		}
		for k, want := range shares {
			wantClose(t, "share", &segment.Shares[k].Share, want, 1e-9)
		}
	}
}

func TestTheCapNeverHidesTheLatestChange(t *testing.T) {
	for _, thetas := range [][]float64{
		{0.1, 0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 0.9, 0.5, 0.4},
		{0, 1, 0.2, 0.8, 0.3, 0.7, 0.35, 0.6, 0.4, 0.5},
	} {
		got := kpa.NewHistory(summarized(t, randomHistory(1, 50_000, 3, 1, 1, thetas))).ChangePoints(0)
		if len(got.Changes) != 5 {
			t.Fatalf("%d changes, want 5", len(got.Changes))
		}
		wantClose(t, "latest change", new(float64(*got.Changes[4].EdgesBefore)), 45_000, 1000)
	}
}
