package kpa_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

func endingsOf(same, cross []network.AgeBand) kpa.Endings {
	return kpa.FitEndings(&kpa.Summary{Lifetimes: &network.Lifetimes{Same: same, Cross: cross}})
}

func TestEndingsByHand(t *testing.T) {
	// Up to the age of 1, same-group links live 6 + 20 days with 4 endings, and
	// cross-group ones 9 + 4 with 6. After it they live 40 days with 2, and 10 with 3.
	fit := endingsOf(
		[]network.AgeBand{{Edges: 1, Ended: 1}, {Limit: 1, Edges: 8, Ended: 3, TotalAge: 6}, {Limit: 4, Edges: 20, Ended: 2, TotalAge: 60}},
		[]network.AgeBand{{Limit: 1, Edges: 10, Ended: 6, TotalAge: 9}, {Limit: 4, Edges: 4, Ended: 3, TotalAge: 14}},
	)
	const above, below = 6*2.0/3 + 3*0.8, 4*1.0/3 + 2*0.2
	wantClose(t, "same rate", fit.SameRate, 6.0/66, 1e-15)
	wantClose(t, "cross rate", fit.CrossRate, 9.0/23, 1e-15)
	expectEstimate(t, "ratio", fit.Ratio, above/below, above/below*math.Sqrt((10*2.0/9+5*0.16)/(above*below)))
}

func TestEndingsWithoutEvidenceGetAStatus(t *testing.T) {
	lasting, ending := []network.AgeBand{{Limit: 2, Edges: 5, TotalAge: 8}}, []network.AgeBand{{Limit: 2, Edges: 5, Ended: 4, TotalAge: 8}}
	for reason, fit := range map[string]kpa.Endings{
		"need times":         kpa.FitEndings(&kpa.Summary{}),
		"it takes both":      endingsOf(ending, nil),
		"for some time":      endingsOf([]network.AgeBand{{Edges: 1, Ended: 1}}, []network.AgeBand{{Edges: 1}}),
		"no link ended":      endingsOf(lasting, lasting),
		"no same-group link": endingsOf(lasting, ending),
	} {
		if fit.Ratio.Status != kpa.Undefined || !strings.Contains(fit.Ratio.Reason, reason) {
			t.Errorf("got %+v, want a reason with %q", fit.Ratio, reason)
		}
	}
	// Wilson's limit for 0 hits in 4 trials has the odds 1.96²/4.
	none := endingsOf(ending, lasting).Ratio
	wantClose(t, "ratio", none.Value, 0, 0)
	wantClose(t, "its upper limit", none.High, 3.841458820694124/4, 1e-12)
}

// Same-group links are the older here, and every link ends mostly while young.
func TestTheRatioComparesLinksOfLikeAge(t *testing.T) {
	const edges = 40_000
	random := rand.New(rand.NewPCG(1, 2))
	graph := &kpa.Graph{Groups: []string{"a", "b"}, GroupOf: []uint16{0, 0, 1}}
	for i := range edges {
		edge := kpa.Edge{Source: 0, Target: 1}
		if random.IntN(edges) < i {
			edge.Target = 2
		}
		ended := kpa.NotEnded
		if life := 1 + 2000*math.Pow(random.ExpFloat64(), 4); float64(i)+life < edges {
			ended = kpa.Tick(i + int(life))
		}
		graph.Edges, graph.Times, graph.Ended = append(graph.Edges, edge), append(graph.Times, kpa.Tick(i)), append(graph.Ended, ended)
	}
	fit := kpa.FitEndings(summarized(t, graph))
	wantClose(t, "ratio", fit.Ratio.Value, 1, 0.04)
	if crude := *fit.CrossRate / *fit.SameRate; crude < 1.3 {
		t.Errorf("the crude ratio of %v leaves nothing to correct", crude)
	}
}

func TestLinksThatEndTogetherWidenTheRatiosInterval(t *testing.T) {
	const trials = 60
	model := kpa.KPA{
		Edges: 3000, Theta: 0.5, Q: 0.5, P: threeGroups,
		Repeats: kpa.ByKind{Same: 3, Cross: 3}, Weighted: true, EndRates: kpa.ByKind{Same: 1e-4, Cross: 3e-4},
	}
	var robust, naive float64
	for seed := range uint64(trials) {
		ratio := kpa.FitEndings(modelSummary(t, model, seed)).Ratio
		robust += float64(bulk.OneIf(*ratio.Low <= 3 && 3 <= *ratio.High)) / trials
		naive += float64(bulk.OneIf(math.Abs(*ratio.Value-3) < 1.96**ratio.StdError)) / trials
	}
	if robust < 0.8 || naive > 0.6 {
		t.Errorf("the intervals cover %.2f, and naive ones %.2f", robust, naive)
	}
}
