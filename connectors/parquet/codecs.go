package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// expand decompresses exactly size bytes, into room if they fit. parquet-go's
// wrappers around the same libraries know no limit: on a damaged LZ4 page, its
// buffer doubles until the process dies.
func expand(room, stored []byte, codec format.CompressionCodec, size int) (page []byte, err error) {
	// With bytes to spare, zstd is faster and a stream needs no second buffer.
	page, found := slices.Grow(room[:0], size+bytes.MinRead)[:size], size
	switch {
	case size == 0:
	case codec == format.Uncompressed:
		page = append(page[:0], stored...)
	case codec == format.Snappy:
		// Decode allocates whatever a block claims.
		if found, err = snappy.DecodedLen(stored); found == size {
			page, err = snappy.Decode(page, stored)
		}
	case codec == format.Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstdDecoder(); err == nil {
			page, err = decoder.DecodeAll(stored, page[:0])
		}
	case codec == format.Gzip:
		var stream *gzip.Reader
		if stream, err = gzip.NewReader(bytes.NewReader(stored)); err == nil {
			page, err = expandStream(page, stream)
		}
	case codec == format.Brotli:
		page, err = expandStream(page, brotli.NewReader(bytes.NewReader(stored)))
	case codec == format.Lz4 && expandHadoopLZ4(page, stored):
	case codec == format.Lz4 || codec == format.Lz4Raw:
		found, err = lz4.UncompressBlock(stored, page)
	default:
		return nil, fmt.Errorf("%v compression is not supported; write the file with Snappy or zstd", codec)
	}
	if err == nil && (found != size || len(page) != size) {
		err = errors.New("it is not the size that its header gives")
	}
	if err != nil {
		return nil, damaged("a page (%v) cannot be read: %w", codec, err)
	}
	return page, nil
}

// expandStream asks for a byte too many, so that the stream checks its checksum.
func expandStream(page []byte, stream io.Reader) ([]byte, error) {
	buffer := bytes.NewBuffer(page[:0])
	_, err := buffer.ReadFrom(io.LimitReader(stream, int64(len(page))+1))
	return buffer.Bytes(), err
}

// expandHadoopLZ4 reports whether stored is blocks that each follow their two
// sizes. Other writers gave the same codec number to one bare block.
func expandHadoopLZ4(page, stored []byte) bool {
	for len(stored) >= 8 {
		size, end := int(binary.BigEndian.Uint32(stored)), 8+int(binary.BigEndian.Uint32(stored[4:]))
		if size > len(page) || end > len(stored) {
			return false
		}
		if found, err := lz4.UncompressBlock(stored[8:end], page[:size]); err != nil || found != size {
			return false
		}
		page, stored = page[size:], stored[end:]
	}
	return len(page) == 0 && len(stored) == 0
}
