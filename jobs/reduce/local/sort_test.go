package local

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/kindred/kindred/kpa"
)

func TestSortKeepsEachEdgeWithItsTime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random := rand.New(rand.NewPCG(1, 2))
	for i, draw := range []func(row int) kpa.Tick{
		func(int) kpa.Tick { return kpa.Tick(random.Uint64()) },
		func(int) kpa.Tick { return kpa.Tick(random.IntN(3)) },
		func(int) kpa.Tick { return kpa.FractionTick(random.NormFloat64()) },
		func(row int) kpa.Tick { return kpa.Tick(-row) },
		func(row int) kpa.Tick {
			return []kpa.Tick{math.MinInt64, math.MaxInt64, kpa.Tick(row)}[min(row%1000, 2)]
		},
	} {
		for _, rows := range []int{0, 1, 33, 3000, cachedRows, cachedRows + 1, 300_000} {
			times, edges := make([]kpa.Tick, rows), make([]kpa.Edge, rows)
			for row := range times {
				times[row], edges[row] = draw(row), kpa.Edge{Source: uint32(row), Target: ^uint32(row)}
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
