package links

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

// CircleLinks caps the work that a hub can cause. A source's circle is the other
// ends of its latest links, in either direction: as many whole times of them as
// fit in this number. Only those count as its mutual neighbours with a candidate.
const CircleLinks = 200

// neighbour is an entry in a node's list of links: the rank of the other end, above two flags.
type neighbour uint32

const (
	inbound     neighbour = 1 << iota // the link points at the list's owner, and has a direction
	firstOfTime                       // the entry before it is of an earlier time
	flagBits    = iota
	maxNodes    = 1 << (32 - flagBits)
)

func (n neighbour) rank() uint32 { return uint32(n >> flagBits) }

// replayedNode fills half a cache line.
type replayedNode struct {
	// start is where its list begins in [replay.lists], and links its length so far.
	start, links, popularity uint32
	// lastPass is the latest [batch.pass] to have met it.
	lastPass uint32
	// The clocks of its first row and its latest.
	arrival, latest int64
}

// replay is the graph as it stood at one clock, and moves forwards only.
type replay struct {
	*History
	nodes []replayedNode
	// lists holds each node's neighbours in time order. An entry never changes once it is written.
	lists   []neighbour
	tickets []labelTickets
	// now is the clock of the latest row so far.
	now int64
	// The counts so far.
	linksSeen, repeatsSeen, nodesSeen int
	warmed                            uint32
}

func newReplay(h *History) *replay {
	r := &replay{History: h, nodes: bulk.Make[replayedNode](len(h.numbers)), lists: bulk.Make[neighbour](2 * len(h.links)), tickets: newLabelTickets(h)}
	degrees := bulk.Make[uint32](len(h.numbers))
	for _, link := range h.links {
		degrees[link.source]++
		degrees[link.target]++
	}
	var start uint32
	for rank, degree := range degrees {
		r.nodes[rank] = replayedNode{start: start, popularity: h.startingPopularity(), arrival: h.arrivals[rank]}
		start += degree
	}
	return r
}

// advance takes in the rows before a clock.
func (r *replay) advance(clock int64) {
	direction, sourceGain := neighbour(0), uint32(1)
	if r.directed {
		direction, sourceGain = inbound, 0
	}
	links := r.links[r.linksSeen:]
	links = links[:through(links, clock-1)]
	for block := range slices.Chunk(links, warmBlock) {
		nodes, lists := r.nodes, r.lists
		var warmed uint32
		for _, link := range block {
			warmed += nodes[link.source].links + nodes[link.target].links
		}
		for _, link := range block {
			source, target := &nodes[link.source], &nodes[link.target]
			source.append(lists, neighbour(link.target)<<flagBits, sourceGain, link.clock)
			target.append(lists, neighbour(link.source)<<flagBits|direction, 1, link.clock)
			if r.tickets != nil && target.popularity%popularityPerTicket == 0 {
				r.giveTicket(link.target)
			}
			if r.tickets != nil && source.popularity%popularityPerTicket == 0 && !r.directed {
				r.giveTicket(link.source)
			}
		}
		r.now, r.warmed = block[len(block)-1].clock, warmed
	}
	r.linksSeen += len(links)
	for ; r.repeatsSeen < len(r.repeats) && r.repeats[r.repeatsSeen].clock < clock; r.repeatsSeen++ {
		row := r.repeats[r.repeatsSeen]
		source, target := &r.nodes[row.source], &r.nodes[row.target]
		source.latest, target.latest, r.now = max(source.latest, row.clock), max(target.latest, row.clock), max(r.now, row.clock)
	}
	for ; r.nodesSeen < len(r.arrivals) && r.arrivals[r.nodesSeen] < clock; r.nodesSeen++ {
		r.giveTicket(uint32(r.nodesSeen))
	}
}

func (n *replayedNode) append(lists []neighbour, entry neighbour, gain uint32, clock int64) {
	var flag neighbour
	if n.latest != clock {
		flag = firstOfTime
	}
	lists[n.start+n.links] = entry | flag
	n.links, n.popularity, n.latest = n.links+1, n.popularity+gain, clock
}

// list returns a node's neighbours from when it had so many links.
func (r *replay) list(rank, links uint32) []neighbour {
	return r.lists[r.nodes[rank].start:][:links]
}

// circle cuts a list down as [CircleLinks] says.
func circle(list []neighbour) []neighbour {
	if len(list) <= CircleLinks {
		return list
	}
	list = list[len(list)-CircleLinks:]
	for len(list) > 0 && list[0]&firstOfTime == 0 {
		list = list[1:]
	}
	return list
}

// mostPopular returns the ranks of the most popular nodes so far. The older of equals goes first.
func (r *replay) mostPopular(count int) (ranks []uint32) {
	nodes := r.nodes[:r.nodesSeen]
	var highest uint32
	for i := range nodes {
		highest = max(highest, nodes[i].popularity)
	}
	having := make([]uint32, highest+1)
	for i := range nodes {
		having[nodes[i].popularity]++
	}
	least := highest
	for ; least > 0 && count > int(having[least]); least-- {
		count -= int(having[least])
	}
	for rank := range nodes {
		if popularity := nodes[rank].popularity; popularity > least || popularity == least && count > 0 {
			if ranks = append(ranks, uint32(rank)); popularity == least {
				count--
			}
		}
	}
	return ranks
}
