package kpa

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// ModelCheck sets what the fitted model predicts beside what was observed.
type ModelCheck struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// SameGroupShare is the share of edges inside a group.
	SameGroupShare Prediction `json:"same_group_share"`
	// Exponent is that of the power law of degrees.
	Exponent Prediction `json:"exponent"`
	// SharesSettleFast is whether q(2 − θ) > 1, so that degree shares approach
	// their limits at the √t rate.
	SharesSettleFast bool         `json:"shares_settle_fast"`
	Groups           []GroupCheck `json:"groups"`
}

// Prediction is a quantity as the model has it and as the graph does.
type Prediction struct {
	Predicted *float64 `json:"predicted"`
	Observed  *float64 `json:"observed"`
}

// GroupCheck is the [ModelCheck] of one group.
type GroupCheck struct {
	Name        string        `json:"name"`
	DegreeShare Prediction    `json:"degree_share"`
	Degrees     []DegreeCheck `json:"degrees"`
}

// DegreeCheck compares the number of nodes with a degree in [DegreeFrom, DegreeTo).
type DegreeCheck struct {
	DegreeFrom int64    `json:"degree_from"`
	DegreeTo   int64    `json:"degree_to"`
	Predicted  *float64 `json:"predicted"`
	Observed   int64    `json:"observed"`
}

// checkModel works out the limits in section 3 of Tian et al. Degree shares tend
// to p_k, the same-group share of edges to 1 − θ(1 − Σp_k²), and each group's
// degrees to a Yule–Simon law (their equation 9) with exponent 1 + 2/(2 − q).
func checkModel(s *Summary, degrees []int64, fit *Snapshot) ModelCheck {
	if fit.Q.Value == nil {
		return ModelCheck{Status: Undefined, Reason: fit.Q.Reason, Groups: []GroupCheck{}}
	}
	check := ModelCheck{Status: OK, Groups: make([]GroupCheck, len(s.Groups))}
	q, theta := *fit.Q.Value, 1.0 // with one group, every θ predicts the same
	if fit.Theta.Value != nil {
		theta = *fit.Theta.Value
	}
	if fit.Q.Status == OutsideModel {
		check.Status, check.Reason = OutsideModel, fit.Q.Reason
	} else {
		check.Exponent.Predicted = new(1 + 2/(2-q))
		check.SharesSettleFast = q*(2-theta) > 1
	}
	check.Exponent.Observed = tailExponent(mergedDegrees(s, false), s.Nodes())

	total, nodes := float64(bulk.Sum(degrees)), make([]int64, len(s.Groups))
	var same int64
	for k := range s.Groups {
		group := &s.Groups[k]
		nodes[k] = group.Nodes()
		same += s.Mixing[k][k]
		check.Groups[k] = GroupCheck{
			Name:        group.Name,
			DegreeShare: Prediction{new(*fit.Groups[k].P.Value), new(float64(degrees[k]) / total)},
			Degrees:     checkDegrees(group, check.Exponent.Predicted),
		}
	}
	check.SameGroupShare = Prediction{new(1 - theta*diversity(nodes)), new(2 * float64(same) / total)}
	return check
}

// checkDegrees compares a group's degrees, in doubling bins, with the law of
// this exponent, if there is one.
func checkDegrees(group *network.Group, exponent *float64) []DegreeCheck {
	checks, nodes := []DegreeCheck{}, float64(group.Nodes())
	for b, bin := range doublingBins(group.Degrees)[1:] {
		from, to := network.DegreeBinRange(b + 1)
		check := DegreeCheck{DegreeFrom: from, DegreeTo: to, Observed: bin.Nodes}
		if exponent != nil {
			check.Predicted = new(nodes * (yuleTail(from, *exponent) - yuleTail(to, *exponent)))
		}
		checks = append(checks, check)
	}
	return checks
}

// yuleTail is the share of nodes with at least this degree d under the
// Yule–Simon law of exponent β: Γ(d)Γ(β)/Γ(d + β − 1).
func yuleTail(degree int64, exponent float64) float64 {
	return (exponent - 1) * mathext.Beta(float64(degree), exponent-1)
}

// The observed exponent needs fewestTailNodes, and is none if it would pass
// steepestExponent.
const (
	fewestTailNodes  = 50
	steepestExponent = 100
)

// tailExponent fits the Yule–Simon law to the degrees d ≥ d₀ that the top tenth
// of the nodes reach. With n such nodes, β maximises
//
//	n·log(β − 1) + n·log Γ(d₀ + β − 1) − Σ log Γ(d + β).
func tailExponent(histogram []DegreeCount, nodes int64) *float64 {
	if nodes < fewestTailNodes {
		return nil
	}
	first, tailNodes := len(histogram), int64(0)
	for first > 0 && tailNodes < max(fewestTailNodes, nodes/10) {
		first--
		tailNodes += histogram[first].Nodes
	}
	tail := histogram[first:]
	lowest := float64(tail[0].Degree)
	shape := maximizeOnLogScale(0.01, steepestExponent-1, func(shape float64) float64 {
		fit := float64(tailNodes) * (math.Log(shape) + lnGamma(lowest+shape))
		for _, entry := range tail {
			fit -= float64(entry.Nodes) * lnGamma(float64(entry.Degree)+shape+1)
		}
		return fit
	})
	if shape == steepestExponent-1 {
		return nil
	}
	return new(1 + shape)
}

// diversity is 1 − Σ share², the chance that two draws fall in different groups.
func diversity(counts []int64) (chance float64) {
	total := bulk.Sum(counts)
	for _, count := range counts {
		chance += float64(count) * float64(total-count)
	}
	return chance / (float64(total) * float64(total))
}
