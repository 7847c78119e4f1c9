package findings

import (
	"fmt"
	"math"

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
// appeal, activity and mutual friends raise α as popularity itself does.
func Attachment(result *schemas.Result) string {
	alpha := Alpha(result)
	switch {
	case result.Attachment == nil:
		return ""
	case alpha == nil && result.Input.NewestEdge == "" && result.Input.Edges > 0:
		return "Whether the popular got more popular cannot be told reliably from this graph without the times of its edges."
	case alpha == nil:
		return fmt.Sprintf("Whether the popular got more popular cannot be told reliably: %s.", result.Attachment.HistoricalAlpha.Reason)
	}
	verdict, left := "The popular got more popular", ""
	switch {
	case alpha.High != nil && *alpha.High < 0:
		verdict = "New links went more to the less popular"
	case alpha.Low == nil || *alpha.Low <= 0:
		verdict = "The popular did not clearly gain faster"
	default:
		left = leftAfterFitness(*alpha.Value, result.Attachment.Fitness)
	}
	return fmt.Sprintf("%s: members with twice the links gained new ones %.2f times as fast (α = %.2f).%s", verdict, math.Exp2(*alpha.Value), *alpha.Value, left)
}
