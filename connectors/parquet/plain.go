package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/kindred/kindred/schemas"
)

var (
	errShortPage = damaged("a page holds fewer values than it claims")
	errLongText  = fmt.Errorf("a value is longer than %s", humanize.IBytes(schemas.MaxText))
)

// plain reads values in Parquet's plain encoding, with a byte to each boolean.
type plain struct {
	data []byte
	// width is the size of a value; 0 if each follows its 4-byte length.
	width int
	// at is where the next value starts.
	at int
}

// next returns the bytes of one value.
func (p *plain) next() ([]byte, error) {
	if p.width != 0 {
		return p.take(1)
	}
	value, _, err := cutPrefixed(p.data[p.at:])
	if len(value) > schemas.MaxText {
		return nil, errLongText
	}
	p.at += 4 + len(value)
	return value, err
}

// take returns the bytes of count values of a fixed width.
func (p *plain) take(count int) ([]byte, error) {
	from, to := p.at, p.at+count*p.width
	if to > len(p.data) {
		return nil, errShortPage
	}
	p.at = to
	return p.data[from:to], nil
}

// readIntegers fills items with signed integers of 4 or 8 bytes.
func readIntegers[T item](items []T, values *plain) error {
	data, err := values.take(len(items))
	if err != nil {
		return err
	}
	if values.width == 8 {
		// Every processor that Kindred is built for is little-endian, like Parquet.
		copy(unsafecast.Slice[byte](items), data)
		return nil
	}
	for i, value := range unsafecast.Slice[int32](data) {
		items[i] = T(value)
	}
	return nil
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

// appendPlainText adds the text prefix + suffix, after its length.
func appendPlainText(data, prefix, suffix []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(len(prefix)+len(suffix)))
	return append(append(data, prefix...), suffix...)
}

// appendBits adds a byte for each bit, lowest first.
func appendBits(data, packed []byte) []byte {
	for _, bits := range packed {
		for shift := range 8 {
			data = append(data, bits>>shift&1)
		}
	}
	return data
}
