package links

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// choice is a link, with a sample of the candidates that its source passed over.
//
// A shortlist of likely ones is always in the sample. Others are drawn a Poisson
// number of times, so each is in it independently, with a probability that is known.
type choice struct {
	event
	// heldOut says that the backtest ranks it; otherwise it is fitted.
	heldOut bool
	// circle holds the ranks in the source's circle, and circleLinks their counts of links.
	circle, circleLinks []uint32
	// How often a node is expected to be drawn: by the uniform route, for each link
	// that it has received, and by the walks through one member of the circle, all nodes together.
	uniformRate, linkRate, walkRate float64
	// candidates begins with the target.
	candidates []candidate
	alternatives
}

// candidate is a node as it stood at the time of a choice.
type candidate struct {
	rank, links, popularity uint32
	// The rows since its first and since its latest, each plus 1.
	age, recency float32
	shortlisted  bool
	nearness
}

// drawsPerShortlisted sets the length of each part of the shortlist.
const drawsPerShortlisted = 16

// drawFor samples a choice's candidates. The replay must stand just before the choice.
func (r *replay) drawFor(c *choice, draws int, popular []uint32) {
	near := circle(r.list(c.source, r.nodes[c.source].links))
	c.circle = make([]uint32, len(near))
	for i, entry := range near {
		c.circle[i] = entry.rank()
	}
	if r.directed {
		slices.Sort(c.circle)
		c.circle = slices.Compact(c.circle)
	}
	c.circleLinks = make([]uint32, len(c.circle))
	for i, rank := range c.circle {
		c.circleLinks[i] = r.nodes[rank].links
	}
	if r.nodesSeen <= draws {
		c.candidates = append(make([]candidate, 0, 1+r.nodesSeen), candidate{rank: c.target, shortlisted: true})
		for rank := range uint32(r.nodesSeen) {
			c.candidates = append(c.candidates, candidate{rank: rank, shortlisted: true})
		}
	} else {
		r.drawAtRandom(c, draws, r.shortlist(draws/drawsPerShortlisted, near, popular))
	}
	for i := range c.candidates {
		drawn := &c.candidates[i]
		node := &r.nodes[drawn.rank]
		drawn.links, drawn.popularity = node.links, node.popularity
		drawn.age, drawn.recency = float32(1+r.now-node.arrival), float32(1+r.now-node.latest)
	}
}

// drawAtRandom goes by three routes: uniformly, by popularity, and by two steps from the source.
func (r *replay) drawAtRandom(c *choice, draws int, shortlist []uint32) {
	perRoute, receivingEnds := float64(draws)/3, 2-int(r.startingPopularity())
	c.uniformRate, c.linkRate = perRoute/float64(r.nodesSeen), perRoute/float64(receivingEnds*r.linksSeen)
	source := rand.NewPCG(c.hash(), uint64(c.clock))
	random, poisson := rand.New(source), distuv.Poisson{Lambda: perRoute, Src: source}
	uniform, byPopularity, walks := int(poisson.Rand()), int(poisson.Rand()), 0
	if len(c.circle) > 0 {
		walks, c.walkRate = int(poisson.Rand()), perRoute/float64(len(c.circle))
	}

	drawn := make([]candidate, 0, 1+len(shortlist)+uniform+byPopularity+walks)
	drawn = append(drawn, candidate{rank: c.target, shortlisted: slices.Contains(shortlist, c.target)})
	for _, rank := range shortlist {
		drawn = append(drawn, candidate{rank: rank, shortlisted: true})
	}
	for range uniform {
		drawn = append(drawn, candidate{rank: uint32(random.IntN(r.nodesSeen))})
	}
	for range byPopularity {
		link := &r.links[random.IntN(r.linksSeen)]
		drawn = append(drawn, candidate{rank: [2]uint32{link.target, link.source}[random.IntN(receivingEnds)]})
	}
	for range walks {
		member := random.IntN(len(c.circle))
		onward := r.list(c.circle[member], c.circleLinks[member])
		drawn = append(drawn, candidate{rank: onward[random.IntN(len(onward))].rank()})
	}
	c.candidates = drawn
}

// standsFor is 1 over the probability that a candidate is in the sample.
func (h *History) standsFor(c *choice, node *candidate) float64 {
	if node.shortlisted {
		return 1
	}
	received := float64(node.popularity - h.startingPopularity())
	return -1 / math.Expm1(-(c.uniformRate + c.linkRate*received + c.walkRate*float64(node.walkShare)))
}

// shortlist names the candidates that are often chosen but seldom drawn: up to so
// many of the source's latest followers, the ends of as many of the latest rows, and the popular.
func (r *replay) shortlist(length int, near []neighbour, popular []uint32) []uint32 {
	ranks := make([]uint32, 0, 3*length+len(popular))
	for i := len(near) - 1; i >= 0 && len(ranks) < length && r.directed; i-- {
		if near[i]&inbound != 0 {
			ranks = append(ranks, near[i].rank())
		}
	}
	// Tied rows have no order, so only whole times count.
	latest := [2][]event{r.links[max(0, r.linksSeen-length-1):r.linksSeen], r.repeats[max(0, r.repeatsSeen-length-1):r.repeatsSeen]}
	recent := span{r.now, r.now}
	for _, rows := range latest {
		if first := through(rows, r.now-int64(length)-1); first < len(rows) {
			recent.from = min(recent.from, rows[first].clock)
		}
	}
	for _, rows := range latest {
		for _, row := range recent.of(rows) {
			ranks = append(ranks, row.source, row.target)
		}
	}
	ranks = append(ranks, popular...)
	slices.Sort(ranks)
	return slices.Compact(ranks)
}
