package count_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
)

// busyGraph has repeated pairs, endings, and weights whose squares pass 64 bits.
func busyGraph(directed bool) *network.Graph {
	random := rand.New(rand.NewPCG(5, 6))
	graph := &network.Graph{Directed: directed, Groups: []string{"a", "b"}}
	for node := range 400 {
		graph.GroupOf = append(graph.GroupOf, uint16(node%2))
	}
	for row := range 70_000 {
		began, ended := network.Tick(row/7), network.NotEnded
		if random.IntN(2) == 0 {
			ended = began + network.Tick(random.IntN(3000))
		}
		graph.Edges = append(graph.Edges, network.Edge{Source: random.Uint32N(400), Target: random.Uint32N(400)})
		graph.Times, graph.Ended, graph.Weights = append(graph.Times, began), append(graph.Ended, ended), append(graph.Weights, 1+random.Int64N(1e10))
	}
	return graph
}

func TestLifetimesMatchALiteralCount(t *testing.T) {
	graph := busyGraph(false)
	var latest network.Tick
	for _, end := range graph.Ended {
		if end != network.NotEnded {
			latest = max(latest, end)
		}
	}
	want := map[bool]map[float64]network.AgeBand{false: {}, true: {}}
	for row, edge := range graph.Edges {
		age, bands := float64(min(graph.Ended[row], latest)-graph.Times[row]), want[edge.Source%2 != edge.Target%2]
		band := bands[network.AgeLimit(age)]
		band.Limit, band.Edges, band.TotalAge = network.AgeLimit(age), band.Edges+graph.Weights[row], band.TotalAge+age*float64(graph.Weights[row])
		if graph.Ended[row] != network.NotEnded {
			band.Ended += graph.Weights[row]
		}
		bands[band.Limit] = band
	}
	lifetimes, got := count.Summarize(graph).Lifetimes, map[bool]map[float64]network.AgeBand{false: {}, true: {}}
	for cross, bands := range map[bool][]network.AgeBand{false: lifetimes.Same, true: lifetimes.Cross} {
		for _, band := range bands {
			got[cross][band.Limit] = band
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestSumsByPairMatchALiteralCount(t *testing.T) {
	const from, split, to = 700, 21_000, 63_000
	for _, directed := range []bool{false, true} {
		graph, sides := busyGraph(directed), map[network.Edge][2]int64{}
		for row := from; row < to; row++ {
			pair := graph.Edges[row]
			if !directed {
				pair = network.Edge{Source: min(pair.Source, pair.Target), Target: max(pair.Source, pair.Target)}
			}
			edges := sides[pair]
			edges[min(row/split, 1)] += graph.Weights[row]
			sides[pair] = edges
		}
		var want network.SplitPairs
		for pair, edges := range sides {
			sums, b, a := &want.Same, float64(edges[0]), float64(edges[1])
			if pair.Source%2 != pair.Target%2 {
				sums = &want.Cross
			}
			*sums = network.PairSums{
				Before: sums.Before + edges[0], After: sums.After + edges[1],
				BeforeSquares: sums.BeforeSquares + b*b, BeforeAfter: sums.BeforeAfter + b*a, AfterSquares: sums.AfterSquares + a*a,
			}
		}
		got, err := count.Summarize(graph).Timeline.CountPairs(context.Background(), from, split, to)
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" || err != nil {
			t.Errorf("directed %v: %v\n%s", directed, err, diff)
		}
	}
}

func TestAHugeWeightOverflowsNothing(t *testing.T) {
	const weight = network.MaxEvents / 4
	graph := &network.Graph{Groups: []string{"a", "b"}, GroupOf: []uint16{0, 1}, Times: []network.Tick{1, 2, 3, 4}}
	for range graph.Times {
		graph.Edges, graph.Weights = append(graph.Edges, network.Edge{Target: 1}), append(graph.Weights, weight)
	}
	summary := count.Summarize(graph)
	want := network.Group{Name: "a", Degrees: []network.DegreeCount{{Degree: 4 * weight, Nodes: 1}}, Products: []network.EndProducts{{CrossSquares: 1e30}}}
	if diff := cmp.Diff(want, summary.Groups[0], cmpopts.EquateApprox(1e-15, 0)); diff != "" {
		t.Error(diff)
	}
	if got := summary.Steps[3].Bins[network.DegreeBin(3*weight)]; got != (network.GrowthBin{Nodes: 2, Degree: 6 * weight, Gained: 2 * weight}) {
		t.Errorf("the last step has %+v", got)
	}
}
