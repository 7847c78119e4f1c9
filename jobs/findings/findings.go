// Package findings puts a run's estimates into plain words, for the terminal
// and the report.
package findings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Of returns one finding for each question that the run can answer.
func Of(result *schemas.Result) (findings []string) {
	for _, finding := range []string{Homophily(result), Change(result), Attachment(result)} {
		if finding != "" {
			findings = append(findings, finding)
		}
	}
	return findings
}

// Theta is the θ to show first, with the p-value of θ = 1: the historical one
// if it has a value. Its status is empty if no step estimated θ.
func Theta(result *schemas.Result) (theta kpa.Estimate, pValue *float64) {
	switch historical, snapshot := result.Historical, result.Snapshot; {
	case historical != nil && (historical.Theta.Value != nil || snapshot == nil):
		return historical.Theta, historical.HomophilyPValue
	case snapshot != nil:
		return snapshot.Theta, snapshot.HomophilyPValue
	}
	return kpa.Estimate{}, nil
}

// Homophily says what θ means for this graph.
func Homophily(result *schemas.Result) string {
	const (
		significance    = 0.05
		clearlyNegative = -0.05
		byPopularity    = "they would if only popularity mattered"
	)
	theta, pValue := Theta(result)
	var assortativity float64
	if result.Snapshot != nil && result.Snapshot.Assortativity != nil {
		assortativity = *result.Snapshot.Assortativity
	}
	switch {
	case theta.Status == "":
		return ""
	case theta.Value == nil && lacksLabels(&result.Input):
		return "Homophily cannot be measured without labels: give each node's group with --nodes or nodes.from."
	case theta.Value == nil:
		return fmt.Sprintf("Homophily cannot be measured: %s.", theta.Reason)
	case *theta.Value == 1 && assortativity < clearlyNegative:
		return fmt.Sprintf("No homophily: members link to other groups more often than %s (θ is at its limit of 1; assortativity is %.2f).", byPopularity, assortativity)
	case *theta.Value == 1:
		return fmt.Sprintf("No homophily: members link to other groups as often as %s (θ = 1).", byPopularity)
	case *theta.Value == 0:
		return "The groups are fully apart: no link crosses from one to another (θ = 0)."
	}
	strength, doubt := "Strong", ""
	switch {
	case pValue != nil && *pValue >= significance:
		strength, doubt = "No clear", ", a gap that could be chance"
	case *theta.Value >= 0.8:
		strength = "Mild"
	case *theta.Value >= 0.4:
		strength = "Moderate"
	}
	overall := ""
	if result.Historical != nil && LatestChange(result) != nil {
		overall = " on average"
	}
	return fmt.Sprintf("%s homophily%s: members link to other groups %s as often as %s%s (θ = %.3f).",
		strength, overall, Percent(*theta.Value), byPopularity, doubt, *theta.Value)
}

// lacksLabels reports whether the run read edges alone, with no column of labels.
func lacksLabels(input *schemas.Input) bool {
	isLabel := func(use schemas.ColumnUse) bool { return use.Setting == schemas.SourceGroup.String() }
	return len(input.Sources) == 1 && !slices.ContainsFunc(input.Sources[0].Columns, isLabel)
}

// Percent spells a share to a tenth of a percent, and never rounds one that is
// strictly between 0 and 1 to either.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "under 0.1%"
	case share < 1 && share > 0.999:
		return "over 99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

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

// Alpha is the α to show first: the historical one, or else a tree's snapshot
// one. It is nil if neither can be trusted.
func Alpha(result *schemas.Result) *kpa.Estimate {
	switch fit := result.Attachment; {
	case fit != nil && fit.HistoricalAlpha.Status == kpa.OK:
		return &fit.HistoricalAlpha
	case fit != nil && fit.Alpha.Status == kpa.OK:
		return &fit.Alpha
	}
	return nil
}

// Attachment says how strongly the popular get more popular.
func Attachment(result *schemas.Result) string {
	alpha := Alpha(result)
	switch {
	case result.Attachment == nil:
		return ""
	case alpha == nil && result.Input.NewestEdge == "" && result.Input.Edges > 0:
		return "Whether the popular get more popular cannot be told reliably from this graph without the times of its edges."
	case alpha == nil:
		return fmt.Sprintf("Whether the popular get more popular cannot be told reliably: %s.", result.Attachment.HistoricalAlpha.Reason)
	}
	verdict := "The popular get more popular"
	switch {
	case alpha.High != nil && *alpha.High < 0:
		verdict = "New links favour the less popular"
	case alpha.Low == nil || *alpha.Low <= 0:
		verdict = "Popularity has no clear pull"
	}
	return fmt.Sprintf("%s: a member with twice the links gains new ones %.2f times as fast (α = %.2f).", verdict, math.Exp2(*alpha.Value), *alpha.Value)
}
