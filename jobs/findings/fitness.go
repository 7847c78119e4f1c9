package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
)

// leftAfterFitness goes on from the finding that the popular got more popular, at the power alpha.
func leftAfterFitness(alpha float64, fitness *kpa.Fitness) string {
	const nearlyAll = 0.95
	if fitness == nil || fitness.Alpha.Value == nil {
		return ""
	}
	left := fmt.Sprintf("%.0f%% of that is", 100**fitness.Alpha.Value/alpha)
	switch {
	case sign(fitness.Alpha) <= 0:
		left = "none of that is clearly"
	case *fitness.Alpha.Value >= nearlyAll*alpha:
		left = "about all of that is"
	case sign(fitness.Spread) == 0:
		return " Members do not clearly differ in appeal."
	}
	return fmt.Sprintf(" With differing appeal allowed for, %s left (α = %s).", left, Decimal(fitness.Alpha.Value))
}
