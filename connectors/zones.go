package connectors

import "time"

const secondsPerDay = 24 * 60 * 60

// zoneOffsets remembers a zone's offset for each day, since looking it up costs
// more than reading the rest of a row.
type zoneOffsets struct {
	zone *time.Location
	// days holds those on which the clocks do not change, each at its number
	// modulo the length.
	days [1 << 13]struct {
		number  uint32
		seconds int32
	}
}

// instant turns nanoseconds since 1970 on the zone's clocks into those in UTC.
// A reading that the clocks skip or repeat gets the offset from before the
// change, so that a date whose midnight is skipped still starts on its own day.
func (z *zoneOffsets) instant(wall int64) int64 {
	// Counting from before the earliest tick keeps the number above 0.
	const daysBefore1970 = 106_753
	seconds := time.Unix(0, wall).Unix()
	number := uint32((seconds + daysBefore1970*secondsPerDay) / secondsPerDay)
	known := &z.days[number%uint32(len(z.days))]
	if known.number == number {
		return wall - int64(known.seconds)*int64(time.Second)
	}
	offsetAt := func(instant int64) int64 {
		_, offset := time.Unix(instant, 0).In(z.zone).Zone()
		return int64(offset)
	}
	const margin = 2 * secondsPerDay
	offset, later := offsetAt(seconds-margin), offsetAt(seconds+margin)
	if offset == later {
		known.number, known.seconds = number, int32(offset)
	} else if offsetAt(seconds-offset) != offset && offsetAt(seconds-later) == later {
		offset = later
	}
	return wall - offset*int64(time.Second)
}
