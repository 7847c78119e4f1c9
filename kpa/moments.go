package kpa

import (
	"math"
	"math/bits"
)

// Every same-group edge of a history has its own odds ω. To spare a logarithm
// for each, they are pooled in bins of ω, 32 to a doubling, and a bin keeps the
// first powers of the distance from its centre. No ω is more than 1/64 from its
// centre, so whatever θ is, the series of ℓ′ is short by at most 64⁻⁶ ≈ 1e-11
// of its value.
//
// The powers are summed in fixed point. Integer sums are the same in any order
// and can be subtracted again, so no result depends on the order of tied rows,
// on how they are grouped, or on how the work was shared out.
const (
	momentOrders  = 6
	binsPerOctave = 32
	// binShift leaves a float64's exponent and the five bits that pick its bin.
	binShift = 47
	// fixedPoint is the number of binary places in a power.
	fixedPoint = 31
)

// oddsTerm is some same-group edges of one group at one timestamp.
type oddsTerm struct {
	odds  float64
	edges int64
}

// oddsBin holds the sums of the powers 0 to 5 in one bin of an [oddsGrid].
type oddsBin struct {
	index int
	sums  [momentOrders]int64
}

// oddsGrid lays out the bins that a history of some length can reach.
type oddsGrid struct {
	first, bins int
	// coarsening is how many binary places are given up so that the sums of more
	// than 2³¹ edges still fit 64 bits.
	coarsening int
}

func newOddsGrid(edges int64) oddsGrid {
	octaves := bits.Len64(uint64(4*edges + 2*MaxGroups))
	return oddsGrid{
		first:      int(math.Float64bits(1)>>binShift) - octaves*binsPerOctave,
		bins:       2 * octaves * binsPerOctave,
		coarsening: max(0, bits.Len64(uint64(edges))-fixedPoint),
	}
}

// likelihood is that of a stretch of edges, whose same-group ones are in bins.
// It reuses the room in clusters.
func (g oddsGrid) likelihood(edges int64, bins []oddsBin, clusters []oddsCluster) likelihood {
	clusters = clusters[:0]
	lastPlace := math.Ldexp(1, g.coarsening-fixedPoint)
	for i := range bins {
		bin := &bins[i]
		start := uint64(g.first+bin.index) << binShift
		cluster := oddsCluster{odds: math.Float64frombits(start | 1<<(binShift-1))}
		unit := cluster.odds - math.Float64frombits(start)
		cluster.powers[0] = float64(bin.sums[0])
		for j, scale := 1, unit*lastPlace; j < momentOrders; j, scale = j+1, scale*unit {
			cluster.powers[j] = float64(bin.sums[j]) * scale
		}
		clusters = append(clusters, cluster)
		edges -= bin.sums[0]
	}
	return likelihood{cross: float64(edges), same: clusters}
}

// oddsPool adds terms and bins up.
type oddsPool struct {
	oddsGrid
	sums [][momentOrders]int64
	// used has a bit for each bin that may hold an edge.
	used []uint64
}

func (g oddsGrid) newPool() oddsPool {
	return oddsPool{g, make([][momentOrders]int64, g.bins), make([]uint64, g.bins/64+1)}
}

func (p *oddsPool) addTerms(terms []oddsTerm) {
	const shift = binShift - 1 - fixedPoint
	const center = 1<<(binShift-1) - 1<<(shift-1) // less half a step, to round
	for _, term := range terms {
		code := math.Float64bits(term.odds)
		index := int(code>>binShift) - p.first
		sums := &p.sums[index]
		if sums[0] == 0 {
			p.used[index>>6] |= 1 << (index & 63)
		}
		x := (int64(code&(1<<binShift-1)) - center) >> shift
		x2 := x * x >> fixedPoint
		x4 := x2 * x2 >> fixedPoint
		x3, x5 := x2*x>>fixedPoint, x4*x>>fixedPoint
		if term.edges != 1 || p.coarsening > 0 {
			scale := func(power int64) int64 { return term.edges * ((power + 1<<p.coarsening>>1) >> p.coarsening) }
			x, x2, x3, x4, x5 = scale(x), scale(x2), scale(x3), scale(x4), scale(x5)
		}
		sums[0] += term.edges
		sums[1] += x
		sums[2] += x2
		sums[3] += x3
		sums[4] += x4
		sums[5] += x5
	}
}

// addBins adds bins if sign is 1, and takes them away if it is −1.
func (p *oddsPool) addBins(bins []oddsBin, sign int64) {
	for i := range bins {
		bin := &bins[i]
		p.used[bin.index>>6] |= 1 << (bin.index & 63)
		sums := &p.sums[bin.index]
		for j := range sums {
			sums[j] += sign * bin.sums[j]
		}
	}
}

// drain empties the pool, and appends its bins in ascending order.
func (p *oddsPool) drain(bins []oddsBin) []oddsBin {
	for i, word := range p.used {
		for ; word != 0; word &= word - 1 {
			index := i<<6 + bits.TrailingZeros64(word)
			if sums := &p.sums[index]; sums[0] != 0 {
				bins = append(bins, oddsBin{index, *sums})
				*sums = [momentOrders]int64{}
			}
		}
	}
	clear(p.used)
	return bins
}
