package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errWrongSize = errors.New("it is not the size that its header gives")

// decompressor never writes past the size that a page declares, which
// parquet-go's wrappers around the same libraries do not promise.
type decompressor struct {
	gzip gzip.Reader
	zstd *zstd.Decoder
}

// expand decompresses exactly size bytes, into room if they fit.
func (d *decompressor) expand(room, stored []byte, codec format.CompressionCodec, size int) ([]byte, error) {
	// zstd is faster with some bytes to spare.
	const spare = 64
	page := slices.Grow(room[:0], size+spare)[:size]
	var err error
	switch {
	case size == 0:
	case codec == format.Uncompressed:
		err = exactly(size, len(stored), nil)
		copy(page, stored)
	case codec == format.Snappy:
		err = expandSnappy(page, stored)
	case codec == format.Zstd:
		err = d.expandZstd(page, stored)
	case codec == format.Gzip:
		if err = d.gzip.Reset(bytes.NewReader(stored)); err == nil {
			err = expandStream(page, &d.gzip)
		}
	case codec == format.Brotli:
		err = expandStream(page, brotli.NewReader(bytes.NewReader(stored)))
	case codec == format.Lz4 && expandHadoopLZ4(page, stored):
	case codec == format.Lz4 || codec == format.Lz4Raw:
		err = expandLZ4(page, stored)
	default:
		return nil, fmt.Errorf("%v compression is not supported; write the file with Snappy or zstd", codec)
	}
	if err != nil {
		return nil, damaged("a page (%v) cannot be read: %w", codec, err)
	}
	return page, nil
}

func exactly(want, got int, err error) error {
	if err == nil && got != want {
		return errWrongSize
	}
	return err
}

// expandSnappy checks the size first, since Decode allocates whatever a block claims.
func expandSnappy(page, stored []byte) error {
	size, err := snappy.DecodedLen(stored)
	if err = exactly(len(page), size, err); err == nil {
		_, err = snappy.Decode(page, stored)
	}
	return err
}

func (d *decompressor) expandZstd(page, stored []byte) (err error) {
	if d.zstd == nil {
		if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	expanded, err := d.zstd.DecodeAll(stored, page[:0])
	return exactly(len(page), len(expanded), err)
}

// expandStream reads on to the end, where a stream checks its checksum.
func expandStream(page []byte, stream io.Reader) error {
	if _, err := io.ReadFull(stream, page); err != nil {
		return err
	}
	extra, err := io.ReadAll(io.LimitReader(stream, 1))
	return exactly(0, len(extra), err)
}

func expandLZ4(page, stored []byte) error {
	size, err := lz4.UncompressBlock(stored, page)
	return exactly(len(page), size, err)
}

// expandHadoopLZ4 reports whether stored is blocks that each follow their two
// sizes. Other writers gave the same codec number to one bare block.
func expandHadoopLZ4(page, stored []byte) bool {
	for len(stored) >= 8 {
		size, end := int(binary.BigEndian.Uint32(stored)), 8+int(binary.BigEndian.Uint32(stored[4:]))
		if size > len(page) || end > len(stored) || expandLZ4(page[:size], stored[8:end]) != nil {
			return false
		}
		page, stored = page[size:], stored[end:]
	}
	return len(page) == 0 && len(stored) == 0
}
