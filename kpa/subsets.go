package kpa

import (
	"iter"

	"github.com/kindred/kindred/internal/network"
)

// sourceOdds yields each row between two boundaries, with the odds ω of its
// source's group at its time. The row's part in ℓ′ is 1/θ for each edge if it
// crosses groups, and −1/(1 − θ + ω) if not.
func (r *replay) sourceOdds(from, to boundary) iter.Seq2[int, float64] {
	return func(yield func(row int, odds float64) bool) {
		tl := r.timeline
		for r.seek(from.row); r.row < to.row; {
			end := network.EndOfTie(tl.Times, r.row)
			for _, source := range tl.Source[r.row:end] {
				r.before[source] = r.degrees[source]
			}
			start, total, tied := r.row, r.total, r.addRows(r.row, end)
			r.row, r.total = end, total+r.endsPerEdge()*tied
			for row := start; row < end; row++ {
				if source := tl.Source[row]; !yield(row, r.odds(r.before[source]+r.degrees[source], total, tied)) {
					return
				}
			}
		}
	}
}

// subsetLikelihoods gives the likelihood of each subset of the scored rows, with
// the groups' shares taken from the whole graph.
// subsetOf may give a negative number for a row that is in none.
func (h *History) subsetLikelihoods(subsets int, subsetOf func(row int) int) []likelihood {
	tl, pools, edges := h.timeline, make([]oddsPool, subsets), make([]int64, subsets)
	for i := range pools {
		pools[i] = h.grid.newPool()
	}
	for row, odds := range h.newReplay().sourceOdds(h.start(), h.end()) {
		if subset := subsetOf(row); subset >= 0 {
			edges[subset] += tl.EdgesOf(row)
			if tl.Source[row] == tl.Target[row] {
				pools[subset].addTerms([]oddsTerm{{odds, tl.EdgesOf(row)}})
			}
		}
	}
	likelihoods := make([]likelihood, subsets)
	for i := range pools {
		likelihoods[i] = h.grid.likelihood(edges[i], pools[i].drain(nil), nil)
	}
	return likelihoods
}
