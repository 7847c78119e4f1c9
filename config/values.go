package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Zones must resolve on machines that have no database of them.

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/config/secrets"
)

// IsPostgres reports whether a location is a Postgres URL.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// IsS3 reports whether a location is in an S3 bucket.
func IsS3(location string) bool {
	return strings.HasPrefix(location, "s3://") || strings.HasPrefix(location, "s3a://")
}

// IsCatalog reports whether a location can be an Iceberg REST catalog.
func IsCatalog(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// Redact returns a message without the secrets of the settings and the environment.
func Redact(message string) string { return secrets.Redact(message) }

// Day is the length of the unit d.
const Day = 24 * time.Hour

// Duration is a length of time, written as in Go but also with d and w.
type Duration time.Duration

var wholeDays = regexp.MustCompile(`^(\d{1,5})([dw])(.*)$`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	spelled := string(text)
	if parts := wholeDays.FindStringSubmatch(spelled); parts != nil {
		days, _ := strconv.Atoi(parts[1])
		if parts[2] == "w" {
			days *= 7
		}
		spelled = fmt.Sprintf("%dh%s", 24*days, parts[3])
	}
	length, err := time.ParseDuration(spelled)
	if err != nil || length <= 0 {
		return errors.New("want a positive length of time, such as 30m, 12h, 90d or 2w")
	}
	*d = Duration(length)
	return nil
}

// String spells the length as a config may, such as 2d or 1d12h30m.
func (d Duration) String() string {
	text, rest := "", time.Duration(d)
	for i, unit := range []time.Duration{Day, time.Hour, time.Minute} {
		if rest >= unit {
			text, rest = fmt.Sprintf("%s%d%c", text, rest/unit, "dhm"[i]), rest%unit
		}
	}
	if rest != 0 || text == "" {
		text += rest.String()
	}
	return text
}

// Stretch is a length of history: a Duration where times are dates, and a
// Number where they are plain numbers. At most one is set.
type Stretch struct {
	Duration time.Duration
	Number   float64
}

// IsSet reports whether the setting was given.
func (s Stretch) IsSet() bool { return s != Stretch{} }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Stretch) UnmarshalText(text []byte) error {
	if string(text) == "exact" {
		return nil
	}
	if number, err := strconv.ParseFloat(string(text), 64); err == nil && number > 0 && !math.IsInf(number, 0) {
		s.Number = number
		return nil
	}
	return (*Duration)(&s.Duration).UnmarshalText(text)
}

// Point is a point in history as it was typed. Like a value in the time column,
// it is read once the kind of times is known.
type Point string

// Period is a calendar Unit, or a number of Edges. At most one is set.
type Period struct {
	Unit  string
	Edges int64
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Period) UnmarshalText(text []byte) error {
	switch spelled := string(text); spelled {
	case "day", "week", "month":
		p.Unit = spelled
	default:
		edges, err := strconv.ParseInt(spelled, 10, 64)
		if err != nil || edges < 1 {
			return errors.New("want day, week, month or a number of edges")
		}
		p.Edges = edges
	}
	return nil
}

// Zone is a time zone.
type Zone struct{ *time.Location }

// UnmarshalText implements encoding.TextUnmarshaler.
func (z *Zone) UnmarshalText(text []byte) error {
	location, err := time.LoadLocation(string(text))
	if err != nil {
		return errors.New("want a zone such as UTC or Europe/Oslo")
	}
	z.Location = location
	return nil
}

// Bytes is an amount of memory.
type Bytes uint64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) error {
	amount, err := humanize.ParseBytes(string(text))
	if err != nil || amount == 0 {
		return errors.New("want an amount such as 500MB or 8GiB")
	}
	*b = Bytes(amount)
	return nil
}
