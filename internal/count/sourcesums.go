package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

const recentKeyBits = 14

// sourceSums adds up the sources of one slice by their keys.
type sourceSums struct {
	byKey map[network.SourceKey]*keySums
	// recent spares most sources the map.
	recent [1 << recentKeyBits]*keySums
}

// keySums are exact [network.SourceSums].
type keySums struct {
	key                           network.SourceKey
	sources, cross, baselineCross int64
	crossSquares, crossBoth       bulk.ProductSum
}

func (s *sourceSums) at(key network.SourceKey) *keySums {
	if s.byKey == nil {
		s.byKey = map[network.SourceKey]*keySums{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = &keySums{key: key}
	}
	return s.byKey[key]
}

// add takes a source's edges of one value, and those of the baseline.
func (s *sourceSums) add(value, group int, own, baseline sourceEdges) {
	key := network.SourceKey{Value: value, Group: group, Edges: own.all, BaselineEdges: baseline.all}
	recent := &s.recent[uint64(int64(value)|int64(group)<<8|own.all<<18^baseline.all<<41)*0x9e3779b97f4a7c15>>(64-recentKeyBits)]
	if *recent == nil || (*recent).key != key {
		*recent = s.at(key)
	}
	sums := *recent
	sums.sources, sums.cross, sums.baselineCross = sums.sources+1, sums.cross+own.cross, sums.baselineCross+baseline.cross
	sums.crossSquares.Add(uint64(own.cross), uint64(own.cross))
	sums.crossBoth.Add(uint64(own.cross), uint64(baseline.cross))
}

func (s *sourceSums) merge(other *sourceSums) {
	for key, more := range other.byKey {
		sums := s.at(key)
		sums.sources, sums.cross, sums.baselineCross = sums.sources+more.sources, sums.cross+more.cross, sums.baselineCross+more.baselineCross
		sums.crossSquares.Merge(more.crossSquares)
		sums.crossBoth.Merge(more.crossBoth)
	}
}

func (s *sourceSums) list() (list []network.SourceSums) {
	for key, sums := range s.byKey {
		list = append(list, network.SourceSums{
			SourceKey: key, Sources: sums.sources, Cross: sums.cross, BaselineCross: sums.baselineCross,
			CrossSquares: sums.crossSquares.Float(), CrossBoth: sums.crossBoth.Float(),
		})
	}
	return list
}
