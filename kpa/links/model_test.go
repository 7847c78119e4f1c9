package links_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func TestSamplingAgreesWithAllCandidates(t *testing.T) {
	for _, directed := range []bool{true, false} {
		rows := simulated(t, 4000)
		rows.Directed, rows.Kinds = directed, nil
		h := history(t, rows)
		sampled, all := h.FitModel(links.Options{Choices: 1200}), h.FitModel(links.Options{Choices: 1200, Draws: links.AllCandidates})
		for i, term := range all.Terms {
			wantNear(t, term.Name, sampled.Terms[i].Coefficient, *term.Coefficient.Value, 0.7**term.Coefficient.StdError)
		}
		for i, want := range all.Backtest {
			got := sampled.Backtest[i]
			if math.Abs(got.MRR-want.MRR) > 0.01 || math.Abs(got.HitsAt10-want.HitsAt10) > 0.025 || math.Abs(got.TopShare-want.TopShare) > 0.02 {
				t.Errorf("directed = %v: sampling gives %+v, and all candidates %+v", directed, got, want)
			}
		}
	}
}

func TestOnlyOrganicLinksInTheWindowAreChoices(t *testing.T) {
	rows := simulated(t, 3000)
	rows.FirstScored = 1000
	for row := 0; row < len(rows.Kinds); row += 2 {
		rows.Kinds[row] = links.Recommended
	}
	if model := history(t, rows).FitModel(links.Options{}); model.Choices != 500 || model.BacktestChoices != 200 {
		t.Errorf("%d choices were fitted and %d ranked, want 500 and 200", model.Choices, model.BacktestChoices)
	}
}

func TestTermsThatCannotBeFixed(t *testing.T) {
	rows := simulated(t, 1500)
	country := rows.Groupings[0].Labels
	// Only the last link's ends have a rare label, and nobody chooses the nodes of the second island.
	rare, alike := make([]uint32, rows.Nodes), slices.Repeat([]uint32{1}, rows.Nodes)
	lonely := append(slices.Clone(alike), slices.Repeat([]uint32{2}, 40)...)
	for node := uint32(rows.Nodes); node < uint32(len(lonely)); node += 2 {
		rows.Edges, rows.Times = slices.Insert(rows.Edges, 0, kpa.Edge{Source: node, Target: node + 1}), slices.Insert(rows.Times, 0, -1)
	}
	last := rows.Edges[len(rows.Edges)-1]
	rare[last.Source], rare[last.Target] = 1, 1
	rows.Nodes, rows.Kinds, rows.Groupings = len(lonely), nil, nil
	for _, g := range []links.Grouping{{Name: "country", Labels: country}, {Name: "copy", Labels: country}, {Name: "blank"}, {Name: "rare", Labels: rare}, {Name: "island", Labels: lonely}} {
		g.Labels = append(slices.Clone(g.Labels), make([]uint32, rows.Nodes-len(g.Labels))...)
		rows.Groupings = append(rows.Groupings, g)
	}
	model := history(t, rows).FitModel(links.Options{Affinity: 0.5})
	wantNear(t, "same_country", term(model, "same_country").Coefficient, 1.5, 0.3)
	for _, test := range []struct {
		name   string
		status kpa.Status
		reason string
	}{
		{"same_copy", kpa.Undefined, "told apart from same_country"},
		{"same_blank", kpa.Undefined, "never differs"},
		{"same_rare", kpa.Undefined, "too few choices"},
		{"same_island", kpa.AtBound, "with the most of it"},
	} {
		got := term(model, test.name)
		if got.Coefficient.Status != test.status || !strings.Contains(got.Coefficient.Reason, test.reason) || (got.Weight == 0) != (test.status == kpa.Undefined) {
			t.Errorf("%s = %+v, want %s because of %q", test.name, got, test.status, test.reason)
		}
	}
}

func TestTooLittleHistory(t *testing.T) {
	oneTime := simulated(t, 1000)
	clear(oneTime.Times)
	for name, rows := range map[string]links.Rows{"empty": {}, "small": simulated(t, 150), "one time": oneTime} {
		h := history(t, rows)
		if model := h.FitModel(links.Options{}); model.Status != kpa.Undefined || !strings.Contains(model.Reason, "needs 100") {
			t.Errorf("%s: the model is %+v", name, model)
		}
		if alpha := h.FitFitness().Alpha; alpha.Status != kpa.Undefined || !strings.Contains(alpha.Reason, "too little history") {
			t.Errorf("%s: α is %+v", name, alpha)
		}
	}
}

func TestBadRows(t *testing.T) {
	edges := []kpa.Edge{{Source: 0, Target: 1}, {Source: 1, Target: 2}}
	for want, rows := range map[string]links.Rows{
		"an entry for each of the 2 rows":  {Nodes: 3, Edges: edges},
		"not in time order":                {Nodes: 3, Edges: edges, Times: []kpa.Tick{2, 1}},
		"row 1 names node 2":               {Nodes: 2, Edges: edges, Times: []kpa.Tick{1, 2}},
		"an entry for each of the 3 nodes": {Nodes: 3, Edges: edges, Times: []kpa.Tick{1, 2}, Groupings: []links.Grouping{{}}},
	} {
		if _, err := links.NewHistory(rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A ranker that scores all alike shares every place, and one that knows the future always wins.
func TestBacktestOfKnownRankers(t *testing.T) {
	rows := simulated(t, 1000)
	var blind float64
	for row := 800; row < 1000; row++ {
		source, candidates := rows.Edges[row].Source, map[uint32]bool{}
		for _, edge := range rows.Edges[:row] {
			candidates[edge.Source], candidates[edge.Target] = true, true
		}
		for _, edge := range rows.Edges[:row] {
			if edge.Source == source {
				delete(candidates, edge.Target)
			}
		}
		delete(candidates, source)
		for place := range len(candidates) {
			blind += 1 / float64(place+1) / float64(len(candidates)) / 200
		}
	}
	for want, scorer := range map[float64]links.Scorer{
		blind: func(uint32, uint32, int64) float64 { return 1 },
		1: func(source, candidate uint32, _ int64) float64 {
			if row := slices.Index(rows.Edges[800:], kpa.Edge{Source: source, Target: candidate}); row >= 0 {
				return float64(1000 - row)
			}
			return 0
		},
	} {
		h := history(t, rows)
		got := h.FitModel(links.Options{Draws: links.AllCandidates, Tables: scorer}).Backtest[1]
		if mark, _ := h.Mark(); mark != 800 || got.Ranker != links.ByTables || math.Abs(got.MRR-want) > 1e-7 {
			t.Errorf("from %d on, got %+v, want an MRR of %v", mark, got, want)
		}
	}
}

func BenchmarkFitModel(b *testing.B) {
	h := history(b, simulated(b, 50_000))
	for b.Loop() {
		h.FitModel(links.Options{})
	}
}
