package pairs

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

func TestAScanMatchesALiteralCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random := rand.New(rand.NewPCG(1, 2))
	for i, rows := range []int{0, 1, 63, 64, 65, 1000, 100_000, 100_001} {
		var edges []network.Edge
		var weights []int64
		for range rows {
			edges = append(edges, network.Edge{Source: random.Uint32N(uint32(5 + rows/300)), Target: random.Uint32N(uint32(5 + rows/300))})
			if i%2 == 1 {
				weights = append(weights, 1+random.Int64N(3))
			}
		}
		scan, cut := NewScan(edges, weights, false), rows-rows/5
		picked := bulk.Where(rows, func(row int) bool { return edges[row].Source != 2 && edges[row].Target != 2 })
		ways := map[network.Edge]int64{}
		for row, edge := range edges[:cut] {
			if seen := ways[edge]+ways[network.Edge{Source: edge.Target, Target: edge.Source}] > 0; scan.Later.Has(row) != seen {
				t.Fatalf("%d rows: row %d has an earlier one: %v", rows, row, seen)
			}
			ways[edge] += network.WeightOf(weights, row)
		}
		var want Counts
		for edge, along := range ways {
			against := ways[network.Edge{Source: edge.Target, Target: edge.Source}]
			if edge.Source != edge.Target && edge.Source != 2 && edge.Target != 2 && (against == 0 || edge.Source < edge.Target) {
				want = Counts{want.Edges + along + against, want.Mirrored + 2*min(along, against), want.Pairs + 1, want.RepeatedOneWay + bulk.OneIf(max(along, against) > 1)}
			}
		}
		if got := scan.Count(picked, cut); got != want {
			t.Errorf("%d rows: got %+v, want %+v", rows, got, want)
		}
	}
}
