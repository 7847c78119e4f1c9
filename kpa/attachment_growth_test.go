package kpa_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

// growthStep has nodes of degree 1, 2, 4 and so on, given in pairs: how many
// there are, and what they gain.
func growthStep(counts ...int64) network.GrowthStep {
	step := network.GrowthStep{Bins: []network.GrowthBin{{}}}
	for i := 0; i < len(counts); i += 2 {
		step.Bins = append(step.Bins, network.GrowthBin{Nodes: counts[i], Degree: counts[i] << (i / 2), Gained: counts[i+1]})
	}
	return step
}

func fitSteps(steps ...network.GrowthStep) kpa.Attachment {
	summary := withDegrees(map[int64]int64{2: 9})
	summary.Steps = steps
	return kpa.FitAttachment(summary)
}

// With two bins of equal size, the fit is that of a coin: the upper bin takes
// 2^α/(1 + 2^α) of the gains.
func TestHistoricalFitByHand(t *testing.T) {
	fit := fitSteps(growthStep(50, 10, 50, 90), growthStep(7, 30, 7, 70))
	const information = 200 * 0.8 * 0.2
	logError, sandwich := 1/math.Sqrt(information), math.Sqrt(10*10+10*10)/information
	expectEstimate(t, "α", fit.HistoricalAlpha, 2, logError/math.Ln2)
	upper := fit.HistoricalBins[1]
	expectEstimate(t, "f(2)", upper.Preference, 4, 4*logError)
	if got := *fit.HistoricalAlpha.RobustStdError; math.Abs(got-sandwich/math.Ln2) > 1e-9 {
		t.Errorf("α's robust error is %v, want %v", got, sandwich/math.Ln2)
	}
	if got := *upper.Preference.RobustStdError; math.Abs(got-4*sandwich) > 1e-6 {
		t.Errorf("f(2)'s robust error is %v, want %v", got, 4*sandwich)
	}
	if upper.DegreeFrom != 2 || upper.DegreeTo != 4 || upper.MeanDegree != 2 || upper.Gained != 160 {
		t.Errorf("the upper bin is %+v", upper)
	}
}

func TestFreeFitLinksBinsThatNeverMeet(t *testing.T) {
	// Degree 2 draws 3 times as well as 1, and 4 draws 5 times as well as 2.
	// Degree 8 gains nothing, and 16 takes all whenever it is there.
	bins := fitSteps(
		growthStep(10, 10, 10, 30), growthStep(0, 0, 5, 8, 1, 8, 3, 0), growthStep(9, 0, 0, 0, 0, 0, 0, 0, 1, 6),
	).HistoricalBins
	expectEstimate(t, "f(4)", bins[2].Preference, 15, 15*math.Sqrt(1.0/10+1.0/30+1.0/8+1.0/8))
	if zero, infinite := bins[3].Preference, bins[4].Preference; zero.Status != kpa.AtBound || *zero.Value != 0 || infinite.Status != kpa.Undefined {
		t.Errorf("f(8) = %+v and f(16) = %+v", zero, infinite)
	}
}

func TestHistoricalAlphaStopsAtItsBounds(t *testing.T) {
	for want, step := range map[float64]network.GrowthStep{20: growthStep(99, 0, 0, 0, 1, 70), -20: growthStep(0, 0, 99, 70, 1, 0)} {
		if got := fitSteps(step, step).HistoricalAlpha; got.Status != kpa.AtBound || *got.Value != want {
			t.Errorf("got %+v, want the bound %v", got, want)
		}
	}
}

func TestHistoryRemovesTheBiasOfSeveralLinks(t *testing.T) {
	fit := attachmentOf(t, simulateOrFail(t, kpa.Tree{Nodes: 10_000, F: kpa.PowerPreference(0.6, 0), MaxLinks: 10}, 1))
	if got := *fit.HistoricalAlpha.Value; math.Abs(got-0.6) > 0.05 {
		t.Errorf("the history-based α is %v, want 0.6", got)
	}
	if fit.Alpha.Status != kpa.OutsideModel || *fit.Alpha.Value > 0 || fit.Limit != nil {
		t.Errorf("the snapshot α is %v (%s), with the limit %v", *fit.Alpha.Value, fit.Alpha.Status, fit.Limit)
	}
	for _, bin := range fit.HistoricalBins {
		f := bin.Preference
		if want := math.Pow(bin.MeanDegree, 0.6); math.Abs(*f.Value-want) > 4**f.RobustStdError {
			t.Errorf("f(%.1f) = %v ± %v, want %v", bin.MeanDegree, *f.Value, *f.RobustStdError, want)
		}
	}
}

func TestDirectedHistoryFitsInDegreePlusOne(t *testing.T) {
	graph := simulateOrFail(t, kpa.Tree{Nodes: 50_000, F: kpa.PowerPreference(0.7, 0)}, 1)
	graph.Directed = true
	fit := attachmentOf(t, graph)
	if got := *fit.HistoricalAlpha.Value; math.Abs(got-0.7) > 0.03 || fit.HistoricalBins[0].DegreeTo != 1 {
		t.Errorf("α = %v, from the bins %+v", got, fit.HistoricalBins)
	}
}

func TestHistoricalAlphaSaysWhyItIsUndefined(t *testing.T) {
	for want, spoil := range map[string]func(*kpa.Graph){
		"no times":           func(g *kpa.Graph) { g.Times = nil },
		"no edges":           func(g *kpa.Graph) { g.Edges, g.Times = nil, g.Times[:0] },
		"too little history": func(g *kpa.Graph) { g.Edges, g.Times = g.Edges[:250], g.Times[:250] },
		"times of its own":   func(g *kpa.Graph) { clear(g.Times) },
	} {
		graph := simulateOrFail(t, kpa.KPA{Edges: 2000, Theta: 0.5, Q: 0.5, P: []float64{0.5, 0.5}}, 1)
		spoil(graph)
		fit := attachmentOf(t, graph)
		if !strings.Contains(fit.HistoricalAlpha.Reason, want) {
			t.Errorf("got %+v, want a reason with %q", fit.HistoricalAlpha, want)
		}
		checkAttachmentIsSound(t, fit)
	}
}

func TestAnyStepsGiveASoundFit(t *testing.T) {
	count := rapid.OneOf(rapid.Int64Range(0, 2), rapid.Int64Range(0, 1_000_000))
	step := rapid.Custom(func(t *rapid.T) network.GrowthStep {
		var counts []int64
		for _, nodes := range rapid.SliceOfN(count, 0, 24).Draw(t, "nodes") {
			counts = append(counts, nodes, min(nodes, 1)*count.Draw(t, "gained"))
		}
		return growthStep(counts...)
	})
	rapid.Check(t, func(t *rapid.T) {
		checkAttachmentIsSound(t, fitSteps(rapid.SliceOfN(step, 0, 6).Draw(t, "steps")...))
	})
}

// So many edges leave an error of 0.001, and binning takes 0.004 from α.
func TestAlphasIntervalAllowsForBinning(t *testing.T) {
	model := kpa.Tree{Nodes: 100_000, F: kpa.PowerPreference(0.5, 0), MaxLinks: 10, Directed: true}
	alpha := attachmentOf(t, simulateOrFail(t, model, 1)).HistoricalAlpha
	if *alpha.Value+1.96**alpha.RobustStdError > 0.5 || *alpha.High < 0.5 || *alpha.High > 0.505 {
		t.Errorf("α = %v ± %v, in an interval up to %v", *alpha.Value, *alpha.RobustStdError, *alpha.High)
	}
}

func TestAlphaFromAHandfulOfNodesIsNotOK(t *testing.T) {
	for hubs, want := range map[int64]kpa.Status{19: kpa.OutsideModel, 20: kpa.OK} {
		step := growthStep(1000, 50_000, hubs, 1500)
		if got := fitSteps(step, step).HistoricalAlpha; got.Status != want || (got.Low != nil) != (want == kpa.OK) {
			t.Errorf("%d nodes beside the leaves give %+v, want %s", hubs, got, want)
		}
	}
}
