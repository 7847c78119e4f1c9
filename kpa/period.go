package kpa

// Period says how to cut the history for θ over time. The zero value chooses
// by the length of the history.
type Period struct {
	// Unit needs times on the [Instants] scale.
	Unit CalendarUnit
	// Edges, if there is no Unit, is the least number of edges in a period.
	Edges int64
}

// CalendarUnit is a period's length. Weeks start on Monday.
type CalendarUnit string

// The calendar units.
const (
	Day   CalendarUnit = "day"
	Week  CalendarUnit = "week"
	Month CalendarUnit = "month"
)
