package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// fewestLinks is the evidence that a claim about one group needs.
const fewestLinks = 30

// Closed names the groups whose links most stay inside, of those that are clearly
// more closed than some other.
func Closed(result *schemas.Result) string {
	var mostOpen float64
	for _, group := range result.Exposure {
		mostOpen = max(mostOpen, *cmp.Or(group.OutwardTheta.Low, new(0.0)))
	}
	groups := slices.DeleteFunc(slices.Clone(result.Exposure), func(group kpa.Exposure) bool {
		return group.Links < fewestLinks || group.OutwardTheta.High == nil || *group.OutwardTheta.High >= min(1, mostOpen)
	})
	if len(groups) == 0 {
		return ""
	}
	slices.SortStableFunc(groups, func(a, b kpa.Exposure) int { return cmp.Compare(*a.OutwardTheta.Value, *b.OutwardTheta.Value) })
	var named []string
	for _, group := range groups[:min(3, len(groups))] {
		named = append(named, fmt.Sprintf("%q (%s of %d links lead out)", group.Name, Percent(float64(group.OutwardLinks)/float64(group.Links)), group.Links))
	}
	return "Most closed for their size: " + strings.Join(named, ", ") + "."
}

// Underexposed names the group that gets the least of the links for its size, if
// that is under four fifths of its share.
func Underexposed(result *schemas.Result) string {
	var members int64
	for _, group := range result.Groups {
		members += group.Nodes + group.IsolatedNodes
	}
	groups := slices.DeleteFunc(slices.Clone(result.Exposure), func(group kpa.Exposure) bool {
		return group.MemberShare*float64(min(members, result.Input.ScoredEdges)) < fewestLinks || group.LinkShare >= 0.8*group.MemberShare
	})
	if len(groups) == 0 {
		return ""
	}
	least := slices.MinFunc(groups, func(a, b kpa.Exposure) int { return cmp.Compare(a.LinkShare/a.MemberShare, b.LinkShare/b.MemberShare) })
	return fmt.Sprintf("Least exposed: %q has %s of the members, but %s of the links received and %s of the top 1%%.",
		least.Name, Percent(least.MemberShare), Percent(least.LinkShare), Percent(least.TopShare))
}
