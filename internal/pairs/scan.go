package pairs

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Scan says what each row adds to the rows of its pair that come before it. So one
// scan serves every prefix of the rows, and every mask that keeps pairs whole.
type Scan struct {
	// Later marks the rows that are not their pair's first.
	Later bulk.Bits
	// mirrors marks the rows that pair off with an opposite one, and doubles those
	// with which a pair first has two edges in one direction.
	mirrors, doubles, loops bulk.Bits
	// With weights, mirrored holds how many of each row's edges pair off.
	weights, mirrored []int64
}

// The bits in a row's finding.
const (
	laterBit = iota
	doublesBit
	mirrorsBit
)

// NewScan scans the rows. Nil weights are all 1.
func NewScan(edges []network.Edge, weights []int64, directed bool) *Scan {
	rows := len(edges)
	s := &Scan{Later: bulk.NewBits(rows), mirrors: bulk.NewBits(rows), doubles: bulk.NewBits(rows), loops: bulk.NewBits(rows), weights: weights}
	d := newDeal(edges, directed)
	var dealtWeights []int64
	if weights != nil {
		dealtWeights, s.mirrored = bulk.Make[int64](rows), bulk.Make[int64](rows)
		d.eachWord(func(first int, places []uint32) {
			for i, place := range places {
				dealtWeights[place] = weights[first+i]
			}
		})
	}
	// A byte a row is gathered back with far fewer cache misses than the entries would be.
	findings := bulk.Make[uint8](rows)
	d.eachBucket(func(b *bucket) { b.compare(dealtWeights, findings[b.from:]) })
	d.eachWord(func(first int, places []uint32) {
		if s.note(first, edges[first:], places, findings); weights != nil {
			for i, place := range places {
				s.mirrored[first+i] = dealtWeights[place]
			}
		}
	})
	return s
}

// compare sets each row beside the earlier ones of its pair. It replaces a weight
// by how much of it pairs off.
func (b *bucket) compare(weights []int64, findings []uint8) {
	for i, entry := range b.entries {
		weight, pair := network.WeightOf(weights, b.from+i), &b.counts[entry>>1]
		along, against := pair[entry&1], pair[^entry&1]
		pair[entry&1] = along + weight
		later := bulk.OneIf(along|against != 0)
		doubles := bulk.OneIf(along|against < 2) & bulk.OneIf(along+weight >= 2)
		findings[i] = uint8(later<<laterBit | doubles<<doublesBit | bulk.OneIf(against > along)<<mirrorsBit)
		if weights != nil {
			weights[b.from+i] = min(max(against-along, 0), weight)
		}
	}
}

// note takes the findings on one word's rows.
func (s *Scan) note(first int, edges []network.Edge, places []uint32, findings []uint8) {
	var later, doubles, mirrors, loops uint64
	for i, place := range slices.Backward(places) {
		found := uint64(findings[place])
		later, doubles, mirrors = later<<1|found>>laterBit&1, doubles<<1|found>>doublesBit&1, mirrors<<1|found>>mirrorsBit&1
		loops = loops<<1 | uint64(bulk.OneIf(edges[i].Source == edges[i].Target))
	}
	word := first / bulk.WordRows
	s.Later[word], s.doubles[word], s.mirrors[word], s.loops[word] = later, doubles, mirrors, loops
}

// Counts describe the edges that are no loops.
type Counts struct {
	// Mirrored of the Edges pair off with one in the opposite direction.
	Edges, Mirrored int64
	// RepeatedOneWay of the Pairs have several edges in one direction.
	Pairs, RepeatedOneWay int64
}

// Count counts the picked rows before a row.
func (s *Scan) Count(picked *bulk.Mask, rows int) Counts {
	picked = picked.Without(rows, s.loops)
	counts := Counts{
		Edges: bulk.Total(picked, s.weights, rows), Mirrored: 2 * picked.Count(rows, s.mirrors),
		Pairs: int64(picked.Before(rows)) - picked.Count(rows, s.Later), RepeatedOneWay: picked.Count(rows, s.doubles),
	}
	if s.weights != nil {
		counts.Mirrored = 2 * bulk.Total(picked, s.mirrored, rows)
	}
	return counts
}
