package schemas

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// AppendUint adds an unsigned integer as its decimal text.
func (c *Column) AppendUint(value uint64) {
	if Cell(value) <= MaxNumber {
		c.Cells = append(c.Cells, Cell(value))
		return
	}
	c.extend(strconv.AppendUint(c.Buffer, value, 10))
}

// AppendFloat adds a whole number that was stored in 32 or 64 bits of floating
// point, as its integer text. NaN, which pandas writes for no value, is Null. A
// fraction is an error, and so is a number that its neighbour would round to.
func (c *Column) AppendFloat(value float64, bits int) error {
	inexact := float64(1 << 53)
	if bits == 32 {
		inexact = 1 << 24
	}
	switch {
	case math.IsNaN(value):
		c.Cells = append(c.Cells, Null)
	case math.Abs(value) >= inexact:
		text := strconv.FormatFloat(value, 'g', -1, bits)
		return Quoting(text, fmt.Errorf("%s is too large to be exact in %d-bit floating point; store the column as integers or text", text, bits))
	case float64(int64(value)) != value:
		return fractionError(strconv.FormatFloat(value, 'g', -1, bits))
	default:
		c.AppendInt(int64(value))
	}
	return nil
}

// AppendDecimal adds unscaled × 10^-scale as its integer text. A fraction is an
// error. It does not change unscaled.
func (c *Column) AppendDecimal(unscaled *big.Int, scale int) error {
	whole := unscaled
	if scale != 0 {
		power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(scale, -scale))), nil)
		if scale < 0 {
			whole = power.Mul(unscaled, power)
		} else if quotient, rest := new(big.Int).QuoRem(unscaled, power, new(big.Int)); rest.Sign() == 0 {
			whole = quotient
		} else {
			return fractionError(new(big.Rat).SetFrac(unscaled, power).FloatString(scale))
		}
	}
	if whole.IsInt64() {
		c.AppendInt(whole.Int64())
	} else {
		c.extend(whole.Append(c.Buffer, 10))
	}
	return nil
}

func fractionError(value string) error {
	return Quoting(value, fmt.Errorf("%s is not a whole number; store the column as integers or text", value))
}

// AppendUUID adds a UUID in its canonical lower-case spelling.
func (c *Column) AppendUUID(id [16]byte) {
	text := [36]byte{8: '-', 13: '-', 18: '-', 23: '-'}
	hex.Encode(text[0:], id[0:4])
	hex.Encode(text[9:], id[4:6])
	hex.Encode(text[14:], id[6:8])
	hex.Encode(text[19:], id[8:10])
	hex.Encode(text[24:], id[10:])
	c.extend(append(c.Buffer, text[:]...))
}

// AppendBool adds "true" or "false".
func (c *Column) AppendBool(value bool) {
	c.extend(strconv.AppendBool(c.Buffer, value))
}

// extend takes the buffer with one more text, which is no number, at its end.
func (c *Column) extend(buffer []byte) {
	c.Cells = append(c.Cells, TextCell(len(c.Buffer), len(buffer)-len(c.Buffer)))
	c.Buffer = buffer
}
