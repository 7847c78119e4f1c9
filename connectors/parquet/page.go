package parquet

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

// page is what is left to read of a data page.
type page struct {
	// first is the row of the row group at which the page starts.
	first int64
	rows  int
	// levels has 1 for each row with a value, and 0 for a null.
	levels runs
	// An indexed page has indexes into the dictionary in place of values.
	indexed bool
	indexes runs
	values  plain
}

// definitions reads the levels of the next len(room) rows, and counts the values
// among them. The levels may be nil if no row is null.
func (p *page) definitions(room []uint32) (levels []uint32, present int, err error) {
	if p.levels.skipRepeats(1, len(room)) {
		return nil, len(room), nil
	}
	if err := p.levels.read(room); err != nil {
		return nil, 0, err
	}
	for _, level := range room {
		present += int(level)
	}
	return room, present, nil
}

func (r *pageReader) decodeDictionary(header *format.PageHeader, stored []byte, setDictionary dictionarySink) (err error) {
	if r.dictionary, err = r.decompressor.expand(r.dictionary, stored, r.chunk.Codec, int(header.UncompressedPageSize)); err != nil {
		return err
	}
	values := plain{data: r.dictionary, width: r.field.width}
	if r.field.physical == format.Boolean {
		values.data = appendBits(nil, values.data)
	}
	count := int(header.DictionaryPageHeader.V.NumValues)
	if count < 0 || count > len(values.data) {
		return damaged("a dictionary of %d bytes claims %d entries", len(values.data), count)
	}
	return setDictionary(values, count)
}

func (r *pageReader) decodeData(into *page, header *format.PageHeader, stored []byte, setDictionary dictionarySink) (err error) {
	var data []byte
	encoding := header.DataPageHeader.V.Encoding
	into.levels.setRepeated(1, into.rows)
	if header.Type == format.DataPage {
		data, err = r.splitV1(into, header, stored)
	} else {
		encoding = header.DataPageHeaderV2.V.Encoding
		data, err = r.splitV2(into, header, stored)
	}
	if err != nil {
		return err
	}
	into.indexed = true
	switch {
	case len(data) == 0: // Only nulls.
		into.indexed, into.values = false, plain{width: r.field.width}
	case encoding == format.PlainDictionary || encoding == format.RLEDictionary: //nolint:staticcheck // still written
		if data[0] > 32 {
			return damaged("a page has indexes of %d bits", data[0])
		}
		into.indexes.setHybrid(data[1:], uint(data[0]))
	case encoding == format.RLE && r.field.physical == format.Boolean:
		if data, _, err = cutPrefixed(data); err != nil {
			return err
		}
		into.indexes.setHybrid(data, 1)
		return setDictionary(plain{data: []byte{0, 1}, width: 1}, 2)
	default:
		into.indexed = false
		into.values, err = r.decoder.toPlain(data, encoding, r.field, into.rows)
	}
	return err
}

// splitV1 sets the levels and returns the values, which were compressed together.
func (r *pageReader) splitV1(into *page, header *format.PageHeader, stored []byte) (values []byte, err error) {
	if r.body, err = r.decompressor.expand(r.body, stored, r.chunk.Codec, int(header.UncompressedPageSize)); err != nil || !r.field.optional {
		return r.body, err
	}
	switch encoding := header.DataPageHeader.V.DefinitionLevelEncoding; encoding {
	case format.RLE:
		levels, values, err := cutPrefixed(r.body)
		into.levels.setHybrid(levels, 1)
		return values, err
	case format.BitPacked:
		size := (into.rows + 7) / 8
		if size > len(r.body) {
			return nil, errShortPage
		}
		// This old encoding packs from the high bit down.
		levels := binary.AppendUvarint(nil, uint64(size)<<1|1)
		for _, packed := range r.body[:size] {
			levels = append(levels, bits.Reverse8(packed))
		}
		into.levels.setHybrid(levels, 1)
		return r.body[size:], nil
	default:
		return nil, fmt.Errorf("levels in the encoding %v are not supported", encoding)
	}
}

// splitV2 is splitV1 for a page whose levels are left uncompressed.
func (r *pageReader) splitV2(into *page, header *format.PageHeader, stored []byte) (values []byte, err error) {
	v2 := &header.DataPageHeaderV2.V
	from := int(v2.RepetitionLevelsByteLength)
	to := from + int(v2.DefinitionLevelsByteLength)
	if from < 0 || to < from || to > min(len(stored), int(header.UncompressedPageSize)) {
		return nil, errShortPage
	}
	if r.field.optional {
		into.levels.setHybrid(stored[from:to], 1)
	}
	codec := r.chunk.Codec
	if v2.IsCompressed.Valid && !v2.IsCompressed.V {
		codec = format.Uncompressed
	}
	r.body, err = r.decompressor.expand(r.body, stored[to:], codec, int(header.UncompressedPageSize)-to)
	return r.body, err
}

// cutPrefixed splits off the bytes that a 4-byte length announces.
func cutPrefixed(data []byte) (prefixed, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}
