package kpa

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/internal/network"
)

// fitGrowth estimates f from who gained edges when. With n_sb nodes in bin b as
// step s starts, which gain m_sb edge ends during it, it maximises
//
//	Σ m_sb·log f_b − Σ_s m_s·log Σ_b n_sb·f_b
//
// both for f = (k + shift)^α at each bin's mean degree, and freely.
func fitGrowth(s *Summary, shift float64) (Estimate, []PreferenceBin) {
	var steps []network.GrowthStep
	var choices []choiceSet
	var compared int64
	for _, step := range s.Steps {
		if choice := stepChoices(step, shift); choice.gained > 0 && len(choice.classes) > 1 {
			steps, choices = append(steps, step), append(choices, choice)
			compared = max(compared, comparedNodes(step.Bins))
		}
	}
	var reason string
	switch {
	// It takes two steps to tell how much steps differ.
	case len(choices) >= 2:
		return doubtFewNodes(allowForBinning(fitAlpha(choices), steps, shift), compared), fitPreferenceBins(s.Steps)
	case s.Edges() == 0:
		reason = "the graph has no edges"
	case s.Timeline == nil && s.Steps == nil:
		reason = noTimes
	case s.Steps == nil:
		reason = "the growth of degrees was not counted"
	default:
		reason = "too little history: established nodes of unequal degree must compete for edges in at least two steps, each of 100 edges or more with times of its own"
	}
	return undefined(reason), []PreferenceBin{}
}

// stepChoices measures log degrees from the bin that gained most, so that rounding
// cannot hide a likelihood that rises for ever.
func stepChoices(step network.GrowthStep, shift float64) (choice choiceSet) {
	var origin network.GrowthBin
	for _, bin := range step.Bins {
		if bin.Gained > origin.Gained {
			origin = bin
		}
	}
	for _, bin := range step.Bins {
		if bin.Nodes > 0 && origin.Nodes > 0 {
			logDegree := math.Log((bin.MeanDegree() + shift) / (origin.MeanDegree() + shift))
			choice.classes = append(choice.classes, degreeClass{float64(bin.Nodes), logDegree})
			choice.gained += float64(bin.Gained)
			choice.gainedLog += float64(bin.Gained) * logDegree
		}
	}
	return choice
}

// allowForBinning stretches α's interval to hold that of a second fit, which
// mends to first order two things that flatten a concave f. Degrees vary within a
// bin of width w, and grow during a step by the λ that α predicts. At the mean
// degree k they multiply the bin's pull by
//
//	1 + α(α − 1)(w² − 1)/(24k²)    and    (1 + λ/2k)^α.
func allowForBinning(fit Estimate, steps []network.GrowthStep, shift float64) Estimate {
	if fit.Status != OK {
		return fit
	}
	alpha, choices := *fit.Value, make([]choiceSet, len(steps))
	for i, step := range steps {
		choices[i] = stepChoices(step, shift)
		classes := choices[i].classes
		var total float64
		for _, class := range classes {
			total += class.nodes * math.Exp(alpha*class.logDegree)
		}
		for b, bin := range step.Bins {
			if bin.Nodes == 0 {
				continue
			}
			from, to := network.DegreeBinRange(b)
			width, degree := float64(to-from), bin.MeanDegree()+shift
			gain := choices[i].gained * math.Exp(alpha*classes[0].logDegree) / total
			classes[0].nodes *= (1 + alpha*(alpha-1)*(width*width-1)/(24*degree*degree)) * math.Pow(1+gain/(2*degree), alpha)
			classes = classes[1:]
		}
	}
	if mended := fitAlpha(choices); mended.Status == OK {
		fit.Low, fit.High = new(min(*fit.Low, *mended.Low)), new(max(*fit.High, *mended.High))
	}
	return fit
}

// fewestComparedNodes is how many nodes α needs beside those of the commonest degrees.
const fewestComparedNodes = 20

// comparedNodes counts the nodes outside the fullest bin.
func comparedNodes(bins []network.GrowthBin) int64 {
	var all, fullest int64
	for _, bin := range bins {
		all, fullest = all+bin.Nodes, max(fullest, bin.Nodes)
	}
	return all - fullest
}

// doubtFewNodes takes the errors from a fit to a handful of nodes: however many
// edges they gain, it describes them, and not their degrees.
func doubtFewNodes(fit Estimate, compared int64) Estimate {
	if fit.Status != OK || compared >= fewestComparedNodes {
		return fit
	}
	reason := fmt.Sprintf("too few nodes: a fit needs %d beside those of the commonest degrees, and there are %d", fewestComparedNodes, compared)
	return Estimate{Value: fit.Value, Status: OutsideModel, Reason: reason}
}
