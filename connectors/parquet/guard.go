package parquet

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// parquet-go allocates whatever a size or count claims, so one damaged byte can
// get the process killed, which no recover catches. This file checks each claim
// before the library sees it.

const (
	// maxPage bounds a page in any form, and so what a few bytes can demand.
	maxPage = 512 << 20
	// usualPage is a size that is believed without the footer's support.
	usualPage = 16 << 20
	// maxPadding is how far the last run of a page may pass its last value.
	maxPadding = 1 << 16
)

var (
	errHugePage  = fmt.Errorf("a page takes more than %s; write the file with smaller pages or row groups", humanize.IBytes(maxPage))
	errShortPage = damaged("a page holds other values than it claims")
)

// thriftLength returns the length of the structure that data starts with. Passing
// over it allocates nothing, and proves that its lists are as long as they claim.
func thriftLength(data []byte) (int, error) {
	reader := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	err := thrift.NewDecoder(reader).Decode(&struct{}{})
	return reader.BytesRead(), err
}

type thriftReader = thrift.Reader

// withoutStatistics passes over the only strings that a page header has.
type withoutStatistics struct{ thriftReader }

func (r withoutStatistics) ReadBytes() ([]byte, error) {
	length, err := r.ReadLength()
	if err == nil {
		_, err = io.CopyN(io.Discard, r.Reader(), int64(length))
	}
	return nil, err
}

func checkSizes(header *format.PageHeader, chunk *chunk) error {
	stored, size := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
	switch {
	case stored < 0 || stored > chunk.StoredSize || size < 0 || size > max(chunk.PlainSize, usualPage):
		return damaged("a page is larger than its column")
	case int64(header.DictionaryPageHeader.V.NumValues) > 8*size:
		return errShortPage
	case max(stored, size, 8*rowsOf(header)) > maxPage:
		return errHugePage
	}
	return nil
}

// checkedRuns returns the run-length encoded bytes that hold count values of so
// many bits.
func checkedRuns(data []byte, bits, count int) ([]byte, error) {
	end := 0
	for count > 0 {
		header, length := binary.Uvarint(data[end:])
		run, size := int(min(header>>1, maxPage)), (bits+7)/8
		needed := size
		if isPacked := header&1 == 1; isPacked {
			run, size, needed = 8*run, run*bits, (min(8*run, count)*bits+7)/8
		}
		if length <= 0 || run == 0 || run > count+maxPadding || end+length+needed > len(data) {
			return nil, errShortPage
		}
		// Some writers leave out the padding of the last run.
		if end, count = end+length+size, count-run; end > len(data) {
			data = append(slices.Clip(data), make([]byte, end-len(data))...)
		}
	}
	return data[:end], nil
}

// checkDeltas checks that data starts with count delta-encoded integers, and
// returns what follows them.
func checkDeltas(data []byte, count int) (rest []byte, err error) {
	next := func() uint64 {
		number, length := binary.Uvarint(data)
		if length <= 0 {
			err = errShortPage
			return 0
		}
		data = data[length:]
		return number
	}
	block, miniBlocks, total, _ := next(), next(), next(), next()
	if miniBlocks == 0 || miniBlocks > block || block > maxPadding || total != uint64(count) {
		return nil, errShortPage
	}
	perMiniBlock := int(block / miniBlocks)
	for count--; count > 0; {
		if next(); err != nil || int(miniBlocks) > len(data) {
			return nil, errShortPage
		}
		widths := data[:miniBlocks]
		for data = data[miniBlocks:]; count > 0 && len(widths) > 0; count, widths = count-perMiniBlock, widths[1:] {
			bits := int(widths[0])
			if bits > 64 || min(perMiniBlock, count)*bits > 8*len(data) {
				return nil, errShortPage
			}
			data = data[min(perMiniBlock*bits/8, len(data)):]
		}
	}
	return data, err
}
