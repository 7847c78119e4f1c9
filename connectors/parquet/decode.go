package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/bitpacked"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// page is what is left to read of a data page.
type page struct {
	rows int
	// levels has 1 for each row with a value, and 0 for a null; nil if none is null.
	levels []byte
	// An indexed page has indexes into the dictionary in place of values.
	indexed bool
	indexes []int32
	values  values
}

// present counts the values among the first rows.
func (p *page) present(rows int) int {
	if p.levels == nil {
		return rows
	}
	return bytes.Count(p.levels[:rows], []byte{1})
}

// skip drops the first rows.
func (p *page) skip(rows int) {
	if present := p.present(rows); p.indexed {
		p.indexes = p.indexes[present:]
	} else if present > 0 {
		p.values.skip(present)
	}
	if p.rows -= rows; p.levels != nil {
		p.levels = p.levels[rows:]
	}
}

// decoder hands a page's parts to parquet-go, and keeps the buffers that it fills.
type decoder struct {
	levels, data []byte
	offsets      []uint32
	indexes      []int32
}

// decodePage decodes a page's levels, which only an optional column has, and values.
func (d *decoder) decodePage(field *field, rows int, levels, data []byte, ofLevels, ofValues format.Encoding) (p page, err error) {
	p.rows = rows
	if field.optional {
		if d.levels, err = decodeBits(d.levels, levels, ofLevels, rows); err != nil {
			return p, err
		}
		p.levels = d.levels
	}
	present := p.present(rows)
	if present == rows {
		p.levels = nil
	}
	switch {
	case present == 0:
		p.values.width = field.width
	case ofValues != format.PlainDictionary && ofValues != format.RLEDictionary: //nolint:staticcheck // still written
		p.values, err = d.decodeValues(field, data, ofValues, present)
	case len(data) == 0:
		err = errShortPage
	default:
		var runs []byte
		if runs, err = checkedRuns(data[1:], int(data[0]), present); err == nil {
			d.indexes, err = (&rle.Encoding{BitWidth: int(data[0])}).DecodeInt32(d.indexes, runs)
			p.indexed, p.indexes, err = true, d.indexes, asDamage(err)
		}
	}
	return p, err
}

// decodeBits gives a byte to each of count levels or booleans.
func decodeBits(room, data []byte, how format.Encoding, count int) (bits []byte, err error) {
	var decoder encoding.Encoding = &bitpacked.Encoding{BitWidth: 1}
	switch how { //nolint:exhaustive // the rest are for other types
	case format.BitPacked:
	case format.Plain:
		// Plain booleans are one packed run without its header.
		data = append(binary.AppendUvarint(nil, uint64(count+7)/8<<1|1), data...)
		fallthrough
	case format.RLE:
		decoder = &rle.Encoding{BitWidth: 1}
		if data, err = checkedRuns(data, 1, count); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("the encoding %v is not supported for levels or booleans", how)
	}
	if bits, err = decoder.DecodeLevels(room, data); err != nil || len(bits) < count {
		return nil, errShortPage
	}
	if ones := bytes.Count(bits, []byte{1}); ones < len(bits) && ones+bytes.Count(bits, []byte{0}) < len(bits) {
		return nil, errShortPage
	}
	return bits[:count], nil
}

// decodeValues returns at least count values, which last until the next call.
func (d *decoder) decodeValues(field *field, data []byte, how format.Encoding, count int) (decoded values, err error) {
	rest := data
	switch how { //nolint:exhaustive // the rest claim no count
	case format.DeltaByteArray:
		if rest, err = checkDeltas(data, count); err != nil {
			return decoded, err
		}
		fallthrough
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, err = checkDeltas(rest, count)
	case format.RLE:
		data, _, err = cutPrefixed(data)
	}
	if err != nil {
		return decoded, err
	}
	switch decoder := pq.LookupEncoding(how); {
	case field.physical == format.Boolean:
		d.data, err = decodeBits(d.data, data, how, count)
	case field.physical == format.ByteArray:
		d.data, d.offsets, err = decoder.DecodeByteArray(d.data, slices.Clip(data), d.offsets)
		// The library lets a sum of lengths overflow.
		if how == format.DeltaLengthByteArray && !slices.IsSorted(d.offsets) {
			err = errShortPage
		}
	case how == format.Plain:
	case how == format.DeltaBinaryPacked:
		err = d.decodeDeltas(data, field.width)
	default:
		d.data, err = decoder.DecodeFixedLenByteArray(d.data, data, field.width)
	}
	decoded = values{data: d.data, width: field.width, offsets: d.offsets}
	if how == format.Plain && field.width != 0 && field.physical != format.Boolean {
		decoded.data = data
	}
	if err == nil && decoded.count() < count {
		return decoded, errShortPage
	}
	return decoded, asDamage(err)
}

// decodeDeltas works in 64 bits, since DuckDB's deltas of 32-bit integers may
// take 33. The sums agree in their low half.
func (d *decoder) decodeDeltas(data []byte, width int) error {
	numbers, err := pq.DeltaBinaryPacked.DecodeInt64(unsafecast.Slice[int64](d.data), data)
	if d.data = unsafecast.Slice[byte](numbers); width == 4 {
		narrow := unsafecast.Slice[int32](numbers)
		for i, number := range numbers {
			narrow[i] = int32(number)
		}
		d.data = d.data[:4*len(numbers)]
	}
	return err
}

// cutPrefixed splits off the bytes that a 4-byte length announces.
func cutPrefixed(data []byte) (prefixed, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}
