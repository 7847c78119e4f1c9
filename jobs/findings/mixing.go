package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// mixingCounts counts the edges between groups, which are numbered as in the result.
type mixingCounts struct {
	// cells has an undirected edge under the earlier group. If isPartial, the smallest are missing.
	cells     map[[2]int]int64
	isPartial bool
	// An undirected edge is a link each way.
	sent, received      []int64
	links, linksPerEdge int64
}

// mixing counts each pair of members once where it can.
func (g Grouping) mixing() mixingCounts {
	result := g.Result
	m := mixingCounts{cells: map[[2]int]int64{}, linksPerEdge: 2, sent: make([]int64, len(result.Groups)), received: make([]int64, len(result.Groups))}
	if result.Input.Directed {
		m.linksPerEdge = 1
	}
	place := map[string]int{}
	for k, group := range result.Groups {
		place[group.Name] = k
	}
	cells, distinct := result.Mixing, result.DistinctPairs
	if distinct != nil {
		cells = distinct.Mixing
	}
	for _, cell := range cells {
		k, l := place[cell.SourceGroup], place[cell.TargetGroup]
		m.cells[[2]int{k, l}] = cell.Edges
		m.sent[k], m.received[l] = m.sent[k]+cell.Edges, m.received[l]+cell.Edges
		if m.linksPerEdge == 2 {
			m.sent[l], m.received[k] = m.sent[l]+cell.Edges, m.received[k]+cell.Edges
		}
	}
	if distinct != nil {
		m.sent, m.received, m.isPartial = distinct.Sent, distinct.Received, len(cells) == kpa.MostDistinctCells
	}
	m.links = m.linksPerEdge * g.distinctPairs()
	return m
}

// byChance is the edges from k to l if groups did not matter: sent_k·received_l/links,
// and half of that inside an undirected group.
func (m *mixingCounts) byChance(k, l int) float64 {
	edges := float64(m.sent[k]) * Share(m.received[l], m.links)
	if k == l {
		return edges / float64(m.linksPerEdge)
	}
	return edges
}

// groupPair is two different groups with enough links between them.
type groupPair struct {
	name     string
	edges    int64
	byChance float64
}

// leastRatio is edges over chance, less z standard errors of a Poisson count.
func (p groupPair) leastRatio(z float64) float64 {
	root := math.Sqrt(float64(p.edges)) - z/2
	return root * root / p.byChance
}

// pairs are sorted by the pull that their counts vouch for.
func (g Grouping) pairs() (pairs []groupPair) {
	m, joiner := g.mixing(), " and "
	if g.Result.Input.Directed {
		joiner = " to "
	}
	for cell, edges := range m.cells {
		if k, l := cell[0], cell[1]; k != l && g.isEnough(float64(edges)) {
			pairs = append(pairs, groupPair{quoted(g.Result.Groups[k].Name) + joiner + quoted(g.Result.Groups[l].Name), edges, m.byChance(k, l)})
		}
	}
	slices.SortFunc(pairs, func(a, b groupPair) int {
		return cmp.Or(cmp.Compare(b.leastRatio(normal975), a.leastRatio(normal975)), cmp.Compare(a.name, b.name))
	})
	return pairs
}

// Pairs names the best-supported pair of groups and the busiest, and lists the first few.
func (g Grouping) Pairs() (text []string, t Table) {
	const most = 5
	pairs := g.pairs()
	if len(pairs) == 0 {
		return []string{fmt.Sprintf("No two groups have enough links between them to be judged; that takes %.0f.", fewestLinks*g.rowsPerLink())}, t
	}
	word := func(p groupPair) string {
		return fmt.Sprintf("%s, with %s: %s times as many as if groups did not matter.", p.name, Counted(p.edges, "link"), factor(float64(p.edges)/p.byChance))
	}
	best, busiest := pairs[0], slices.MaxFunc(pairs, func(a, b groupPair) int { return cmp.Compare(a.edges, b.edges) })
	text = []string{"The best-supported pull between two groups is " + word(best)}
	if best.leastRatio(standsOutAmong(len(pairs))) <= 1 {
		text = []string{"No two groups clearly attract each other. The best-supported pair is " + word(best)}
	}
	if busiest != best {
		text = append(text, "The busiest pair is "+word(busiest))
	}
	t = Table{Title: "The pairs with the strongest pull", Head: []string{"Pair of groups", "Links", "If groups did not matter", "Ratio"}, Note: "Pairs with enough links, by the lower end of the ratio's 95% interval."}
	for _, p := range pairs[:min(most, len(pairs))] {
		t.Add(p.name, Plain(Count(p.edges), Count(int64(p.byChance+0.5)), times(float64(p.edges)/p.byChance))...)
	}
	return text, t
}
