package links

import (
	"cmp"
	"maps"
	"slices"
)

// choice is a link, with the alternatives that its source had.
type choice struct {
	event
	alternatives
	// heldOut says that it is not fitted but ranked, and then ranked has an entry for each alternative.
	heldOut bool
	ranked  []rankedNode
}

// rankedNode is what the simple rankers need to know of a candidate.
type rankedNode struct {
	rank, popularity uint32
	adamicAdar       float32
}

// choicePlan holds the choices to draw for, so that two fits can share one.
type choicePlan map[plannedChoice]*choice

type plannedChoice struct {
	event
	heldOut bool
}

func (p choicePlan) add(events []event, heldOut bool) []*choice {
	choices := make([]*choice, len(events))
	for i, e := range events {
		key := plannedChoice{e, heldOut}
		if p[key] == nil {
			p[key] = &choice{event: e, heldOut: heldOut}
		}
		choices[i] = p[key]
	}
	return choices
}

// inOrder is by time. Choices of one time do not affect each other.
func (p choicePlan) inOrder() []*choice {
	return slices.SortedFunc(maps.Values(p), func(a, b *choice) int { return cmp.Compare(a.clock, b.clock) })
}

// drawAll replays the history once, and gives each choice its alternatives. It
// returns which nodes were the top 1% by popularity at the mark.
func (h *History) drawAll(choices []*choice, draws int) (top []bool) {
	b := newBatch(h)
	heldOutDraws := min(draws, AllCandidates/heldOutDrawsFactor) * heldOutDrawsFactor
	var popular []uint32
	for _, c := range choices {
		if c.clock > h.mark && top == nil {
			b.advance(h.mark + 1)
			top, popular = make([]bool, len(b.nodes)), b.mostPopular(heldOutDraws/drawsPerShortlisted)
			for _, rank := range b.mostPopular((b.nodesSeen + 99) / 100) {
				top[rank] = true
			}
		}
		if c.heldOut {
			b.add(c, heldOutDraws, popular)
		} else {
			b.add(c, draws, nil)
		}
	}
	b.flush()
	return top
}
