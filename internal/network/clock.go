package network

import (
	"math"
	"strconv"
	"time"
)

// Tick is a point in a graph's history. Ticks sort as the times do; a [Scale]
// says what they mean.
type Tick int64

// Scale is the meaning of a [Tick].
type Scale uint8

// The scales.
const (
	WholeNumbers Scale = iota // the tick is the number
	Fractions                 // the tick is a float64, coded by [FractionTick]
	Instants                  // the tick is nanoseconds since 1970 UTC
)

// FractionTick codes a finite number so that ticks sort as the numbers do.
func FractionTick(x float64) Tick {
	tick := Tick(math.Float64bits(math.Abs(x)))
	if x < 0 {
		return -tick
	}
	return tick
}

// Fraction undoes [FractionTick].
func (t Tick) Fraction() float64 {
	if t < 0 {
		return -math.Float64frombits(uint64(-t))
	}
	return math.Float64frombits(uint64(t))
}

// Clock turns ticks back into the times that they stand for.
type Clock struct {
	Scale Scale
	// Zone is where days begin; nil means UTC.
	Zone *time.Location
}

// Time returns a tick of the [Instants] scale in the clock's zone.
func (c Clock) Time(t Tick) time.Time {
	if c.Zone == nil {
		return time.Unix(0, int64(t)).UTC()
	}
	return time.Unix(0, int64(t)).In(c.Zone)
}

// Moment spells a tick out.
func (c Clock) Moment(t Tick) Moment {
	switch c.Scale {
	case Instants:
		return Moment(c.Time(t).Format(time.RFC3339Nano))
	case Fractions:
		return Moment(strconv.FormatFloat(t.Fraction(), 'f', -1, 64))
	default:
		return Moment(strconv.FormatInt(int64(t), 10))
	}
}

// Moment is a time as results report it: RFC 3339 text for a date, or else the
// plain number that the input gave. In JSON it is a string, a number or, when
// empty, null.
type Moment string

// Time returns the date that m stands for, if it is one.
func (m Moment) Time() (time.Time, bool) {
	t, err := time.Parse(time.RFC3339Nano, string(m))
	return t, err == nil
}

// MarshalJSON implements json.Marshaler.
func (m Moment) MarshalJSON() ([]byte, error) {
	if m == "" {
		return []byte("null"), nil
	}
	if _, isDate := m.Time(); isDate {
		return strconv.AppendQuote(nil, string(m)), nil
	}
	return []byte(m), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *Moment) UnmarshalJSON(data []byte) error {
	text := string(data)
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	} else if text == "null" {
		text = ""
	}
	*m = Moment(text)
	return nil
}
