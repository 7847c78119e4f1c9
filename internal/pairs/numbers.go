package pairs

import (
	"sync/atomic"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Single in [Numbers.Of] marks a row that has its pair to itself.
const Single = 0

// Numbers number the pairs that have several rows, in no particular order.
type Numbers struct {
	// Of holds each row's pair, or Single.
	Of []uint32
	// Size is more than any of them.
	Size int
}

// Number numbers the pairs of some rows.
func Number(edges []network.Edge, directed bool) *Numbers {
	const rows, number = 0, 1
	var last atomic.Int64
	d := newDeal(edges, directed)
	d.eachBucket(func(b *bucket) {
		var repeated int64
		for _, entry := range b.entries {
			pair := &b.counts[entry>>1]
			if pair[rows]++; pair[rows] == 2 {
				repeated++
				pair[number] = repeated
			}
		}
		taken := last.Add(repeated) - repeated
		for i, entry := range b.entries {
			pair := &b.counts[entry>>1]
			b.entries[i] = uint64(pair[number] + taken*bulk.OneIf(pair[number] != Single))
		}
	})
	numbers := &Numbers{Of: bulk.Make[uint32](len(edges)), Size: int(last.Load()) + 1}
	d.eachWord(func(first int, places []uint32) {
		for i, place := range places {
			numbers.Of[first+i] = uint32(d.entries[place])
		}
	})
	return numbers
}
