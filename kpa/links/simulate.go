package links

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/kpa"
)

// lottery draws nodes in proportion to weights that change: a Fenwick tree.
type lottery struct {
	weights, sums []float64
	total         float64
}

func newLottery(nodes int) *lottery {
	return &lottery{weights: make([]float64, nodes), sums: make([]float64, nodes+1)}
}

func (l *lottery) set(node uint32, weight float64) {
	change := weight - l.weights[node]
	l.weights[node], l.total = weight, l.total+change
	for i := int(node) + 1; i < len(l.sums); i += i & -i {
		l.sums[i] += change
	}
}

func (l *lottery) draw(random *rand.Rand) uint32 {
	for {
		node, rest := 0, random.Float64()*l.total
		for step := 1 << bits.Len(uint(len(l.weights))); step > 0; step /= 2 {
			if next := node + step; next < len(l.sums) && l.sums[next] <= rest {
				node, rest = next, rest-l.sums[next]
			}
		}
		// Rounding can leave a trace of a weight that is gone.
		if node < len(l.weights) && l.weights[node] > 0 {
			return uint32(node)
		}
	}
}

// newSimulation checks what both simulators take, and makes room for their rows.
func newSimulation(edges, linksPerNode int, alpha float64, seed uint64) (Rows, *rand.Rand, error) {
	switch {
	case edges < 1 || edges > kpa.MaxEdges:
		return Rows{}, nil, fmt.Errorf("there must be 1 to %d edges, not %d", kpa.MaxEdges, edges)
	case linksPerNode < 1 || linksPerNode > 100:
		return Rows{}, nil, fmt.Errorf("there must be 1 to 100 links for each node, not %d", linksPerNode)
	case !(alpha >= -1 && alpha <= 1.5):
		return Rows{}, nil, fmt.Errorf("the power of popularity must be from -1 to 1.5, not %v", alpha)
	}
	rows := Rows{Edges: make([]kpa.Edge, 0, edges), Times: make([]kpa.Tick, edges), Kinds: make([]Kind, edges)}
	for i := range rows.Times {
		rows.Times[i] = kpa.Tick(i)
	}
	return rows, rand.New(rand.NewPCG(seed, mix(seed))), nil
}

// FitnessProcess grows a graph as [kpa.Fitness] describes. Each new node links to
// several distinct older ones.
type FitnessProcess struct {
	Edges, LinksPerNode int
	Alpha, Spread       float64
	Directed            bool
}

// Simulate gives each edge its number as its time.
func (p FitnessProcess) Simulate(seed uint64) (Rows, error) {
	rows, random, err := newSimulation(p.Edges, p.LinksPerNode, p.Alpha, seed)
	if err != nil {
		return Rows{}, err
	}
	if !(p.Spread >= 0 && p.Spread <= 2) {
		return Rows{}, fmt.Errorf("the spread of appeal must be from 0 to 2, not %v", p.Spread)
	}
	rows.Directed = p.Directed
	targets := newLottery(p.Edges/p.LinksPerNode + p.LinksPerNode + 2)
	var appeal, popularity []float64
	weigh := func(node uint32) { targets.set(node, appeal[node]*math.Pow(popularity[node], p.Alpha)) }
	for source := uint32(0); len(rows.Edges) < p.Edges; source++ {
		first := len(rows.Edges)
		for range min(p.LinksPerNode, int(source), p.Edges-first) {
			target := targets.draw(random)
			targets.set(target, 0)
			rows.Edges = append(rows.Edges, kpa.Edge{Source: source, Target: target})
		}
		for _, edge := range rows.Edges[first:] {
			popularity[edge.Target]++
			weigh(edge.Target)
		}
		appeal, popularity = append(appeal, 1), append(popularity, 1)
		if shape := 1 / (p.Spread * p.Spread); p.Spread > 0 {
			// The floor keeps every node within the lottery's precision.
			appeal[source] = max(1e-6, distuv.Gamma{Alpha: shape, Beta: shape, Src: random}.Rand())
		}
		if !p.Directed {
			popularity[source] = float64(max(1, len(rows.Edges)-first))
		}
		weigh(source)
	}
	rows.Nodes = len(appeal)
	return rows, nil
}
