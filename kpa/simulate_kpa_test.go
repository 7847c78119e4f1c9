package kpa_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/kpa"
)

type simulator interface {
	Simulate(seed uint64) (*kpa.Graph, error)
}

func simulateOrFail(t testing.TB, model simulator, seed uint64) *kpa.Graph {
	t.Helper()
	graph, err := model.Simulate(seed)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func crossShare(graph *kpa.Graph, from, to int) float64 {
	cross := 0
	for _, edge := range graph.Edges[from:to] {
		if graph.GroupOf[edge.Source] != graph.GroupOf[edge.Target] {
			cross++
		}
	}
	return float64(cross) / float64(to-from)
}

func TestKPAGivesTheSameGraphOnEveryPlatform(t *testing.T) {
	model := kpa.KPA{Edges: 10_000, Theta: 0.5, Q: 0.3, P: []float64{0.5, 0.3, 0.2}}
	fingerprint := func(seed uint64) uint64 {
		graph, hash := simulateOrFail(t, model, seed), fnv.New64a()
		for _, column := range []any{graph.Edges, graph.GroupOf, graph.Times} {
			if err := binary.Write(hash, binary.LittleEndian, column); err != nil {
				t.Fatal(err)
			}
		}
		return hash.Sum64()
	}
	const want = 0x90d70a2521b6c7d3
	if got := fingerprint(1); got != want {
		t.Errorf("seed 1 gives the graph %#x, want %#x", got, uint64(want))
	}
	if fingerprint(2) == want {
		t.Error("seed 2 gives the graph of seed 1")
	}
}

func TestKPAStartsFromNodesOfDegreeOne(t *testing.T) {
	for _, test := range []struct {
		theta float64
		p     []float64
		want  []int
	}{
		{0.5, []float64{0.5, 0.3, 0.2}, []int{5, 3, 2}},
		{0.5, []float64{0.8, 0.1, 0.1}, []int{8, 1, 1}},
		{0.5, []float64{0.98, 0.01, 0.01}, []int{8, 1, 1}},
		{0.5, []float64{1}, []int{10}},
		{0, []float64{0.5, 0.3, 0.2}, []int{10, 6, 4}},
		{0.5, slices.Repeat([]float64{0.001}, 1000), slices.Repeat([]int{2}, 1000)},
	} {
		model := kpa.KPA{Theta: test.theta, Q: 0.5, P: test.p}
		model.Edges = model.StartEdges()
		graph := simulateOrFail(t, model, 1)
		members := make([]int, len(test.p))
		for _, group := range graph.GroupOf {
			members[group]++
		}
		if !slices.Equal(members, test.want) || len(graph.GroupOf) != 2*len(graph.Edges) {
			t.Errorf("p = %v: %d edges join %v nodes, want %v of degree one", test.p, len(graph.Edges), members, test.want)
		}
		if !slices.IsSorted(graph.Groups) {
			t.Errorf("groups %v are out of order", graph.Groups)
		}
	}
}

// The cross-group share of edges tends to θ(1 − Σp²), by the paper's Corollary 1.
func TestKPAFollowsItsSchedule(t *testing.T) {
	for _, p := range [][]float64{{0.5, 0.3, 0.2}, slices.Repeat([]float64{0.001}, 1000)} {
		graph := simulateOrFail(t, kpa.KPA{
			Edges: 300_000, Theta: 0, Q: 0.8, P: p,
			Changes: []kpa.ThetaChange{{EdgesBefore: 100_000, Theta: 1}, {EdgesBefore: 200_000, Theta: 0.4}},
		}, 1)
		mixing := 1.0
		for _, share := range p {
			mixing -= share * share
		}
		for i, theta := range []float64{0, 1, 0.4} {
			if got := crossShare(graph, i*100_000, (i+1)*100_000); math.Abs(got-theta*mixing) > 0.015*theta {
				t.Errorf("%d groups, θ = %v: %v of edges cross, want %v", len(p), theta, got, theta*mixing)
			}
		}
		if got := float64(len(graph.GroupOf)) / 300_000; math.Abs(got-0.8) > 0.015 {
			t.Errorf("%v nodes an edge, want 0.8", got)
		}
	}
}

// fiveSteps draws a target as the paper's section 2 tells it.
func fiveSteps(chance *rand.Rand, ends []uint32, groupOf []uint16, group uint16, gamma, alpha float64) uint32 {
	target := ends[chance.IntN(len(ends))]
	for groupOf[target] != group && chance.Float64() >= gamma {
		own := chance.Float64() < alpha
		for target = ends[chance.IntN(len(ends))]; (groupOf[target] == group) != own; {
			target = ends[chance.IntN(len(ends))]
		}
	}
	return target
}

// Each seed grows a small graph, whose last target both processes draw. Summed
// over the seeds, each must match the paper's Lemmas 1 and 2, cell by cell of
// the source's group and the target.
func TestFiveStepsAndThetaGiveTheSameLinkProbabilities(t *testing.T) {
	const trials, edges, nodes = 20_000, 12, 11 // later nodes share the last cell
	for _, test := range []struct{ gamma, alpha, theta float64 }{
		{0.2, 0.75, 0.25}, {0.5, 1, 0.5}, {0.1, 1.0 / 36, 0.8}, {1, 0.3, 1},
	} {
		theta, err := kpa.ThetaFromGamma(test.gamma, test.alpha)
		if err != nil || math.Abs(theta-test.theta) > 1e-12 {
			t.Fatalf("ThetaFromGamma(%v, %v) = %v, %v; want %v", test.gamma, test.alpha, theta, err, test.theta)
		}
		model := kpa.KPA{Edges: edges, Theta: theta, Q: 0.5, P: []float64{0.5, 0.3, 0.2}}
		chance := rand.New(rand.NewPCG(1, 2))
		var lemma, simulated, literal [3][nodes]float64
		for seed := range uint64(trials) {
			graph := simulateOrFail(t, model, seed)
			last := graph.Edges[edges-1]
			group := graph.GroupOf[last.Source]
			var ends []uint32
			for _, edge := range graph.Edges[:edges-1] {
				ends = append(ends, edge.Source, edge.Target)
			}
			all := float64(len(ends))
			own := float64(len(slices.DeleteFunc(slices.Clone(ends), func(n uint32) bool { return graph.GroupOf[n] != group })))
			for _, node := range ends {
				probability := theta / all
				if graph.GroupOf[node] == group {
					probability = 1/all + (1-theta)*(all-own)/all/own
				}
				lemma[group][min(node, nodes-1)] += probability
			}
			simulated[group][min(last.Target, nodes-1)]++
			literal[group][min(fiveSteps(chance, ends, graph.GroupOf, group, test.gamma, test.alpha), nodes-1)]++
		}
		for name, counts := range map[string][3][nodes]float64{"the θ form": simulated, "the five steps": literal} {
			var chiSquared float64
			for k := range counts {
				for node, want := range lemma[k] {
					chiSquared += (counts[k][node] - want) * (counts[k][node] - want) / want
				}
			}
			if limit := (distuv.ChiSquared{K: 3 * (nodes - 1)}).Quantile(0.999); !(chiSquared < limit) {
				t.Errorf("γ = %v, α = %v: %s gives χ² = %.1f, over %.1f", test.gamma, test.alpha, name, chiSquared, limit)
			}
		}
	}
}

func TestDatesSpreadEdgesEvenly(t *testing.T) {
	dates := kpa.Dates{Start: time.Date(2024, 2, 28, 0, 0, 0, 0, time.UTC), Span: 72 * time.Hour}
	graph := simulateOrFail(t, kpa.KPA{Edges: 7, Theta: 1, P: []float64{1}, Dates: dates}, 1)
	for edge, want := range map[int]kpa.Moment{0: "2024-02-28T00:00:00Z", 1: "2024-02-28T10:17:08Z", 6: "2024-03-01T13:42:51Z"} {
		if got := graph.Clock.Moment(graph.Times[edge]); got != want {
			t.Errorf("edge %d is dated %s, want %s", edge, got, want)
		}
	}
	for _, tick := range graph.Times {
		for _, shift := range []time.Duration{-100 * time.Hour, -time.Second, 0, 1, time.Second, 100 * time.Hour} {
			at := graph.Clock.Time(tick).Add(shift)
			want, _ := slices.BinarySearch(graph.Times, kpa.Tick(at.UnixNano()))
			if got := dates.EdgesBefore(at, 7); got != want {
				t.Errorf("%d edges before %v, want %d", got, at, want)
			}
		}
	}
}

func TestKPANamesTheBadSetting(t *testing.T) {
	for want, spoil := range map[string]func(*kpa.KPA){
		"edges must be from 5":   func(m *kpa.KPA) { m.Edges = 4 },
		"theta must":             func(m *kpa.KPA) { m.Theta = math.NaN() },
		"a spread of 0.6":        func(m *kpa.KPA) { m.Spread = 0.6 },
		"a change to 0.1":        func(m *kpa.KPA) { m.Spread, m.Changes = 0.2, []kpa.ThetaChange{{EdgesBefore: 50, Theta: 0.1}} },
		"repeats must":           func(m *kpa.KPA) { m.Repeats.Cross = -1 },
		"rates of ending must":   func(m *kpa.KPA) { m.EndRates.Same = math.NaN() },
		"q must":                 func(m *kpa.KPA) { m.Q = 1.5 },
		"p must hold":            func(m *kpa.KPA) { m.P = nil },
		"add up to 1, not 0.9":   func(m *kpa.KPA) { m.P = []float64{0.5, 0.4} },
		"above 0, not -1":        func(m *kpa.KPA) { m.P = []float64{2, -1} },
		"must set theta":         func(m *kpa.KPA) { m.Changes = []kpa.ThetaChange{{EdgesBefore: 50, Theta: 2}} },
		"1 to 99 edges, not 100": func(m *kpa.KPA) { m.Changes = []kpa.ThetaChange{{EdgesBefore: 100, Theta: 1}} },
		"not later":              func(m *kpa.KPA) { m.Changes = []kpa.ThetaChange{{EdgesBefore: 50}, {EdgesBefore: 50}} },
		"at least a second":      func(m *kpa.KPA) { m.Dates.Start = time.Unix(0, 0) },
		"between the years":      func(m *kpa.KPA) { m.Dates.Span = time.Hour },
	} {
		model := kpa.KPA{Edges: 100, Theta: 0.5, Q: 0.5, P: []float64{0.5, 0.5}}
		spoil(&model)
		if _, err := model.Simulate(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := kpa.ThetaFromGamma(0, 0); err == nil {
		t.Error("γ = α = 0 gave a θ")
	}
}

func BenchmarkSimulateKPA(b *testing.B) {
	for b.Loop() {
		simulateOrFail(b, kpa.KPA{Edges: 5_000_000, Theta: 0.5, Q: 0.1, P: []float64{0.5, 0.3, 0.2}}, 1)
	}
}
