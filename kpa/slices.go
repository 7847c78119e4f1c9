package kpa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// SliceValue is θ over the scored edges that have one value of a slice.
type SliceValue struct {
	Slice string `json:"slice"`
	Value string `json:"value"`
	Edges int64  `json:"edges"`
	// CrossEdges counts those that join two groups, and Sources the nodes that made them all.
	CrossEdges int64    `json:"cross_edges"`
	Sources    int64    `json:"sources"`
	Theta      Estimate `json:"theta"`
}

// Contrast sets one value of a slice against the slice's baseline.
type Contrast struct {
	Slice    string `json:"slice"`
	Value    string `json:"value"`
	Baseline string `json:"baseline"`
	// Difference is the value's θ less the baseline's.
	Difference Estimate `json:"difference"`
	PValue     *float64 `json:"p_value"`
}

// fewestSources is how many it takes to see how members differ.
const fewestSources = 5

// FitSlice estimates θ for each value that has a scored edge, with the groups'
// shares of popularity from the whole graph. Members are what an experiment
// randomises, so the errors are summed by source.
func (h *History) FitSlice(name string, slice *network.Slice) (values []SliceValue, contrasts []Contrast) {
	fits := h.fitValues(slice)
	for v, fit := range fits {
		if fit.Edges == 0 {
			continue
		}
		fit.Slice, fit.Value = name, slice.Values[v]
		values = append(values, fit.SliceValue)
		if v != slice.Baseline {
			contrast := Contrast{Slice: name, Value: slice.Values[v], Baseline: slice.Values[slice.Baseline]}
			contrast.Difference, contrast.PValue = fit.less(&fits[slice.Baseline])
			contrasts = append(contrasts, contrast)
		}
	}
	return values, contrasts
}

// valueFit is the fit of one value, and what it says of each source.
type valueFit struct {
	SliceValue
	sources []network.SourceSums
	// information is I, and expected its expectation.
	information, expected float64
	// A cross-group edge scores 1/θ. By the source's group, a same-group one scores
	// −same, and any edge is expected to add perEdge to I.
	same, perEdge []float64
	// scores is Σ(u/(1 − h))², and squares and fourthPowers sum the sources' parts of expected.
	scores, squares, fourthPowers float64
}

func (h *History) fitValues(slice *network.Slice) []valueFit {
	s := h.summary
	fits, degrees := make([]valueFit, len(slice.Values)), popularity(s.Directed, s.Mixing)
	sources := slices.SortedFunc(slices.Values(slice.Sources), func(a, b network.SourceSums) int {
		return cmp.Or(a.Group-b.Group, int(a.Edges-b.Edges), int(a.BaselineEdges-b.BaselineEdges))
	})
	for _, sums := range sources {
		fit := &fits[sums.Value]
		fit.Edges, fit.CrossEdges, fit.Sources = fit.Edges+sums.Sources*sums.Edges, fit.CrossEdges+sums.Cross, fit.Sources+sums.Sources
		fit.sources = append(fit.sources, sums)
	}
	var likelihoods []likelihood
	if slice.Timeline != nil && h.activeGroups > 1 {
		timed := h
		if slice.Timeline != s.Timeline {
			// A cluster's timeline has a row for each value too.
			own := *s
			own.Timeline = slice.Timeline
			timed = NewHistory(&own)
		}
		edges := make([]int64, len(fits))
		for v := range fits {
			edges[v] = fits[v].Edges
		}
		likelihoods = timed.subsetLikelihoods(edges, slice.Codes)
	}
	for v := range fits {
		if reason := whyNoTheta(fits[v].Edges, h.activeGroups); reason != "" {
			fits[v].Theta = undefined(reason)
			continue
		}
		same := make([]int64, len(degrees))
		for _, sums := range fits[v].sources {
			same[sums.Group] += sums.Sources*sums.Edges - sums.Cross
		}
		if likelihoods == nil {
			fits[v].estimate(countLikelihood(fits[v].CrossEdges, same, degrees), same, degrees)
		} else {
			fits[v].estimate(likelihoods[v], same, degrees)
		}
	}
	return fits
}

// estimate fits θ. For a source with c cross-group and s same-group edges,
//
//	u = c/θ − s·w        δ = max(1, Σ(u/(1 − h))²/I),
//
// where w is 1/(1 − θ + ω) at its group's final share, scaled to the sum that it
// has at the edges' own times.
func (f *valueFit) estimate(l likelihood, same, degrees []int64) {
	spread, theta := noDispersion, l.maximum()
	if theta > 0 {
		total, final := float64(bulk.Sum(degrees)), 0.0
		for k, degree := range degrees {
			share := min(max(float64(degree), 0.5), total-0.5) / total
			f.same, f.perEdge = append(f.same, (1-share)/(1-theta*(1-share))), append(f.perEdge, edgeInformation(theta, share))
			final += float64(same[k]) * f.same[k]
		}
		if actual, _ := l.weights(theta); final > 0 {
			floats.Scale(actual/final, f.same)
		}
		for _, sums := range f.sources {
			f.expected += float64(sums.Sources*sums.Edges) * f.perEdge[sums.Group]
		}
		_, f.information = l.slope(theta)
		for _, sums := range f.sources {
			u, n := f.scoreOf(theta, sums.Group, sums.Edges), float64(sums.Sources)
			f.scores += u.times(u, n, float64(sums.Cross), float64(sums.Cross), sums.CrossSquares)
			square := u.part * u.part
			f.squares, f.fourthPowers = f.squares+n*square, f.fourthPowers+n*square*square
		}
		spread = newDispersion(f.scores/f.information, f.squares, f.fourthPowers)
	}
	if f.Theta = l.estimate(spread); f.Sources < fewestSources {
		f.Theta = Estimate{Value: &theta, Status: OutsideModel, Reason: fmt.Sprintf("fewer than %d members made these edges", fewestSources)}
	}
}

// sourceScore is u/(1 − h) = slope·c + offset, for a source with c cross-group
// edges that has some part of the information.
type sourceScore struct{ slope, offset, part float64 }

func (f *valueFit) scoreOf(theta float64, group int, edges int64) sourceScore {
	information := float64(edges) * f.perEdge[group]
	kept := 1 - leverage(information, f.expected)
	return sourceScore{(1/theta + f.same[group]) / kept, -float64(edges) * f.same[group] / kept, information / f.expected}
}

// times sums the product of two scores over n sources, given Σc, Σc′ and Σc·c′.
func (u sourceScore) times(other sourceScore, n, own, others, both float64) float64 {
	return u.slope*(other.slope*both+other.offset*own) + u.offset*(other.slope*others+other.offset*n)
}

// less subtracts the baseline's θ. A source moves the difference by u/I − u′/I′,
// so one that is in both counts once.
func (f *valueFit) less(base *valueFit) (Estimate, *float64) {
	if f.Theta.Status != OK || base.Theta.Status != OK {
		return Difference(f.Theta, base.Theta)
	}
	theta, baseTheta := *f.Theta.Value, *base.Theta.Value
	variance := f.scores/(f.information*f.information) + base.scores/(base.information*base.information)
	squares, fourthPowers := base.squares, base.fourthPowers
	for _, sums := range f.sources {
		u, v, n := f.scoreOf(theta, sums.Group, sums.Edges), base.scoreOf(baseTheta, sums.Group, sums.BaselineEdges), float64(sums.Sources)
		variance -= 2 * u.times(v, n, float64(sums.Cross), float64(sums.BaselineCross), sums.CrossBoth) / (f.information * base.information)
		// The baseline's sums counted these sources as if they were in it alone.
		net, alone := (u.part-v.part)*(u.part-v.part), v.part*v.part
		squares, fourthPowers = squares+n*(net-alone), fourthPowers+n*(net*net-alone*alone)
	}
	alike := 1/f.information + 1/base.information
	spread := newDispersion(variance/alike, squares, fourthPowers)
	if !(squares > 0 && fourthPowers > 0) {
		// Every source has the same part in both, so none stands out.
		spread = newDispersion(variance/alike, float64(f.Sources), float64(f.Sources))
	}
	gap, robust := theta-baseTheta, math.Sqrt(alike*spread.factor)
	return Estimate{
		Value: &gap, StdError: new(math.Sqrt(alike)), RobustStdError: &robust,
		Low: new(max(-1, gap-spread.quantile*robust)), High: new(min(1, gap+spread.quantile*robust)), Status: OK,
	}, new(2 * spread.tail(math.Abs(gap)/robust))
}
