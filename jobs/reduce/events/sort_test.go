package events

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/kindred/kindred/internal/network"
)

func TestSortKeepsEachEdgeWithItsTime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random := rand.New(rand.NewPCG(1, 2))
	for i, draw := range []func(row int) network.Tick{
		func(int) network.Tick { return network.Tick(random.Uint64()) },
		func(int) network.Tick { return network.Tick(random.IntN(3)) },
		func(int) network.Tick { return network.FractionTick(random.NormFloat64()) },
		func(row int) network.Tick { return network.Tick(-row) },
		func(row int) network.Tick {
			return []network.Tick{math.MinInt64, math.MaxInt64, network.Tick(row)}[min(row%1000, 2)]
		},
	} {
		for _, rows := range []int{0, 1, 33, 3000, cachedRows, cachedRows + 1, 300_000} {
			times, edges := make([]network.Tick, rows), make([]network.Edge, rows)
			for row := range times {
				times[row], edges[row] = draw(row), network.Edge{Source: uint32(row), Target: ^uint32(row)}
			}
			original, seen := slices.Clone(times), make([]bool, rows)
			sortByTime(times, edges)
			for row, edge := range edges {
				if original[edge.Source] != times[row] || edge.Target != ^edge.Source || seen[edge.Source] || row > 0 && times[row-1] > times[row] {
					t.Fatalf("case %d, %d rows: row %d is wrong", i, rows, row)
				}
				seen[edge.Source] = true
			}
		}
	}
}
