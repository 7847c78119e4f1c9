package kpa

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/internal/bulk"
)

// test finds the best split of a stretch and judges it. Only that of the whole
// history is reported if it is not significant, so only there is it sought.
func (f changeFinder) test(from, to boundary) testedSplit {
	if reason := f.whyUndefined(); reason != "" {
		return testedSplit{Split: Split{Status: Undefined, Reason: reason}}
	}
	edges := to.edges - from.edges
	first, last := f.atLeast(from.edges+min(f.minEdges, edges)), f.atMost(to.edges-f.minEdges)
	if first.row > last.row {
		reason := fmt.Sprintf("no boundary between two times has %d or more edges on each side", f.minEdges)
		return testedSplit{Split: Split{Status: Undefined, Reason: reason}}
	}
	trimmed, floor := float64(f.minEdges)/float64(edges), 0.0
	if edges < f.end().edges {
		floor = insignificantRatio(trimmed) / 2
	}
	best, theta := bestSplit(f.replays, from, to, first, last, floor)
	ratio, pValue := 2*best.gain, 1.0
	if best.gain > floor {
		pValue = splitPValue(ratio/f.timeDispersion(from, to, theta), trimmed)
	}
	split := Split{
		EdgesBefore: &best.edges, Time: f.momentAt(best.row),
		ThetaBefore: &best.thetaBefore, ThetaAfter: &best.thetaAfter,
		LikelihoodRatio: &ratio, PValue: &pValue,
		Accepted: pValue < changeLevel && math.Abs(best.thetaAfter-best.thetaBefore) >= smallestChange,
		Status:   OK,
	}
	// With ties, the outermost boundary allowed is on the limit only if the limit
	// is what keeps the search from going further.
	onLimit := min(best.edges-from.edges, to.edges-best.edges) == f.minEdges ||
		best.boundary == first && f.atMost(first.edges-1) != from ||
		best.boundary == last && f.atLeast(last.edges+1) != to
	if onLimit {
		split.Status = AtBound
		split.Reason = fmt.Sprintf("the split is as near an end as %d edges on each side allow, so a change may lie beyond it", f.minEdges)
	}
	if split.Accepted {
		if doubt := f.doubt(from, best.boundary, to); doubt != "" {
			split.Accepted, split.Status, split.Reason = false, OutsideModel, doubt
		}
	}
	return testedSplit{split, from, best.boundary, to}
}

// splitPValue is Miller and Siegmund's approximation for the largest of the
// likelihood ratios b² that leave the share c of the edges on each side:
//
//	p ≈ φ(b)(b − 1/b)·log((1 − c)²/c²) + 4φ(b)/b.
func splitPValue(ratio, c float64) float64 {
	b := math.Sqrt(ratio)
	if b < 1.2 {
		return 1
	}
	return min(1, distuv.UnitNormal.Prob(b)*((b-1/b)*2*math.Log((1-c)/c)+4/b))
}

// insignificantRatio is a likelihood ratio just too low to be accepted.
func insignificantRatio(c float64) (ratio float64) {
	const step = 0.25
	for splitPValue(ratio+step, c) >= changeLevel {
		ratio += step
	}
	return ratio
}

// timeDispersion is δ_t, how much more θ varies between neighbouring parts of a
// stretch than independent edges would let it. With score U and information I of
// each part at the stretch's θ, it is the mean of
//
//	z = (U′/I′ − U/I)² / (1/I + 1/I′)
//
// without the largest z, which a true change would explain.
func (f changeFinder) timeDispersion(from, to boundary, theta float64) float64 {
	const parts, fewestParts = 100, 10
	cuts := f.equalParts(from, to, parts)
	if len(cuts)-1 < fewestParts {
		return f.dispersion.normalFactor()
	}
	shifts, variances := make([]float64, len(cuts)-1), make([]float64, len(cuts)-1)
	bulk.Split(len(shifts), len(f.replays), func(worker, first, end int) {
		for j := first; j < end; j++ {
			score, information := f.replays[worker].likelihood(cuts[j], cuts[j+1]).slope(theta)
			shifts[j], variances[j] = score/information, 1/information
		}
	})
	var sum, largest float64
	for j := 1; j < len(shifts); j++ {
		step := shifts[j] - shifts[j-1]
		z := step * step / (variances[j] + variances[j-1])
		sum, largest = sum+z, max(largest, z)
	}
	return max(1, (sum-largest)/float64(len(shifts)-2))
}
