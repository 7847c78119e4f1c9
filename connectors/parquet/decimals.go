package parquet

import (
	"math/big"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// maxDecimalBytes is the size of the widest decimal type in use.
const maxDecimalBytes = 32

// wholeDecimal returns a decimal that is a whole number, if 64 bits are enough
// to work it out. Nearly all ids are, and need no big arithmetic.
func wholeDecimal(field *field, value []byte) (int64, bool) {
	number, ok := smallUnscaled(field, value)
	for range field.scale {
		number, ok = number/10, ok && number%10 == 0
	}
	return number, ok
}

func smallUnscaled(field *field, value []byte) (int64, bool) {
	if field.physical == format.Int32 || field.physical == format.Int64 {
		return signedOf(value), true
	}
	var room [16]byte
	value = highestFirst(room[:0], field, value)
	var number int64
	if len(value) > 0 && !field.hasNoSign {
		number = int64(int8(value[0]) >> 7)
	}
	for _, next := range value {
		if number<<8>>8 != number {
			return 0, false
		}
		number = number<<8 | int64(next)
	}
	return number, true
}

// highestFirst returns a number's bytes, which are two's complement, in that order.
func highestFirst(room []byte, field *field, value []byte) []byte {
	if field.isInt128 {
		value = append(room, value...)
		slices.Reverse(value)
	}
	return value
}

// unscaled returns a decimal's digits as an integer.
func unscaled(field *field, value []byte) (*big.Int, error) {
	if number, ok := smallUnscaled(field, value); ok {
		return big.NewInt(number), nil
	}
	if len(value) > maxDecimalBytes {
		return nil, damaged("a decimal takes %d bytes", len(value))
	}
	value = highestFirst(nil, field, value)
	number := new(big.Int).SetBytes(value)
	if int8(value[0]) < 0 && !field.hasNoSign {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	return number, nil
}

// decimalText spells a decimal as a text file would.
func decimalText(unscaled *big.Int, scale int) []byte {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return []byte(new(big.Rat).SetFrac(unscaled, power).FloatString(scale))
}
