// Package calendar finds where days, weeks and months begin in a time zone.
package calendar

import "time"

// StartOfDay is midnight or, where the clocks skip it, the moment that they jump.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if midnight.Hour() > 12 {
		_, midnight = midnight.ZoneBounds()
	}
	return midnight
}

// Day returns the day [start, end) that holds t, in t's zone.
func Day(t time.Time) (start, end time.Time) {
	year, month, day := t.Date()
	return StartOfDay(year, month, day, t.Location()), StartOfDay(year, month, day+1, t.Location())
}

// Week is like [Day], for the week from Monday.
func Week(t time.Time) (start, end time.Time) {
	year, month, day := t.Date()
	monday := day - (int(t.Weekday())+6)%7
	return StartOfDay(year, month, monday, t.Location()), StartOfDay(year, month, monday+7, t.Location())
}

// Month is like [Day], for the month.
func Month(t time.Time) (start, end time.Time) {
	year, month, _ := t.Date()
	return StartOfDay(year, month, 1, t.Location()), StartOfDay(year, month+1, 1, t.Location())
}
