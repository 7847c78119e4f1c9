package kpa

import (
	"math"

	"github.com/kindred/kindred/internal/network"
)

// degreeRatios gives r_k = N_>k / N_k for each entry of a histogram, with
// var(log r_k) ≈ 1/N_k + 1/N_>k.
func degreeRatios(degrees []DegreeCount) []Ratio {
	ratios := make([]Ratio, len(degrees))
	var above int64
	for i := len(degrees) - 1; i >= 0; i-- {
		entry := degrees[i]
		ratios[i] = Ratio{Degree: entry.Degree, Nodes: entry.Nodes, NodesAbove: above, Ratio: float64(above) / float64(entry.Nodes)}
		above += entry.Nodes
	}
	for i := range ratios {
		ratios[i].relateTo(&ratios[0], ratios[i].logVariance())
	}
	return ratios
}

func (r *Ratio) logVariance() float64 {
	return 1/float64(r.Nodes) + 1/float64(r.NodesAbove)
}

// relateTo fills in Relative and its interval, given the variance of log Ratio.
func (r *Ratio) relateTo(lowest *Ratio, logVariance float64) {
	if lowest.NodesAbove == 0 {
		return
	}
	relative := r.Ratio / lowest.Ratio
	r.Relative = &relative
	switch {
	case r.NodesAbove == 0:
	case r.Degree == lowest.Degree && r.NodesAbove == lowest.NodesAbove && r.Nodes == lowest.Nodes:
		r.Low, r.High = new(1.0), new(1.0)
	default:
		spread := math.Exp(normal975 * math.Sqrt(logVariance+lowest.logVariance()))
		r.Low, r.High = new(relative/spread), new(relative*spread)
	}
}

// pooledRatios gives ΣN_>k / ΣN_k over each doubling bin that holds a node.
func pooledRatios(ratios []Ratio) []RatioBin {
	bins := []RatioBin{}
	for rest := ratios; len(rest) > 0; {
		from, to := network.DegreeBinRange(network.DegreeBin(rest[0].Degree))
		inside := 1
		for inside < len(rest) && rest[inside].Degree < to {
			inside++
		}
		bin, logVariance := poolBin(rest[:inside], max(from, ratios[0].Degree), to)
		bin.relateTo(&ratios[0], logVariance)
		bins, rest = append(bins, bin), rest[inside:]
	}
	return bins
}

// poolBin pools the ratios of the degrees [from, to). ΣN_>k counts each node
// once for each of the g degrees of the bin that it has passed, so the terms
// are not independent. With n nodes inside the bin, the delta method gives
//
//	var(log ratio) ≈ 1/n + Σg²/(Σg)² − 2·(Σg inside)/(n·Σg)
//
// which for a bin of one degree is 1/N_k + 1/N_>k.
func poolBin(inside []Ratio, from, to int64) (bin RatioBin, logVariance float64) {
	var passedInside int64
	var squares float64
	for _, r := range inside {
		bin.Nodes += r.Nodes
		passedInside += r.Nodes * (r.Degree - from)
		squares += float64(r.Nodes) * math.Pow(float64(r.Degree-from), 2)
	}
	beyond := inside[len(inside)-1].NodesAbove
	squares += float64(beyond) * math.Pow(float64(to-from), 2)
	bin.Degree, bin.DegreeTo, bin.NodesAbove = from, to, passedInside+beyond*(to-from)

	nodes, passed := float64(bin.Nodes), float64(bin.NodesAbove)
	bin.Ratio.Ratio = passed / nodes
	bin.MeanDegree = float64(from) + float64(passedInside)/nodes
	return bin, max(0, 1/nodes+squares/(passed*passed)-2*float64(passedInside)/(nodes*passed))
}
