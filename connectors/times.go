package connectors

import (
	"errors"
	"fmt"
	"math"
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
}

// Reset starts the next batch.
func (r *TimeReader) Reset() {
	r.Column, r.dated = schemas.TimeColumn{Ticks: r.Column.Ticks[:0]}, false
}

// Missing adds an empty or NULL time.
func (r *TimeReader) Missing() {
	r.Column.Ticks = append(r.Column.Ticks, schemas.NoTime)
}

// Whole adds a whole number.
func (r *TimeReader) Whole(number int64) error {
	if r.Rules.Unit != 0 {
		return r.Instant(number, r.Rules.Unit)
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
	case math.Abs(number) >= math.MaxInt64:
		return fmt.Errorf("the time %g is out of range", number)
	case part == 0:
		return r.Whole(int64(whole))
	case r.Rules.Unit == 0:
		return r.add(kpa.FractionTick(number), kpa.Fractions)
	default:
		if err := r.Instant(int64(whole), r.Rules.Unit); err != nil {
			return err
		}
		r.Column.Ticks[len(r.Column.Ticks)-1] += kpa.Tick(math.Round(part * float64(r.Rules.Unit)))
		return nil
	}
}

// maxTick leaves room to add a fraction of a unit or a zone's offset.
const maxTick = math.MaxInt64 - int64(48*time.Hour)

// Instant adds a count of units since 1970 UTC.
func (r *TimeReader) Instant(count int64, unit time.Duration) error {
	if limit := maxTick / int64(unit); count > limit || count < -limit {
		return fmt.Errorf("the time (%d × %v after 1970) is outside the years 1678 to 2261; for numbers, check edges.time_unit", count, unit)
	}
	return r.add(kpa.Tick(count*int64(unit)), kpa.Instants)
}

// WallClock adds a time that has no zone, such as a date, as a count of units
// since 1970 on the clocks of the configured zone.
func (r *TimeReader) WallClock(count int64, unit time.Duration) error {
	if err := r.Instant(count, unit); err != nil || r.Rules.Zone == nil || r.Rules.Zone == time.UTC {
		return err
	}
	tick := &r.Column.Ticks[len(r.Column.Ticks)-1]
	wall := time.Unix(0, int64(*tick)).UTC()
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	*tick = kpa.Tick(time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), r.Rules.Zone).UnixNano())
	return nil
}

// Text adds a number or a date, as it is spelled in a file.
func (r *TimeReader) Text(text []byte) error {
	if len(text) == 0 {
		r.Missing()
		return nil
	}
	if number, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return r.Whole(number)
	}
	if number, err := strconv.ParseFloat(string(text), 64); err == nil {
		return r.Fraction(number)
	}
	if date, err := time.Parse(time.DateOnly, string(text)); err == nil {
		return r.WallClock(date.Unix(), time.Second)
	}
	date, err := time.Parse(time.RFC3339Nano, string(text))
	if err != nil {
		return fmt.Errorf("%q is not a time; set edges.time_format", text)
	}
	return r.Instant(date.UnixNano(), time.Nanosecond)
}

func (r *TimeReader) add(tick kpa.Tick, scale kpa.Scale) error {
	added := schemas.TimeColumn{Ticks: []kpa.Tick{tick}, Scale: scale}
	if !r.dated {
		r.Column.Scale, r.dated = scale, true
	} else if scale != r.Column.Scale {
		if err := errors.Join(ToFractions(&r.Column), ToFractions(&added)); err != nil {
			return err
		}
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
		for i, tick := range column.Ticks {
			if tick == schemas.NoTime {
				continue
			}
			if max(tick, -tick) > 1<<53 {
				return fmt.Errorf("the time %d is too large to be ordered exactly among fractional times", tick)
			}
			column.Ticks[i] = kpa.FractionTick(float64(tick))
		}
		column.Scale = kpa.Fractions
	case kpa.Fractions:
	}
	return nil
}
