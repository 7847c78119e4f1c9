package links

import (
	"slices"
	"sort"
)

// probesPerStretch links stand for all those of a stretch.
const probesPerStretch = 1000

// probes is a sample of the gains that the fitness fit counts. It tells how many
// of them were closed to a node, because their chooser had linked to it already.
// Counting those as chances would lower α, since most are closed to the popular.
type probes struct {
	stretchEnds []int
	// byChooser holds places among the links, in order, and counts has each stretch's total.
	byChooser map[uint32][]int
	counts    []float64
}

func (h *History) probe(stretchEnds []int) *probes {
	p := &probes{stretchEnds, map[uint32][]int{}, make([]float64, len(stretchEnds))}
	from := 0
	for stretch, to := range stretchEnds {
		count := min(to-from, probesPerStretch)
		// Nodes settle in the order of their ranks, so most need no search.
		older := sort.Search(len(h.numbers), func(rank int) bool { return h.settled(uint32(rank)) > from })
		for i := range count {
			// The hash keeps the probes from falling in step with a rhythm of the links.
			low, high := from+i*(to-from)/count, from+(i+1)*(to-from)/count
			place := low + int(mix(uint64(low))%uint64(high-low))
			add := func(chooser, gainer uint32) {
				if int(gainer) < older || h.settled(gainer) <= place {
					p.byChooser[chooser] = append(p.byChooser[chooser], place)
					p.counts[stretch]++
				}
			}
			link := h.links[place]
			if add(link.source, link.target); !h.directed {
				add(link.target, link.source)
			}
		}
		from = to
	}
	return p
}

// close adds to each stretch's closed share the probes that a chooser made after its
// link at some place. Those that share the link's time, [start, end), count half.
func (p *probes) close(closed []float64, chooser uint32, start, place, end int) {
	later := p.byChooser[chooser]
	later = later[sort.SearchInts(later, start):]
	for len(later) > 0 {
		stretch := sort.SearchInts(p.stretchEnds, later[0]+1)
		count, tied := sort.SearchInts(later, p.stretchEnds[stretch]), sort.SearchInts(later, end)
		if _, isProbe := slices.BinarySearch(later[:tied], place); isProbe {
			tied++
		}
		closed[stretch] += (float64(count) - float64(tied)/2) / p.counts[stretch]
		later = later[count:]
	}
}
