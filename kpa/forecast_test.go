package kpa_test

import (
	"math"
	"testing"

	"github.com/kindred/kindred/kpa"
)

// twoEqualGroups is a run in which links stay inside with some odds.
func twoEqualGroups(odds float64, organic bool) *kpa.Tuning {
	inside := odds / (odds + 1)
	return &kpa.Tuning{
		Affinity: 0.5, EffectiveEdges: 1e12,
		Pairs: []kpa.TuningPair{{TargetGroup: "a", Share: inside}, {TargetGroup: "b", Share: 1 - inside}, {Share: 1 - inside}, {Share: inside}},
		Basis: &kpa.ForecastBasis{
			ScoredLinks: 1000, DailyLinks: 100, HalfLifeDays: 2, Organic: organic, Low: 0.01, High: 100,
			Groups: []kpa.ForecastGroup{{Popularity: 500, Sends: 0.5}, {Popularity: 500, Sends: 0.5}},
		},
	}
}

func TestForecastsByHand(t *testing.T) {
	changed := twoEqualGroups(1.5, false)
	changed.Basis.CrossShare = 1.0 / 4
	for _, test := range []struct {
		name    string
		run     *kpa.Tuning
		options kpa.ForecastOptions
		cross   float64
	}{
		{"no recommender", twoEqualGroups(3, false), kpa.ForecastOptions{Affinity: 1}, 1.0 / 4},
		{"a neutral one", twoEqualGroups(3, false), kpa.ForecastOptions{RecommenderShare: 0.9}, 1.0 / 4},
		{"organic links square the odds", twoEqualGroups(3, true), kpa.ForecastOptions{RecommenderShare: 0.6, Affinity: 1}, 0.4/4 + 0.6/10},
		{"−1 undoes the taste", twoEqualGroups(3, true), kpa.ForecastOptions{RecommenderShare: 1, Affinity: -1}, 1.0 / 2},
		{"odds = 3·√odds settles at 9", twoEqualGroups(3, false), kpa.ForecastOptions{RecommenderShare: 1, Affinity: 0.5}, 1.0 / 10},
		{"the whole pull ends at the bounds", twoEqualGroups(3, false), kpa.ForecastOptions{RecommenderShare: 1, Affinity: 1}, 1 / (1 + 3*2/0.01)},
		{"tastes are those since a change", changed, kpa.ForecastOptions{RecommenderShare: 1, Affinity: 0.5}, 1.0 / 10},
		{"a settled loop stays", twoEqualGroups(9, false), kpa.ForecastOptions{RecommenderShare: 1, Affinity: 0.5, Applied: true}, 1.0 / 10},
		{"and hides a taste of 3", twoEqualGroups(9, false), kpa.ForecastOptions{RecommenderShare: 1, Applied: true}, 1.0 / 4},
	} {
		for _, test.options.Directed = range []bool{false, true} {
			test.options.Days = 400
			got := test.run.Forecast(test.options)
			wantClose(t, test.name, &got.CrossShare, test.cross, 1e-5)
			wantClose(t, test.name+": θ", &got.Theta, math.Min(1, 2*test.cross), 1e-4)
			wantClose(t, test.name+": a's links", &got.Groups[0].LinkShare, 0.5, 1e-6)
		}
	}
}
