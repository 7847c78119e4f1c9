// Package findings puts a run's estimates into plain words, for the terminal
// and the report.
package findings

import (
	"fmt"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Of returns one finding for each question that the run can answer.
func Of(result *schemas.Result) (findings []string) {
	for _, finding := range slices.Concat(
		[]string{Homophily(result), FirstLinks(result), Change(result), Endings(result)},
		Contrasts(result), []string{Closed(result), Underexposed(result), Attachment(result)}, Links(result),
	) {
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
