package parquet

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// checkSnappy holds expandSnappy to the library's result, and to its own page.
func checkSnappy(t *testing.T, stored []byte) {
	t.Helper()
	size, err := snappy.DecodedLen(stored)
	if err != nil || size > 1<<20 {
		return
	}
	guard := bytes.Repeat([]byte{0xa5}, 64)
	room := slices.Concat(guard, make([]byte, size), guard)
	page := room[len(guard):][:size]
	err = expandSnappy(page, stored)
	want, wantErr := snappy.DecodeStrict(nil, stored)
	switch {
	case !bytes.HasPrefix(room, guard) || !bytes.HasSuffix(room, guard):
		t.Fatal("wrote outside the page")
	case (err == nil) != (wantErr == nil):
		t.Fatalf("got the error %v, want %v", err, wantErr)
	case err == nil && !bytes.Equal(page, want):
		t.Fatal("got other bytes than the library")
	}
}

// snappySample mixes sorted numbers, small ids, repeats and noise.
func snappySample(random *rand.Rand) []byte {
	var data []byte
	for range random.IntN(20) {
		number, step, kind := random.Uint64(), uint64(1)<<random.IntN(26), random.IntN(4)
		for range random.IntN(100) {
			switch number += random.Uint64N(step); kind {
			case 0:
				data = binary.LittleEndian.AppendUint64(data, number)
			case 1:
				data = binary.LittleEndian.AppendUint64(data, random.Uint64N(step))
			case 2:
				from := random.IntN(len(data) + 1)
				data = append(data, data[from:min(from+random.IntN(70), len(data))]...)
			default:
				data = append(data, byte(number))
			}
		}
	}
	if random.IntN(2) == 0 {
		return s2.EncodeSnappy(nil, data)
	}
	return s2.EncodeSnappyBetter(nil, data)
}

func TestSnappyAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		stored := snappySample(random)
		for range 4 {
			checkSnappy(t, stored)
			stored[random.IntN(len(stored))] = byte(random.Uint32())
		}
	}
}

func FuzzSnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 10 {
		f.Add(snappySample(random))
	}
	f.Add([]byte("\x05\x00a\x0f\x01\x00\x00\x00")) // a copy with a 4-byte reach
	f.Fuzz(checkSnappy)
}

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
