package connectors

import "time"

const (
	day           = 24 * time.Hour
	secondsPerDay = int64(day / time.Second)
)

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
// A reading that the clocks skip or repeat gets the offset that time.Date gives.
func (z *zoneOffsets) instant(wall int64) int64 {
	// Counting from before the earliest tick keeps the number above 0.
	const daysBefore1970 = 106_753
	number := uint32((wall/int64(time.Second) + daysBefore1970*secondsPerDay) / secondsPerDay)
	known := &z.days[number%uint32(len(z.days))]
	if known.number == number {
		return wall - int64(known.seconds)*int64(time.Second)
	}
	reading := time.Unix(0, wall).UTC()
	year, month, date := reading.Date()
	hour, minute, second := reading.Clock()
	instant := time.Date(year, month, date, hour, minute, second, reading.Nanosecond(), z.zone)
	const margin = 2 * day
	if start, end := instant.ZoneBounds(); (start.IsZero() || instant.Sub(start) > margin) && (end.IsZero() || end.Sub(instant) > margin) {
		_, seconds := instant.Zone()
		known.number, known.seconds = number, int32(seconds)
	}
	return instant.UnixNano()
}
