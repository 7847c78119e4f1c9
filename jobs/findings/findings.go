// Package findings puts a run's estimates into plain words, for the terminal
// and the report.
package findings

import (
	"fmt"
	"math"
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

// significance is the p-value under which a test counts as evidence.
const significance = 0.05

// Homophily says what θ means for this graph.
func Homophily(result *schemas.Result) string {
	var theta kpa.Estimate
	var pValue, assortativity *float64
	if snapshot := result.Snapshot; snapshot != nil {
		theta, pValue, assortativity = snapshot.Theta, snapshot.HomophilyPValue, snapshot.Assortativity
	}
	if historical := result.Historical; historical != nil && (historical.Theta.Value != nil || result.Snapshot == nil) {
		theta, pValue = historical.Theta, historical.HomophilyPValue
	}
	const clearlyNegative = -0.05
	switch {
	case theta.Status == "":
		return ""
	case theta.Value == nil:
		return fmt.Sprintf("Homophily cannot be measured: %s.", theta.Reason)
	case *theta.Value == 1 && assortativity != nil && *assortativity < clearlyNegative:
		return fmt.Sprintf("No homophily: members link to other groups more often than popularity alone would have them do (θ is at its limit of 1; assortativity is %.2f).", *assortativity)
	case *theta.Value == 1:
		return "No homophily: members link to other groups as often as popularity alone would have them do (θ = 1)."
	case *theta.Value == 0:
		return "The groups are fully apart: no link crosses from one to another (θ = 0)."
	}
	strength := "Strong"
	switch {
	case pValue != nil && *pValue >= significance:
		strength = "No clear"
	case *theta.Value >= 0.8:
		strength = "Mild"
	case *theta.Value >= 0.4:
		strength = "Moderate"
	}
	return fmt.Sprintf("%s homophily: members link to other groups %.3g%% as often as popularity alone would have them do (θ = %.3f).",
		strength, 100**theta.Value, *theta.Value)
}

// Change says whether θ has changed, and when it last did.
func Change(result *schemas.Result) string {
	points := result.ChangePoint
	switch {
	case points == nil || points.Status == kpa.Undefined:
		return ""
	case len(points.Changes) == 0:
		return "There is no clear sign that homophily changed over time."
	}
	last := len(points.Changes) - 1
	before, after := points.Segments[last].Theta.Value, points.Segments[last+1].Theta.Value
	if before == nil || after == nil {
		before, after = points.Changes[last].ThetaBefore, points.Changes[last].ThetaAfter
	}
	direction := "stronger"
	if *after > *before {
		direction = "weaker"
	}
	finding := fmt.Sprintf("Homophily became %s %s: θ went from %.3f to %.3f.", direction, When(points.Changes[last].Time), *before, *after)
	if last > 0 {
		finding += fmt.Sprintf(" It is the latest of %d changes.", last+1)
	}
	return finding
}

// When names a moment as a sentence would: "on 2026-03-01" or "at time 0.25".
func When(moment kpa.Moment) string {
	if date, isDate := moment.Time(); isDate {
		return "on " + date.Format(time.DateOnly)
	}
	return "at time " + string(moment)
}

// Attachment says how strongly the popular get more popular.
func Attachment(result *schemas.Result) string {
	if result.Attachment == nil {
		return ""
	}
	alpha := result.Attachment.HistoricalAlpha
	if alpha.Status != kpa.OK {
		alpha = result.Attachment.Alpha
	}
	switch {
	case alpha.Status != kpa.OK && result.Input.NewestEdge == "":
		return "Whether the popular get more popular cannot be told reliably from this graph without the times of its edges."
	case alpha.Status != kpa.OK:
		return fmt.Sprintf("Whether the popular get more popular cannot be told reliably: %s.", result.Attachment.HistoricalAlpha.Reason)
	}
	verdict := "The popular get more popular"
	switch {
	case alpha.High != nil && *alpha.High < 0:
		verdict = "Popularity puts new links off"
	case alpha.Low == nil || *alpha.Low <= 0:
		verdict = "Popularity has no clear pull"
	}
	return fmt.Sprintf("%s: a member with twice the links gains new ones %.2f times as fast (α = %.2f).", verdict, math.Exp2(*alpha.Value), *alpha.Value)
}
