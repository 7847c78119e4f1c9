package jobs

import (
	"fmt"
	"strings"
	"time"

	"github.com/kindred/kindred/internal/calendar"
)

// date is one --as-of day; the zero value is a run without one.
type date struct {
	name string
	// end is the first instant after the day.
	end time.Time
}

// mostDates is about ten years.
const mostDates = 3660

// parseDates reads DATE or DATE..DATE, which includes both ends.
func parseDates(asOf string, now time.Time, zone *time.Location) ([]date, error) {
	if asOf == "" {
		return []date{{}}, nil
	}
	from, to, isRange := strings.Cut(asOf, "..")
	if !isRange {
		to = from
	}
	first, err := parseDay(from, now.In(zone))
	if err != nil {
		return nil, err
	}
	last, err := parseDay(to, now.In(zone))
	if err != nil {
		return nil, err
	}
	if last.Before(first) || last.After(first.AddDate(0, 0, mostDates-1)) {
		return nil, fmt.Errorf("--as-of %s: a range runs forwards, over at most %d days", asOf, mostDates)
	}
	var dates []date
	for day := first; !day.After(last); day = day.AddDate(0, 0, 1) {
		dates = append(dates, date{day.Format(time.DateOnly), calendar.StartOfDay(day.Year(), day.Month(), day.Day()+1, zone)})
	}
	return dates, nil
}

// parseDay returns a calendar day as its midnight in UTC.
func parseDay(text string, now time.Time) (time.Time, error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	switch text {
	case "today":
		return today, nil
	case "yesterday":
		return today.AddDate(0, 0, -1), nil
	}
	// Beyond these years, nanoseconds since 1970 do not fit 64 bits.
	day, err := time.Parse(time.DateOnly, text)
	if err != nil || day.Year() < 1679 || day.Year() > 2260 {
		return day, fmt.Errorf("--as-of: %q is not a day; write 2026-01-31, yesterday, today or a range such as 2026-01-01..yesterday", text)
	}
	return day, nil
}
