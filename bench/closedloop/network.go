// Package closedloop simulates a network whose recommender applies what Kindred
// published the night before, while its members accept by tastes that never change.
// It serves the tests and the study.
package closedloop

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
)

// Grouping is an attribute of the members.
type Grouping struct {
	Name string
	// Labels holds each member's.
	Labels []string
	// Taste is how many times as readily a member accepts one with the same label.
	Taste float64
}

// Link is an edge, and when and how it was made.
type Link struct {
	kpa.Edge
	Time        time.Time
	Recommended bool
}

// Network is members, and the links that they have made so far.
type Network struct {
	Directed  bool
	Groupings []Grouping
	Links     []Link
	// Degrees holds each member's degree; in-degree if directed.
	Degrees []int
	// Today is the start of the next day to be lived.
	Today time.Time
	Rand  *rand.Rand

	// tickets lists each member once, and again for each point of its degree.
	tickets []uint32
	linked  map[kpa.Edge]bool
}

// A Ranker offers a source one candidate, whom the source may refuse.
type Ranker func(source uint32) (candidate uint32)

// NewNetwork makes a network without links.
func NewNetwork(seed uint64, directed bool, groupings ...Grouping) *Network {
	n := &Network{
		Directed: directed, Groupings: groupings, Degrees: make([]int, len(groupings[0].Labels)),
		Today: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), Rand: rand.New(rand.NewPCG(seed, 0)), linked: map[kpa.Edge]bool{},
	}
	for member := range n.Degrees {
		n.tickets = append(n.tickets, uint32(member))
	}
	return n
}

// Labels labels some members g0, g1 and so on, in proportion to some sizes.
func Labels(members int, sizes ...float64) (labels []string) {
	var total, reached float64
	for _, size := range sizes {
		total += size
	}
	for k, size := range sizes {
		for reached += size; float64(len(labels))+0.5 < float64(members)*reached/total; {
			labels = append(labels, fmt.Sprint("g", k))
		}
	}
	return labels
}

// Popular is the Ranker of members left to themselves: it offers them in
// proportion to their degree plus 1.
func (n *Network) Popular(uint32) uint32 { return n.tickets[n.Rand.IntN(len(n.tickets))] }

// Live adds a day's links, of which the ranker causes a share, and returns them.
func (n *Network) Live(links int, share float64, ranker Ranker) []Link {
	for i := range links {
		link := Link{Time: n.Today.Add(24 * time.Hour * time.Duration(i) / time.Duration(links)), Recommended: n.Rand.Float64() < share}
		offer := n.Popular
		if link.Recommended {
			offer = ranker
		}
		for link.Source = uint32(n.Rand.IntN(len(n.Degrees))); !n.chooses(&link, offer); {
			link.Source = uint32(n.Rand.IntN(len(n.Degrees)))
		}
		n.Add(link)
	}
	n.Today = n.Today.AddDate(0, 0, 1)
	return n.Links[len(n.Links)-links:]
}

// chooses finds the link a target, unless its source tires of the offers first.
func (n *Network) chooses(link *Link, offer Ranker) bool {
	const patience = 1000
	for range patience {
		link.Target = offer(link.Source)
		chance := 1.0
		for _, grouping := range n.Groupings {
			if grouping.Labels[link.Source] != grouping.Labels[link.Target] {
				chance /= grouping.Taste
			}
		}
		if link.Source != link.Target && n.Rand.Float64() < chance && !n.linked[link.Edge] {
			return true
		}
	}
	return false
}

// Add makes a link.
func (n *Network) Add(link Link) {
	n.Links, n.linked[link.Edge] = append(n.Links, link), true
	gainers := []uint32{link.Target}
	if !n.Directed {
		gainers, n.linked[kpa.Edge{Source: link.Target, Target: link.Source}] = append(gainers, link.Source), true
	}
	for _, member := range gainers {
		n.Degrees[member]++
	}
	n.tickets = append(n.tickets, gainers...)
}

// CrossShare is the part of some links that join two labels of a grouping.
func (g *Grouping) CrossShare(links []Link) float64 {
	cross := 0
	for _, link := range links {
		if g.Labels[link.Source] != g.Labels[link.Target] {
			cross++
		}
	}
	return float64(cross) / float64(len(links))
}

// membersCSV has the column id, and one for each grouping.
func (n *Network) membersCSV() []byte {
	names := []string{"id"}
	for _, grouping := range n.Groupings {
		names = append(names, grouping.Name)
	}
	text := []byte(strings.Join(names, ","))
	for member := range n.Degrees {
		text = fmt.Append(text, "\n", member)
		for _, grouping := range n.Groupings {
			text = fmt.Append(text, ",", grouping.Labels[member])
		}
	}
	return append(text, '\n')
}
