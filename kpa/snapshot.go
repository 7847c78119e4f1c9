package kpa

import (
	"math"

	"github.com/kindred/kindred/internal/bulk"
)

// Snapshot holds the estimates that need only the graph as it stands.
type Snapshot struct {
	Theta Estimate `json:"theta"`
	Q     Estimate `json:"q"`
	// Assortativity is Newman's r; nil where θ is undefined.
	Assortativity *float64 `json:"assortativity"`
	// Dispersion is δ, the factor by which differences between members widen
	// the variance of θ.
	Dispersion float64 `json:"dispersion"`
	// HomophilyPValue tests θ = 1.
	HomophilyPValue *float64        `json:"homophily_p_value"`
	Groups          []SnapshotGroup `json:"groups"`
	ModelCheck      ModelCheck      `json:"model_check"`
}

// SnapshotGroup holds one group's share of nodes and its own θ.
type SnapshotGroup struct {
	Name  string   `json:"name"`
	P     Estimate `json:"p"`
	Theta Estimate `json:"theta"`
}

// FitSnapshot estimates θ, q and p from the graph as it stands, with each group
// at its final share of degree (section 4.2 of Tian et al.).
func FitSnapshot(s *Summary) Snapshot {
	degrees := endsByGroup(s.Mixing)
	edges, nodes := bulk.Sum(degrees)/2, s.Nodes()
	fit := Snapshot{Q: arrivalRate(nodes, edges), Dispersion: 1, Groups: make([]SnapshotGroup, len(s.Groups))}
	if reason := whyNoTheta(edges, countPositive(degrees)); reason != "" {
		fit.Theta = undefined(reason)
	} else {
		l := shareLikelihood(s.Mixing, degrees)
		theta := l.maximum()
		fit.Dispersion = dispersion(s, degrees, l, theta)
		fit.Theta = l.estimate(fit.Dispersion)
		fit.HomophilyPValue = new(l.homophilyPValue(theta, fit.Dispersion))
		fit.Assortativity = new(1 - l.cross/float64(edges)/diversity(degrees))
	}
	for k := range s.Groups {
		fit.Groups[k] = SnapshotGroup{
			Name:  s.Groups[k].Name,
			P:     arrivalShare(s.Groups[k].Nodes(), nodes),
			Theta: groupTheta(s.Mixing[k][k], degrees[k], edges, fit.Dispersion),
		}
	}
	fit.ModelCheck = checkModel(s, degrees, &fit)
	return fit
}

// whyNoTheta says why θ is undefined, or is empty if it is not.
func whyNoTheta(edges, activeGroups int64) string {
	switch {
	case edges == 0:
		return noEdgesToScore
	case activeGroups < 2:
		return onlyOneGroup
	}
	return ""
}

func countPositive(counts []int64) (positive int64) {
	for _, count := range counts {
		positive += bulk.OneIf(count > 0)
	}
	return positive
}

// diversity is 1 − Σ share², the chance that two draws fall in different groups.
func diversity(counts []int64) (chance float64) {
	total := bulk.Sum(counts)
	for _, count := range counts {
		chance += float64(count) * float64(total-count)
	}
	return chance / (float64(total) * float64(total))
}

// dispersion compares the scores of whole nodes with those of single edges. For
// a node with c cross-group and s same-group edge ends,
//
//	u = c/θ − s/(1 − θ + ω)        δ = max(1, (Σu² − I)/I).
//
// Each edge is in the scores of both its ends, hence the I taken away.
func dispersion(s *Summary, degrees []int64, l likelihood, theta float64) float64 {
	if theta == 0 {
		return 1
	}
	total := bulk.Sum(degrees)
	var squares float64
	for k := range s.Groups {
		w := 1 / (1 - theta + float64(degrees[k])/float64(total-degrees[k]))
		for _, sums := range s.Groups[k].Products {
			squares += sums.CrossSquares / (theta * theta)
			if s.Mixing[k][k] > 0 {
				squares += w * (w*sums.SameSquares - 2*sums.CrossSame/theta)
			}
		}
	}
	_, information := l.slope(theta)
	return max(1, squares/information-1)
}

// groupTheta is θ_k = (share of the group's edge ends that lead out)/(1 − P_k),
// which lies in [0, 1/(1 − P_k)]. Its variance is the delta method's over the
// edges that lie inside the group, leave it, or do not touch it. Its interval is
// Wilson's for the share, at the sample size which that variance implies.
func groupTheta(same, degree, edges int64, dispersion float64) Estimate {
	switch degree {
	case 0:
		return undefined("the group has no edges")
	case 2 * edges:
		return undefined(onlyOneGroup)
	}
	out, inside, all := float64(degree-2*same), float64(same), float64(edges)
	own, others := float64(degree), float64(2*edges-degree)
	share, ceiling := out/own, 2*all/others
	theta := share * ceiling
	estimate := Estimate{Value: &theta, Status: AtBound}
	trials := out + inside
	switch {
	case degree == 2*same:
		estimate.Reason = "no edge leaves the group"
	case same == 0:
		estimate.Reason = "every edge of the group leaves it"
	default:
		// What one more edge of each kind does to log θ_k.
		byInside, byOut, byOther := 1/all-2/own, 1/all+1/out-1/own-1/others, 1/all-2/others
		relative := inside*byInside*byInside + out*byOut*byOut + (all-inside-out)*byOther*byOther
		trials = (1 - share) / (share * relative)
		estimate.Status = OK
		estimate.StdError, estimate.RobustStdError = new(theta*math.Sqrt(relative)), new(theta*math.Sqrt(relative*dispersion))
	}
	low, high := wilson(share, trials/dispersion)
	estimate.Low, estimate.High = new(low*ceiling), new(high*ceiling)
	return estimate
}
