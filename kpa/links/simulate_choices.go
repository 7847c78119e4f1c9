package links

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
)

// ChoiceProcess grows a directed graph by the link model. A link's source is a
// new node, once in LinksPerNode times, or else any node alike. Recency and age
// play no part, and mutual neighbours have no cap.
//
// The nodes have two groupings, "country" and "language", with the same labels.
type ChoiceProcess struct {
	Edges, LinksPerNode int
	// The coefficients. All but Popularity lie in [−5, 5].
	Popularity, Mutuals, Reciprocal, SameCountry, SameLanguage float64
	// Labels is how many each grouping has.
	Labels int
	// Overlap is the chance that a node's language is its country's, and not drawn afresh.
	Overlap float64
}

// Simulate gives each edge its number as its time. A link takes time in
// proportion to the nodes within two steps of its source.
func (p ChoiceProcess) Simulate(seed uint64) (Rows, error) {
	rows, random, err := newSimulation(p.Edges, p.LinksPerNode, p.Popularity, seed)
	if err != nil {
		return Rows{}, err
	}
	for _, coefficient := range []float64{p.Mutuals, p.Reciprocal, p.SameCountry, p.SameLanguage} {
		if !(math.Abs(coefficient) <= 5) {
			return Rows{}, fmt.Errorf("a coefficient must be from -5 to 5, not %v", coefficient)
		}
	}
	if p.Labels < 1 || p.Labels > kpa.MaxGroups || !(p.Overlap >= 0 && p.Overlap <= 1) {
		return Rows{}, fmt.Errorf("there must be 1 to %d labels and an overlap from 0 to 1, not %d and %v", kpa.MaxGroups, p.Labels, p.Overlap)
	}
	g := &growingGraph{ChoiceProcess: p, random: random, targets: newLottery(p.Edges + 1), mutualOdds: []float64{1}}
	g.addNode()
	for len(rows.Edges) < p.Edges {
		source := uint32(random.IntN(len(g.nodes)))
		// A node that follows half the graph has too little choice left.
		if random.IntN(p.LinksPerNode) == 0 || 2*len(g.nodes[source].follows)+1 >= len(g.nodes) {
			source = g.addNode()
		}
		rows.Edges = append(rows.Edges, kpa.Edge{Source: source, Target: g.link(source)})
	}
	rows.Directed, rows.Nodes, rows.Groupings = true, len(g.nodes), []Grouping{{"country", g.countries}, {"language", g.languages}}
	return rows, nil
}

type growingGraph struct {
	ChoiceProcess
	random               *rand.Rand
	nodes                []growingNode
	countries, languages []uint32
	// targets weighs the nodes by popularity alone.
	targets *lottery
	// mutualOdds[n] is (1 + n)^Mutuals.
	mutualOdds []float64
	// near lists the nodes whose standing to the current source is set.
	near      []uint32
	standings []standing
}

type growingNode struct{ follows, followers, neighbours []uint32 }

type standing struct {
	mutuals                  int32
	listed, linked, follower bool
}

func (g *growingGraph) addNode() uint32 {
	country, language := uint32(1+g.random.IntN(g.Labels)), uint32(1+g.random.IntN(g.Labels))
	if g.random.Float64() < g.Overlap {
		language = country
	}
	node := uint32(len(g.nodes))
	g.nodes, g.standings = append(g.nodes, growingNode{}), append(g.standings, standing{})
	g.countries, g.languages = append(g.countries, country), append(g.languages, language)
	g.mutualOdds = append(g.mutualOdds, math.Pow(float64(len(g.mutualOdds)+1), g.Mutuals))
	g.targets.set(node, 1)
	return node
}

func (g *growingGraph) link(source uint32) (target uint32) {
	from := &g.nodes[source]
	g.list(source).linked = true
	for _, node := range from.follows {
		g.list(node).linked = true
	}
	for _, node := range from.followers {
		g.list(node).follower = true
	}
	for _, middle := range from.neighbours {
		for _, node := range g.nodes[middle].neighbours {
			g.list(node).mutuals++
		}
	}
	target = g.choose(source)
	to := &g.nodes[target]
	if !g.standings[target].follower {
		from.neighbours, to.neighbours = append(from.neighbours, target), append(to.neighbours, source)
	}
	from.follows, to.followers = append(from.follows, target), append(to.followers, source)
	g.targets.set(target, math.Pow(float64(len(to.followers)+1), g.Popularity))
	for _, node := range g.near {
		g.standings[node] = standing{}
	}
	g.near = g.near[:0]
	return target
}

func (g *growingGraph) list(node uint32) *standing {
	if !g.standings[node].listed {
		g.standings[node].listed, g.near = true, append(g.near, node)
	}
	return &g.standings[node]
}

// choose proposes a near node by its exact weight or a far one by its popularity,
// and accepts it by its labels.
func (g *growingGraph) choose(source uint32) uint32 {
	var nearTotal float64
	running, reciprocalOdds := make([]float64, len(g.near)), math.Exp(g.Reciprocal)
	for i, node := range g.near {
		if near := g.standings[node]; !near.linked {
			weight := g.targets.weights[node] * g.mutualOdds[near.mutuals]
			if near.follower {
				weight *= reciprocalOdds
			}
			nearTotal += weight
		}
		running[i] = nearTotal
	}
	for {
		var node uint32
		if point := g.random.Float64() * (nearTotal + g.targets.total); point < nearTotal {
			node = g.near[sort.Search(len(running), func(i int) bool { return running[i] > point })]
		} else if node = g.targets.draw(g.random); g.standings[node].listed {
			continue
		}
		utility := g.SameCountry*float64(bulk.OneIf(g.countries[node] == g.countries[source])) +
			g.SameLanguage*float64(bulk.OneIf(g.languages[node] == g.languages[source]))
		if g.random.Float64() < math.Exp(utility-max(0, g.SameCountry)-max(0, g.SameLanguage)) {
			return node
		}
	}
}
