package report

import (
	"slices"
	"strconv"
	"time"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

// timeAxis places the stretches of one history along a chart.
type timeAxis struct {
	chart.Axis
	// byEdges is set if equal widths hold equal numbers of edges, not of days.
	byEdges bool
	// layout spells a date.
	layout string
}

// newTimeAxis runs evenly in time, unless that would squeeze most periods into
// a corner, as bursts and stray old timestamps do. There must be a period.
func newTimeAxis(periods []kpa.Span) timeAxis {
	const week = 7 * 24 * 60 * 60
	axis := timeAxis{Axis: chart.Axis{Title: "Time, as the input gives it"}, layout: time.DateOnly}
	length := position(periods[len(periods)-1].To) - position(periods[0].From)
	if _, isDate := periods[0].From.Time(); isDate {
		axis.Axis = chart.Axis{Scale: chart.Times}
		if length < week {
			axis.layout = "2006-01-02 15:04"
		}
	}
	var gaps []float64
	for i := 1; i < len(periods); i++ {
		gaps = append(gaps, position(periods[i].From)-position(periods[i-1].From))
	}
	slices.Sort(gaps)
	if axis.byEdges = len(gaps) > 0 && gaps[len(gaps)/2]*float64(len(gaps)) < length/2; axis.byEdges {
		axis.Axis = chart.Axis{Title: "Time, spaced by the number of edges"}
		for _, period := range periods {
			axis.Marks = append(axis.Marks, chart.Mark{Value: float64(period.EdgesBefore), Label: axis.name(period.From)})
		}
	}
	return axis
}

func (a timeAxis) ends(span kpa.Span) (from, to float64) {
	if a.byEdges {
		return float64(span.EdgesBefore), float64(span.EdgesBefore + span.Edges)
	}
	return position(span.From), position(span.To)
}

func (a timeAxis) name(moment kpa.Moment) string {
	if date, isDate := moment.Time(); isDate {
		return date.Format(a.layout)
	}
	return findings.PlainTime(moment)
}

// position is a time as a number. A date keeps the clock of its own zone.
func position(moment kpa.Moment) float64 {
	if date, isDate := moment.Time(); isDate {
		_, offset := date.Zone()
		return float64(date.Unix()+int64(offset)) + float64(date.Nanosecond())/float64(time.Second)
	}
	number, _ := strconv.ParseFloat(string(moment), 64) // A moment that is no date is a number.
	return number
}
