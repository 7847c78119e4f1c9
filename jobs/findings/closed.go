package findings

import (
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// unusuallyClosed takes up to three groups that are more closed than the rest. If all groups
// favour their own by the same odds, the largest has the lowest θ; if all have the same θ,
// the smallest has the lowest odds of linking out. So a group must be low by both.
func (g Grouping) unusuallyClosed() (closed []kpa.Exposure) {
	groups, judged := g.byClosedness()
	groups = groups[:judged]
	ownTheta := func(theta, _ float64) float64 { return theta }
	for k, group := range groups {
		if len(closed) < mostNamed && *group.OutwardTheta.High < 1 && isBelowTheRest(groups, k, ownTheta) && isBelowTheRest(groups, k, outwardAtHalf) {
			closed = append(closed, group)
		}
	}
	return closed
}

// outwardAtHalf is the share of links that would lead out of a group with the share P of
// popularity, if it kept its odds for its own and had half: θP/(θP + 1 − θ(1 − P)).
func outwardAtHalf(theta, share float64) float64 {
	return theta * share / (theta*share + max(0, 1-theta*(1-share)))
}

// isBelowTheRest wants a group's measure under four fifths of the others' mean, weighted by
// their links, and by a gap that chance gives to none of the groups.
func isBelowTheRest(groups []kpa.Exposure, k int, measure func(theta, share float64) float64) bool {
	var rest, squares, links float64
	for _, other := range slices.Concat(groups[:k], groups[k+1:]) {
		weight, value := float64(other.Links), measure(*other.OutwardTheta.Value, other.LinkShare)
		reach := weight * (value - measure(*other.OutwardTheta.Low, other.LinkShare))
		rest, squares, links = rest+weight*value, squares+reach*reach, links+weight
	}
	own, high := measure(*groups[k].OutwardTheta.Value, groups[k].LinkShare), measure(*groups[k].OutwardTheta.High, groups[k].LinkShare)
	return links > 0 && own < notablyLess*rest/links &&
		rest/links-own > standsOutAmong(2*len(groups))/normal975*math.Hypot(high-own, math.Sqrt(squares)/links)
}
