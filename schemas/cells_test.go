package schemas_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/kindred/kindred/schemas"
)

func TestTypedValuesBecomeTheirText(t *testing.T) {
	type adder func(*schemas.Column) error
	float := func(value float64, bits int) adder {
		return func(c *schemas.Column) error { return c.AppendFloat(value, bits) }
	}
	decimal := func(digits string, scale int) adder {
		unscaled, _ := new(big.Int).SetString(digits, 10)
		return func(c *schemas.Column) error { return c.AppendDecimal(unscaled, scale) }
	}
	for _, test := range []struct {
		add           adder
		text, problem string
	}{
		{add: float(7, 64), text: "7"},
		{add: float(-7, 32), text: "-7"},
		{add: float(math.Copysign(0, -1), 64), text: "0"},
		{add: float(math.NaN(), 64), text: ""},
		{add: float(1<<53-1, 64), text: "9007199254740991"},
		{add: float(1<<53, 64), problem: "too large"},
		{add: float(1<<24, 32), problem: "too large"},
		{add: float(math.Inf(-1), 64), problem: "too large"},
		{add: float(7.5, 64), problem: "7.5 is not a whole number"},
		{add: decimal("700", 2), text: "7"},
		{add: decimal("-7", -2), text: "-700"},
		{add: decimal("123456789012345678900", 1), text: "12345678901234567890"},
		{add: decimal("-705", 2), problem: "-7.05 is not a whole number"},
		{add: func(c *schemas.Column) error { c.AppendUint(math.MaxInt64); return nil }, text: "9223372036854775807"},
		{add: func(c *schemas.Column) error { c.AppendUint(1 << 63); return nil }, text: "9223372036854775808"},
		{add: func(c *schemas.Column) error { c.AppendBool(false); return nil }, text: "false"},
		{
			add: func(c *schemas.Column) error {
				c.AppendUUID([16]byte{0xab, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0xff})
				return nil
			},
			text: "ab010203-0405-0607-0809-0a0b0c0d0eff",
		},
	} {
		var column schemas.Column
		column.AppendText([]byte("before"))
		err := test.add(&column)
		if err != nil || test.problem != "" {
			if err == nil || test.problem == "" || !strings.Contains(err.Error(), test.problem) {
				t.Errorf("got the error %v, want %q", err, test.problem)
			}
			continue
		}
		number, isNumber := schemas.ParseNumber([]byte(test.text))
		if got := column.String(1); got != test.text || isNumber && column.Cells[1] != number {
			t.Errorf("got %q in the cell %#x, want %q", got, column.Cells[1], test.text)
		}
	}
}
