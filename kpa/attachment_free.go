package kpa

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/kindred/kindred/internal/network"
)

// fitPreferenceBins is the free fit, with an entry for each bin that ever held
// a node. Some bin must have gained an edge.
func fitPreferenceBins(steps []network.GrowthStep) []PreferenceBin {
	var totals [network.DegreeBins]network.GrowthBin
	for _, step := range steps {
		for b, bin := range step.Bins {
			totals[b] = network.GrowthBin{Nodes: totals[b].Nodes + bin.Nodes, Degree: totals[b].Degree + bin.Degree, Gained: totals[b].Gained + bin.Gained}
		}
	}
	reference := slices.IndexFunc(totals[:], func(bin network.GrowthBin) bool { return bin.Gained > 0 })
	fitted := comparableBins(steps, reference)
	estimates := newFreeFit(steps, fitted).solve()

	bins := []PreferenceBin{}
	for b, total := range totals {
		if total.Nodes == 0 {
			continue
		}
		bin := PreferenceBin{MeanDegree: total.MeanDegree(), Gained: total.Gained}
		bin.DegreeFrom, bin.DegreeTo = network.DegreeBinRange(b)
		switch i := slices.Index(fitted, b); {
		case i >= 0:
			bin.Preference = estimates[i]
		case total.Gained == 0:
			bin.Preference = Estimate{Value: new(0.0), Status: AtBound, Reason: "no node of these degrees gained an edge"}
		default:
			bin.Preference = undefined("these degrees never shared a step's edges with the lowest ones")
		}
		bins = append(bins, bin)
	}
	return bins
}

// comparableBins lists the bins whose preference, relative to the reference,
// has a finite maximum above 0. Say that one bin beats another if it gains an
// edge while the other holds a node: they are the bins that both beat and are
// beaten by the reference, directly or through others. The reference is first.
func comparableBins(steps []network.GrowthStep, reference int) []int {
	var beats [network.DegreeBins]uint64
	for _, step := range steps {
		var present uint64
		for b, bin := range step.Bins {
			if bin.Nodes > 0 {
				present |= 1 << b
			}
		}
		for b, bin := range step.Bins {
			if bin.Gained > 0 {
				beats[b] |= present
			}
		}
	}
	for via := range beats {
		for b := range beats {
			if beats[b]>>via&1 == 1 {
				beats[b] |= beats[via]
			}
		}
	}
	var bins []int
	for b := range beats {
		if beats[b]>>reference&1 == 1 && beats[reference]>>b&1 == 1 {
			bins = append(bins, b)
		}
	}
	return bins
}

// freeFit has a row for each step and a column for each comparable bin.
type freeFit struct {
	nodes, gained [][]float64
	// logF is held at 0 in the first column.
	logF []float64
}

func newFreeFit(steps []network.GrowthStep, bins []int) freeFit {
	fit := freeFit{logF: make([]float64, len(bins))}
	for _, step := range steps {
		nodes, gained := make([]float64, len(bins)), make([]float64, len(bins))
		for i, b := range bins {
			if b < len(step.Bins) {
				nodes[i], gained[i] = float64(step.Bins[b].Nodes), float64(step.Bins[b].Gained)
			}
		}
		if floats.Sum(gained) > 0 {
			fit.nodes, fit.gained = append(fit.nodes, nodes), append(fit.gained, gained)
		}
	}
	return fit
}

// slopes gives each step's score, as a column, and the information, in every
// log f but the first.
func (fit freeFit) slopes() (scores *mat.Dense, information *mat.SymDense) {
	free := len(fit.logF) - 1
	scores, information = mat.NewDense(free, len(fit.nodes), nil), mat.NewSymDense(free, nil)
	f, shares := make([]float64, free+1), make([]float64, free+1)
	for i, logF := range fit.logF {
		f[i] = math.Exp(logF)
	}
	freeShares := mat.NewVecDense(free, shares[1:])
	for s, nodes := range fit.nodes {
		floats.MulTo(shares, nodes, f)
		floats.Scale(1/floats.Sum(shares), shares)
		gained := floats.Sum(fit.gained[s])
		information.SymRankOne(information, -gained, freeShares)
		for i, share := range shares[1:] {
			scores.Set(i, s, fit.gained[s][i+1]-gained*share)
			information.SetSym(i, i, information.At(i, i)+gained*share)
		}
	}
	return scores, information
}

// solve climbs by Newton's method. Shortening a step of length d to log(1 + d)
// keeps it from overshooting on a likelihood of this kind.
func (fit freeFit) solve() []Estimate {
	estimates := slices.Repeat([]Estimate{undefined(notConverged)}, len(fit.logF))
	estimates[0] = logScaleEstimate(0, 0, 0, 0)
	move := make([]float64, len(fit.logF)-1)
	for iteration := 0; iteration < solverSteps && len(move) > 0; iteration++ {
		scores, information := fit.slopes()
		var covariance, influence mat.Dense
		if covariance.Inverse(information) != nil {
			break
		}
		influence.Mul(&covariance, scores)
		for i := range move {
			move[i] = floats.Sum(influence.RawRowView(i))
		}
		length := floats.Norm(move, math.Inf(1))
		if length > 1e-7 {
			floats.AddScaled(fit.logF[1:], math.Log1p(length)/length, move)
			continue
		}
		for i := range move {
			stdError, sandwichError := math.Sqrt(covariance.At(i, i)), floats.Norm(influence.RawRowView(i), 2)
			estimates[i+1] = logScaleEstimate(fit.logF[i+1]+move[i], stdError, sandwichError, 0)
		}
		break
	}
	return estimates
}
