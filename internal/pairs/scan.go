package pairs

import (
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

// What a scan leaves in a row's entry, from the low bit up.
const (
	laterBit = iota
	doublesBit
	mirroredShift
)

// NewScan scans the rows. Nil weights are all 1.
func NewScan(edges []network.Edge, weights []int64, directed bool) *Scan {
	rows := len(edges)
	s := &Scan{Later: bulk.NewBits(rows), mirrors: bulk.NewBits(rows), doubles: bulk.NewBits(rows), loops: bulk.NewBits(rows), weights: weights}
	d := newDeal(edges, directed)
	var dealtWeights []int64
	if weights != nil {
		dealtWeights = bulk.Make[int64](rows)
		d.eachWord(func(first int, places []uint32) {
			for i, place := range places {
				dealtWeights[place] = weights[first+i]
			}
		})
	}
	d.eachBucket(func(b *bucket) { b.compare(dealtWeights) })
	s.mirrored = dealtWeights
	d.eachWord(func(first int, places []uint32) { s.note(first, edges[first:], places, d.entries) })
	return s
}

// compare sets each row beside the earlier ones of its pair.
func (b *bucket) compare(weights []int64) {
	for i, entry := range b.entries {
		weight := int64(1)
		if weights != nil {
			weight = weights[b.from+i]
		}
		pair := &b.counts[entry>>1]
		along, against := pair[entry&1], pair[^entry&1]
		pair[entry&1] = along + weight
		later := bulk.OneIf(along|against != 0)
		doubles := bulk.OneIf(along|against < 2) & bulk.OneIf(along+weight >= 2)
		mirrored := min(max(against-along, 0), weight)
		b.entries[i] = uint64(later<<laterBit | doubles<<doublesBit | mirrored<<mirroredShift)
	}
}

// note takes the findings on one word's rows.
func (s *Scan) note(first int, edges []network.Edge, places []uint32, entries []uint64) {
	var later, doubles, mirrors, loops uint64
	for i := len(places) - 1; i >= 0; i-- {
		entry := entries[places[i]]
		later, doubles, mirrors = later<<1|entry>>laterBit&1, doubles<<1|entry>>doublesBit&1, mirrors<<1|entry>>mirroredShift&1
		loops = loops<<1 | uint64(bulk.OneIf(edges[i].Source == edges[i].Target))
	}
	word := first / bulk.WordRows
	s.Later[word], s.doubles[word], s.mirrors[word], s.loops[word] = later, doubles, mirrors, loops
	if s.weights != nil {
		for i, place := range places {
			s.mirrored[first+i] = int64(entries[place] >> mirroredShift)
		}
	}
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
