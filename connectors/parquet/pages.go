package parquet

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/parquet-go/parquet-go/format"
)

const (
	// maxPage bounds a page in any form, and so what a few bytes can demand.
	maxPage = 512 << 20
	// usualPage is a size that is believed without the footer's support.
	usualPage = 16 << 20
	readAhead = 16 << 10
)

var errHugePage = fmt.Errorf("a page takes more than %s; write the file with smaller pages or row groups", humanize.IBytes(maxPage))

// dictionarySink takes a chunk's dictionary, whose bytes last until the next.
type dictionarySink func(values plain, count int) error

// pageReader walks the pages of a column chunk.
type pageReader struct {
	file  io.ReaderAt
	span  *span
	field *field
	chunk *chunk
	// offset and end bound the bytes that are still to come.
	offset, end int64
	// row is the first row of the next page, within the row group.
	row int64
	// window holds bytes from offset on, and lies in stored.
	window []byte

	stored, body, dictionary []byte
	decompressor             decompressor
	decoder                  decoder
}

func (r *pageReader) start(file io.ReaderAt, span *span, field *field) error {
	r.file, r.span, r.field, r.row, r.window = file, span, field, 0, nil
	if field.partition != nil || field.index != nil {
		return nil
	}
	group := &span.part.groups[span.group]
	if group.Columns[field.leaf].Cipher.Valid {
		return errEncrypted
	}
	r.chunk = &group.Columns[field.leaf].Chunk
	r.offset = r.chunk.DataOffset
	if at := r.chunk.DictionaryOffset; at > 0 && at < r.offset {
		r.offset = at
	}
	r.end = r.offset + r.chunk.StoredSize
	switch {
	case r.offset < int64(len(magic)) || r.end < r.offset || r.end > span.part.file.Size:
		return damaged("the column lies outside it")
	case r.chunk.Type != field.physical || r.chunk.Values != group.Rows:
		return damaged("the column has %d values of type %v, for %d rows of type %v", r.chunk.Values, r.chunk.Type, group.Rows, field.physical)
	}
	return nil
}

// read decodes the page that holds a row. It passes earlier pages by their
// headers alone.
func (r *pageReader) read(into *page, row int64, setDictionary dictionarySink) error {
	groupRows := r.span.part.groups[r.span.group].Rows
	if r.field.partition != nil || r.field.index != nil {
		return r.invent(into, row, int(min(groupRows-row, minSpanRows)), setDictionary)
	}
	for {
		if r.offset == r.end {
			return damaged("the column ends after %d of %d rows", r.row, groupRows)
		}
		header, err := r.header()
		if err != nil {
			return err
		}
		first, rows := r.row, rowsOf(header)
		if r.row += rows; rows < 0 || r.row > groupRows {
			return damaged("the column's pages hold other than %d rows", groupRows)
		}
		if header.Type != format.DictionaryPage && r.row <= row {
			r.advance(int(header.CompressedPageSize))
			continue
		}
		stored, err := r.payload(header)
		if err != nil {
			return err
		}
		if header.Type != format.DictionaryPage {
			into.first, into.rows = first, int(rows)
			return r.decodeData(into, header, stored, setDictionary)
		}
		if err := r.decodeDictionary(header, stored, setDictionary); err != nil {
			return err
		}
	}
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

// invent makes a page of a column that the file does not store.
func (r *pageReader) invent(into *page, row int64, rows int, setDictionary dictionarySink) error {
	into.first, into.rows, into.indexed = row, rows, r.field.partition != nil
	into.levels.setRepeated(1, rows)
	if into.indexed {
		into.indexes.setRepeated(0, rows)
		r.dictionary = appendPlainText(r.dictionary[:0], nil, []byte(*r.field.partition))
		return setDictionary(plain{data: r.dictionary}, 1)
	}
	r.body = r.body[:0]
	for i := range int64(rows) {
		r.body = binary.LittleEndian.AppendUint64(r.body, uint64(r.field.index.Start+(r.span.inPart+row+i)*r.field.index.Step))
	}
	into.values = plain{data: r.body, width: r.field.width}
	return nil
}

// header reads a page header, whose length is not known beforehand.
func (r *pageReader) header() (*format.PageHeader, error) {
	for size := 1; ; size = 2 * len(r.window) {
		if err := r.load(size); err != nil {
			return nil, err
		}
		var header format.PageHeader
		length, err := decodeThrift(r.window, &header)
		if err != nil && int64(len(r.window)) < min(r.end-r.offset, maxPage) {
			continue
		}
		if err != nil {
			return nil, damaged("a page header cannot be read: %w", err)
		}
		r.advance(length)
		stored, size := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		switch {
		case stored < 0 || stored > r.end-r.offset || size < 0 || size > max(r.chunk.PlainSize, usualPage):
			return nil, damaged("a page is larger than its column")
		case max(stored, size) > maxPage:
			return nil, errHugePage
		}
		return &header, nil
	}
}

// payload returns a page's bytes as they are stored.
func (r *pageReader) payload(header *format.PageHeader) ([]byte, error) {
	size := int(header.CompressedPageSize)
	if err := r.load(size); err != nil {
		return nil, err
	}
	stored := r.window[:size]
	r.advance(size)
	if header.CRC != 0 && crc32.ChecksumIEEE(stored) != uint32(header.CRC) {
		return nil, damaged("a page fails its checksum")
	}
	return stored, nil
}

// load makes the window hold size bytes, or all that the chunk has left.
func (r *pageReader) load(size int) error {
	kept := len(r.window)
	if kept >= size {
		return nil
	}
	size = int(min(int64(size+readAhead), r.end-r.offset))
	r.stored = slices.Grow(r.stored[:0], size)[:size]
	copy(r.stored, r.window)
	r.window = r.stored
	_, err := r.file.ReadAt(r.window[kept:], r.offset+int64(kept))
	return err
}

func (r *pageReader) advance(size int) {
	r.offset += int64(size)
	r.window = r.window[min(size, len(r.window)):]
}
