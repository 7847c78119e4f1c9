package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/bitpack"
)

// unpackAtOnce is a multiple of 8, so that each step ends on a whole byte.
const unpackAtOnce = 512

// runs reads levels or dictionary indexes, which alternate runs of one repeated
// value with bit-packed runs. It decodes only as many as are asked for, so a run
// costs no memory however long it claims to be.
type runs struct {
	data  []byte
	width uint

	// value is due another repeats times.
	value   uint32
	repeats int
	// packed counts the values of this run that are still in data.
	packed int
	// unpacked is due next, and lies in room.
	unpacked []uint32
	room     [unpackAtOnce]uint32
	padded   []byte
}

func (r *runs) setHybrid(data []byte, width uint) {
	r.data, r.width, r.repeats, r.packed, r.unpacked = data, width, 0, 0, nil
}

func (r *runs) setRepeated(value uint32, count int) {
	r.setHybrid(nil, 0)
	r.value, r.repeats = value, count
}

// skipRepeats passes count values if they are known to be value.
func (r *runs) skipRepeats(value uint32, count int) bool {
	if r.repeats < count || r.value != value {
		return false
	}
	r.repeats -= count
	return true
}

func (r *runs) read(into []uint32) error {
	for len(into) > 0 {
		switch {
		case len(r.unpacked) > 0:
			count := copy(into, r.unpacked)
			into, r.unpacked = into[count:], r.unpacked[count:]
		case r.packed > 0:
			r.unpack()
		case r.repeats > 0:
			count, value := min(r.repeats, len(into)), r.value
			for i := range into[:count] {
				into[i] = value
			}
			into, r.repeats = into[count:], r.repeats-count
		default:
			if err := r.nextRun(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *runs) nextRun() error {
	header, size := binary.Uvarint(r.data)
	if size <= 0 || header > math.MaxUint32 {
		return errShortPage
	}
	r.data = r.data[size:]
	count := int(header >> 1)
	switch size = bitpack.ByteCount(r.width); {
	case header&1 == 1 && r.width == 0:
		r.value, r.repeats = 0, 8*count
	case header&1 == 1:
		// Some writers do not pad the last run.
		r.packed = min(8*count, 8*len(r.data)/int(r.width))
	case size > len(r.data):
		return errShortPage
	default:
		var value [4]byte
		copy(value[:], r.data[:size])
		r.value, r.repeats, r.data = binary.LittleEndian.Uint32(value[:]), count, r.data[size:]
		if uint64(r.value)>>r.width != 0 {
			return damaged("a run repeats a value of more than %d bits", r.width)
		}
	}
	return nil
}

func (r *runs) unpack() {
	count := min(r.packed, unpackAtOnce)
	size := bitpack.ByteCount(uint(count) * r.width)
	packed := r.data
	if len(packed) < size+bitpack.PaddingInt32 {
		r.padded = append(append(r.padded[:0], packed...), make([]byte, bitpack.PaddingInt32)...)
		packed = r.padded
	}
	r.unpacked = r.room[:count]
	bitpack.Unpack(r.unpacked, packed, r.width)
	r.data, r.packed = r.data[size:], r.packed-count
}
