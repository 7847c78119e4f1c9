package kpa

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/internal/network"
)

// What it takes for a split not to be the work of a few busy pairs.
const (
	leastPairScore       = 3.75
	fewestEffectivePairs = 30
)

// busyPairsDoubt says why repeated pairs could explain a split, or is empty if
// they could not. A side with n edges in each pair has (Σn)²/Σn² effective pairs.
func busyPairsDoubt(pairs network.SplitPairs) string {
	same, cross := pairs.Same, pairs.Cross
	before, after := float64(same.Before+cross.Before), float64(same.After+cross.After)
	beforeSquares, afterSquares := same.BeforeSquares+cross.BeforeSquares, same.AfterSquares+cross.AfterSquares
	switch effective := min(before*before/beforeSquares, after*after/afterSquares); {
	case beforeSquares == before && afterSquares == after && same.BeforeAfter+cross.BeforeAfter == 0:
		return ""
	case effective < min(fewestEffectivePairs, before, after):
		return fmt.Sprintf("a few busy pairs make most edges on one side of the split: they count as %.0f pairs, and a change needs %d",
			math.Floor(effective), fewestEffectivePairs)
	case !(math.Abs(pairScore(pairs)) > leastPairScore):
		return "pairs repeat, and chance in which of them were busy could explain the split"
	}
	return ""
}

// pairScore is the z of the difference between the shares p and p′ of cross-group
// edges, among the B edges before a split and the A after it. A pair with b and a
// of them, and x = 1 if it crosses groups, adds to the variance
//
//	(b(x − p)/B − a(x − p′)/A)².
func pairScore(pairs network.SplitPairs) float64 {
	before, after := float64(pairs.Same.Before+pairs.Cross.Before), float64(pairs.Same.After+pairs.Cross.After)
	shareBefore, shareAfter := float64(pairs.Cross.Before)/before, float64(pairs.Cross.After)/after
	var variance float64
	for x, sums := range []network.PairSums{pairs.Same, pairs.Cross} {
		b, a := (float64(x)-shareBefore)/before, (float64(x)-shareAfter)/after
		variance += b*b*sums.BeforeSquares - 2*b*a*sums.BeforeAfter + a*a*sums.AfterSquares
	}
	return (shareAfter - shareBefore) / math.Sqrt(max(variance, 0))
}
