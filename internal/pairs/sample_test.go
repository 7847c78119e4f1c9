package pairs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred/kindred/internal/network"
)

func TestOnlyAPlainCaseIsJudgedOnASample(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, test := range []struct {
		name              string
		single, both, hub int
		want              bool
	}{
		{"no row mirrored", 400_000, 0, 0, true},
		{"half mirrored", 200_000, 100_000, 0, true},
		{"just at the limit", 40_000, 180_000, 0, false},
		{"all mirrored", 0, 200_000, 0, false},
		{"mirrored but for one busy pair", 0, 200_000, 30_000, false},
	} {
		var edges []network.Edge
		for i := range test.single + test.both {
			edge := network.Edge{Source: random.Uint32(), Target: random.Uint32()}
			if edges = append(edges, edge); i < test.both {
				edges = append(edges, network.Edge{Source: edge.Target, Target: edge.Source})
			}
		}
		busy := network.Edge{Target: 1}
		for Hash(busy, false) > 1<<50 {
			busy.Target++
		}
		for range test.hub {
			edges = append(edges, busy)
		}
		for _, weights := range [][]int64{nil, slices.Repeat([]int64{1000}, len(edges))} {
			if got := NewSample(edges, weights).MirroredUnder(0.9, nil, len(edges)); got != test.want {
				t.Errorf("%s, weighted %v: got %v", test.name, weights != nil, got)
			}
		}
	}
}
