package parquet

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// pageReader walks the pages of a column chunk, in one pass over its bytes.
type pageReader struct {
	stream *bufio.Reader
	field  *field
	chunk  *chunk
	// row is the first row of the next page, within the row group.
	row int64
	// dictionary is the chunk's, once a page has been read.
	dictionary values

	stored, body, dictionaryBody []byte
	ofPages, ofDictionary        decoder
}

func (r *pageReader) start(stream io.Reader, field *field, chunk *chunk) {
	if r.stream == nil {
		r.stream = bufio.NewReaderSize(nil, 16<<10)
	}
	r.stream.Reset(stream)
	r.field, r.chunk, r.row, r.dictionary = field, chunk, 0, values{}
}

// read returns the rest of the page that holds a row, from that row on. It passes
// earlier pages by their headers alone.
func (r *pageReader) read(row int64) (page, error) {
	for {
		first := r.row
		header, err := r.readHeader()
		switch {
		case err != nil:
		case header.Type == format.DictionaryPage && first == 0:
			err = r.readDictionary(&header)
		case r.row <= row:
			_, err = r.stream.Discard(int(header.CompressedPageSize))
			err = asDamage(err)
		default:
			p, err := r.readData(&header, int(r.row-first))
			if err == nil {
				p.skip(int(row - first))
			}
			return p, err
		}
		if err != nil {
			return page{}, err
		}
	}
}

// readHeader reads and checks the next page's header, and counts its rows as passed.
func (r *pageReader) readHeader() (header format.PageHeader, err error) {
	err = thrift.NewDecoder(withoutStatistics{new(thrift.CompactProtocol).NewReader(r.stream)}).Decode(&header)
	if errors.Is(err, io.EOF) {
		return header, damaged("the column ends after %d of %d rows", r.row, r.chunk.Values)
	} else if err != nil {
		return header, asDamage(err)
	}
	if r.row += rowsOf(&header); rowsOf(&header) < 0 || r.row > r.chunk.Values {
		return header, damaged("the column's pages hold other than %d rows", r.chunk.Values)
	}
	return header, checkSizes(&header, r.chunk)
}

func rowsOf(header *format.PageHeader) int64 {
	switch header.Type {
	case format.DataPage:
		return int64(header.DataPageHeader.V.NumValues)
	case format.DataPageV2:
		return int64(header.DataPageHeaderV2.V.NumValues)
	default:
		return 0
	}
}

// load reads a page's bytes and decompresses them, into room if they fit. A page of
// version 2 leaves its levels uncompressed, in front.
func (r *pageReader) load(header *format.PageHeader, room []byte) (levels, body []byte, err error) {
	r.stored = slices.Grow(r.stored[:0], int(header.CompressedPageSize))[:header.CompressedPageSize]
	if _, err := io.ReadFull(r.stream, r.stored); err != nil {
		return nil, nil, asDamage(err)
	}
	if header.CRC != 0 && crc32.ChecksumIEEE(r.stored) != uint32(header.CRC) {
		return nil, nil, damaged("a page fails its checksum")
	}
	v2, codec := &header.DataPageHeaderV2.V, r.chunk.Codec
	from := int(v2.RepetitionLevelsByteLength)
	to := from + int(v2.DefinitionLevelsByteLength)
	if from < 0 || to < from || to > min(len(r.stored), int(header.UncompressedPageSize)) {
		return nil, nil, errShortPage
	}
	if v2.IsCompressed.Valid && !v2.IsCompressed.V {
		codec = format.Uncompressed
	}
	body, err = expand(room, r.stored[to:], codec, int(header.UncompressedPageSize)-to)
	return r.stored[from:to], body, err
}

func (r *pageReader) readDictionary(header *format.PageHeader) (err error) {
	if _, r.dictionaryBody, err = r.load(header, r.dictionaryBody); err != nil {
		return err
	}
	r.dictionary, err = r.ofDictionary.decodeValues(r.field, r.dictionaryBody, format.Plain, max(int(header.DictionaryPageHeader.V.NumValues), 0))
	return err
}

func (r *pageReader) readData(header *format.PageHeader, rows int) (page, error) {
	levels, data, err := r.load(header, r.body)
	if err != nil {
		return page{}, err
	}
	r.body = data
	v1, v2 := &header.DataPageHeader.V, &header.DataPageHeaderV2.V
	switch {
	case header.Type == format.DataPageV2:
		return r.ofPages.decodePage(r.field, rows, levels, data, format.RLE, v2.Encoding)
	case !r.field.optional:
	case v1.DefinitionLevelEncoding == format.BitPacked:
		size := min((rows+7)/8, len(data))
		levels, data = data[:size], data[size:]
	default:
		if levels, data, err = cutPrefixed(data); err != nil {
			return page{}, err
		}
	}
	return r.ofPages.decodePage(r.field, rows, levels, data, v1.DefinitionLevelEncoding, v1.Encoding)
}
