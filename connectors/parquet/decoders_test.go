package parquet

import (
	"bytes"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

func TestBothOldLZ4Framings(t *testing.T) {
	want := bytes.Repeat([]byte("edges "), 20)
	block := make([]byte, lz4.CompressBlockBound(len(want)))
	size, err := lz4.CompressBlock(want, block, nil)
	if err != nil {
		t.Fatal(err)
	}
	framed := slices.Concat([]byte{0, 0, 0, byte(len(want)), 0, 0, 0, byte(size)}, block[:size])
	for copies, stored := range [][]byte{block[:size], slices.Concat(framed, framed)} {
		want := bytes.Repeat(want, copies+1)
		if got, err := new(decompressor).expand(nil, stored, format.Lz4, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestOldBitPackedLevels(t *testing.T) {
	got, err := new(decoder).decodePage(&field{optional: true, physical: format.FixedLenByteArray, width: 1}, 4, []byte{0b1101_0000}, []byte("abc"), format.BitPacked, format.Plain)
	if err != nil || string(got.values.data) != "abc" || !slices.Equal(got.levels, []byte{1, 1, 0, 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

// FuzzGuard checks that no page gets past the guard with a count that it does not hold.
func FuzzGuard(f *testing.F) {
	deltas := "\x80\x01\x04\x09\x02\x00\x01\x00\x00\x00\x01\x00\x00\x00"
	f.Add([]byte(deltas+deltas+"abcdef"), uint8(format.DeltaByteArray), uint8(format.ByteArray))
	f.Add([]byte(deltas), uint8(format.DeltaBinaryPacked), uint8(format.Int32))
	f.Add([]byte("\x03\x03\x88\xc6\xfa\x08\x05"), uint8(format.RLEDictionary), uint8(format.Int64))
	f.Add([]byte("\x03\xfe\xff\xff\xff\x07\x05"), uint8(format.RLEDictionary), uint8(format.Int64))
	f.Fuzz(func(t *testing.T, data []byte, encoding, physical uint8) {
		const rows = 9
		field := field{physical: format.Type(physical % 8)}
		field.setPhysical(3)
		var d decoder
		got, err := func() (_ page, err error) {
			defer blame("page", &err)
			return d.decodePage(&field, rows, nil, data, format.RLE, format.Encoding(encoding%10))
		}()
		if err == nil && max(len(got.indexes), got.values.count()) < rows {
			t.Errorf("got %+v for %d rows", got, rows)
		}
		if taken := cap(d.data) + cap(d.indexes); taken > 4*maxPadding+2*rows*len(data) {
			t.Errorf("%d bytes became %d", len(data), taken)
		}
	})
}
