package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// exposure counts each pair once where it can. For a run without that step it is
// derived from the whole graph, and has no TopShare.
func (g Grouping) exposure() []kpa.Exposure {
	result := g.Result
	switch {
	case result.DistinctPairs != nil:
		return result.DistinctPairs.Exposure
	case result.Exposure != nil:
		return result.Exposure
	}
	counts, members := g.mixing(), g.members()
	exposure := make([]kpa.Exposure, len(result.Groups))
	for k, group := range result.Groups {
		exposure[k] = kpa.Exposure{
			Name: group.Name, MemberShare: Share(group.Nodes+group.IsolatedNodes, members), LinkShare: Share(counts.received[k], counts.links),
			Links: counts.sent[k], OutwardLinks: counts.sent[k] - counts.linksPerEdge*group.SameEdges,
		}
		if result.Snapshot != nil {
			exposure[k].OutwardTheta = result.Snapshot.Groups[k].Theta
		}
	}
	return exposure
}

func (g Grouping) members() (members int64) {
	for _, group := range g.Result.Groups {
		members += group.Nodes + group.IsolatedNodes
	}
	return members
}

// byClosedness puts the groups with enough links first, from the most closed down, and counts them.
func (g Grouping) byClosedness() (groups []kpa.Exposure, judged int) {
	var thin []kpa.Exposure
	for _, group := range g.exposure() {
		// An undirected edge inside the group is two of its links, but one pair.
		pairs := group.Links
		if !g.Result.Input.Directed {
			pairs = (group.Links + group.OutwardLinks) / 2
		}
		if group.OutwardTheta.High != nil && g.isEnough(float64(pairs)) {
			groups = append(groups, group)
		} else {
			thin = append(thin, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b kpa.Exposure) int { return cmp.Compare(*a.OutwardTheta.Value, *b.OutwardTheta.Value) })
	slices.SortStableFunc(thin, func(a, b kpa.Exposure) int { return cmp.Compare(b.Links, a.Links) })
	return append(groups, thin...), len(groups)
}

// mostClosed takes up to three that are clearly more closed than some other group.
func (g Grouping) mostClosed() []kpa.Exposure {
	groups, judged := g.byClosedness()
	var mostOpen float64
	for _, group := range groups[:judged] {
		mostOpen = max(mostOpen, *group.OutwardTheta.Low)
	}
	groups = slices.DeleteFunc(groups[:judged], func(group kpa.Exposure) bool { return *group.OutwardTheta.High >= min(1, mostOpen) })
	return groups[:min(3, len(groups))]
}

// leastExposed is the group that gets the fewest links for its size, if that is under
// four fifths of its share and, among all the groups, no accident.
func (g Grouping) leastExposed() (least *kpa.Exposure) {
	groups, members, links := g.exposure(), float64(g.members()), float64(g.linksReceived())/g.rowsPerLink()
	z := standsOutAmong(len(groups))
	for k, group := range groups {
		ratio, size, due := group.LinkShare/group.MemberShare, group.MemberShare*members, group.MemberShare*links
		if min(size, due) < fewestLinks || ratio >= 0.8 || least != nil && ratio >= least.LinkShare/least.MemberShare {
			continue
		}
		// Its links vary as a count does, or as its members' degrees do if that is more.
		if variance := max(1/due, ratio*ratio*degreeSpread(&g.Result.Groups[k])/size); ratio+z*math.Sqrt(variance) < 1 {
			least = &groups[k]
		}
	}
	return least
}

// degreeSpread is the variance of the members' degrees, over the square of their mean.
func degreeSpread(group *kpa.GroupTotals) float64 {
	var squares float64
	for _, entry := range group.Degrees {
		squares += float64(entry.Nodes) * float64(entry.Degree) * float64(entry.Degree)
	}
	degree := float64(max(group.Degree, 1))
	return squares*float64(group.Nodes+group.IsolatedNodes)/(degree*degree) - 1
}

func (g Grouping) linksReceived() (links int64) {
	for _, group := range g.exposure() {
		links += group.Links
	}
	return links
}

// Groups has a row for each group, from the most closed down.
func (g Grouping) Groups() Table {
	t := Table{
		Head: []string{"Group", "Links that lead out", "Own θ", "Members", "Links received"},
		Note: "Own θ allows for size, since a small group has more others to link to: the lowest is the most closed, and above 1 members prefer other groups. " +
			"Where intervals overlap, the order is unsure." + g.countingNote(),
	}
	groups, judged := g.byClosedness()
	members := float64(g.members())
	for i, group := range groups {
		outward, theta, received := shareCell(group.OutwardLinks, group.Links), estimateCell(group.OutwardTheta), Cell{Text: Percent(group.LinkShare)}
		if i >= judged {
			outward.Share, theta = nil, Cell{Text: Blank}
			if group.OutwardTheta.Value != nil {
				theta.Detail = "too few links"
			}
		}
		if g.Result.Exposure != nil && members >= 1000 {
			received.Detail = fmt.Sprintf("%.0f%% of top 1%%", 100*group.TopShare)
		}
		t.Add(Visible(group.Name), outward, theta, Cell{Text: Percent(group.MemberShare), Detail: Count(int64(group.MemberShare*members + 0.5))}, received)
	}
	return t
}

func (g Grouping) countingNote() string {
	switch {
	case g.Result.DistinctPairs != nil:
		return " Each pair of members counts once, however many rows it has."
	case g.mayHideRepeats():
		return " This run counted rows, so a pair that repeats counts each time."
	}
	return ""
}
