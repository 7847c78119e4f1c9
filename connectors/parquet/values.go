package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/kindred/kindred/schemas"
)

var errLongText = fmt.Errorf("a value is longer than %s", humanize.IBytes(schemas.MaxText))

// values are decoded values of one physical type, with a byte to each boolean.
type values struct {
	data []byte
	// width is the size of each value. If it is 0, value i lies between
	// offsets[i] and offsets[i+1].
	width   int
	offsets []uint32
}

func (v *values) count() int {
	if v.width == 0 {
		return max(len(v.offsets)-1, 0)
	}
	return len(v.data) / v.width
}

func (v *values) bounds(i int) (from, to int) {
	if v.width == 0 {
		return int(v.offsets[i]), int(v.offsets[i+1])
	}
	return i * v.width, (i + 1) * v.width
}

func (v *values) at(i int) []byte {
	from, to := v.bounds(i)
	return v.data[from:to]
}

// skip drops the first values.
func (v *values) skip(count int) {
	if v.data = v.data[count*v.width:]; v.width == 0 {
		v.offsets = v.offsets[count:]
	}
}

// gather copies the values at some indexes.
func (v *values) gather(from *values, indexes []int32) error {
	v.data, v.width, v.offsets = v.data[:0], from.width, append(v.offsets[:0], 0)
	for _, index := range indexes {
		if v.data = append(v.data, from.at(int(index))...); len(v.data) > maxPage {
			return errHugePage
		}
		v.offsets = append(v.offsets, uint32(len(v.data)))
	}
	return nil
}

// readIntegers fills items with signed integers of 4 or 8 bytes.
func readIntegers[T item](items []T, values *values) {
	if values.width == 8 {
		// Every processor that Kindred is built for is little-endian, like Parquet.
		copy(unsafecast.Slice[byte](items), values.data)
		return
	}
	for i, value := range unsafecast.Slice[int32](values.data)[:len(items)] {
		items[i] = T(value)
	}
}

// unsignedOf reads an integer of 4 or 8 bytes, as do signedOf and floatOf.
func unsignedOf(value []byte) uint64 {
	if len(value) == 4 {
		return uint64(binary.LittleEndian.Uint32(value))
	}
	return binary.LittleEndian.Uint64(value)
}

func signedOf(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(unsignedOf(value)))
	}
	return int64(unsignedOf(value))
}

func floatOf(value []byte) float64 {
	if len(value) == 4 {
		return float64(math.Float32frombits(uint32(unsignedOf(value))))
	}
	return math.Float64frombits(unsignedOf(value))
}
