package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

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

// Attachment says how much faster the popular gained links. It names no cause:
// appeal, activity and mutual friends raise α as popularity itself does. Where α
// cannot be trusted there is no verdict.
func Attachment(result *schemas.Result) (verdict, evidence string) {
	alpha := Alpha(result)
	switch {
	case result.Attachment == nil:
		return "", ""
	case alpha == nil && result.Input.NewestEdge == "" && result.Input.Edges > 0:
		return "", "Whether the popular got more popular cannot be told reliably from this graph without the times of its edges."
	case alpha == nil:
		return "", fmt.Sprintf("Whether the popular got more popular cannot be told reliably: %s.", result.Attachment.HistoricalAlpha.Reason)
	}
	verdict, left := "The popular got more popular", ""
	switch sign(*alpha) {
	case -1:
		verdict = "New links went more to the less popular"
	case 0:
		verdict = "The popular did not clearly gain faster"
	default:
		left = leftAfterFitness(*alpha.Value, result.Attachment.Fitness)
	}
	return verdict, fmt.Sprintf("Taking popularity alone, members with twice the links gained new ones %s times as fast (α = %s, from %s).%s",
		factor(math.Exp2(*alpha.Value)), Decimal(alpha.Value), Counted(result.Input.ScoredEdges, "edge"), left)
}

// Concentration says what part of the edges' ends the 1% of nodes with the most hold.
func Concentration(result *schemas.Result) string {
	top := result.Input.Nodes / 100
	if top == 0 {
		return ""
	}
	var histogram []kpa.DegreeCount
	for _, group := range result.Groups {
		histogram = append(histogram, group.Degrees...)
	}
	slices.SortFunc(histogram, func(a, b kpa.DegreeCount) int { return cmp.Compare(b.Degree, a.Degree) })
	var ends, counted int64
	for _, entry := range histogram {
		nodes := min(entry.Nodes, top-counted)
		ends, counted = ends+nodes*entry.Degree, counted+nodes
	}
	return fmt.Sprintf("The most linked 1%% of members (%s) hold %s of the %s.", Count(top), Percent(Share(ends, 2*result.Input.Edges)), Counted(2*result.Input.Edges, "edge end"))
}
