package kpa

import (
	"sort"
	"time"

	"github.com/kindred/kindred/internal/calendar"
)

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

// What the zero [Period] chooses.
const (
	longestByDay      = 92 * 24 * time.Hour
	longestByWeek     = 2 * 366 * 24 * time.Hour
	mostEqualPeriods  = 40
	fewestPeriodEdges = 25
)

// periods returns the boundaries of the periods, both ends included, and for
// calendar periods the time at which each starts.
func (h *History) periods(period Period) (cuts []boundary, starts []Moment) {
	scored, dated := h.end().edges, h.timeline.Clock.Scale == Instants
	switch {
	case scored == 0:
		return []boundary{h.start()}, nil
	case dated && period.Unit != "":
		return h.calendarPeriods(period.Unit)
	case period.Edges > 0:
		return h.countedPeriods(period.Edges), nil
	case dated:
		return h.calendarPeriods(h.fittingUnit())
	}
	return h.equalParts(h.start(), h.end(), min(max(scored/fewestPeriodEdges, 1), mostEqualPeriods)), nil
}

func (h *History) fittingUnit() CalendarUnit {
	tl := h.timeline
	switch length := tl.Clock.Time(tl.Times[h.end().row-1]).Sub(tl.Clock.Time(tl.Times[h.start().row])); {
	case length <= longestByDay:
		return Day
	case length <= longestByWeek:
		return Week
	}
	return Month
}

// countedPeriods gives each period at least this many edges; the last takes what
// is left over.
func (h *History) countedPeriods(edges int64) []boundary {
	cuts := []boundary{h.start()}
	for at := h.atLeast(edges); h.end().edges-at.edges >= edges; at = h.atLeast(at.edges + edges) {
		cuts = append(cuts, at)
	}
	return append(cuts, h.end())
}

func (h *History) calendarPeriods(unit CalendarUnit) (cuts []boundary, starts []Moment) {
	tl, around := h.timeline, calendar.Day
	switch unit {
	case Week:
		around = calendar.Week
	case Month:
		around = calendar.Month
	}
	cuts = []boundary{h.start()}
	for row := h.start().row; row < len(tl.Times); {
		start, end := around(tl.Clock.Time(tl.Times[row]))
		later := tl.Times[row+1:]
		row += 1 + sort.Search(len(later), func(i int) bool {
			return later[i] > tl.Times[row] && !tl.Clock.Time(later[i]).Before(end)
		})
		cuts, starts = append(cuts, h.boundaryAt(row)), append(starts, Moment(start.Format(time.RFC3339)))
	}
	return cuts, starts
}
