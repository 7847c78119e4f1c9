package findings

import (
	"cmp"
	"fmt"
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
		Note: "Own θ is how often a group's links lead out, as a part of how often they would if groups did not matter; above 1 its members prefer other groups. " +
			"Where intervals overlap, the order is unsure, and a large group can come first by its size alone." + g.countingNote(),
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
