package parquet

import (
	"bytes"
	"math"
	"slices"
	"testing"

	pq "github.com/parquet-go/parquet-go"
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
		if got, err := expand(nil, stored, format.Lz4, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestPagesMustHaveTheirDeclaredSize(t *testing.T) {
	want := bytes.Repeat([]byte("edges "), 1000)
	for _, codec := range []format.CompressionCodec{format.Uncompressed, format.Snappy, format.Gzip, format.Brotli, format.Zstd, format.Lz4Raw} {
		stored, err := pq.LookupCompressionCodec(codec).Encode(nil, want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := expand(nil, stored, codec, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%v: got %d bytes, %v", codec, len(got), err)
		}
		for _, size := range []int{1, len(want) - 1, len(want) + 1} {
			if _, err := expand(nil, stored, codec, size); err == nil {
				t.Errorf("%v: %d bytes passed for %d", codec, len(want), size)
			}
		}
		if _, err := expand(nil, stored[:len(stored)/2], codec, len(want)); err == nil {
			t.Errorf("%v: half a page passed", codec)
		}
	}
}

// DuckDB takes the deltas of 32-bit integers without wrapping round.
func TestDeltasOf33Bits(t *testing.T) {
	want := []int64{math.MinInt32, math.MaxInt32, -7, 1623253200, math.MinInt32, 0}
	data, err := pq.DeltaBinaryPacked.EncodeInt64(nil, want)
	if err != nil {
		t.Fatal(err)
	}
	got, err := new(decoder).decodeValues(&field{physical: format.Int32, width: 4}, data, format.DeltaBinaryPacked, len(want))
	if err != nil {
		t.Fatal(err)
	}
	for i := range want {
		if number := signedOf(got.at(i)); number != want[i] {
			t.Errorf("value %d is %d, want %d", i, number, want[i])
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
