package links

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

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
	r := newReplay(h)
	heldOutDraws := min(draws, AllCandidates/heldOutDrawsFactor) * heldOutDrawsFactor
	var popular []uint32
	for _, c := range choices {
		if c.clock > h.mark && top == nil {
			r.advance(h.mark + 1)
			top, popular = make([]bool, len(r.nodes)), r.mostPopular(heldOutDraws/drawsPerShortlisted)
			for _, rank := range r.mostPopular((r.nodesSeen + 99) / 100) {
				top[rank] = true
			}
		}
		if r.advance(c.clock); c.heldOut {
			r.drawFor(c, heldOutDraws, popular)
		} else {
			r.drawFor(c, draws, nil)
		}
	}
	r.findNearness(choices)
	terms := len(h.termNames())
	bulk.Each(len(choices), runtime.GOMAXPROCS(0), func(_, i int) {
		c := choices[i]
		h.tabulate(c, terms)
		if c.centre(terms); !c.heldOut {
			c.candidates = nil
		}
	})
	return top
}
