package links

import (
	"math"
	"slices"
	"sort"
)

const (
	// The fitness fit samples about as many nodes as have watchedLinks between them, and fewestWatched at least.
	watchedLinks, fewestWatched = 60_000, 2000
	mostStretches               = 40
	// leastGrowth is the fewest links in a stretch.
	leastGrowth = 100
	// A node's arrival lasts until the graph has grown by a 200th, and by 50 links at least.
	arrivalDivisor, leastArrival = 200, 50
	// Popularities within this factor of each other are pooled, so that a hub costs little.
	pooledFactor = 1.05
	// leastOpen leaves a node some chance where every probe was closed to it.
	leastOpen = 1.0 / probesPerStretch
)

// career is what a node gained after its arrival, and the chances that it had to.
type career struct {
	spells []spell
	// gainedLog sums the exact log of the popularity before each gain; a spell's mean would raise α.
	gains, gainedLog float64
	// start is its popularity when its arrival ended, and headStart compares that with its
	// peers'. It betrays appeal, and would raise α if it had no term.
	start, headStart float64
}

// spell is a time in one stretch for which a node's popularity hardly changed.
type spell struct {
	stretch, gains int32
	// length is in log links, against which the rate c hardly changes in a stretch,
	// times the share of them that were open to the node.
	length, logPopularity float64
}

// record is what befell a node. A gain is dated by the count of links up to its time,
// that time's included, and closed is the share of each stretch's gains that it could not have had.
type record struct {
	dates  []int
	closed []float64
}

// careers follows a sample of nodes through the history.
func (h *History) careers(stretchEnds []int) (careers []career) {
	imported := h.imported()
	limit := hashLimit(max(fewestWatched, len(h.numbers)*watchedLinks/max(1, len(h.links))), len(h.numbers)-imported)
	isWatched := func(rank uint32) bool { return mix(uint64(rank)) <= limit && int(rank) >= imported }
	records, probes := map[uint32]*record{}, h.probe(stretchEnds)
	var watched []uint32
	for rank := range uint32(len(h.numbers)) {
		if isWatched(rank) {
			records[rank], watched = &record{closed: make([]float64, len(stretchEnds))}, append(watched, rank)
			// No node can choose itself.
			probes.close(records[rank].closed, rank, 0, 0, 0)
		}
	}
	var start, end int
	gain := func(chooser, gainer uint32, place int) {
		r := records[gainer]
		r.dates = append(r.dates, end)
		probes.close(r.closed, chooser, start, place, end)
	}
	for place, link := range h.links {
		if place == end {
			for start = place; end < len(h.links) && h.links[end].clock == link.clock; {
				end++
			}
		}
		if isWatched(link.target) {
			gain(link.source, link.target, place)
		}
		if !h.directed && isWatched(link.source) {
			gain(link.target, link.source, place)
		}
	}
	for _, rank := range watched {
		if settled := h.settled(rank); settled < len(h.links) {
			careers = append(careers, records[rank].follow(settled, int(h.startingPopularity()), stretchEnds))
		}
	}
	compareStarts(careers, len(stretchEnds))
	return careers
}

// imported counts the nodes of the first time, if that holds more links than a stretch needs, as
// undated rows do. Nothing says how they came by their popularity, so they are not followed.
func (h *History) imported() int {
	if len(h.links) <= leastGrowth || h.links[leastGrowth].clock != h.links[0].clock {
		return 0
	}
	return h.arrivedBy(h.links[0].clock)
}

// compareStarts sets the head starts. In a stretch whose starting popularities k have the least
// value k₀, u = log((k − k₀ + 2)/mean(k − k₀ + 2)). With Poisson gains and a spread of 0.7, e^u is
// the expected appeal; γ bends that to fit.
func compareStarts(careers []career, stretches int) {
	sums, counts, least := make([]float64, stretches), make([]float64, stretches), slices.Repeat([]float64{math.Inf(1)}, stretches)
	for _, c := range careers {
		s := c.spells[0].stretch
		sums[s], counts[s], least[s] = sums[s]+c.start, counts[s]+1, min(least[s], c.start)
	}
	for i, c := range careers {
		s := c.spells[0].stretch
		careers[i].headStart = math.Log((c.start - least[s] + 2) / (sums[s]/counts[s] - least[s] + 2))
	}
}

// settled counts the links up to the end of a node's arrival.
func (h *History) settled(rank uint32) int {
	arrived := through(h.links, h.arrivals[rank])
	return h.endOfTime(arrived + max(leastArrival, arrived/arrivalDivisor))
}

// endOfTime rounds a count of links up, so that it splits no time.
func (h *History) endOfTime(links int) int {
	return through(h.links, h.links[min(links, len(h.links))-1].clock)
}

// stretchEnds cuts the links into stretches that each grow the graph by the same factor.
func (h *History) stretchEnds() (ends []int) {
	factor := math.Pow(float64(len(h.links))/leastGrowth, 1.0/mostStretches)
	for end := 0; end < len(h.links); {
		end = h.endOfTime(max(end+leastGrowth, int(math.Ceil(float64(end)*factor))))
		ends = append(ends, end)
	}
	return ends
}

// follow cuts a node's life, from when it settled, into spells. Gains that share
// a date all see the popularity before it.
func (r *record) follow(settled, popularity int, stretchEnds []int) (c career) {
	early := sort.SearchInts(r.dates, settled+1)
	dates, popularity := r.dates[early:], popularity+early
	c.gains, c.start = float64(len(dates)), float64(popularity)
	stretch := sort.SearchInts(stretchEnds, settled+1)
	c.spells = make([]spell, 0, len(stretchEnds)-stretch+min(len(dates), mostStretches))
	for from, pooledUpTo := settled, 0.0; stretch < len(stretchEnds); {
		to := stretchEnds[stretch]
		if len(dates) > 0 {
			to = min(to, dates[0])
		}
		gains := 0
		for gains < len(dates) && dates[gains] == to {
			gains++
		}
		if float64(popularity) > pooledUpTo {
			c.spells, pooledUpTo = append(c.spells, spell{stretch: int32(stretch)}), float64(popularity)*pooledFactor
		}
		s, length, logPopularity := &c.spells[len(c.spells)-1], math.Log1p(float64(to-from)/float64(from)), logOf(int64(popularity))
		s.length += length
		s.logPopularity += (logPopularity - s.logPopularity) * (length / s.length)
		s.gains, c.gainedLog = s.gains+int32(gains), c.gainedLog+float64(gains)*logPopularity
		if from, dates, popularity = to, dates[gains:], popularity+gains; to == stretchEnds[stretch] {
			stretch, pooledUpTo = stretch+1, 0
		}
	}
	for i := range c.spells {
		c.spells[i].length *= max(leastOpen, 1-r.closed[c.spells[i].stretch])
	}
	return c
}
