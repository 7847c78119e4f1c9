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
	reader := pageReader{field: &field{optional: true}, chunk: &chunk{}}
	header := format.PageHeader{UncompressedPageSize: 2}
	header.DataPageHeader.V.DefinitionLevelEncoding = format.BitPacked
	into := page{rows: 4}
	values, err := reader.splitV1(&into, &header, []byte{0b1101_0000, 'v'})
	if err != nil {
		t.Fatal(err)
	}
	levels, present, err := into.definitions(make([]uint32, 4))
	if err != nil || string(values) != "v" || present != 3 || !slices.Equal(levels, []uint32{1, 1, 0, 1}) {
		t.Errorf("got the levels %v and values %q, %v", levels, values, err)
	}
}

// FuzzEncodings checks that no page makes a decoder panic or invent values.
func FuzzEncodings(f *testing.F) {
	deltas := "\x80\x01\x04\x03\x02\x00\x01\x00\x00\x00\x01\x00\x00\x00"
	f.Add([]byte(deltas+deltas+"abcdef"), uint8(format.DeltaByteArray), uint8(format.ByteArray))
	f.Add([]byte(deltas), uint8(format.DeltaBinaryPacked), uint8(format.Int32))
	f.Add([]byte("\x03\x88\xc6\xfa\x08\x05"), uint8(3), uint8(format.Int64))
	f.Fuzz(func(t *testing.T, data []byte, encoding, physical uint8) {
		const rows = 1000
		var indexes runs
		into := make([]uint32, 12)
		indexes.setHybrid(data, uint(encoding%33))
		if indexes.read(into) == nil && uint64(slices.Max(into))>>(encoding%33) != 0 {
			t.Errorf("indexes of %d bits are %v", encoding%33, into)
		}
		field := field{physical: format.Type(physical % 8)}
		field.setPhysical(3)
		values, err := new(decoder).toPlain(data, format.Encoding(encoding%10), &field, rows)
		if err == nil && len(values.data) > rows*(8+len(data)) {
			t.Errorf("%d bytes became %d", len(data), len(values.data))
		}
	})
}
