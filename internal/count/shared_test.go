package count_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
)

const hubbyNodes, hubbyEdges = 3000, 70_000

// hubbyGraph has hubs, loops and repeats, and no groups yet.
func hubbyGraph(random *rand.Rand, directed bool) network.Graph {
	graph := network.Graph{Directed: directed}
	node := func() uint32 { return uint32(random.IntN(1 + random.IntN(1+random.IntN(hubbyNodes)))) }
	for row := range hubbyEdges {
		graph.Edges, graph.Times = append(graph.Edges, network.Edge{Source: node(), Target: node()}), append(graph.Times, network.Tick(row))
	}
	return graph
}

// grouped leaves a share of the nodes without a group, and picks the edges among the rest.
func grouped(random *rand.Rand, graph network.Graph, groups int, unlabelled float64) (*network.Graph, *bulk.Mask) {
	graph.Groups, graph.GroupOf = make([]string, groups), make([]uint16, hubbyNodes)
	for node := range graph.GroupOf {
		if graph.GroupOf[node] = uint16(random.IntN(groups)); random.Float64() < unlabelled {
			graph.GroupOf[node] = network.NoGroup
		}
	}
	return &graph, bulk.Where(hubbyEdges, func(row int) bool {
		return max(graph.GroupOf[graph.Edges[row].Source], graph.GroupOf[graph.Edges[row].Target]) != network.NoGroup
	})
}

// literally describes a graph's picked edges before a row, one at a time.
func literally(graph *network.Graph, picked *bulk.Mask, rows int) (mixing [][]int64, ends [][2]uint16, squares [][3]float64) {
	mixing, squares = network.NewMixing(len(graph.Groups)), make([][3]float64, len(graph.Groups))
	byNode := make([][3]float64, hubbyNodes)
	for row, edge := range graph.Edges[:rows] {
		if !picked.Has(row) {
			continue
		}
		k, l := graph.GroupOf[edge.Source], graph.GroupOf[edge.Target]
		if ends = append(ends, [2]uint16{k, l}); graph.Directed {
			byNode[edge.Target][2]++
		} else {
			k, l = min(k, l), max(k, l)
		}
		mixing[k][l]++
		byNode[edge.Source][bulk.OneIf(k != l)]++
		byNode[edge.Target][bulk.OneIf(k != l)]++
	}
	for node, counts := range byNode {
		for i, n := range counts {
			if n > 0 {
				squares[graph.GroupOf[node]][i] += n * n
			}
		}
	}
	return mixing, ends, squares
}

func wantLiteral(t *testing.T, name string, got *network.Summary, graph *network.Graph, picked *bulk.Mask, rows int) {
	t.Helper()
	mixing, ends, squares := literally(graph, picked, rows)
	for k, group := range got.Groups {
		var sums [3]float64
		for _, products := range group.Products {
			sums = [3]float64{sums[0] + products.SameSquares, sums[1] + products.CrossSquares, sums[2] + products.InSquares}
		}
		if sums != squares[k] || !slices.Equal(got.Mixing[k], mixing[k]) {
			t.Fatalf("%s: group %d has the squares %v and the edges %v, want %v and %v", name, k, sums, got.Mixing[k], squares[k], mixing[k])
		}
	}
	for place, want := range ends {
		if got := [2]uint16{got.Timeline.Source[place], got.Timeline.Target[place]}; got != want {
			t.Fatalf("%s: edge %d joins the groups %v, want %v", name, place, got, want)
		}
	}
}

func TestGroupingsThatShareAPassAreCountedExactly(t *testing.T) {
	// The sizes call for each width of word, and for a new pass when words or classes run out.
	for seed, sizes := range [][]int{{1, 3}, {1, 2, 3, 5, 2, 3}, {1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}, {1, 150, 4, 1000, 2}} {
		for _, directed := range []bool{false, true} {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			table := hubbyGraph(random, directed)
			graphs, picked := make([]*network.Graph, len(sizes)), make([]*bulk.Mask, len(sizes))
			for i, groups := range sizes {
				graphs[i], picked[i] = grouped(random, table, groups, []float64{0, 0.02, 0, 0.5}[i%4])
			}
			var counters []*count.Counter
			for i, tally := range count.NewTallies(graphs, picked) {
				if (tally == nil) != (i%4 == 3) {
					t.Fatalf("grouping %d of %v: only one that lacks many rows should go without a tally", i, sizes)
				}
				all := count.NewRows(graphs[i], picked[i], false).Counter(graphs[i], nil, tally)
				most := picked[i].And(bulk.Where(hubbyEdges, func(row int) bool { return row%10 > 0 }), hubbyEdges)
				counters, picked = append(counters, all, count.NewRows(graphs[i], most, false).Counter(graphs[i], nil, all.Tally)), append(picked, most)
			}
			for _, rows := range []int{1001, hubbyEdges} {
				for i, counter := range counters {
					name := fmt.Sprintf("counter %d of %v, directed %v, %d rows", i, sizes, directed, rows)
					wantLiteral(t, name, counter.Summary(rows, 0), graphs[i/2], picked[i/2+i%2*len(sizes)], rows)
				}
			}
		}
	}
}

func TestSourcesAreDescribedAsATableOfThemWould(t *testing.T) {
	const from, values, baseline = 777, 5, 2
	random := rand.New(rand.NewPCG(1, 2))
	graph, picked := grouped(random, hubbyGraph(random, true), 3, 0.1)
	codes, bySource := make([]uint8, hubbyEdges), make([][values + 1][2]int64, hubbyNodes)
	for row, edge := range graph.Edges {
		codes[row], graph.Weights = uint8(random.IntN(values+1)), append(graph.Weights, 1+random.Int64N(3))
		if own := &bySource[edge.Source][codes[row]]; row >= from && row%7 > 0 && picked.Has(row) {
			own[0] += graph.Weights[row]
			own[1] += graph.Weights[row] * bulk.OneIf(graph.GroupOf[edge.Source] != graph.GroupOf[edge.Target])
		}
	}
	want := map[network.SourceKey]network.SourceSums{}
	for node, byCode := range bySource {
		for value, own := range byCode[1:] {
			if base := byCode[baseline+1]; own[0] > 0 {
				key := network.SourceKey{Value: value, Group: int(graph.GroupOf[node]), Edges: own[0], BaselineEdges: base[0]}
				was := want[key]
				want[key] = network.SourceSums{
					SourceKey: key, Sources: was.Sources + 1, Cross: was.Cross + own[1], BaselineCross: was.BaselineCross + base[1],
					CrossSquares: was.CrossSquares + float64(own[1]*own[1]), CrossBoth: was.CrossBoth + float64(own[1]*base[1]),
				}
			}
		}
	}
	slice, kept := &network.Slice{Values: make([]string, values), Baseline: baseline}, bulk.Where(hubbyEdges, func(row int) bool { return row%7 > 0 })
	count.NewBySource(graph, kept, from, hubbyEdges, [][]uint8{codes}).Describe(graph.GroupOf, []*network.Slice{slice})
	for _, got := range slice.Sources {
		if got != want[got.SourceKey] {
			t.Fatalf("got %+v, want %+v", got, want[got.SourceKey])
		}
	}
	if len(slice.Sources) != len(want) {
		t.Errorf("got %d keys, want %d", len(slice.Sources), len(want))
	}
}
