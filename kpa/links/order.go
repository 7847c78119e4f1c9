package links

import (
	"math/bits"
	"slices"
)

// mix is SplitMix64's step, which gives distinct numbers distinct hashes.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (e event) hash() uint64 { return mix(uint64(e.source)<<32 | uint64(e.target)) }

// tieSorter orders the links of one time by their hashes. Those are evenly
// spread, so a bucket sort takes linear time even on a day of millions.
type tieSorter struct {
	starts   []uint32
	unsorted []event
}

func (t *tieSorter) sort(links []event) {
	shift := 64 - bits.Len(uint(len(links)))
	t.unsorted = append(t.unsorted[:0], links...)
	buckets := 1 << (64 - shift)
	t.starts = slices.Grow(t.starts[:0], buckets+1)[:buckets+1]
	clear(t.starts)
	for _, link := range links {
		t.starts[link.hash()>>shift+1]++
	}
	for bucket := range buckets {
		t.starts[bucket+1] += t.starts[bucket]
	}
	for _, link := range t.unsorted {
		next := &t.starts[link.hash()>>shift]
		links[*next] = link
		*next++
	}
	for i, link := range links {
		for hash := link.hash(); i > 0 && links[i-1].hash() > hash; i-- {
			links[i], links[i-1] = links[i-1], link
		}
	}
}
