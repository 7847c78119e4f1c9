package links_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func TestSameToTheLastBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, directed := range []bool{true, false} {
		weighted := simulated(t, 2500)
		weighted.Directed, weighted.Kinds = directed, nil
		for node := range weighted.Nodes {
			weighted.Groupings[1].Labels[node] = uint32(node % 20)
		}
		for row := range weighted.Times {
			weighted.Times[row] = kpa.Tick(row/600*600+min(row%600, 400)) / 3
			weighted.Weights = append(weighted.Weights, 1+random.Int64N(2))
		}

		// The other graph has its weights written out, its nodes renumbered and its ties shuffled.
		numbers := random.Perm(weighted.Nodes)
		other := links.Rows{Directed: directed, Nodes: weighted.Nodes, Keys: make([]uint64, weighted.Nodes)}
		for _, grouping := range weighted.Groupings {
			labels := make([]uint32, weighted.Nodes)
			for node, number := range numbers {
				labels[number], other.Keys[number] = grouping.Labels[node], uint64(node)
			}
			other.Groupings = append(other.Groupings, links.Grouping{Name: grouping.Name, Labels: labels})
		}
		order := random.Perm(len(weighted.Edges))
		slices.SortStableFunc(order, func(a, b int) int { return int(weighted.Times[a] - weighted.Times[b]) })
		for _, row := range order {
			for range weighted.Weights[row] {
				edge := kpa.Edge{Source: uint32(numbers[weighted.Edges[row].Source]), Target: uint32(numbers[weighted.Edges[row].Target])}
				if !directed && random.IntN(2) == 0 {
					edge.Source, edge.Target = edge.Target, edge.Source
				}
				other.Edges, other.Times = append(other.Edges, edge), append(other.Times, weighted.Times[row])
			}
		}

		fit := func(rows links.Rows, cores int) (links.Model, kpa.Fitness) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			h := history(t, rows)
			return h.FitModel(links.Options{Choices: 900}), h.FitFitness()
		}
		wantModel, wantFitness := fit(weighted, 1)
		gotModel, gotFitness := fit(other, 5)
		if len(wantModel.Backtest) == 0 || wantFitness.Alpha.Status != kpa.OK {
			t.Fatalf("there is nothing to compare: %+v, %+v", wantModel, wantFitness)
		}
		if diff := cmp.Diff(wantModel, gotModel) + cmp.Diff(wantFitness, gotFitness); diff != "" {
			t.Errorf("directed = %v: %s", directed, diff)
		}
	}
}
