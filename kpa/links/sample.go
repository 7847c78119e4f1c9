package links

import (
	"cmp"
	"math"
	"slices"
)

// span is the clocks after from, up to and including to.
type span struct{ from, to int64 }

func (s span) of(events []event) []event {
	return events[through(events, s.from):through(events, s.to)]
}

// laterHalf leaves out the times that end within the first half of a span's organic links.
func (h *History) laterHalf(s span) span {
	if links := s.of(h.organic); len(links) > 0 {
		if earlier := through(links, links[len(links)/2].clock-1); earlier > 0 {
			s.from = links[earlier-1].clock
		}
	}
	return s
}

// eachChoice visits a span's choices: its organic links to nodes seen earlier,
// from each end if they have no direction.
func (h *History) eachChoice(s span, visit func(event)) {
	seen := h.arrivedBy(s.from)
	for _, link := range s.of(h.organic) {
		for seen < len(h.arrivals) && h.arrivals[seen] < link.clock {
			seen++
		}
		if int(link.target) < seen {
			visit(link)
		}
		if !h.directed && int(link.source) < seen {
			visit(event{link.target, link.source, link.clock})
		}
	}
}

// sampleChoices keeps about so many of a span's choices. It goes by their hashes,
// so that one night's sample is mostly the next one's too.
func (h *History) sampleChoices(s span, wanted int) (sample []event) {
	var choices int
	h.eachChoice(s, func(event) { choices++ })
	limit := hashLimit(wanted, choices)
	h.eachChoice(s, func(choice event) {
		if choice.hash() <= limit {
			sample = append(sample, choice)
		}
	})
	slices.SortFunc(sample, compareEvents)
	return sample
}

// hashLimit is the highest hash to keep, so as to keep about so many of all.
func hashLimit(wanted, all int) uint64 {
	if wanted >= all {
		return math.MaxUint64
	}
	return math.MaxUint64 / uint64(all) * uint64(wanted)
}

func compareEvents(a, b event) int {
	return cmp.Or(cmp.Compare(a.clock, b.clock), cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target))
}

// thinned keeps at most so many of a list, evenly spaced.
func thinned[T comparable](all []T, most int) []T {
	kept := make([]T, min(most, len(all)))
	for i := range kept {
		kept[i] = all[i*len(all)/len(kept)]
	}
	return kept
}
