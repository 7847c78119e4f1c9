package kpa_test

import (
	"math"
	"testing"

	"github.com/kindred/kindred/kpa"
)

func TestDegreeWeightsByHand(t *testing.T) {
	alpha := func(value float64, status kpa.Status) kpa.Estimate {
		return kpa.Estimate{Value: &value, Status: status}
	}
	// The degrees are 1, 2, 2, 2 and 9, and the in-degrees 0, 1, 1, 2 and 4.
	const edges = "a1-a1@1 a1-a1@1 a2-a1@1 a1-a3@1 a3-a1@1 a1-b1@1 a1-b1@1 a2-b2@1"
	root2 := math.Sqrt2
	for _, test := range []struct {
		name            string
		directed, timed bool
		attachment      *kpa.Attachment
		weights         []float64
	}{
		{"history", false, true, &kpa.Attachment{HistoricalAlpha: alpha(1, kpa.OK)}, []float64{root2, root2, 1, math.Sqrt(2 / 5.5), root2 / 3}},
		{"α clamped, weights clipped", false, true, &kpa.Attachment{HistoricalAlpha: alpha(3, kpa.OK)}, []float64{1.5, 1.5, 1, math.Pow(2.75, -0.75), 0.4}},
		{"negative α", false, true, &kpa.Attachment{HistoricalAlpha: alpha(-1, kpa.OK)}, []float64{1, 1, 1, 1, 1}},
		{"directed", true, true, &kpa.Attachment{HistoricalAlpha: alpha(1, kpa.OK)}, []float64{root2, 1, math.Sqrt(2.0 / 3), math.Sqrt(0.4)}},
		{"tree", false, false, &kpa.Attachment{Alpha: alpha(1, kpa.OK)}, []float64{root2, root2, 1, math.Sqrt(2 / 5.5), root2 / 3}},
		{"no tree", false, false, &kpa.Attachment{Alpha: alpha(1, kpa.OutsideModel)}, []float64{1, 1, 1, 1, 1}},
		{"no attachment", false, true, nil, []float64{1, 1, 1, 1, 1}},
	} {
		t.Run(test.name, func(t *testing.T) {
			graph := spelledGraph(edges)
			graph.Directed = test.directed
			// Eight edges scale the strength by 8/58.
			summary, options := summarized(t, graph), kpa.TuningOptions{Low: 0.4, High: 1.5, Strength: 0.5 * 58 / 8, Attachment: test.attachment}
			if !test.timed {
				summary.Timeline = nil
			}
			got := kpa.Tune(summary, options)
			if len(got.Degrees) != len(test.weights) || (got.Alpha == nil) == (got.AlphaReason == "") {
				t.Fatalf("got %+v", got)
			}
			reached := new(int64)
			for b, bin := range got.Degrees {
				wantClose(t, "weight", &bin.Weight, test.weights[b], 1e-12)
				if bin.DegreeFrom != *reached || (bin.DegreeTo == nil) != (b == len(got.Degrees)-1) {
					t.Fatalf("bin %d is %+v", b, bin)
				}
				reached = bin.DegreeTo
			}
		})
	}
}
