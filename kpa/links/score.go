package links

import (
	"math"
	"slices"
)

// Scored is a candidate, numbered as in the [Rows], and its score.
type Scored struct {
	Node  uint32
	Score float64
}

// Score gives each source's candidates their Σ weight·feature, as things stand
// after the last row. A source that is in no row has none. It takes time and
// memory in proportion to sources × nodes.
func (h *History) Score(terms []Term, sources ...uint32) [][]Scored {
	b, choices := newBatch(h), make([]choice, len(sources))
	for i, source := range sources {
		if rank := slices.Index(h.numbers, source); rank >= 0 {
			// With itself as the target, which is never eligible, a source has only candidates.
			choices[i] = choice{event: event{uint32(rank), uint32(rank), math.MaxInt64}, heldOut: true}
			b.add(&choices[i], AllCandidates, nil)
		}
	}
	b.flush()
	names, scores := h.termNames(), make([][]Scored, len(sources))
	for i, c := range choices {
		for _, node := range c.ranked {
			scores[i] = append(scores[i], Scored{Node: h.numbers[node.rank]})
		}
		for _, term := range terms {
			if column := slices.Index(names, term.Name); column >= 0 {
				for j, feature := range c.column(column) {
					scores[i][j].Score += term.Weight * float64(feature)
				}
			}
		}
	}
	return scores
}
