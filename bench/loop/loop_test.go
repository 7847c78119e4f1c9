//go:build !race

// These tests fit dozens of link models, which the race detector slows tenfold.

package main

import (
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/kindred/kindred/schemas"
)

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

// The history is short, so that a few nights replace it and the loop has time to run away.
func TestTheClosedLoop(t *testing.T) {
	for _, test := range []struct {
		name        string
		loop        loop
		least, most float64
	}{
		{"the defaults settle at the taste or below", loop{share: 0.9, directed: true}, 2, 1.1 * taste},
		{"organic links give the taste", loop{share: 0.6, organic: true}, 0.85 * taste, 1.1 * taste},
		{"the whole pull runs away", loop{share: 0.9, affinity: "1", directed: true}, 3 * taste, math.Inf(1)},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			l := test.loop
			l.history, l.nights, l.members, l.dayLinks = 3, 12, 3000, 2000
			got, err := l.run(t.Context(), t.TempDir())
			if err != nil || got.ratio < test.least || got.ratio > test.most {
				t.Errorf("got %+v (%v), want a ratio from %v to %v", got, err, test.least, test.most)
			}
			if math.Abs(got.forecast-got.reached) > 0.02 || got.reached > got.before-0.1 {
				t.Errorf("crossing went from %.3f to %.3f, and the forecast was %.3f", got.before, got.reached, got.forecast)
			}
		})
	}
}

func TestATopListNeedsItsDraw(t *testing.T) {
	t.Parallel()
	got, err := loop{share: 0.6, strict: true, directed: true, history: 3, nights: 10, members: 1000, dayLinks: 1000}.run(t.Context(), t.TempDir())
	if err != nil || got.reached > got.forecast-0.05 || got.rejected == 0 {
		t.Errorf("got %+v (%v), want a fall well beyond the forecast, and a rejected night", got, err)
	}
}

func TestLongTailedCountriesHoldStillUntilBotsCome(t *testing.T) {
	t.Parallel()
	got, err := countries{taste: 10, minNodes: 20, members: 5000, dayLinks: 300, nights: 4}.run(t.Context(), t.TempDir())
	if err != nil || got.calm < 0.99 || got.clipped > 0 {
		t.Errorf("got %+v (%v)", got, err)
	}
	if got.wave.Status != schemas.Rejected || !strings.Contains(got.wave.Reason, "max_theta_shift") {
		t.Errorf("the bots' night was %s: %s", got.wave.Status, got.wave.Reason)
	}
}

func TestContrastsAreCalibrated(t *testing.T) {
	t.Parallel()
	got, err := experiment{directed: true, activity: 1, members: 600, edges: 6000}.calibrate(t.Context(), 40)
	if err != nil {
		t.Fatal(err)
	}
	// The limits leave room for 200 and 40 trials.
	for kind := range 2 {
		if got.alarms[kind] < 0.015 || got.alarms[kind] > 0.095 || got.covered[kind] < 0.85 {
			t.Errorf("got %+v", got)
		}
	}
}
