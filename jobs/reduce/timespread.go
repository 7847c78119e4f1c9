package reduce

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/kindred/kindred/kpa"
)

// A date from -MostZoneOffset to EpochMonth lies near the start of 1970, where zeros
// and times in the wrong unit fall. If it is midnight of 1 January in some zone, so
// within MostZoneOffset and a multiple of ZoneStep, it may be a placeholder.
const (
	EpochMonth     = kpa.Tick(31 * 24 * time.Hour)
	MostZoneOffset = kpa.Tick(14 * time.Hour)
	ZoneStep       = kpa.Tick(15 * time.Minute)
)

// OldCalendarStarts are placeholders too, give or take CalendarSlack for zones and for
// Excel's 1899-12-30: 1753 and 1900 in SQL Server, the least of 32 bits, and 1904 on a Mac.
var OldCalendarStarts = []kpa.Tick{-6_847_804_800e9, -2_208_988_800e9, math.MinInt32 * 1e9, -2_082_844_800e9}

// CalendarSlack is for [OldCalendarStarts]. Plain numbers from LeastPlaceholder to 0 may be
// placeholders, as -1 and -9999 are; lower ones are times before 1970.
const (
	CalendarSlack    = kpa.Tick(3 * 24 * time.Hour)
	LeastPlaceholder = -99_999
)

// TimeSpread sums up the edges' times, which are nanoseconds if they are dates.
// Among plain numbers, none is near the epoch.
type TimeSpread struct {
	Dates bool
	// Placeholders, NearEpoch and Others divide the rows that have a time.
	Placeholders      int64
	NearEpoch, Others Extent
}

// Extent is the number and the range of some times.
type Extent struct {
	Rows             int64
	Earliest, Latest float64
}

// Merge adds the times of another spread.
func (s *TimeSpread) Merge(other TimeSpread) {
	s.Dates, s.Placeholders = s.Dates || other.Dates, s.Placeholders+other.Placeholders
	s.NearEpoch.Merge(other.NearEpoch)
	s.Others.Merge(other.Others)
}

// Merge adds the times of another extent.
func (e *Extent) Merge(other Extent) {
	if e.Rows == 0 {
		*e = other
	} else if other.Rows > 0 {
		*e = Extent{e.Rows + other.Rows, min(e.Earliest, other.Earliest), max(e.Latest, other.Latest)}
	}
}

// ErrPlaceholders is the cause of an error about many rows at the start of a calendar.
var ErrPlaceholders = errors.New("which is a placeholder among times after 1980")

// CheckTimes refuses times that cannot be right.
func (p *Plan) CheckTimes(spread TimeSpread, now time.Time) error {
	others, stray := spread.Others, spread.NearEpoch
	modern := others.Rows > 0 && (spread.Dates && unitOfEpoch(others.Earliest) == "ns" || !spread.Dates && unitOfEpoch(others.Earliest) != "")
	unit := float64(p.Settings.Edges.TimeUnit.Duration())
	switch first, last := unitOfEpoch(others.Earliest), unitOfEpoch(others.Latest); {
	case stray.Rows > 0 && (modern || others.Rows == 0 && unit != 0 && unitOfEpoch(stray.Earliest/unit) != ""):
		return fmt.Errorf("%d of the times fall in January 1970, from %s on, as seconds do that are read as milliseconds; give all rows one unit, and check edges.time_unit",
			stray.Rows, spellInstant(stray.Earliest))
	case !spread.Dates && modern && last != "" && first != last:
		return fmt.Errorf("the times mix units: %.0f counts %s since 1970, and %.0f counts %s; give all rows one unit", others.Earliest, first, others.Latest, last)
	case modern && spread.Placeholders >= min(100, max(2, others.Rows/100)):
		return fmt.Errorf("%d rows have a time such as 0, 1970-01-01 or 1900-01-01, %w", spread.Placeholders, ErrPlaceholders)
	case spread.Dates:
		return p.checkFuture(others, now)
	}
	return nil
}

// checkFuture lets pass the rows that the window leaves out, and a simulation that
// lies wholly in the future.
func (p *Plan) checkFuture(times Extent, now time.Time) error {
	window, err := p.Window(kpa.Instants)
	if err != nil {
		return err
	}
	// Two days allow for any zone that was mistaken.
	limit, end := float64(now.Add(48*time.Hour).UnixNano()), float64(window.Ends[len(window.Ends)-1])
	if times.Earliest < limit && limit < times.Latest && times.Latest < end {
		return fmt.Errorf("the time %s is in the future; mend it, or leave such rows out with --as-of or window.to", spellInstant(times.Latest))
	}
	return nil
}

// unitOfEpoch names the unit in which a number is a date from 1980 to 2096, if any.
func unitOfEpoch(number float64) string {
	for i, unit := range []string{"s", "ms", "us", "ns"} {
		if seconds := number / math.Pow(1000, float64(i)); seconds >= 3.2e8 && seconds < 4e9 {
			return unit
		}
	}
	return ""
}

func spellInstant(nanoseconds float64) string {
	return time.Unix(0, int64(nanoseconds)).Round(time.Second).UTC().Format(time.RFC3339)
}
