package kpa_test

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/optimize"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

// withDegrees is a summary of one group, with nodes[k] nodes of degree k.
func withDegrees(nodes map[int64]int64) *kpa.Summary {
	var group network.Group
	for degree, count := range nodes {
		group.Degrees = append(group.Degrees, kpa.DegreeCount{Degree: degree, Nodes: count})
	}
	slices.SortFunc(group.Degrees, func(a, b kpa.DegreeCount) int { return int(a.Degree - b.Degree) })
	return &kpa.Summary{Groups: []network.Group{group}, Mixing: [][]int64{{group.Degree() / 2}}}
}

func attachmentOf(t testing.TB, graph *kpa.Graph) kpa.Attachment {
	t.Helper()
	summary, err := kpa.Summarize(graph)
	if err != nil {
		t.Fatal(err)
	}
	return kpa.FitAttachment(summary)
}

func TestRatiosByHand(t *testing.T) {
	fit := kpa.FitAttachment(withDegrees(map[int64]int64{1: 10, 2: 4, 5: 2, 7: 1, 19: 1}))
	ratio := func(degree, nodes, above int64, logVariance float64) kpa.Ratio {
		value := float64(above) / float64(nodes)
		spread := math.Exp(1.959964 * math.Sqrt(logVariance+1.0/10+1.0/8))
		return kpa.Ratio{
			Degree: degree, Nodes: nodes, NodesAbove: above, Ratio: value,
			Relative: new(value / 0.8), Low: new(value / 0.8 / spread), High: new(value / 0.8 * spread),
		}
	}
	lowest := kpa.Ratio{Degree: 1, Nodes: 10, NodesAbove: 8, Ratio: 0.8, Relative: new(1.0), Low: new(1.0), High: new(1.0)}
	ratios := []kpa.Ratio{
		lowest, ratio(2, 4, 4, 0.5), ratio(5, 2, 2, 1), ratio(7, 1, 1, 2), {Degree: 19, Nodes: 1, Relative: new(0.0)},
	}
	bins := []kpa.RatioBin{
		{Ratio: lowest, DegreeTo: 2, MeanDegree: 1},
		{Ratio: ratio(2, 4, 4+4, 0.5), DegreeTo: 4, MeanDegree: 2},
		{Ratio: ratio(4, 3, 4+2+2+1, 1.0/3+27.0/81-10.0/27), DegreeTo: 8, MeanDegree: 17.0 / 3},
		{Ratio: ratio(16, 1, 3, 0), DegreeTo: 32, MeanDegree: 19},
	}
	near := cmpopts.EquateApprox(1e-6, 0)
	if diff := cmp.Diff(ratios, fit.Ratios, near) + cmp.Diff(ratios, fit.Groups[0].Ratios, near) + cmp.Diff(bins, fit.Bins, near); diff != "" {
		t.Error(diff)
	}
}

func TestRatioIntervalsCoverTheTruth(t *testing.T) {
	const trials = 300
	var single, pooled float64
	for seed := range uint64(trials) {
		graph := simulateOrFail(t, kpa.Tree{Nodes: 3000, F: kpa.PowerPreference(1, 0)}, seed)
		graph.Times = nil
		fit := attachmentOf(t, graph)
		if r := fit.Ratios[2]; *r.Low <= 3 && 3 <= *r.High {
			single += 1.0 / trials
		}
		if bin := fit.Bins[3]; *bin.Low <= bin.MeanDegree && bin.MeanDegree <= *bin.High {
			pooled += 1.0 / trials
		}
	}
	if min(single, pooled) < 0.92 {
		t.Errorf("95%% intervals cover %.3f at degree 3 and %.3f at degrees 8 to 15", single, pooled)
	}
}

// snapshotObjective sums over every degree, present or not.
func snapshotObjective(ratios []kpa.Ratio, f kpa.Preference) float64 {
	var logs, climbed, total float64
	for i, r := range ratios {
		total += float64(r.Nodes) * f(r.Degree)
		for k := r.Degree; i+1 < len(ratios) && k < ratios[i+1].Degree; k++ {
			logs += float64(r.NodesAbove) * math.Log(f(k))
			climbed += float64(r.NodesAbove)
		}
	}
	return logs - climbed*math.Log(total)
}

// peakOf climbs an objective without derivatives, and gives I^−½ by differences.
func peakOf(t *testing.T, objective func(x float64) float64, start float64) (x, stdError float64) {
	t.Helper()
	problem := optimize.Problem{Func: func(x []float64) float64 { return -objective(x[0]) }}
	result, err := optimize.Minimize(problem, []float64{start}, nil, &optimize.NelderMead{})
	if err != nil {
		t.Fatal(err)
	}
	const h = 1e-3
	x = result.X[0]
	return x, h / math.Sqrt(2*objective(x)-objective(x-h)-objective(x+h))
}

func expectEstimate(t *testing.T, name string, got kpa.Estimate, value, stdError float64) {
	t.Helper()
	if got.Status != kpa.OK {
		t.Fatalf("%s is %s: %s", name, got.Status, got.Reason)
	}
	if math.Abs(*got.Value-value) > 1e-3*stdError || math.Abs(*got.StdError/stdError-1) > 1e-3 {
		t.Errorf("%s = %v ± %v, want %v ± %v", name, *got.Value, *got.StdError, value, stdError)
	}
}

func TestSnapshotFitsMaximiseTheObjective(t *testing.T) {
	for _, test := range []struct {
		f        kpa.Preference
		directed bool
		better   kpa.AttachmentForm
	}{
		{kpa.PowerPreference(0.6, 0), false, kpa.Power},
		{kpa.PowerPreference(1, 1), false, kpa.Affine},
		{kpa.PowerPreference(1, -0.7), false, kpa.Affine},
		{kpa.PowerPreference(0.6, 0), true, kpa.Power},
	} {
		graph := simulateOrFail(t, kpa.Tree{Nodes: 50_000, F: test.f, P: []float64{0.5, 0.5}}, 1)
		graph.Directed = test.directed
		fit := attachmentOf(t, graph)
		shift := float64(1 - fit.Ratios[0].Degree)
		if test.directed != (shift == 1) {
			t.Fatalf("the lowest degree is %d", fit.Ratios[0].Degree)
		}
		alpha, stdError := peakOf(t, func(x float64) float64 { return snapshotObjective(fit.Ratios, kpa.PowerPreference(x, shift)) }, 1)
		expectEstimate(t, "α", fit.Alpha, alpha, stdError)
		offset, stdError := peakOf(t, func(x float64) float64 {
			return snapshotObjective(fit.Ratios, kpa.PowerPreference(1, max(x, shift-0.99)))
		}, shift-0.5)
		expectEstimate(t, "δ₀", fit.Offset, offset, stdError)
		if fit.BetterFit != test.better {
			t.Errorf("the better fit is %q, want %q", fit.BetterFit, test.better)
		}
		var observed int64
		for _, bin := range fit.Limit.Degrees {
			observed += bin.Observed
			if math.Abs(float64(bin.Observed)-*bin.Predicted) > 4*math.Sqrt(*bin.Predicted)+2 {
				t.Errorf("degrees from %d: %d nodes, but %.1f predicted", bin.DegreeFrom, bin.Observed, *bin.Predicted)
			}
		}
		if observed != 50_000 {
			t.Errorf("the limit law's bins hold %d nodes", observed)
		}
	}
}

func TestOddDegreesGetAStatus(t *testing.T) {
	for name, test := range map[string]struct {
		nodes         map[int64]int64
		alpha, offset kpa.Status
		limit         bool
	}{
		"no edges":    {nil, kpa.Undefined, kpa.Undefined, false},
		"ring":        {map[int64]int64{2: 9}, kpa.Undefined, kpa.Undefined, false},
		"path":        {map[int64]int64{1: 2, 2: 9}, kpa.Undefined, kpa.Undefined, false},
		"binary tree": {map[int64]int64{1: 64, 2: 1, 3: 62}, kpa.OK, kpa.AtBound, true},
		"star":        {map[int64]int64{1: 2_000_000_000, 2_000_000_000: 1}, kpa.OutsideModel, kpa.OutsideModel, true},
		"grid":        {map[int64]int64{2: 4, 3: 392, 4: 9604}, kpa.OutsideModel, kpa.AtBound, false},
		"wheel":       {map[int64]int64{3: 50, 50: 1}, kpa.OutsideModel, kpa.OutsideModel, false},
	} {
		fit := kpa.FitAttachment(withDegrees(test.nodes))
		if fit.Alpha.Status != test.alpha || fit.Offset.Status != test.offset || (fit.Limit != nil) != test.limit {
			t.Errorf("%s: α is %s, δ₀ is %s and the limit is %v", name, fit.Alpha.Status, fit.Offset.Status, fit.Limit)
		}
		checkAttachmentIsSound(t, fit)
	}
}

// checkAttachmentIsSound checks what holds for any input.
func checkAttachmentIsSound(t rapid.TB, fit kpa.Attachment) {
	t.Helper()
	if _, err := json.Marshal(fit); err != nil {
		t.Fatal(err)
	}
	if fit.Ratios == nil || fit.Bins == nil || fit.HistoricalBins == nil || fit.Groups == nil ||
		slices.ContainsFunc(fit.Groups, func(group kpa.GroupAttachment) bool { return group.Ratios == nil }) {
		t.Fatalf("a nil slice in %+v", fit)
	}
	estimates := []kpa.Estimate{fit.Alpha, fit.Offset, fit.HistoricalAlpha}
	for _, bin := range fit.HistoricalBins {
		estimates = append(estimates, bin.Preference)
	}
	for _, e := range estimates {
		ok := e.Status == kpa.OK
		if (e.Reason == "") != ok || (e.StdError != nil) != ok || (e.Value == nil) != (e.Status == kpa.Undefined) ||
			ok && !(*e.Low <= *e.Value && *e.Value <= *e.High) {
			t.Fatalf("unsound estimate %+v", e)
		}
	}
}

func TestAnyDegreesGiveASoundFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lowest := rapid.SampledFrom([]int64{1, 1, 2, 1000, 1_000_000}).Draw(t, "lowest")
		nodes := rapid.MapOfN(rapid.Int64Range(lowest, 5_000_000), rapid.Int64Range(1, 1_000_000), 0, 5).Draw(t, "nodes")
		summary := withDegrees(nodes)
		if lowest == 1 && len(nodes) > 0 && rapid.Bool().Draw(t, "tree") {
			// A tree has just enough leaves to bring its mean degree under 2.
			nodes[1] += summary.Groups[0].Degree() - 2*summary.Nodes() + 2
			summary = withDegrees(nodes)
		}
		checkAttachmentIsSound(t, kpa.FitAttachment(summary))
	})
}

func BenchmarkFitAttachment(b *testing.B) {
	for name, model := range map[string]simulator{
		"hubs":         kpa.KPA{Edges: 5_000_000, Theta: 0.5, Q: 0.02, P: []float64{0.5, 0.5}},
		"1000 groups":  kpa.KPA{Edges: 2_000_000, Theta: 0.5, Q: 0.1, P: slices.Repeat([]float64{0.001}, 1000)},
		"tree of hubs": kpa.Tree{Nodes: 2_000_000, F: kpa.PowerPreference(1, -0.95)},
	} {
		b.Run(name, func(b *testing.B) {
			summary, err := kpa.Summarize(simulateOrFail(b, model, 1))
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				kpa.FitAttachment(summary)
			}
		})
	}
}
