package links

import "github.com/kindred/kindred/internal/bulk"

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
func (b *batch) tabulate(d *draw, terms int) {
	candidates := onlyEligible(b.candidates[d.candidates.from:d.candidates.to])
	cells := make([]float32, (1+terms)*len(candidates))
	d.alternatives = alternatives{standsFor: cells[:len(candidates)], features: cells[len(candidates):]}
	// The ticket rates are summed where they will be replaced.
	ticketRates := d.standsFor
	for g, rate := range d.ticketRates {
		if own := b.label(g, d.source); own != NoLabel {
			same := d.column(terms - len(b.groupings) + g)
			for i := range candidates {
				same[i] = float32(bulk.OneIf(b.label(g, candidates[i].rank) == own))
				ticketRates[i] += rate * same[i]
			}
		}
	}
	popularity, mutuals, recency, age := d.column(0), d.column(1), d.column(2), d.column(3)
	for i := range candidates {
		node := &candidates[i]
		d.standsFor[i] = float32(b.standsFor(d, node, ticketRates[i]))
		popularity[i], mutuals[i] = float32(logOf(int64(node.popularity))), float32(smallLogs[1+int(node.mutuals)])
		recency[i], age[i] = float32(logOf(int64(node.recency))), float32(logOf(int64(node.age)))
		if node.follower {
			d.column(4)[i] = 1
		}
	}
	if d.heldOut {
		d.ranked = make([]rankedNode, len(candidates))
		for i := range candidates {
			d.ranked[i] = rankedNode{candidates[i].rank, candidates[i].popularity, candidates[i].adamicAdar}
		}
	}
}

// onlyEligible moves those candidates to the front, without a branch that would often be mispredicted.
func onlyEligible(candidates []candidate) []candidate {
	var kept int64
	for i := range candidates {
		candidates[kept] = candidates[i]
		kept += bulk.OneIf(candidates[i].eligible)
	}
	return candidates[:kept]
}
