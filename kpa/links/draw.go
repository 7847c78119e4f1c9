package links

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/internal/bulk"
)

// draw is a sample of the candidates that a choice's source passed over.
//
// A shortlist of likely ones is always in it. Others are drawn a Poisson number
// of times, so each is in it independently, with a probability that is known.
type draw struct {
	*choice
	// How often a node is expected to be drawn: by the uniform route, for each link
	// that it has received, and by the walks through one member of the circle, all nodes together.
	uniformRate, linkRate, walkRate float64
	// ticketRates says the same of each ticket of the source's label, by grouping.
	ticketRates []float32
	// Where its circle and its candidates lie in the batch. The first candidate is the target.
	circle, candidates extent
}

type extent struct{ from, to uint32 }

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

// drawFor adds a choice to the batch. The replay must stand just before the choice.
func (b *batch) drawFor(c *choice, draws int, popular []uint32) {
	near := circle(b.list(c.source, b.nodes[c.source].links))
	d := draw{choice: c, circle: b.addCircle(near), ticketRates: make([]float32, len(b.groupings))}
	ranks, shortlisted := b.ranks[:0], 0
	ranks = append(ranks, c.target)
	if b.nodesSeen <= draws {
		for rank := range uint32(b.nodesSeen) {
			ranks = append(ranks, rank)
		}
		shortlisted = len(ranks)
	} else {
		ranks = append(b.shortlist(ranks, draws/drawsPerShortlisted, near), popular...)
		shortlisted = len(ranks)
		ranks = b.drawAtRandom(ranks, &d, draws)
	}
	d.candidates = b.addCandidates(ranks, shortlisted)
	b.draws, b.ranks = append(b.draws, d), ranks
}

// addCircle leaves out the second link of a pair that has one each way.
func (b *batch) addCircle(near []neighbour) extent {
	from := len(b.members)
	b.pass++
	for _, entry := range near {
		if node := &b.nodes[entry.rank()]; !b.directed || node.lastPass != b.pass {
			node.lastPass, b.members, b.memberLinks = b.pass, append(b.members, entry.rank()), append(b.memberLinks, node.links)
		}
	}
	return extent{uint32(from), uint32(len(b.members))}
}

// addCandidates takes each of the ranks once. The first so many are the target and the shortlist.
func (b *batch) addCandidates(ranks []uint32, shortlisted int) extent {
	var warmed uint32
	for _, rank := range ranks {
		warmed += b.nodes[rank].links
	}
	b.pass, b.warmed = b.pass+1, warmed
	from, count, pass, now := len(b.candidates), 0, b.pass, b.now
	b.candidates = slices.Grow(b.candidates, len(ranks))
	added := b.candidates[from:][:len(ranks)]
	for i, rank := range ranks {
		node, c := &b.nodes[rank], &added[count]
		c.rank, c.links, c.popularity, c.shortlisted = rank, node.links, node.popularity, i < shortlisted
		c.age, c.recency = float32(1+now-node.arrival), float32(1+now-node.latest)
		count += int(bulk.OneIf(node.lastPass != pass))
		node.lastPass = pass
	}
	added[0].shortlisted = slices.Contains(ranks[1:shortlisted], ranks[0])
	b.candidates = b.candidates[:from+count]
	return extent{uint32(from), uint32(from + count)}
}

// drawAtRandom appends ranks by up to four routes: uniformly, by popularity, by two steps
// from the source, and from its own labels.
func (b *batch) drawAtRandom(ranks []uint32, d *draw, draws int) []uint32 {
	members, memberLinks := b.circleOf(d)
	perRoute, receivingEnds := float64(draws)/float64(3+min(1, len(b.tickets))), 2-int(b.startingPopularity())
	d.uniformRate, d.linkRate = perRoute/float64(b.nodesSeen), perRoute/float64(receivingEnds*b.linksSeen)
	source := rand.NewPCG(d.hash(), uint64(d.clock))
	random, poisson := rand.New(source), distuv.Poisson{Lambda: perRoute, Src: source}
	uniform, byPopularity, walks := int(poisson.Rand()), int(poisson.Rand()), 0
	if len(members) > 0 {
		walks, d.walkRate = int(poisson.Rand()), perRoute/float64(len(members))
	}
	for range uniform {
		ranks = append(ranks, uint32(random.IntN(b.nodesSeen)))
	}
	// The places are drawn first and looked up afterwards, so that the cache misses overlap.
	for range byPopularity {
		ranks = append(ranks, uint32(2*random.IntN(b.linksSeen)+random.IntN(receivingEnds)))
	}
	for range walks {
		member := random.IntN(len(members))
		ranks = append(ranks, b.nodes[members[member]].start+uint32(random.IntN(int(memberLinks[member]))))
	}
	ends, entries := ranks[len(ranks)-walks-byPopularity:][:byPopularity], ranks[len(ranks)-walks:]
	for i, end := range ends {
		ends[i] = b.links[end/2].target*(1-end%2) + b.links[end/2].source*(end%2)
	}
	for i, entry := range entries {
		entries[i] = b.lists[entry].rank()
	}
	for _, tickets := range b.tickets {
		if owners := tickets.ranks[b.label(tickets.grouping, d.source)]; len(owners) > 0 {
			poisson.Lambda = perRoute / float64(len(b.tickets))
			d.ticketRates[tickets.grouping] = float32(poisson.Lambda) / float32(len(owners))
			for range int(poisson.Rand()) {
				ranks = append(ranks, owners[random.IntN(len(owners))])
			}
		}
	}
	return ranks
}

// standsFor is 1 over the probability that a candidate is in the sample. ticketRate sums over the labels that it shares.
func (h *History) standsFor(d *draw, node *candidate, ticketRate float32) float64 {
	if node.shortlisted {
		return 1
	}
	rate := d.uniformRate + d.linkRate*float64(node.popularity-h.startingPopularity()) +
		d.walkRate*float64(node.walkShare) + float64(ticketRate)*float64(1+node.popularity/popularityPerTicket)
	if rate > largestExponent {
		return 1
	}
	return 1 / (1 - exp(-rate))
}

// shortlist appends the candidates that are often chosen but seldom drawn: up to so
// many of the source's latest followers, and the ends of as many of the latest rows.
func (r *replay) shortlist(ranks []uint32, length int, near []neighbour) []uint32 {
	from := len(ranks)
	for i := len(near) - 1; i >= 0 && len(ranks) < from+length && r.directed; i-- {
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
		from = len(ranks)
		for _, row := range recent.of(rows) {
			ranks = append(ranks, row.source, row.target)
		}
	}
	// Unlike tied links, tied repeats are still in the order of the input.
	slices.Sort(ranks[from:])
	return ranks
}
