package closedloop

import (
	"cmp"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// listLength is how many candidates a viewer is shown.
const listLength = 30

// Score is what a recommender makes of a candidate for a viewer.
type Score func(viewer, candidate uint32) float64

// Drawn divides each score by a uniform random number, as the manual's queries do.
func (n *Network) Drawn(score Score) Score {
	return func(viewer, candidate uint32) float64 { return score(viewer, candidate) / n.Rand.Float64() }
}

// Top is the Ranker of one day that offers each viewer the highest scores, among
// the members that it does not link to yet.
func (n *Network) Top(score Score) Ranker {
	type entry struct {
		candidate uint32
		score     float64
	}
	lists := map[uint32][]entry{}
	return func(viewer uint32) uint32 {
		list, made := lists[viewer]
		for candidate := uint32(0); !made && int(candidate) < len(n.Degrees); candidate++ {
			next := entry{candidate, score(viewer, candidate)}
			if len(list) == listLength && next.score <= list[listLength-1].score || candidate == viewer || n.linked[kpa.Edge{Source: viewer, Target: candidate}] {
				continue
			}
			place, _ := slices.BinarySearchFunc(list, next, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
			list = slices.Insert(list, place, next)[:min(len(list)+1, listLength)]
		}
		lists[viewer] = list
		return list[n.Rand.IntN(len(list))].candidate
	}
}
