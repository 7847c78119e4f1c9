package kpa

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/internal/bulk"
)

// dispersion says how much differences between members widen an interval.
type dispersion struct {
	// factor is δ, by which the variance grows.
	factor float64
	// freedom is ν, the degrees of freedom behind δ. It is low where a few hubs
	// hold most edges.
	freedom float64
	// quantile is that of Student's t which bounds a 95% interval.
	quantile float64
}

// noDispersion is that of independent edges.
var noDispersion = dispersion{1, math.Inf(1), normal975}

// From normalFreedom on, Student's t is the normal to six digits.
const normalFreedom = 1e7

// newDispersion takes δ, and the sums of I_i² and I_i⁴ over members that have the
// information I_i. Only δ − 1 is uncertain, so Satterthwaite's rule gives
//
//	ν = max(1, (δ/(δ − 1))² · (ΣI_i²)²/ΣI_i⁴).
func newDispersion(factor, squares, fourthPowers float64) dispersion {
	if !(factor > 1) {
		return noDispersion
	}
	ratio := factor / (factor - 1) * squares
	d := dispersion{factor, max(1, ratio*ratio/fourthPowers), normal975}
	if d.freedom < normalFreedom {
		d.quantile = distuv.StudentsT{Sigma: 1, Nu: d.freedom}.Quantile(0.975)
	}
	return d
}

// tail is the chance that Student's t exceeds a value.
func (d dispersion) tail(value float64) float64 {
	if d.freedom >= normalFreedom {
		return distuv.UnitNormal.CDF(-value)
	}
	return distuv.StudentsT{Sigma: 1, Nu: d.freedom}.CDF(-value)
}

// normalFactor is the δ that would give as wide an interval with ν infinite.
func (d dispersion) normalFactor() float64 {
	return d.factor * d.quantile * d.quantile / (normal975 * normal975)
}

// edgeInformation is what one edge of a group with the share P of popularity is
// expected to say of θ: a/(θ(1 − θa)), with a = 1 − P.
func edgeInformation(theta, share float64) float64 {
	return (1 - share) / (theta * (1 - theta*(1-share)))
}

// leverage is h, a member's part of all the information, up to a half. The fit
// leans towards such a member, and shrinks its score by 1 − h.
func leverage(information, total float64) float64 { return min(0.5, information/total) }

// snapshotDispersion compares the scores of whole nodes with those of single
// edges. For a node with c cross-group and s same-group edge ends,
//
//	u = c/θ − s/(1 − θ + ω) − r·m        δ = max(1, Σ(u/(1 − h))²/I − 1 − 2Σh²).
//
// Each edge is in the scores of both its ends, hence the 1 taken away, and 2Σh²
// (with h uncapped) is what the leverage adds even where members are alike. In a
// directed graph r is the node's in-degree, and m the mean score of the edges
// into its group: a group that receives more than it sends draws many edges from
// outside whatever its members are like.
func snapshotDispersion(s *Summary) dispersion {
	degrees, ends := popularity(s.Directed, s.Mixing), endsByGroup(s.Mixing)
	l, total := shareLikelihood(s.Mixing, degrees), float64(bulk.Sum(degrees))
	theta := l.maximum()
	if theta == 0 {
		return noDispersion
	}
	share := func(k int) float64 { return max(float64(degrees[k]), 0.5) / total }
	var expected float64
	for k := range s.Groups {
		expected += float64(ends[k]) * edgeInformation(theta, share(k))
	}
	var scores, squares, fourthPowers float64
	for k, group := range s.Groups {
		cross, same := 1/theta, (1-share(k))/(1-theta*(1-share(k)))
		var mean float64
		if inside := s.Mixing[k][k]; s.Directed && degrees[k] > 0 {
			mean = (float64(degrees[k]-inside)*cross - float64(inside)*same) / float64(degrees[k])
		}
		for i, sums := range group.Products {
			information := float64(group.Degrees[i].Degree) * edgeInformation(theta, share(k))
			kept := 1 - leverage(information, expected)
			scores += (cross*(cross*sums.CrossSquares-2*same*sums.CrossSame) + same*same*sums.SameSquares +
				mean*(mean*sums.InSquares-2*(cross*sums.CrossIn-same*sums.SameIn))) / (kept * kept)
			square := float64(group.Degrees[i].Nodes) * information * information
			squares, fourthPowers = squares+square, fourthPowers+square*information*information
		}
	}
	_, information := l.slope(theta)
	return newDispersion(scores/information-1-2*squares/(expected*expected), squares, fourthPowers)
}
