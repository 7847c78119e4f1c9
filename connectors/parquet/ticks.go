package parquet

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// tickConverter turns values into times.
type tickConverter struct {
	reader connectors.TimeReader
}

func newTickConverter(rules connectors.TimeRules) *tickConverter {
	return &tickConverter{reader: connectors.TimeReader{Rules: rules}}
}

func (c *tickConverter) lend(ticks []kpa.Tick, batch *schemas.Batch, role schemas.Role) {
	batch.Times[role] = schemas.TimeColumn{Ticks: ticks, Scale: c.reader.Column.Scale}
}

func (c *tickConverter) convert(ticks []kpa.Tick, field *field, values *values) (int, error) {
	if c.scaleAll(ticks, field, values) {
		return 0, nil
	}
	c.reader.Reset()
	for i := range ticks {
		if err := c.add(field, values.at(i)); err != nil {
			return i, err
		}
	}
	copy(ticks, c.reader.Column.Ticks)
	return 0, nil
}

// scaleAll converts integers whose ticks are a fixed multiple of them. The
// reader then needs to judge only the lowest and the highest.
func (c *tickConverter) scaleAll(ticks []kpa.Tick, field *field, values *values) bool {
	rules, factor := &c.reader.Rules, field.unit
	switch {
	case (field.kind == signed || field.kind == unsigned) && rules.Format == "":
		factor = max(rules.Unit, 1)
	case factor == 0, field.wallClock && rules.Zone != nil && rules.Zone.String() != "UTC":
		return false
	}
	if len(ticks) == 0 {
		return false
	}
	readIntegers(ticks, values)
	low, high := ticks[0], ticks[0]
	for i, count := range ticks {
		low, high = min(low, count), max(high, count)
		ticks[i] = count * kpa.Tick(factor)
	}
	c.reader.Reset()
	return (low >= 0 || field.kind != unsigned) &&
		c.addInteger(field, int64(low)) == nil && c.addInteger(field, int64(high)) == nil &&
		slices.Equal(c.reader.Column.Ticks, []kpa.Tick{low * kpa.Tick(factor), high * kpa.Tick(factor)})
}

func (c *tickConverter) add(field *field, value []byte) error {
	switch {
	case field.physical == format.Int96:
		return c.addInt96(value)
	case field.kind == text:
		return c.reader.Text(value)
	case field.kind == float:
		return c.reader.Fraction(floatOf(value))
	case field.kind == unsigned:
		if unsignedOf(value) > math.MaxInt64 {
			return fmt.Errorf("the time %d is out of range", unsignedOf(value))
		}
		return c.addInteger(field, int64(unsignedOf(value)))
	case field.kind == decimal:
		if whole, ok := wholeDecimal(field, value); ok {
			return c.addInteger(field, whole)
		}
		number, err := unscaled(field, value)
		if err != nil {
			return err
		}
		return c.reader.Text(decimalText(number, field.scale))
	default:
		return c.addInteger(field, signedOf(value))
	}
}

func (c *tickConverter) addInteger(field *field, number int64) error {
	switch {
	case field.unit == 0:
		return c.reader.Whole(number)
	case field.wallClock:
		return c.reader.WallClock(number, field.unit)
	default:
		return c.reader.Instant(number, field.unit)
	}
}

// addInt96 adds nanoseconds into a Julian day, in UTC as Spark writes them.
func (c *tickConverter) addInt96(value []byte) error {
	const julian1970 = 2440588
	nanoseconds, days := signedOf(value[:8]), signedOf(value[8:])-julian1970
	if nanoseconds <= -int64(day) || nanoseconds >= int64(day) {
		return fmt.Errorf("a timestamp is %v into its day", time.Duration(nanoseconds))
	}
	if err := c.reader.Instant(days, day); err != nil {
		return err
	}
	if ticks := c.reader.Column.Ticks; ticks[len(ticks)-1] != schemas.NoTime {
		ticks[len(ticks)-1] += kpa.Tick(nanoseconds)
	}
	return nil
}
