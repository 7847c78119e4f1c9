package parquet

import (
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

// FuzzDeletionVector checks that the rows a vector leaves are those it does not hold.
func FuzzDeletionVector(f *testing.F) {
	for _, positions := range [][]uint64{{}, {3, 4, 7, 11}, {0, 1, 2, 3, 4, 5, 6, 70_000, 1 << 33}} {
		bitmap := roaring64.BitmapOf(positions...)
		bitmap.RunOptimize()
		data, err := bitmap.MarshalBinary()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, int64(len(positions)), uint16(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, count int64, first uint16) {
		const rows = 20
		deleted, err := decodeVector(append([]byte(vectorMagic), data...), count)
		if err != nil || !deleted.IsEmpty() && deleted.Maximum() > maxRows {
			return
		}
		var want []uint32
		for step := range uint32(rows) {
			if !deleted.Contains(uint64(first) + uint64(step)) {
				want = append(want, step)
			}
		}
		p := part{deleted: deleted}
		got, live := p.liveSteps([]uint32{}, int64(first), rows), p.liveBefore(int64(first)+rows)-p.liveBefore(int64(first))
		if (got == nil) != (len(want) == rows) || got != nil && !slices.Equal(got, want) || live != int64(len(want)) {
			t.Errorf("got the steps %v and %d rows, want %v", got, live, want)
		}
	})
}
