package count

import (
	"context"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
)

// pairCounter serves a timeline's CountPairs. picked gives the timeline's rows in numbers.
type pairCounter struct {
	timeline *network.Timeline
	picked   *bulk.Mask
	numbers  func() *pairs.Numbers
}

func (c pairCounter) count(ctx context.Context, from, split, to int) (network.SplitPairs, error) {
	timeline, numbers := c.timeline, c.numbers()
	// Both are by whether the pair is cross-group.
	var sums [2]pairSums
	repeated, crosses := bulk.Make[[2]int64](numbers.Size), make([]uint8, numbers.Size)
	var room [blockSize]uint32
	for ; from < to; from += blockSize {
		for i, pair := range bulk.Pick(c.picked, numbers.Of, from, min(from+blockSize, to), room[:]) {
			place := from + i
			cross, edges := bulk.OneIf(timeline.Source[place] != timeline.Target[place]), timeline.EdgesOf(place)
			if after := bulk.OneIf(place >= split); pair == pairs.Single {
				sums[cross].add(edges*(1-after), edges*after)
			} else {
				repeated[pair][after] += edges
				crosses[pair] = uint8(cross)
			}
		}
	}
	for pair, sides := range repeated {
		sums[crosses[pair]].add(sides[0], sides[1])
	}
	return network.SplitPairs{Same: sums[0].rounded(), Cross: sums[1].rounded()}, ctx.Err()
}

// pairSums are exact [network.PairSums].
type pairSums struct {
	before, after                            int64
	beforeSquares, beforeAfter, afterSquares bulk.ProductSum
}

func (s *pairSums) add(before, after int64) {
	s.before, s.after = s.before+before, s.after+after
	s.beforeSquares.Add(uint64(before), uint64(before))
	s.beforeAfter.Add(uint64(before), uint64(after))
	s.afterSquares.Add(uint64(after), uint64(after))
}

func (s *pairSums) rounded() network.PairSums {
	return network.PairSums{
		Before: s.before, After: s.after,
		BeforeSquares: s.beforeSquares.Float(), BeforeAfter: s.beforeAfter.Float(), AfterSquares: s.afterSquares.Float(),
	}
}
