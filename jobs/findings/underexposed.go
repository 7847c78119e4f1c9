package findings

import (
	"maps"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// leastExposed is the group that gets the fewest links for its size, if that is under
// four fifths of its share, and less than as many members drawn at random would get.
func (g Grouping) leastExposed() (least *kpa.Exposure) {
	groups, members, links := g.exposure(), float64(g.members()), float64(g.linksReceived())/g.rowsPerLink()
	z, caps := standsOutAmong(2*len(groups)), g.cappedDegrees()
	for k, group := range groups {
		ratio, size, due := group.LinkShare/group.MemberShare, group.MemberShare*members, group.MemberShare*links
		if min(size, due) < fewestLinks || ratio >= notablyLess || least != nil && ratio >= least.LinkShare/least.MemberShare {
			continue
		}
		// The draw can miss the hubs, but loses no more by that than they hold. So each cap gives a bound.
		shortfall := 1.0
		for _, capped := range caps {
			shortfall = min(shortfall, 1-capped.mean+z*math.Sqrt(capped.variance*(1-group.MemberShare)/size))
		}
		if g.Result.Input.Directed {
			// The degrees count both ends, and all of the shortfall may be in the half that is received.
			shortfall *= 2
		}
		if 1-ratio > max(shortfall, z/math.Sqrt(due)) {
			least = &groups[k]
		}
	}
	return least
}

type moments struct{ mean, variance float64 }

// cappedDegrees describes min(degree, c) over all members, in units of the mean
// degree, for each degree c that some member has.
func (g Grouping) cappedDegrees() (caps []moments) {
	nodes := map[int64]int64{}
	for _, group := range g.Result.Groups {
		for _, entry := range group.Degrees {
			nodes[entry.Degree] += entry.Nodes
		}
	}
	members, rest := g.members(), g.Result.Input.Nodes
	var sum, squares float64
	for _, degree := range slices.Sorted(maps.Keys(nodes)) {
		c := float64(members) * Share(degree, 2*g.Result.Input.Edges)
		at, above := Share(nodes[degree], members), Share(rest-nodes[degree], members)
		sum, squares, rest = sum+at*c, squares+at*c*c, rest-nodes[degree]
		mean := sum + above*c
		caps = append(caps, moments{mean, max(0, squares+above*c*c-mean*mean)})
	}
	return caps
}
