package kpa

import (
	"math"
	"slices"

	"github.com/kindred/kindred/internal/network"
)

// Endings says how fast links end, inside groups and between them.
type Endings struct {
	// SameRate and CrossRate are endings over the time for which such links
	// lived: per day, or per unit of times that are no dates. They are nil
	// without such time.
	SameRate  *float64 `json:"same_rate"`
	CrossRate *float64 `json:"cross_rate"`
	// Ratio is how many times as fast cross-group links end as same-group links
	// of like age.
	Ratio Estimate `json:"ratio"`
}

// FitEndings compares the rates at which same-group and cross-group links end.
func FitEndings(s *Summary) Endings {
	if s.Lifetimes == nil {
		return Endings{Ratio: undefined("the edges need times at which they began and ended")}
	}
	var limits []float64
	for _, band := range slices.Concat(s.Lifetimes.Same, s.Lifetimes.Cross) {
		if band.Limit > 0 {
			limits = append(limits, band.Limit)
		}
	}
	slices.Sort(limits)
	limits = slices.Compact(limits)
	same, cross := risksByAge(s.Lifetimes.Same, limits), risksByAge(s.Lifetimes.Cross, limits)
	return Endings{SameRate: crudeRate(same), CrossRate: crudeRate(cross), Ratio: rateRatio(same, cross)}
}

// risk is the endings in one band of age, and the time that links lived in it.
type risk struct{ endings, time float64 }

// risksByAge shares the links' lives out among the bands of age that reach up to
// each limit. A link that ended as it began falls in the first.
func risksByAge(bands []network.AgeBand, limits []float64) []risk {
	risks := make([]risk, len(limits))
	for _, band := range bands {
		var from float64
		for i, limit := range limits {
			if band.Limit <= limit {
				risks[i].endings += float64(band.Ended)
				risks[i].time += band.TotalAge - float64(band.Edges)*from
				break
			}
			risks[i].time += float64(band.Edges) * (limit - from)
			from = limit
		}
	}
	return risks
}

func crudeRate(risks []risk) *float64 {
	var total risk
	for _, band := range risks {
		total = risk{total.endings + band.endings, total.time + band.time}
	}
	if total.time <= 0 {
		return nil
	}
	return new(total.endings / total.time)
}

// rateRatio is Mantel and Haenszel's, with the variance of Greenland and Robins.
// In a band with a cross-group and b same-group endings, in which cross-group
// links have the share w of the time lived,
//
//	ratio = Σa(1 − w) / Σb·w        var(log ratio) = Σ(a + b)·w(1 − w) / (Σa(1 − w)·Σb·w).
//
// Links that end together, as those of one weighted row do, make the bands
// disagree. The robust error is the larger of that and the one which the bands'
// residuals a(1 − w) − ratio·b·w give.
func rateRatio(same, cross []risk) Estimate {
	type terms struct{ above, below, variance float64 }
	var bands []terms
	var above, below, variance float64
	for i := range same {
		if same[i].time > 0 && cross[i].time > 0 {
			w := cross[i].time / (same[i].time + cross[i].time)
			band := terms{cross[i].endings * (1 - w), same[i].endings * w, (same[i].endings + cross[i].endings) * w * (1 - w)}
			bands, above, below, variance = append(bands, band), above+band.above, below+band.below, variance+band.variance
		}
	}
	switch {
	case len(bands) == 0:
		return undefined("it takes both same-group and cross-group links that have lived for some time")
	case above == 0 && below == 0:
		return undefined("no link ended at an age that links of both kinds have reached")
	case below == 0:
		return undefined("no same-group link ended at an age that cross-group links have reached")
	case above == 0:
		// The score interval: the ratio at which no ending is 1.96 errors too few.
		high := normal975 * normal975 * variance / (below * below)
		return Estimate{Value: new(0.0), Low: new(0.0), High: &high, Status: AtBound, Reason: "no cross-group link ended"}
	}
	var squares float64
	for _, band := range bands {
		residual := (band.above/above - band.below/below) / (1 - leverage(band.variance, variance))
		squares += residual * residual
	}
	return logScaleEstimate(math.Log(above/below), math.Sqrt(variance/(above*below)), math.Sqrt(squares), 0)
}
