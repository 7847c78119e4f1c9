package links

import (
	"math"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

// The names of the terms. A grouping's is SamePrefix and its own name.
const (
	Popularity = "popularity"
	Mutuals    = "mutuals"
	Reciprocal = "reciprocal"
	Recency    = "recency"
	Age        = "age"
	SamePrefix = "same_"
)

// termNames is in the order of the features' columns.
func (h *History) termNames() []string {
	names := []string{Popularity, Mutuals, Recency, Age}
	if h.directed {
		names = append(names, Reciprocal)
	}
	for _, grouping := range h.groupings {
		names = append(names, SamePrefix+grouping.Name)
	}
	return names
}

// alternatives is the table of a choice's distinct candidates, the chosen one first.
type alternatives struct {
	// features has a column for each term.
	features []float32
	// standsFor is 1 over the probability that each is in the sample.
	standsFor []float32
}

func (a *alternatives) column(term int) []float32 {
	return a.features[term*len(a.standsFor):][:len(a.standsFor)]
}

// tabulate defines the features.
func (h *History) tabulate(c *choice, terms int) {
	candidates := slices.DeleteFunc(c.candidates, func(node candidate) bool { return !node.eligible })
	c.alternatives = alternatives{make([]float32, terms*len(candidates)), make([]float32, len(candidates))}
	popularity, mutuals, recency, age := c.column(0), c.column(1), c.column(2), c.column(3)
	numbers := make([]uint32, len(candidates))
	for i := range candidates {
		numbers[i] = h.numbers[candidates[i].rank]
	}
	for i := range candidates {
		node := &candidates[i]
		c.standsFor[i] = float32(h.standsFor(c, node))
		popularity[i], mutuals[i] = float32(logOf(int64(node.popularity))), float32(logOf(1+int64(node.mutuals)))
		recency[i], age[i] = float32(logOf(int64(node.recency))), float32(logOf(int64(node.age)))
		if node.follower {
			c.column(4)[i] = 1
		}
	}
	for g, grouping := range h.groupings {
		if own := grouping.Labels[h.numbers[c.source]]; own != NoLabel {
			same := c.column(terms - len(h.groupings) + g)
			for i, number := range numbers {
				same[i] = float32(bulk.OneIf(grouping.Labels[number] == own))
			}
		}
	}
	c.circle, c.circleLinks, c.candidates = nil, nil, candidates
}

// centre takes the chosen one's features from all, which keeps sums of them accurate.
func (a *alternatives) centre(terms int) {
	for term := range terms {
		column := a.column(term)
		chosen := column[0]
		for i := range column {
			column[i] -= chosen
		}
	}
}

var smallLogs = func() (logs [2048]float64) {
	for n := range logs {
		logs[n] = math.Log(float64(n))
	}
	return logs
}()

func logOf(n int64) float64 {
	if n < int64(len(smallLogs)) {
		return smallLogs[n]
	}
	return math.Log(float64(n))
}
