package kpa_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

func TestBusyPairsAreNoChangeAndHideNone(t *testing.T) {
	const trials = 12
	var fooled, alarms, found int
	for seed := range uint64(trials) {
		model := kpa.KPA{Edges: 3000, Theta: 0.6, Q: 0.5, P: threeGroups, Repeats: kpa.ByKind{Same: 5, Cross: 5}}
		accepts := func(byPair bool) int {
			summary := modelSummary(t, model, seed)
			if !byPair {
				summary.Timeline.CountPairs = nil
			}
			return int(bulk.OneIf(kpa.NewHistory(summary).ChangePoints(0).Accepted))
		}
		fooled, alarms = fooled+accepts(false), alarms+accepts(true)
		model.Changes = []kpa.ThetaChange{{EdgesBefore: 1500, Theta: 0.1}}
		found += accepts(true)
	}
	if fooled < trials/2 || alarms > 1 || found < trials*2/3 {
		t.Errorf("of %d steady graphs, rows show a change in %d and pairs in %d; %d true changes are found", trials, fooled, alarms, found)
	}
}

func TestWhatThePairsMustShow(t *testing.T) {
	// Each side has so many pairs of 10 edges, of which 20% and then a given share cross.
	pairsOf := func(pairs, crossAfter int64) network.SplitPairs {
		sums := func(before, after int64) network.PairSums {
			return network.PairSums{Before: 10 * before, After: 10 * after, BeforeSquares: float64(100 * before), AfterSquares: float64(100 * after)}
		}
		return network.SplitPairs{Same: sums(pairs*4/5, pairs-crossAfter), Cross: sums(pairs/5, crossAfter)}
	}
	summary := summarized(t, randomHistory(1, 2000, 3, 1, 1, []float64{0.2, 0.8}))
	for _, test := range []struct {
		pairs  network.SplitPairs
		reason string
	}{
		{pairsOf(100, 44), ""},              // z = 0.24/√(0.0016 + 0.002464) = 3.76
		{pairsOf(100, 43), "could explain"}, // z = 3.61
		{pairsOf(30, 30), ""},
		{pairsOf(25, 25), "count as 25 pairs"},
	} {
		summary.Timeline.CountPairs = func(context.Context, int, int, int) (network.SplitPairs, error) { return test.pairs, nil }
		got := kpa.NewHistory(summary).ChangePoints(0)
		if got.Accepted != (test.reason == "") || got.Accepted == (got.Status == kpa.OutsideModel) || !strings.Contains(got.Reason, test.reason) {
			t.Errorf("%+v gives %+v, want the reason %q", test.pairs, got.Split, test.reason)
		}
	}

	summary.Timeline.CountPairs = func(context.Context, int, int, int) (network.SplitPairs, error) {
		return network.SplitPairs{}, io.ErrClosedPipe
	}
	if _, err := kpa.NewHistory(summary).ChangePointsContext(t.Context(), 0); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed count of pairs gives the error %v", err)
	}
}
