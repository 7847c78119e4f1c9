package count

import (
	"math"
	"time"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// mantissaBits is how many bits of a float64 lie below its exponent.
const mantissaBits = 52

// ageBands are indexed by the exponent's bits in their limit, so 0 is the age 0.
type ageBands [2048]struct {
	edges, ended int64
	// above sums how far the ages lie above half the limit, in its last binary place.
	above bulk.ProductSum
}

// Lifetimes counts a timeline's scored edges by age. picked gives its rows in the
// columns began and ended. Endings count before the cut, which may be [network.NotEnded].
func Lifetimes(timeline *network.Timeline, picked *bulk.Mask, began, ended []network.Tick, cut network.Tick) *network.Lifetimes {
	places, seenUntil := len(timeline.Times), cut
	if cut == network.NotEnded && places > 0 {
		seenUntil = began[picked.Row(places-1)]
		for row, end := range ended {
			// Tested apart, these would be branches that cannot be predicted.
			if bulk.OneIf(end != network.NotEnded)&bulk.OneIf(end > seenUntil) == 1 && picked.Has(row) {
				seenUntil = end
			}
		}
	}
	// Each part has the bands of same-group edges, and then of cross-group ones.
	parts := make([][2]ageBands, bulk.Workers(places))
	bulk.Split(places-timeline.FirstScored, len(parts), func(part, from, to int) {
		var room [2][blockSize]network.Tick
		for from, to = from+timeline.FirstScored, to+timeline.FirstScored; from < to; from += blockSize {
			ends := bulk.Pick(picked, ended, from, min(from+blockSize, to), room[0][:])
			for i, start := range bulk.Pick(picked, began, from, from+len(ends), room[1][:]) {
				if place := from + i; start != network.NoTime {
					bands := &parts[part][bulk.OneIf(timeline.Source[place] != timeline.Target[place])]
					bands.add(age(timeline.Clock.Scale, start, min(ends[i], seenUntil)), timeline.EdgesOf(place), ends[i] < cut)
				}
			}
		}
	})
	return &network.Lifetimes{Same: listBands(parts, 0), Cross: listBands(parts, 1)}
}

func age(scale network.Scale, from, to network.Tick) float64 {
	switch scale {
	case network.Fractions:
		return to.Fraction() - from.Fraction()
	case network.Instants:
		return float64(uint64(to-from)) / float64(24*time.Hour)
	default:
		return float64(uint64(to - from))
	}
}

// add finds [network.AgeLimit] from the age's bits, and sums integers, so that the
// rows' order does not matter.
func (b *ageBands) add(age float64, edges int64, ended bool) {
	const mantissa = 1<<mantissaBits - 1
	code := math.Float64bits(age) + mantissa
	band := &b[code>>mantissaBits]
	band.edges += edges
	band.ended += edges * bulk.OneIf(ended)
	band.above.Add(code&mantissa+1, uint64(edges))
}

func listBands(parts [][2]ageBands, cross int) (bands []network.AgeBand) {
	for exponent := range len(ageBands{}) {
		band := network.AgeBand{Limit: math.Float64frombits(uint64(exponent) << mantissaBits)}
		var above bulk.ProductSum
		for i := range parts {
			part := &parts[i][cross][exponent]
			band.Edges, band.Ended = band.Edges+part.edges, band.Ended+part.ended
			above.Merge(part.above)
		}
		if band.Edges > 0 {
			band.TotalAge = band.Limit / 2 * (float64(band.Edges) + above.Float()/(1<<mantissaBits))
			bands = append(bands, band)
		}
	}
	return bands
}
