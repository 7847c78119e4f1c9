package parquet

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

var errBadDeltas = damaged("a page's deltas cannot be read")

// decoder rewrites the other encodings as plain, so that values have one reader.
type decoder struct {
	data              []byte
	numbers, prefixes []int64
}

// toPlain decodes the values of a page of so many rows. They last until the next
// call.
func (d *decoder) toPlain(data []byte, encoding format.Encoding, field *field, rows int) (values plain, err error) {
	isInteger := field.physical == format.Int32 || field.physical == format.Int64
	isBytes := field.physical == format.ByteArray || field.physical == format.FixedLenByteArray
	switch {
	case encoding == format.Plain && field.physical == format.Boolean:
		d.data = appendBits(d.data[:0], data[:min(len(data), (rows+7)/8)])
	case encoding == format.Plain:
		return plain{data: data, width: field.width}, nil
	case encoding == format.ByteStreamSplit && field.width != 0:
		if d.data, err = new(bytestreamsplit.Encoding).DecodeFixedLenByteArray(d.data, data, field.width); err != nil {
			err = damaged("%w", err)
		}
	case encoding == format.DeltaBinaryPacked && isInteger:
		return d.deltaIntegers(data, field.width, rows)
	case (encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray) && isBytes:
		err = d.deltaTexts(data, encoding == format.DeltaByteArray, field.width, rows)
		return plain{data: d.data}, err
	default:
		err = fmt.Errorf("the encoding %v is not supported for %v", encoding, field.physical)
	}
	return plain{data: d.data, width: field.width}, err
}

func (d *decoder) deltaIntegers(data []byte, width, rows int) (values plain, err error) {
	if d.numbers, _, err = cutDeltas(d.numbers, data, rows); width == 8 {
		return plain{data: unsafecast.Slice[byte](d.numbers), width: width}, err
	}
	// Sums of 64 bits agree with those of 32 in their low half.
	d.data = d.data[:0]
	for _, number := range d.numbers {
		d.data = binary.LittleEndian.AppendUint32(d.data, uint32(number))
	}
	return plain{data: d.data, width: width}, err
}

// deltaTexts decodes lengths and then texts, each of which may share a prefix
// with the one before. width, unless 0, is the length that all must have.
func (d *decoder) deltaTexts(data []byte, shared bool, width, rows int) (err error) {
	if shared {
		if d.prefixes, data, err = cutDeltas(d.prefixes, data, rows); err != nil {
			return err
		}
	}
	if d.numbers, data, err = cutDeltas(d.numbers, data, rows); err != nil {
		return err
	}
	if shared && len(d.prefixes) != len(d.numbers) {
		return errBadDeltas
	}
	d.data = d.data[:0]
	var last []byte
	for i, number := range d.numbers {
		prefix, suffix := 0, int(uint32(number))
		if shared {
			prefix = int(uint32(d.prefixes[i]))
		}
		switch {
		case prefix > len(last) || suffix > len(data) || width != 0 && prefix+suffix != width:
			return errBadDeltas
		case len(d.data)+prefix+suffix > maxPage:
			return errHugePage
		}
		d.data = appendPlainText(d.data, last[:prefix], data[:suffix])
		last, data = d.data[len(d.data)-prefix-suffix:], data[suffix:]
	}
	return nil
}

// cutDeltas decodes up to most delta-packed integers into room, and returns the
// bytes after them. It walks the blocks first: the library neither says where
// they end nor checks their count and bit widths.
func cutDeltas(room []int64, data []byte, most int) (numbers []int64, rest []byte, err error) {
	rest = data
	intact := true
	varint := func() uint64 {
		value, size := binary.Uvarint(rest)
		intact, rest = intact && size > 0, rest[max(size, 0):]
		return value
	}
	blockValues, miniBlocks, count, _ := varint(), varint(), varint(), varint()
	if !intact || count > uint64(most) || miniBlocks == 0 || miniBlocks > blockValues || blockValues > maxPage {
		return nil, nil, errBadDeltas
	}
	if count > maxPage/8 {
		return nil, nil, errHugePage
	}
	miniValues := int(blockValues / miniBlocks)
	for left := int(count) - 1; left > 0; {
		if varint(); !intact || miniBlocks > uint64(len(rest)) {
			return nil, nil, errBadDeltas
		}
		widths := rest[:miniBlocks]
		rest = rest[miniBlocks:]
		for ; len(widths) > 0 && left > 0; widths, left = widths[1:], left-miniValues {
			width := int(widths[0])
			if width > 64 || min(left, miniValues)*width > 8*len(rest) {
				return nil, nil, errBadDeltas
			}
			rest = rest[min(miniValues*width/8, len(rest)):]
		}
	}
	if numbers, err = new(delta.BinaryPackedEncoding).DecodeInt64(room, data); err != nil {
		return nil, nil, damaged("%w", err)
	}
	return numbers, rest, nil
}
