package connectors

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// TimeReader fills a batch's time column from values of any type, so that every
// source reads times alike. Each worker needs its own. Errors give the cause;
// the caller adds the place.
type TimeReader struct {
	Rules  TimeRules
	Column schemas.TimeColumn
	// dated is set once the batch holds a time, which fixes its scale.
	dated bool

	offsets *zoneOffsets
	spelled spelledDates
}

// Reset starts the next batch.
func (r *TimeReader) Reset() {
	r.Column, r.dated = schemas.TimeColumn{Ticks: r.Column.Ticks[:0]}, false
}

// Missing adds an empty or NULL time.
func (r *TimeReader) Missing() {
	r.Column.Ticks = append(r.Column.Ticks, schemas.NoTime)
}

// Whole adds a whole number. Under a format, its digits spell a date, such as 20240131.
func (r *TimeReader) Whole(number int64) error {
	if r.Rules.Format != "" {
		return r.formatted(strconv.AppendInt(nil, number, 10))
	}
	if r.Rules.Unit != 0 {
		return r.sinceEpoch(number)
	}
	if kpa.Tick(number) == schemas.NoTime {
		return fmt.Errorf("the time %d is out of range", number)
	}
	return r.add(kpa.Tick(number), kpa.WholeNumbers)
}

// Fraction adds a floating-point number. NaN, which pandas writes for no value,
// is a missing time.
func (r *TimeReader) Fraction(number float64) error {
	switch whole, part := math.Modf(number); {
	case math.IsNaN(number):
		r.Missing()
		return nil
	case r.Rules.Format != "":
		return r.formatted(strconv.AppendFloat(nil, number, 'f', -1, 64))
	case math.Abs(number) >= math.MaxInt64:
		return r.outOfRange(number, fmt.Errorf("the time %g is out of range", number))
	case part == 0:
		return r.Whole(int64(whole))
	case r.Rules.Unit == 0:
		return r.add(kpa.FractionTick(number), kpa.Fractions)
	default:
		if err := r.sinceEpoch(int64(whole)); err != nil {
			return err
		}
		if last := &r.Column.Ticks[len(r.Column.Ticks)-1]; *last != schemas.NoTime {
			*last += kpa.Tick(math.Round(part * float64(r.Rules.Unit)))
		}
		return nil
	}
}

// sinceEpoch adds a number of the configured unit.
func (r *TimeReader) sinceEpoch(number int64) error {
	if !fitsTick(number, r.Rules.Unit) {
		return r.outOfRange(float64(number)*r.Rules.Unit.Seconds(), fmt.Errorf("the time (%d × %v after 1970) is %s; check edges.time_unit", number, r.Rules.Unit, outOfRange))
	}
	return r.Instant(number, r.Rules.Unit)
}

// maxTick leaves room to add a fraction of a unit or a zone's offset.
const maxTick = math.MaxInt64 - uint64(48*time.Hour)

// Instant adds a count of units since 1970 UTC.
func (r *TimeReader) Instant(count int64, unit time.Duration) error {
	if !fitsTick(count, unit) {
		return r.outOfRange(float64(count)*unit.Seconds(), rangeError(count, unit))
	}
	return r.add(kpa.Tick(count*int64(unit)), kpa.Instants)
}

// WallClock adds a time that has no zone, such as a date, as a count of units
// since 1970 on the clocks of the configured zone.
func (r *TimeReader) WallClock(count int64, unit time.Duration) error {
	if !fitsTick(count, unit) {
		return r.outOfRange(float64(count)*unit.Seconds(), rangeError(count, unit))
	}
	wall := count * int64(unit)
	if zone := r.Rules.Zone; zone != nil && zone != time.UTC {
		if r.offsets == nil || r.offsets.zone != zone {
			r.offsets = &zoneOffsets{zone: zone}
		}
		wall = r.offsets.instant(wall)
	}
	return r.add(kpa.Tick(wall), kpa.Instants)
}

// outOfRange returns err, unless the time, in seconds since 1970, is the zero date of
// Go and .NET, or a far date that stands for never.
func (r *TimeReader) outOfRange(seconds float64, err error) error {
	isZero := math.Abs(seconds-float64(time.Time{}.Unix())) <= secondsPerDay
	if !isZero && (seconds < 0 || !r.Rules.Endless) {
		return err
	}
	r.Missing()
	return nil
}

func fitsTick(count int64, unit time.Duration) bool {
	high, low := bits.Mul64(uint64(max(count, -count)), uint64(unit))
	return high == 0 && low <= maxTick
}

const outOfRange = "outside the years 1678 to 2261"

func rangeError(count int64, unit time.Duration) error {
	const secondsPerYear = 365.2425 * secondsPerDay
	return fmt.Errorf("the time is in about the year %.0f, %s", 1970+float64(count)*unit.Seconds()/secondsPerYear, outOfRange)
}

func (r *TimeReader) add(tick kpa.Tick, scale kpa.Scale) error {
	if !r.dated {
		r.Column.Scale, r.dated = scale, true
	} else if scale != r.Column.Scale {
		return r.addToFractions(tick, scale)
	}
	r.Column.Ticks = append(r.Column.Ticks, tick)
	return nil
}

func (r *TimeReader) addToFractions(tick kpa.Tick, scale kpa.Scale) error {
	added := schemas.TimeColumn{Ticks: []kpa.Tick{tick}, Scale: scale}
	if err := ToFractions(&added); err != nil {
		return err
	}
	if err := ToFractions(&r.Column); err != nil {
		return err
	}
	r.Column.Ticks = append(r.Column.Ticks, added.Ticks[0])
	return nil
}

// ToFractions recodes whole numbers, in place, to sort among fractional ones.
// It is the only way in which two scales can meet.
func ToFractions(column *schemas.TimeColumn) error {
	switch column.Scale {
	case kpa.Instants:
		return errors.New("the times mix dates with plain numbers; if the numbers count from 1970, set edges.time_unit")
	case kpa.WholeNumbers:
		for _, tick := range column.Ticks {
			if tick != schemas.NoTime && max(tick, -tick) > 1<<53 {
				return fmt.Errorf("the time %d is too large to be ordered exactly among fractional times", tick)
			}
		}
		for i, tick := range column.Ticks {
			if tick != schemas.NoTime {
				column.Ticks[i] = kpa.FractionTick(float64(tick))
			}
		}
		column.Scale = kpa.Fractions
	case kpa.Fractions:
	}
	return nil
}
