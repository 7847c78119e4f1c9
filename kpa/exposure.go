package kpa

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
)

// Exposure sets a group's share of the members beside its share of what they get.
type Exposure struct {
	Name string `json:"group_name"`
	// MemberShare counts members with or without an edge.
	MemberShare float64 `json:"member_share"`
	// LinkShare is of the scored links received. An undirected edge is a link each way.
	LinkShare float64 `json:"link_share"`
	// TopShare is of the 1% of members with the highest degree (in-degree, if
	// directed). Those tied at its edge share the last places.
	TopShare float64 `json:"top_share"`
	// Links counts the scored links that the group sent, and OutwardLinks those to other groups.
	Links        int64 `json:"links"`
	OutwardLinks int64 `json:"outward_links"`
	// OutwardTheta is the group's own θ on those links. The lowest is the most closed.
	OutwardTheta Estimate `json:"outward_theta"`
}

// FitExposure describes each group, from the links that were made and from the
// graph as it stands. The two are one Summary unless links end.
func FitExposure(made, standing *Summary) []Exposure {
	window := &Summary{Directed: made.Directed, Mixing: scoredMixing(made)}
	edges, received, spread := window.Edges(), popularity(made.Directed, window.Mixing), snapshotDispersion(made)
	members := make([]int64, len(made.Groups))
	for k := range members {
		members[k] = made.Groups[k].Nodes() + made.Groups[k].Isolated
	}
	allMembers, allReceived := bulk.Sum(members), bulk.Sum(received)
	top := topShares(standing, (allMembers+99)/100)
	exposure := make([]Exposure, len(members))
	for k := range exposure {
		own := newGroupEdges(window, k, edges)
		exposure[k] = Exposure{
			Name: made.Groups[k].Name, TopShare: top[k],
			MemberShare: float64(members[k]) / float64(max(allMembers, 1)), LinkShare: float64(received[k]) / float64(max(allReceived, 1)),
			Links: int64(own.ends*own.inside + own.outgoing), OutwardLinks: int64(own.outgoing), OutwardTheta: own.theta(spread),
		}
	}
	return exposure
}

// topShares shares out some places among the groups, by their members' degrees.
// A member without a link gets none.
func topShares(s *Summary, places int64) []float64 {
	var least DegreeCount
	var above int64
	for _, entry := range slices.Backward(mergedDegrees(s, s.Directed)) {
		if above+least.Nodes >= places || entry.Degree == 0 {
			break
		}
		above, least = above+least.Nodes, entry
	}
	places = min(places, above+least.Nodes)
	shares := make([]float64, len(s.Groups))
	for k := range shares {
		histogram := s.Groups[k].Degrees
		if s.Directed {
			histogram = s.Groups[k].InDegrees
		}
		for _, entry := range histogram {
			switch {
			case entry.Degree > least.Degree:
				shares[k] += float64(entry.Nodes) / float64(places)
			case entry.Degree == least.Degree && places > 0:
				shares[k] += float64(entry.Nodes) / float64(least.Nodes) * float64(places-above) / float64(places)
			}
		}
	}
	return shares
}
