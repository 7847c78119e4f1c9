package audit

import (
	"math"
	"slices"

	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// addTimes adds a batch's times to a spread or, if they are placeholders that stand
// for no time, makes them missing.
func addTimes(spread *reduce.TimeSpread, times *schemas.TimeColumn, placeholdersMissing bool) {
	dates, value := times.Scale == kpa.Instants, func(tick kpa.Tick) float64 { return float64(tick) }
	if times.Scale == kpa.Fractions {
		value = kpa.Tick.Fraction
	}
	earliest, latest := kpa.Tick(math.MaxInt64), schemas.NoTime
	for _, tick := range times.Ticks {
		earliest, latest = min(earliest, tick), max(latest, tick)
	}
	if latest == schemas.NoTime {
		return
	}
	spread.Dates = dates
	if earliest != schemas.NoTime && value(earliest) > 0 && (!dates || earliest > reduce.EpochMonth) {
		spread.Others.Merge(reduce.Extent{Rows: int64(len(times.Ticks)), Earliest: value(earliest), Latest: value(latest)})
		return
	}
	for row, tick := range times.Ticks {
		one := reduce.Extent{Rows: 1, Earliest: value(tick), Latest: value(tick)}
		isPlaceholder := !dates && reduce.LeastPlaceholder <= one.Earliest && one.Earliest <= 0 || dates && startsCalendar(tick)
		switch {
		case tick == schemas.NoTime:
		case isPlaceholder && placeholdersMissing:
			times.Ticks[row] = schemas.NoTime
		case isPlaceholder:
			spread.Placeholders++
		case dates && tick >= -reduce.MostZoneOffset && tick <= reduce.EpochMonth:
			spread.NearEpoch.Merge(one)
		default:
			spread.Others.Merge(one)
		}
	}
}

func startsCalendar(date kpa.Tick) bool {
	isNear := func(start kpa.Tick) bool {
		return start-reduce.CalendarSlack <= date && date <= start+reduce.CalendarSlack
	}
	return max(date, -date) <= reduce.MostZoneOffset && date%reduce.ZoneStep == 0 || slices.ContainsFunc(reduce.OldCalendarStarts, isNear)
}
