package findings

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// LatestChange returns the last accepted change, with the θ of the segments on
// either side; nil if none was accepted.
func LatestChange(result *schemas.Result) *kpa.Split {
	points := result.ChangePoint
	if points == nil || len(points.Changes) == 0 {
		return nil
	}
	last := len(points.Changes) - 1
	change := points.Changes[last]
	if before, after := points.Segments[last].Theta.Value, points.Segments[last+1].Theta.Value; before != nil && after != nil {
		change.ThetaBefore, change.ThetaAfter = before, after
	}
	return &change
}

// Change says whether θ has changed, and when it last did.
func Change(result *schemas.Result) string {
	points, change := result.ChangePoint, LatestChange(result)
	switch {
	case points == nil || points.Status == kpa.Undefined:
		return ""
	case change == nil && points.Status == kpa.OutsideModel:
		return "There is no clear sign that homophily changed over time: a few busy pairs could explain the largest shift."
	case change == nil:
		return "There is no clear sign that homophily changed over time."
	}
	direction := "stronger"
	if *change.ThetaAfter > *change.ThetaBefore {
		direction = "weaker"
	}
	finding := fmt.Sprintf("Homophily became %s %s: θ went from %.3f to %.3f.", direction, When(change.Time), *change.ThetaBefore, *change.ThetaAfter)
	if len(points.Changes) > 1 {
		finding += fmt.Sprintf(" It is the latest of %d changes.", len(points.Changes))
	}
	return finding
}

// When names a moment as a sentence would: "on 2026-03-01" or "at time 0.25".
func When(moment kpa.Moment) string {
	if date, isDate := moment.Time(); isDate {
		return "on " + date.Format(time.DateOnly)
	}
	return "at time " + PlainTime(moment)
}

// PlainTime shortens a time that is a number to six significant digits, or to
// its whole part if that is longer.
func PlainTime(moment kpa.Moment) string {
	const digits = 6
	whole, _, isFraction := strings.Cut(string(moment), ".")
	number, err := strconv.ParseFloat(string(moment), 64)
	if err != nil || !isFraction || len(whole) >= digits {
		return whole
	}
	return strconv.FormatFloat(number, 'g', digits, 64)
}
